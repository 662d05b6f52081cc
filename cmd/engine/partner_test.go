package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/waybill/dsl/x12"
)

func init() {
	scriptCommands["interchange"] = writeInterchange
	scriptCommands["nodex12"] = readWithNodeX12
	scriptCommands["examples"] = copyNamedDocsExamples
	scriptCommands["replace"] = replaceInFile
	scriptCommands["capture"] = captureFromStdout
}

// writeInterchange is "interchange FILE [QUALIFIER:]SENDER NUMBER SETS...": it writes what a partner sends to YOURCO,
// with a group for each argument in set text. An argument that begins with TA1 is that segment.
func writeInterchange(ts *testscript.TestScript, _ bool, args []string) {
	number, err := strconv.ParseInt(args[2], 10, 64)
	ts.Check(err)
	sender := x12.Party{ID: args[1]}
	if qualifier, id, found := strings.Cut(args[1], ":"); found {
		sender = x12.Party{Qualifier: qualifier, ID: id}
	}
	writer, err := x12.NewWriter(x12.Envelope{
		Syntax: x12.Syntax{LineEnding: "\n"}, Sender: sender, Receiver: x12.Party{ID: "YOURCO"}, Control: number, Time: time.Now(),
	}, 0)
	ts.Check(err)
	for i, text := range args[3:] {
		if strings.HasPrefix(text, "TA1") {
			ts.Check(writer.WriteTA1(strings.Split(text, "*")))
			continue
		}
		sets, err := x12.ParseSets([]byte(text))
		ts.Check(err)
		ts.Check(writer.BeginGroup(x12.GroupHeader{FunctionalID: (*x12.Structures)(nil).FunctionalID(sets[0].ID), Control: number + int64(i)}))
		for _, set := range sets {
			_, err := writer.WriteSet(set)
			ts.Check(err)
		}
	}
	interchange, err := writer.Finish()
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), interchange, 0o666))
}

const countSetsStrictly = `
const { X12Parser } = require(process.argv[1]);
for (const file of process.argv.slice(2)) {
  const interchange = new X12Parser(true).parse(require("fs").readFileSync(file, "utf8"));
  for (const group of interchange.functionalGroups) {
    console.log(group.transactions.length, group.transactions[0].header.valueOf(1));
  }
}`

func TestAPeerReadsWhatTheFlowsWrite(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil || os.Getenv("WAYBILL_TEST_NODE_MODULES") == "" {
		t.Skip("needs node, and WAYBILL_TEST_NODE_MODULES naming a folder that holds node-x12")
	}
	runScripts(t, "testdata/peer")
}

// readWithNodeX12 is "nodex12 PATTERN": the npm package node-x12 reads the files in strict mode,
// and prints each group's count and kind of sets.
func readWithNodeX12(ts *testscript.TestScript, negated bool, args []string) {
	modules := os.Getenv("WAYBILL_TEST_NODE_MODULES")
	files, err := filepath.Glob(ts.MkAbs(args[0]))
	ts.Check(err)
	if err := ts.Exec("node", append([]string{"-e", countSetsStrictly, filepath.Join(modules, "node-x12")}, files...)...); (err != nil) != negated {
		ts.Fatalf("node-x12: %v", err)
	}
}

var namedHCLBlock = regexp.MustCompile("(?s)```hcl\n# (\\S+\\.hcl)\n(.*?)```")

// copyNamedDocsExamples is "examples PAGE": it writes each HCL block that begins with a comment naming its file.
func copyNamedDocsExamples(ts *testscript.TestScript, _ bool, args []string) {
	for _, block := range namedHCLBlock.FindAllStringSubmatch(ts.ReadFile(filepath.Join(ts.Getenv("REPO"), "docs", args[0])), -1) {
		ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(block[1])), 0o777))
		ts.Check(os.WriteFile(ts.MkAbs(block[1]), []byte(block[2]), 0o666))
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

// captureFromStdout is "capture NAME PATTERN": it sets a variable to the first group of the first match in the last output.
func captureFromStdout(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("the output has no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}
