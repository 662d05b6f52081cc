package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"
)

// A suite measures a few rows that share their set-up. Like a test, it ends at its first error.
type suite struct {
	name    string
	measure func(*bench)
}

// bench is what a suite works with.
type bench struct {
	dir      string
	rows     []row
	cleanups []func()
}

// ending is the panic that ends a suite early.
type ending struct{ verdict, reason string }

func must(err error) {
	if err != nil {
		failf("%v", err)
	}
}

func get[T any](value T, err error) T {
	must(err)
	return value
}

func failf(format string, args ...any) { panic(ending{failed, fmt.Sprintf(format, args...)}) }

// need returns a variable that says where a peer is, or ends the suite as not run.
func need(variable string) string {
	if os.Getenv(variable) == "" {
		panic(ending{notRun, "set " + variable})
	}
	return os.Getenv(variable)
}

func (s suite) run(scratch string) []row {
	began, b := time.Now(), &bench{}
	guard := func(work func()) {
		defer func() {
			switch end := recover().(type) {
			case nil:
			case ending:
				fmt.Fprintf(os.Stderr, "%s: %s: %s\n", s.name, end.verdict, end.reason)
				b.rows = append(b.rows, row{work: fmt.Sprintf("%s: %.100q", s.name, end.reason), verdict: end.verdict})
			default:
				panic(end)
			}
		}()
		work()
	}
	guard(func() {
		b.dir = get(os.MkdirTemp(scratch, ""))
		b.cleanup(func() { must(os.RemoveAll(b.dir)) })
		s.measure(b)
	})
	for _, cleanup := range slices.Backward(b.cleanups) {
		guard(cleanup)
	}
	debug.FreeOSMemory()
	fmt.Fprintf(os.Stderr, "%s took %s\n", s.name, time.Since(began).Round(time.Second))
	for _, r := range b.rows {
		fmt.Fprintln(os.Stderr, " ", r)
	}
	return b.rows
}

func (b *bench) cleanup(undo func()) { b.cleanups = append(b.cleanups, undo) }

func (b *bench) newDir() string { return get(os.MkdirTemp(b.dir, "")) }

// write makes a file, with its folders, and returns its path.
func write(dir, name string, content []byte) string {
	path := filepath.Join(dir, name)
	must(os.MkdirAll(filepath.Dir(path), 0o777))
	must(os.WriteFile(path, content, 0o666))
	return path
}

// inTurns returns each trial's median. They take turns, so that a change in the machine's load falls on all alike.
func inTurns[T cmp.Ordered](repeats int, trials ...func() T) []T {
	samples := make([][]T, len(trials))
	for range repeats {
		for i, trial := range trials {
			samples[i] = append(samples[i], trial())
		}
	}
	medians := make([]T, len(trials))
	for i := range samples {
		slices.Sort(samples[i])
		medians[i] = samples[i][repeats/2]
	}
	return medians
}

func timed(work func()) func() time.Duration {
	return func() time.Duration {
		began := time.Now()
		work()
		return time.Since(began)
	}
}

func warmUp(span time.Duration, trial func() time.Duration) {
	for began := time.Now(); time.Since(began) < span; {
		trial()
	}
}

func await(what string, happened func() bool) {
	for began := time.Now(); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Since(began) > 5*time.Minute {
			failf("gave up waiting for %s", what)
		}
	}
}
