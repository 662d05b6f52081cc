package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Another module cannot import an internal package, so this proves that the public ones are enough.
func TestTheCustomEngineBuildsAndRuns(t *testing.T) {
	const example = "../../examples/custom"
	dir := t.TempDir()
	custom := filepath.Join(dir, "custom.exe")
	run := func(in, program string, args ...string) string {
		t.Helper()
		command := exec.Command(program, args...)
		command.Dir = in
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
		return string(output)
	}
	run(example, "go", "build", "-o", custom, ".")
	if err := os.CopyFS(filepath.Join(dir, "flows"), os.DirFS(example+"/flows")); err != nil {
		t.Fatal(err)
	}
	if output := run(dir, custom, "test"); !strings.Contains(output, "2 passed") {
		t.Errorf("its tests gave:\n%s", output)
	}
	writePageFile(t, filepath.Join(dir, "in", "a.txt"), "abc", os.O_EXCL)
	run(dir, custom, "run", "--once")
	if log, err := os.ReadFile(filepath.Join(dir, "receipts.log")); string(log) != "ba7816bf8f01 a.txt\n" {
		t.Errorf("the logbook holds %q, %v", log, err)
	}
}

func TestTheExtendingPageQuotesTheExample(t *testing.T) {
	for _, block := range pageBlocks(t, "extending.md") {
		if block.language != "go" {
			continue
		}
		name, quoted, _ := strings.Cut(strings.TrimPrefix(block.text, "// "), "\n")
		if code, err := os.ReadFile("../../" + name); !strings.Contains(string(code), quoted) {
			t.Errorf("%s does not hold what the page quotes: %v", name, err)
		}
	}
}
