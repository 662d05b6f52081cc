// Package flowtest runs the tests that users write in HCL for their flows and maps. A flow's test runs the real
// engine on a temporary store, with a stand-in for each adapter.
package flowtest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"example.com/waybill/dsl"
	"example.com/waybill/dsl/source"
)

// Test is one test block that is ready to run.
type Test struct {
	// Group is the flow's name, or "maps".
	Group, Name string
	At          hcl.Range

	run func(ctx context.Context, v *verdict) error
}

// Result is how a test went. It has passed if there are no failures.
type Result struct {
	*Test
	Failures []string
	// Updated lists the expected files that were rewritten.
	Updated []string
	Took    time.Duration
}

// Load reads the tests of the chosen flows and of their maps. There are no tests if there are errors.
func Load(options dsl.LoadOptions) ([]*Test, dsl.Diagnostics) {
	options.Sandbox = nil
	project, diagnostics := dsl.Load(options)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	r := &reader{options: options, project: project, files: diagnostics.Files}
	for _, application := range project.Applications {
		r.readFolder(application.Flow, filepath.Join(options.Dir, application.Flow, "tests"), func(t *Test, body *hclsyntax.Body) {
			r.readFlowTest(t, body, application)
		})
	}
	r.readMapTests(filepath.Join(options.Dir, "..", "maps"))
	if r.diags.HasErrors() {
		r.tests = nil
	}
	return slices.DeleteFunc(r.tests, func(t *Test) bool { return t.run == nil }), dsl.Diagnostics{Diagnostics: r.diags, Files: r.files}
}

// Run runs the tests in order, and reports each as it ends. With update, an expected file that differs is rewritten.
func Run(ctx context.Context, tests []*Test, update bool, report func(Result)) {
	matched := map[string]bool{}
	for _, t := range tests {
		if ctx.Err() != nil {
			return
		}
		began, v := time.Now(), &verdict{update: update, matched: matched}
		if err := t.run(ctx, v); err != nil {
			v.failf(t.At, "%v", err)
		}
		report(Result{Test: t, Failures: v.failures, Updated: v.updated, Took: time.Since(began)})
	}
}

// A reader turns files into tests, and carries on after a mistake.
type reader struct {
	options dsl.LoadOptions
	project *dsl.Project
	files   map[string]*hcl.File
	diags   hcl.Diagnostics
	tests   []*Test
}

func (r *reader) errorf(at hcl.Range, summary, format string, args ...any) {
	r.diags = r.diags.Append(&hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...), Subject: &at})
}

func (r *reader) report(diags hcl.Diagnostics) (ok bool) {
	r.diags = append(r.diags, diags...)
	return !diags.HasErrors()
}

func (r *reader) decode(body hcl.Body, into any) bool {
	return r.report(gohcl.DecodeBody(body, nil, into))
}

var fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "test", LabelNames: []string{"name"}}}}

func (r *reader) readFolder(group, dir string, read func(*Test, *hclsyntax.Body)) {
	entries, err := os.ReadDir(dir)
	if err != nil && !os.IsNotExist(err) {
		r.errorf(hcl.Range{Filename: dir}, "Unreadable folder", "%s", source.Sentence(err))
	}
	declared := map[string]*Test{}
	for _, entry := range entries {
		if entry.IsDir() || !strings.EqualFold(filepath.Ext(entry.Name()), ".hcl") || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		for _, block := range r.readFile(filepath.Join(dir, entry.Name())) {
			t := &Test{Group: group, Name: block.Labels[0], At: block.DefRange}
			if first := declared[t.Name]; first != nil {
				r.errorf(t.At, "Repeated test", "A test of this name is already declared at %s. Rename one.", place(first.At))
			}
			declared[t.Name], r.tests = t, append(r.tests, t)
			read(t, block.Body.(*hclsyntax.Body))
		}
	}
}

func (r *reader) readFile(path string) hcl.Blocks {
	data, err := source.ReadFile(path, source.MaxHCLSize)
	if err != nil {
		r.errorf(hcl.Range{Filename: path}, "Unreadable file", "%s", source.Sentence(err))
		return nil
	}
	file, diags := source.ParseHCL(path, data)
	if r.files[path] = file; !r.report(diags) {
		return nil
	}
	content, diags := file.Body.Content(fileSchema)
	r.report(diags)
	return content.Blocks
}

func place(at hcl.Range) string { return fmt.Sprintf("%s:%d", at.Filename, at.Start.Line) }
