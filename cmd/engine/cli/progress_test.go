package cli

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestProgressGivesWayToOutputAndPrompts(t *testing.T) {
	var screen strings.Builder
	p := &progress{terminal: &screen}
	out := besideProgress{p, &screen}
	p.show(time.Second)
	fmt.Fprint(out, "Password: ")
	p.show(2 * time.Second)
	fmt.Fprintln(out)
	p.steps.Add(7)
	p.show(3 * time.Second)
	p.stop()
	if p.show(4 * time.Second) {
		t.Error("the line goes on after the stop")
	}
	if got, want := strings.ReplaceAll(screen.String(), eraseLine, "|"), "|working for 1s|Password: \n|working for 3s, 7 steps done|"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
