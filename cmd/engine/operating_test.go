package main

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/waybill/engine/store/storetest"
)

func init() {
	scriptCommands["until"] = repeatUntil
	scriptCommands["paste"] = pasteCommand
	scriptCommands["unescape"] = unescapeFile
}

// TestScriptsOnPostgres runs the scripts that need a database, which they find in $POSTGRES.
func TestScriptsOnPostgres(t *testing.T) {
	runScripts(t, "testdata/postgres", "POSTGRES="+storetest.Postgres(t))
}

// repeatUntil is "until PATTERN PROGRAM ARGS...": it runs the program again and again until its output matches.
func repeatUntil(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	if !soon(func() bool { return ts.Exec(args[1], args[2:]...) == nil && pattern.MatchString(ts.ReadFile("stdout")) }) {
		ts.Fatalf("the output never matched %s", args[0])
	}
}

// pasteCommand is "paste WORDS": it runs the first suggested command in the last output that begins "engine WORDS".
func pasteCommand(ts *testscript.TestScript, _ bool, args []string) {
	suggested := regexp.MustCompile(`engine ` + strings.Join(args, " ") + `.*`).FindString(ts.ReadFile("stdout"))
	if suggested == "" {
		ts.Fatalf("no such command was suggested")
	}
	ts.Check(ts.Exec("engine", strings.Fields(suggested)[1:]...))
}

// unescapeFile is "unescape FILE": it turns the file's backslash escapes into the characters that they stand for.
func unescapeFile(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + strings.NewReplacer(`"`, `\"`, "\n", `\n`).Replace(ts.ReadFile(args[0])) + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}
