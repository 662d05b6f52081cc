package main

import (
	"errors"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["exits"] = expectStatus
	scriptCommands["until"] = repeatUntil
	scriptCommands["paste"] = pasteCommand
	scriptCommands["capture"] = captureFromStdout
}

// expectStatus is "exits N PROGRAM ARGS...": it runs the program and checks its exact exit status.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: exits N PROGRAM ARGS...")
	}
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// repeatUntil is "until PATTERN PROGRAM ARGS...": it runs the program again and again until its output matches.
func repeatUntil(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	if !soon(func() bool { return ts.Exec(args[1], args[2:]...) == nil && pattern.MatchString(ts.ReadFile("stdout")) }) {
		ts.Fatalf("the output never matched %s", args[0])
	}
}

// soon reports whether a condition comes true within a minute.
func soon(condition func() bool) bool {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}

// pasteCommand is "paste WORDS": it runs the first suggested command in the last output that begins "engine WORDS".
func pasteCommand(ts *testscript.TestScript, _ bool, args []string) {
	suggested := regexp.MustCompile(`engine ` + strings.Join(args, " ") + `.*`).FindString(ts.ReadFile("stdout"))
	if suggested == "" {
		ts.Fatalf("no such command was suggested")
	}
	ts.Check(ts.Exec("engine", strings.Fields(suggested)[1:]...))
}

// captureFromStdout is "capture NAME PATTERN": it sets a variable to the first group of the first match in the last output.
func captureFromStdout(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("the output has no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}
