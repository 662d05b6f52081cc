package dsl

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"example.com/waybill/dsl/expression"
	"example.com/waybill/dsl/source"
)

// A decoder reads the blocks of one flow under one profile. It carries on after a mistake, and keeps quiet about
// what only follows from one.
type decoder struct {
	root    string
	files   files
	catalog *Catalog
	maps    *mapLibrary
	secrets *redactor
	flow    *flowFiles

	app   *Application
	ctx   *hcl.EvalContext
	scope *expression.Scope
	diags hcl.Diagnostics
	// failures counts what went wrong, reported or not.
	failures int
	// disabled is set within a port that the profile switches off, which may name what the profile lacks.
	disabled bool

	// What decode gathers while it reads one block.
	reads       []read
	fingerprint []byte
}

func (d *decoder) errorf(at hcl.Range, summary, format string, args ...any) {
	d.report(hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...), Subject: &at}})
}

func (d *decoder) warnf(at hcl.Range, summary, format string, args ...any) {
	d.report(hcl.Diagnostics{{Severity: hcl.DiagWarning, Summary: summary, Detail: fmt.Sprintf(format, args...), Subject: &at}})
}

func (d *decoder) report(diags hcl.Diagnostics) {
	if d.diags = append(d.diags, diags...); diags.HasErrors() {
		d.failures++
	}
}

// mayBeDeclared reports whether a name may stand in a part of a file that could not be parsed.
func (d *decoder) mayBeDeclared(name string) bool { return d.flow != nil && d.flow.unread[name] }

// decoded is what is left of a block once its attributes are in a settings struct.
type decoded struct {
	*hclsyntax.Block
	// nested holds the blocks within it that are allowed there and have the right labels.
	nested hclsyntax.Blocks
	// set holds the attributes that were given a value, and failed those whose value is unusable or missing.
	set, failed map[string]bool
	reads       []read
	fingerprint []byte
}

func (b decoded) ok() bool { return len(b.failed) == 0 }

// at returns the place of an attribute's value, or else of the block.
func (b decoded) at(attribute string) hcl.Range {
	if written, found := b.Body.Attributes[attribute]; found {
		return written.Expr.Range()
	}
	return b.DefRange()
}

func (b decoded) block(kind string) *hclsyntax.Block {
	if i := slices.IndexFunc(b.nested, func(nested *hclsyntax.Block) bool { return nested.Type == kind }); i >= 0 {
		return b.nested[i]
	}
	return nil
}

func title(block *hclsyntax.Block) string {
	if len(block.Labels) == 0 {
		return block.Type
	}
	return fmt.Sprintf("%s %q", block.Type, block.Labels[0])
}

// decode fills a settings struct from a block, which may hold the given kinds of block.
func (d *decoder) decode(block *hclsyntax.Block, settings Settings, nested ...string) decoded {
	result := decoded{Block: block, set: map[string]bool{}, failed: map[string]bool{}}
	d.reads, d.fingerprint = nil, nil
	fields := fieldsOf(settings)
	misspelt := d.refuseUnknown(block, fields, nested)
	result.nested = d.allowedBlocks(block.Body, title(block), nested, fields)
	for _, f := range fields {
		var err error
		attribute := block.Body.Attributes[f.name]
		if attribute != nil {
			result.set[f.name], err = d.decodeAttribute(attribute, f, settings)
		}
		switch {
		case err != nil:
		case misspelt[f.name]:
			err = errReported
		case !result.set[f.name] && f.required:
			d.errorf(result.at(f.name), "Missing "+f.name, "%s needs %s. %s", title(block), f.name, f.Tag.Get("doc"))
			err = errReported
		case !result.set[f.name]:
			err = f.applyDefault(d, settings)
		}
		if err != nil {
			result.failed[f.name] = true
			d.invalid(result.at(f.name), f.name, err)
		}
	}
	result.reads, result.fingerprint = d.reads, d.fingerprint
	return result
}

