package mapping

import (
	"slices"

	"example.com/waybill/dsl/document"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// nameTemplates gives each template that has no name the empty one, since an HCL schema cannot make a label optional.
func nameTemplates(body hcl.Body) hcl.Body {
	named := *body.(*hclsyntax.Body)
	named.Blocks = slices.Clone(named.Blocks)
	for i, block := range named.Blocks {
		if block.Type == "template" && len(block.Labels) == 0 {
			labelled := *block
			labelled.Labels, labelled.LabelRanges = []string{""}, []hcl.Range{block.TypeRange}
			named.Blocks[i] = &labelled
		}
	}
	return &named
}

func (m *module) decodeTemplate(block *hcl.Block) *templateBlock {
	content := m.content(block.Body, templateSchema)
	decoded := &templateBlock{definition: definition{block.Labels[0], block.DefRange, m},
		match: expression(content, "match"), priority: expression(content, "priority"), output: expression(content, "output")}
	if expr := expression(content, "mode"); expr != nil {
		decoded.mode = m.literal(expr)
	}
	if decoded.match == nil && (decoded.name == "" || decoded.mode != "" || decoded.priority != nil) {
		m.errorf(block.DefRange, "Missing match", `this template needs a match, such as match = "/"`)
	}
	for _, inner := range content.Blocks {
		decoded.variables = define(m, decoded.variables, m.decodeVariable(inner))
	}
	return decoded
}

func (m *module) decodeVariable(block *hcl.Block) *variable {
	decoded := &variable{definition: definition{block.Labels[0], block.DefRange, m}, isParam: block.Type == "param"}
	if !document.IsXMLName(decoded.name) {
		m.errorf(block.DefRange, "Invalid name", "a %s's name is made of letters, digits and _", block.Type)
	}
	if decoded.isParam {
		decoded.value = expression(m.content(block.Body, schema(nil, []string{"default"})), "default")
		return decoded
	}
	content := m.content(block.Body, schema(nil, []string{"value", "select"}))
	if len(content.Attributes) != 1 {
		m.errorf(block.DefRange, "Invalid variable", "a variable has either a value, which is an expression, or a select, which is a path")
	}
	if decoded.value = expression(content, "value"); decoded.value == nil {
		decoded.value, decoded.isPath = expression(content, "select"), true
	}
	return decoded
}
