package main

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	_ "modernc.org/sqlite"
)

func init() {
	scriptCommands["project"] = copyProject
	scriptCommands["sqlite"] = runSQLite
	scriptCommands["gather"] = gatherFiles
	scriptCommands["replace"] = replaceInFile
	scriptCommands["expand"] = expandFile
	scriptCommands["unescape"] = unescapeFile
}

// copyProject is "project [DIR]": it copies the repository's flows, maps and example data into the script's
// folder. A file that the script brought itself is kept.
func copyProject(ts *testscript.TestScript, _ bool, args []string) {
	target := ts.MkAbs(filepath.Join(args...))
	repository := os.DirFS(ts.Getenv("REPO"))
	for _, folder := range []string{"flows", "maps", "examples"} {
		ts.Check(fs.WalkDir(repository, folder, func(path string, entry fs.DirEntry, err error) error {
			to := filepath.Join(target, path)
			switch {
			case errors.Is(err, fs.ErrNotExist):
				return nil
			case err != nil:
				return err
			case path == "examples/bench":
				return fs.SkipDir
			case entry.IsDir():
				return os.MkdirAll(to, 0o777)
			}
			if _, err := os.Stat(to); err == nil {
				return nil
			}
			data, err := fs.ReadFile(repository, path)
			if err != nil {
				return err
			}
			return os.WriteFile(to, data, 0o666)
		}))
	}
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

// replaceInFile is "replace FILE PATTERN TEXT": it replaces each match of a regular expression, of which there must be one.
func replaceInFile(ts *testscript.TestScript, _ bool, args []string) {
	pattern, text := regexp.MustCompile(args[1]), ts.ReadFile(args[0])
	if !pattern.MatchString(text) {
		ts.Fatalf("%s has no match for %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(pattern.ReplaceAllString(text, args[2])), 0o666))
}

// expandFile is "expand FILE": it replaces each @NAME@ in the file with that environment variable.
func expandFile(ts *testscript.TestScript, _ bool, args []string) {
	text := regexp.MustCompile(`@[A-Z_]+@`).ReplaceAllStringFunc(ts.ReadFile(args[0]), func(name string) string {
		return ts.Getenv(strings.Trim(name, "@"))
	})
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

// unescapeFile is "unescape FILE": it turns the file's backslash escapes into the characters that they stand for.
func unescapeFile(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + strings.NewReplacer(`"`, `\"`, "\n", `\n`).Replace(ts.ReadFile(args[0])) + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}
