package partner

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"example.com/waybill/dsl/source"
)

// decoder gathers every mistake in the blocks that it reads.
type decoder struct {
	ctx   *hcl.EvalContext
	diags hcl.Diagnostics
}

func (d *decoder) errorf(at hcl.Range, summary, format string, args ...any) {
	d.diags = append(d.diags, &hcl.Diagnostic{
		Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...), Subject: &at,
	})
}

// attributes is one block's content. Each reader leaves its target alone if the attribute is absent or wrong.
type attributes struct {
	*decoder
	*hcl.BodyContent
	block *hcl.Block
}

// open reads a block. Names lists its attributes; a required one ends in "!".
func (d *decoder) open(block *hcl.Block, names string, nested ...hcl.BlockHeaderSchema) attributes {
	schema := &hcl.BodySchema{Blocks: nested}
	for name := range strings.FieldsSeq(names) {
		name, required := strings.CutSuffix(name, "!")
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name, Required: required})
	}
	content, diags := block.Body.Content(schema)
	d.diags = append(d.diags, diags...)
	return attributes{d, content, block}
}

// single returns the nested block of a type that may stand once, or nil.
func (a attributes) single(blockType string) *hcl.Block {
	blocks := a.Blocks.OfType(blockType)
	if len(blocks) == 0 {
		return nil
	}
	for _, repeated := range blocks[1:] {
		a.errorf(repeated.DefRange, "Repeated block", "Only one %s block is allowed here.", blockType)
	}
	return blocks[0]
}

// at is the place of an attribute's value, or else of the block.
func (a attributes) at(name string) hcl.Range {
	if attribute := a.Attributes[name]; attribute != nil {
		return attribute.Expr.Range()
	}
	return a.block.DefRange
}

func (a attributes) invalid(name, format string, args ...any) {
	a.errorf(a.at(name), "Invalid "+name, format, args...)
}

func (a attributes) value(name string) (cty.Value, bool) {
	attribute := a.Attributes[name]
	if attribute == nil {
		return cty.NilVal, false
	}
	value, diags := attribute.Expr.Value(a.ctx)
	a.diags = append(a.diags, diags...)
	if !diags.HasErrors() && value.IsNull() {
		a.invalid(name, "Give %s a value, or leave it out.", name)
	}
	return value, !diags.HasErrors() && value.IsWhollyKnown() && !value.IsNull()
}

// asText refuses a number, which would lose the leading zeros of an id or a version.
func (a attributes) asText(name string, value cty.Value) (string, bool) {
	if value.IsNull() || value.Type() != cty.String {
		a.invalid(name, "Write %s as text, in quotes.", name)
		return "", false
	}
	return value.AsString(), true
}

func (a attributes) text(name string, target *string) bool {
	value, ok := a.value(name)
	if !ok {
		return false
	}
	text, ok := a.asText(name, value)
	if ok {
		*target = text
	}
	return ok
}

// texts reads a list of texts, or one alone.
func (a attributes) texts(name string) []string {
	value, ok := a.value(name)
	if !ok {
		return nil
	}
	members := []cty.Value{value}
	if value.Type().IsTupleType() || value.Type().IsListType() {
		members = value.AsValueSlice()
	}
	var texts []string
	for _, member := range members {
		text, ok := a.asText(name, member)
		if !ok {
			return nil
		}
		texts = append(texts, text)
	}
	return texts
}

// choice reads one of a few words. The first is the default.
func (a attributes) choice(name string, choices ...string) string {
	chosen := choices[0]
	if a.text(name, &chosen) && !slices.Contains(choices, chosen) {
		a.invalid(name, "%q is not allowed here.%s", chosen, source.Suggest(chosen, choices))
		return choices[0]
	}
	return chosen
}

func (a attributes) flag(name string, target *bool) {
	if value, ok := a.value(name); ok && gocty.FromCtyValue(value, target) != nil {
		a.invalid(name, "Write %s as true or false.", name)
	}
}

func (a attributes) count(name string, most int64, target *int64) {
	value, ok := a.value(name)
	if !ok {
		return
	}
	var number int64
	if gocty.FromCtyValue(value, &number) != nil || number < 1 || number > most {
		a.invalid(name, "Write %s as a whole number from 1 to %d.", name, most)
		return
	}
	*target = number
}

// lookUp finds the block that an attribute names.
func lookUp[T any](a attributes, attribute, blockType, name string, known map[string]*T) *T {
	if known[name] == nil {
		a.errorf(a.at(attribute), "Unknown "+blockType, "There is no %s %q in this flow.%s",
			blockType, name, source.Suggest(name, slices.Sorted(maps.Keys(known))))
	}
	return known[name]
}
