package x12

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"example.com/waybill/dsl/source"
)

//go:embed structures/*.hcl
var builtInFiles embed.FS

var builtIn = sync.OnceValue(func() *Structures {
	files, _ := fs.Sub(builtInFiles, "structures") // the name is valid
	structures, diags := load(&Structures{segments: map[string]*segmentDefinition{}, sets: map[string]*structure{}}, files, "built-in")
	if diags.HasErrors() {
		panic(diags)
	}
	return structures
})

// LoadStructures returns the built-in library extended by every *.hcl file in
// dir. A transaction_set block replaces a built-in one of the same number; a
// segment block adds to one, element by element. Without the folder the result
// is nil, the built-in library.
func LoadStructures(dir string) (*Structures, hcl.Diagnostics) {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return load(builtIn(), os.DirFS(dir), dir)
}

type loader struct {
	*Structures
	declared map[string]hcl.Range
	diags    hcl.Diagnostics
}

var fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "segment", LabelNames: []string{"id"}},
	{Type: "transaction_set", LabelNames: []string{"number"}},
}}

func load(base *Structures, files fs.FS, dir string) (*Structures, hcl.Diagnostics) {
	l := &loader{
		Structures: &Structures{segments: maps.Clone(base.segments), sets: maps.Clone(base.sets)},
		declared:   map[string]hcl.Range{},
	}
	entries, err := fs.ReadDir(files, ".")
	l.unreadable(dir, err)
	for _, file := range entries {
		name := file.Name()
		if file.IsDir() || strings.HasPrefix(name, ".") || !strings.EqualFold(filepath.Ext(name), ".hcl") {
			continue
		}
		path := filepath.Join(dir, name)
		if data, err := fs.ReadFile(files, name); !l.unreadable(path, err) {
			l.loadFile(path, data)
		}
	}
	return l.Structures, l.diags
}

func (l *loader) loadFile(path string, data []byte) {
	file, diags := source.ParseHCL(path, data)
	if !l.ok(diags) {
		return
	}
	content, diags := file.Body.Content(fileSchema)
	l.ok(diags)
	for _, block := range content.Blocks {
		name := fmt.Sprintf("%s %q", block.Type, block.Labels[0])
		if first, twice := l.declared[name]; twice {
			l.errorf(block.DefRange, "Declared twice", "%s is already declared at %s.", name, first)
			continue
		}
		l.declared[name] = block.DefRange
		if block.Type == "segment" {
			l.loadSegment(block)
		} else {
			l.loadSet(block)
		}
	}
}

func (l *loader) unreadable(path string, err error) bool {
	if err != nil {
		l.diags = append(l.diags, &hcl.Diagnostic{Severity: hcl.DiagError, Summary: "Cannot read " + path, Detail: err.Error()})
	}
	return err != nil
}

func (l *loader) ok(diags hcl.Diagnostics) bool {
	l.diags = append(l.diags, diags...)
	return !diags.HasErrors()
}

func (l *loader) errorf(at hcl.Range, summary, format string, args ...any) {
	l.diags = append(l.diags, &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...), Subject: &at})
}

func (l *loader) segmentID(block *hcl.Block) string {
	id := block.Labels[0]
	if !ValidSegmentID(id) {
		l.errorf(block.LabelRanges[0], "Invalid segment id", "%q is not two or three capitals and digits, such as \"N1\" or \"REF\".", id)
	}
	return id
}