func (d *decoder) invalid(at hcl.Range, attribute string, err error) {
	if d.failures++; errors.Is(err, errReported) {
		return
	}
	if strings.HasPrefix(err.Error(), attribute+" ") {
		err = fmt.Errorf("the attribute %w", err)
	}
	d.errorf(at, "Invalid "+attribute, "%s", source.Sentence(err))
}

func (d *decoder) decodeAttribute(attribute *hclsyntax.Attribute, f field, settings Settings) (set bool, err error) {
	if f.Type == reflect.TypeFor[Secret]() {
		secret, err := d.secret(attribute)
		f.in(settings).Set(reflect.ValueOf(secret))
		return true, err
	}
	value := d.evaluate(attribute.Expr)
	switch {
	case !value.IsWhollyKnown():
		return true, errReported
	case value.IsNull():
		return false, nil
	}
	d.fingerprint = fmt.Appendf(d.fingerprint, "%s=%#v;", f.name, value)
	converted, err := d.convert(f.Type, input{f, value, attribute.Expr.Range()})
	if err == nil {
		err = f.checkLimits(converted)
	}
	if err == nil {
		f.in(settings).Set(converted)
	}
	return true, err
}

// refuseUnknown returns the attributes that the unknown ones were probably meant to be.
func (d *decoder) refuseUnknown(block *hclsyntax.Block, fields []field, nested []string) (misspelt map[string]bool) {
	misspelt = map[string]bool{}
	var known, unwritten []string
	for _, f := range fields {
		if known = append(known, f.name); block.Body.Attributes[f.name] == nil {
			unwritten = append(unwritten, f.name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(block.Body.Attributes)) {
		at := block.Body.Attributes[name].NameRange
		switch {
		case slices.Contains(known, name):
		case slices.Contains(nested, name):
			d.errorf(at, "Not an attribute", "%s is a block. Write it without =, as %s.", name, blockKinds[name].example(name))
		default:
			misspelt[source.Nearest(name, unwritten)] = true
			d.errorf(at, "Unknown attribute", "%s has no attribute %q.%s", title(block), name, source.Suggest(name, known))
		}
	}
	for _, inner := range block.Body.Blocks {
		if slices.Contains(unwritten, inner.Type) {
			misspelt[inner.Type] = true
		}
	}
	return misspelt
}

// allowedBlocks returns the blocks of a body that may stand there, and reports the others.
func (d *decoder) allowedBlocks(body *hclsyntax.Body, place string, allowed []string, fields []field) hclsyntax.Blocks {
	var blocks hclsyntax.Blocks
	seen := map[string]*hclsyntax.Block{}
	for _, block := range body.Blocks {
		kind := blockKinds[block.Type]
		identity := block.Type
		if len(block.Labels) > 0 && kind.repeats {
			identity = title(block)
		}
		switch first := seen[identity]; {
		case slices.ContainsFunc(fields, func(f field) bool { return f.name == block.Type }):
			d.errorf(block.TypeRange, "Not a block", "%s is an attribute. Write %s = ...", block.Type, block.Type)
		case !slices.Contains(allowed, block.Type):
			d.errorf(block.TypeRange, "Unknown block", "A %s block cannot stand in %s.%s", block.Type, place, source.Suggest(block.Type, allowed))
			d.flow.skip(d.files, block.Range())
		case len(block.Labels) != len(kind.labels):
			d.errorf(block.DefRange(), "Wrong labels", "Write this block as %s.", kind.example(block.Type))
			d.flow.skip(d.files, block.Range())
		case first != nil && !kind.step:
			d.errorf(block.DefRange(), "Repeated "+block.Type, "%s is already declared at %s. Remove or rename one.", identity, placeOf(first.DefRange()))
		default:
			seen[identity], blocks = block, append(blocks, block)
		}
	}
	return blocks
}

func placeOf(at hcl.Range) string { return fmt.Sprintf("%s:%d", at.Filename, at.Start.Line) }
