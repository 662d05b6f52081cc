package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// scriptCommands holds the commands that scripts may use. Other test files add theirs from an init function.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"project": copyProject,
	"exits":   expectStatus,
}

// TestMain puts this test binary on the scripts' PATH as "engine", so that each call is a real process.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"engine": main})
}

func TestScripts(t *testing.T) { runScripts(t, "testdata/script") }

func runScripts(t *testing.T, dir string, variables ...string) {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           dir,
		Cmds:          scriptCommands,
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repository)
			env.Vars = append(env.Vars, variables...)
			return nil
		},
	})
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
