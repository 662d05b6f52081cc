package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	_ "modernc.org/sqlite"
)

func init() {
	scriptCommands["sqlite"] = runSQLite
	scriptCommands["gather"] = gatherFiles
	scriptCommands["example"] = copyDocsExample
}

// runSQLite is "sqlite DATABASE SQL": it prints the first column of any rows. SQL may be the name of a .sql file.
func runSQLite(ts *testscript.TestScript, _ bool, args []string) {
	text := args[1]
	if strings.HasSuffix(text, ".sql") {
		text = ts.ReadFile(text)
	}
	db, err := sql.Open("sqlite", ts.MkAbs(args[0])+"?_pragma=busy_timeout(30000)")
	ts.Check(err)
	defer db.Close()
	rows, err := db.Query(text)
	ts.Check(err)
	defer rows.Close()
	out := ts.Stdout()
	for rows.Next() {
		var value string
		ts.Check(rows.Scan(&value))
		fmt.Fprintln(out, value)
	}
	ts.Check(rows.Err())
}

// gatherFiles is "gather [-wait] N PATTERN": it checks that exactly N files match, and prints their contents.
func gatherFiles(ts *testscript.TestScript, _ bool, args []string) {
	wait := args[0] == "-wait"
	if wait {
		args = args[1:]
	}
	var files []string
	matches := func() bool {
		var err error
		files, err = filepath.Glob(ts.MkAbs(args[1]))
		ts.Check(err)
		return strconv.Itoa(len(files)) == args[0]
	}
	if !matches() && (!wait || !soon(matches)) {
		ts.Fatalf("want %s files, found %q", args[0], files)
	}
	out := ts.Stdout()
	for _, file := range files {
		fmt.Fprint(out, ts.ReadFile(file))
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

var firstHCLBlock = regexp.MustCompile("(?s)```hcl\n(.*?)```")

// copyDocsExample is "example PAGE FILE": it writes the first HCL block of a page of the manual to a file.
func copyDocsExample(ts *testscript.TestScript, _ bool, args []string) {
	block := firstHCLBlock.FindStringSubmatch(ts.ReadFile(filepath.Join(ts.Getenv("REPO"), "docs", args[0])))
	if block == nil {
		ts.Fatalf("%s has no HCL block", args[0])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(block[1]), 0o666))
}
