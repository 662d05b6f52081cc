package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const (
	met    = "met"
	missed = "MISSED"
	failed = "FAILED"
	notRun = "not run"
)

type row struct{ work, ours, peer, ratio, goal, verdict string }

func (r row) String() string {
	return "| " + strings.Join([]string{strings.ReplaceAll(r.work, "|", `\|`), r.ours, r.peer, r.ratio, r.goal, r.verdict}, " | ") + " |"
}

var sprintf = message.NewPrinter(language.English).Sprintf

// rate is messages a second.
type rate float64

func (r rate) String() string { return sprintf("%.0f/s", float64(r)) }

func (r rate) each() time.Duration { return time.Duration(float64(time.Second) / float64(r)) }

// size is in bytes.
type size int64

const megabyte size = 1e6

func (s size) String() string { return sprintf("%d MB", int64((s+megabyte/2)/megabyte)) }

func showTime(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return sprintf("%.1f µs", d.Seconds()*1e6)
	case d < 100*time.Millisecond:
		return sprintf("%.1f ms", d.Seconds()*1e3)
	}
	return sprintf("%d ms", d.Milliseconds())
}

// A goal bounds a ratio on one side. The zero value is none.
type goal struct{ least, most float64 }

func atLeast(ratio float64) goal { return goal{least: ratio} }
func atMost(ratio float64) goal  { return goal{most: ratio} }

func (b *bench) compare(work, ours, peer string, ratio float64, g goal) {
	r := row{work: work, ours: ours, peer: peer, ratio: fmt.Sprintf("%.2fx", ratio)}
	switch {
	case g.least > 0:
		r.goal, r.verdict = fmt.Sprintf("at least %gx", g.least), verdictOf(ratio >= g.least)
	case g.most > 0:
		r.goal, r.verdict = fmt.Sprintf("at most %gx", g.most), verdictOf(ratio <= g.most)
	}
	b.rows = append(b.rows, r)
}

func verdictOf(held bool) string {
	if held {
		return met
	}
	return missed
}

// faster reports how many times as fast as the peer we were, from two times.
func (b *bench) faster(work, peer string, times []time.Duration, least float64) {
	b.compare(work, showTime(times[0]), peer+": "+showTime(times[1]), float64(times[1])/float64(times[0]), atLeast(least))
}

// costs reports how many times as long as the base something took.
func (b *bench) costs(work string, took time.Duration, base string, baseTook time.Duration, most float64) {
	b.compare(work, showTime(took), base+": "+showTime(baseTook), float64(took)/float64(baseTook), atMost(most))
}

func (b *bench) outpaces(work string, ours rate, peer string, theirs rate, g goal) {
	b.compare(work, ours.String(), peer+": "+theirs.String(), float64(ours/theirs), g)
}

// note reports what has no peer and no goal.
func (b *bench) note(work string, f finished) {
	b.rows = append(b.rows, row{work: work, ours: showTime(f.took) + ", " + f.peak.String()})
}

func table(rows []row) string {
	var text strings.Builder
	text.WriteString("| Work | Ours | Against | Ratio | Goal | Result |\n| --- | ---: | --- | ---: | --- | --- |\n")
	count := map[string]int{}
	for _, r := range rows {
		count[r.verdict]++
		fmt.Fprintln(&text, r)
	}
	fmt.Fprintf(&text, "\nGoals: %d met, %d missed. Suites: %d failed, %d not run.\n", count[met], count[missed], count[failed], count[notRun])
	return text.String()
}

// saveResults replaces what stands between the Results heading and the next one.
func saveResults(file, results string) error {
	const heading = "\n## Results\n"
	page, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	before, rest, found := strings.Cut(string(page), heading)
	if !found {
		return fmt.Errorf("%s has no Results section", file)
	}
	after := ""
	if next := strings.Index(rest, "\n## "); next >= 0 {
		after = rest[next:]
	}
	return os.WriteFile(file, []byte(before+heading+"\n"+results+after), 0o666)
}
