package x12

import (
	"embed"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"example.com/waybill/dsl/tagged"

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
	tagged.Decoder
	*Structures
}

func load(base *Structures, files fs.FS, dir string) (*Structures, hcl.Diagnostics) {
	l := &loader{tagged.Decoder{Kinds: fileKinds}, &Structures{segments: maps.Clone(base.segments), sets: maps.Clone(base.sets)}}
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		l.Errorf(hcl.Range{Filename: dir}, "Unreadable folder", "%s", source.Sentence(err))
	}
	var blocks hclsyntax.Blocks
	for _, file := range entries {
		if source.IsHCL(file) {
			blocks = append(blocks, l.readFile(files, file.Name(), filepath.Join(dir, file.Name()))...)
		}
	}
	blocks = l.Allowed(blocks, "a structure file", "segment", "transaction_set")
	l.Kinds = setKinds
	for _, block := range blocks {
		if block.Type == "segment" {
			l.loadSegment(block)
		} else {
			l.loadSet(block)
		}
	}
	return l.Structures, l.Diags
}

func (l *loader) readFile(files fs.FS, name, path string) hclsyntax.Blocks {
	data, err := readAtMost(files, name, source.MaxHCLSize+1)
	if err != nil {
		l.Errorf(hcl.Range{Filename: path}, "Unreadable file", "%s", source.Sentence(err))
		return nil
	}
	file, diags := source.ParseHCL(path, data)
	if !l.Report(diags) {
		return nil
	}
	return l.DecodeFile("a structure file", file.Body.(*hclsyntax.Body), new(struct{}), "segment", "transaction_set").Nested
}

// readAtMost reads no more of an oversized file than it takes to refuse it.
func readAtMost(files fs.FS, name string, limit int64) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limit))
}

func (l *loader) segmentID(block *hclsyntax.Block) string {
	id := block.Labels[0]
	if !ValidSegmentID(id) {
		l.Errorf(block.LabelRanges[0], "Invalid segment id", "%q is not two or three capitals and digits, such as \"N1\" or \"REF\".", id)
	}
	return id
}
