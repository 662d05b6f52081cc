package main

import (
	"context"
	"strings"
	"testing"
	"time"
)

func verdicts(t *testing.T, measure func(*bench)) (all string) {
	for _, r := range (suite{t.Name(), measure}).run(t.TempDir()) {
		all += r.verdict + " "
	}
	return strings.TrimSpace(all)
}

func TestWrongWorkFails(t *testing.T) {
	deliver := func(times int) func(*bench) {
		return func(b *bench) {
			l := b.newLoad()
			l.publish = func(_ context.Context, _ int, body []byte) error {
				for range times {
					l.arrived(idOf(body))
				}
				return nil
			}
			l.runFor(200 * time.Millisecond)
		}
	}
	bill := func(sent []invoice) func(*bench) {
		return func(b *bench) {
			write(b.dir, "out.edi", assembler()(jsonBatch(sent)))
			checkInterchange(b.dir, billedFor(newInvoices(3)))
		}
	}
	compare := func(ours, theirs string) func(*bench) {
		return func(*bench) { must(difference([]byte(ours), []byte(theirs))) }
	}
	for name, c := range map[string]struct{ right, wrong func(*bench) }{
		"a repeated message": {deliver(1), deliver(2)},
		"a missing invoice":  {bill(newInvoices(3)), bill(newInvoices(2))},
		"a cent":             {compare(`{"a":1.20,"b":2}`, `{"b":2,"a":1.2}`), compare(`{"a":1.20}`, `{"a":1.21}`)},
		"no output":          {compare("<a/>", "<a/>"), compare("", "")},
	} {
		if right, wrong := verdicts(t, c.right), verdicts(t, c.wrong); right != "" || !strings.HasPrefix(wrong, failed) {
			t.Errorf("%s: right work gave %q and wrong work %q", name, right, wrong)
		}
	}
}

func TestSavingReplacesOnlyTheResults(t *testing.T) {
	page := write(t.TempDir(), "page.md", []byte("# A\n\n## Results\n\n## Method\n\nKept.\n"))
	for _, results := range []string{"old\n", "new\n"} {
		if err := saveResults(page, results); err != nil {
			t.Fatal(err)
		}
	}
	if got := contents(page); got != "# A\n\n## Results\n\nnew\n\n## Method\n\nKept.\n" {
		t.Errorf("got %q", got)
	}
}
