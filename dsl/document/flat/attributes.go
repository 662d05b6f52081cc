package flat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
)

// section is the body of one block while it is decoded.
type section struct {
	*decoder
	*hcl.BodyContent
	header hcl.Range
}

func (d *decoder) open(body hcl.Body, header hcl.Range, attributes []string, blocks ...string) section {
	schema := &hcl.BodySchema{}
	for _, name := range attributes {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name})
	}
	for _, name := range blocks {
		schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: name, LabelNames: []string{"name"}})
	}
	content, diags := body.Content(schema)
	d.diags = d.diags.Extend(diags)
	return section{d, content, header}
}

func (s section) has(name string) bool { return s.Attributes[name] != nil }

// errorf reports a mistake at an attribute or, if that is not written, at the block.
func (s section) errorf(name, format string, args ...any) {
	at := s.header
	if s.has(name) {
		at = s.Attributes[name].Range
	}
	s.diags = s.diags.Append(&hcl.Diagnostic{Severity: hcl.DiagError, Summary: "Invalid layout", Detail: fmt.Sprintf(format, args...), Subject: &at})
}

// refuse reports the named attributes if they are written where they mean nothing.
func (s section) refuse(when bool, reason string, names ...string) {
	for _, name := range names {
		if when && s.has(name) {
			s.errorf(name, "%s applies only %s.", name, reason)
		}
	}
}

func attribute[T any](s section, name string, value T) T {
	if s.has(name) {
		s.diags = s.diags.Extend(gohcl.DecodeExpression(s.Attributes[name].Expr, s.ctx, &value))
	}
	return value
}

func (s section) oneOf(name, fallback string, choices ...string) string {
	value := attribute(s, name, fallback)
	if value != fallback && !slices.Contains(choices, value) {
		s.errorf(name, "%s cannot be %q. Choose from: \"%s\".", name, value, strings.Join(choices, `", "`))
		return fallback
	}
	return value
}

func (s section) number(name string, fallback, least, most int) int {
	value := attribute(s, name, fallback)
	if value != fallback && (value < least || value > most) {
		s.errorf(name, "%s must be from %d to %d.", name, least, most)
		return fallback
	}
	return value
}
