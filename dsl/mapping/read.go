package mapping

import (
	"strings"

	"example.com/waybill/dsl/decimal"
	"example.com/waybill/dsl/document"
	"example.com/waybill/dsl/xpath"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func (s scope) path(expr hcl.Expression) *xpath.Code {
	text, ok := quoted(expr)
	if !ok {
		s.errorf(expr.Range(), "Invalid path", `a path is plain quoted text; put a value into it as a variable, as in "Line[Sku = $sku]"`)
		return faulty()
	}
	code, err := s.at(expr).Path(text)
	return s.checked(expr, "Invalid path", code, err)
}

// selection compiles an argument that is a path if it is quoted, and otherwise a value such as lookup(...).
func (s scope) selection(expr hcl.Expression) *xpath.Code {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return s.selection(expr.Expression)
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr:
		return s.path(expr)
	}
	return s.value(expr)
}

// pattern returns nil for a pattern with a mistake.
func (s scope) pattern(expr hcl.Expression) *xpath.Pattern {
	pattern, err := s.at(expr).Pattern(s.literal(expr))
	s.checked(expr, "Invalid pattern", nil, err)
	return pattern
}

// reader reads the one value that a path must give.
type reader struct {
	code          *xpath.Code
	site, subject string
}

func (s scope) reader(expr hcl.Expression) *reader {
	return &reader{code: s.selection(expr), site: s.Site, subject: s.spelling(expr)}
}

// text returns the value and the node that it is in. That is n for a computed value, and None if there is no value.
func (r *reader) text(c *xpath.Context, n xpath.Item) (string, xpath.Item) {
	if r.code.Kind == xpath.Nodes {
		node := r.code.Only(c, n)
		if node >= 0 && c.Tree.Type(node) < document.Null {
			return c.Tree.Text(node), node
		} else if node == document.None {
			return "", node
		}
	}
	return r.computedText(c, n)
}

func (r *reader) computedText(c *xpath.Context, n xpath.Item) (string, xpath.Item) {
	defer c.Release(c.Mark())
	whole := r.code.Value(c, n)
	value, at := c.Single(whole, r.site, r.subject, n), max(n, c.Root)
	if value.IsNull() {
		return "", document.None
	}
	if len(whole.Items) == 1 && !xpath.IsAtom(whole.Items[0]) {
		if at = whole.Items[0]; c.Tree.Type(at) > document.Null {
			c.Fail(r.site, at, "%s is an object or array where one value is needed; copy_of copies it", r.subject)
		}
	}
	return c.TextOf(value), at
}

func (r *reader) missing(c *xpath.Context, n xpath.Item) {
	if node := r.code.Only(c, n); c.IsJSONNull(node) {
		c.Fail(r.site, node, "%s is null; give a default as the second argument to allow that", r.subject)
	}
	c.Fail(r.site, n, "%s selects nothing%s", r.subject, r.code.Explain(c, n))
}

func (r *reader) required(c *xpath.Context, n xpath.Item) (string, xpath.Item) {
	text, at := r.text(c, n)
	if at == document.None {
		r.missing(c, n)
	}
	return text, at
}

func (r *reader) number(c *xpath.Context, text string, at xpath.Item) decimal.Decimal {
	number, ok := decimal.Read(text)
	if !ok && len(text) > decimal.MaxDigits {
		c.Fail(r.site, at, "%s is %s, which is not a number of at most %d digits", r.subject, xpath.Quote(text), decimal.MaxDigits)
	}
	if !ok {
		c.Fail(r.site, at, "%s is %s, which is not a number", r.subject, xpath.Quote(text))
	}
	return number
}

func (s scope) valueOf(args []hclsyntax.Expression) *xpath.Code {
	read := s.reader(args[0])
	switch fallback := s.optional(args, 1); {
	case read.code.Kind.IsScalar():
		return xpath.TextCode(s.text(read.code, args[0]))
	case fallback != nil:
		return orElse(func(c *xpath.Context, n xpath.Item) xpath.Value {
			if text, at := read.text(c, n); at != document.None {
				return xpath.Value{Kind: xpath.Text, Text: text}
			}
			return xpath.Null
		}, xpath.Text, fallback)
	}
	return xpath.TextCode(func(c *xpath.Context, n xpath.Item) string {
		text, at := read.text(c, n)
		if at == document.None {
			read.missing(c, n)
		}
		return text
	})
}

func (s scope) decimalOf(args []hclsyntax.Expression) *xpath.Code {
	return s.readDecimal(s.reader(args[0]), s.optional(args, 1))
}

func (s scope) readDecimal(read *reader, fallback *xpath.Code) *xpath.Code {
	switch {
	case read.code.Kind == xpath.Numeric:
		return xpath.NumberCode(s.Finite(read.code.Number))
	case fallback != nil:
		return orElse(func(c *xpath.Context, n xpath.Item) xpath.Value {
			if text, at := read.text(c, n); strings.TrimSpace(text) != "" {
				return xpath.Value{Kind: xpath.Numeric, Number: xpath.Number{Decimal: read.number(c, text, at)}}
			}
			return xpath.Null
		}, xpath.Numeric, fallback)
	}
	return xpath.NumberCode(func(c *xpath.Context, n xpath.Item) xpath.Number {
		text, at := read.required(c, n)
		return xpath.Number{Decimal: read.number(c, text, at)}
	})
}

// decimalOutput copies a number that is written untouched as text, without parsing it.
func (s scope) decimalOutput(args []hclsyntax.Expression) emitter {
	read, fallback := s.reader(args[0]), s.optional(args, 1)
	general := s.written(s.readDecimal(read, fallback), args[0])
	if read.code.Kind != xpath.Nodes {
		return general
	}
	return func(r *run, n xpath.Item, at place) {
		if text, _ := read.text(&r.Context, n); at != inObject && decimal.IsPlain(text) {
			r.site, r.node = read.site, n
			r.writer.verbatim(text)
		} else {
			general(r, n, at)
		}
	}
}

func (s scope) boolOf(args []hclsyntax.Expression) *xpath.Code {
	return s.unlessNull(s.valueOf(args), func(s scope, text *xpath.Code) *xpath.Code { return xpath.BoolCode(s.truth(text)) })
}

// exists takes a JSON null for nothing, as value does, so that exists(p) ? value(p) : x is always safe.
func (s scope) exists(args []hclsyntax.Expression) *xpath.Code {
	code := s.selection(args[0])
	if code.Kind == xpath.Boolean {
		s.errorf(args[0].Range(), "Invalid call", "this is true or false, so it always exists; write test(%s)", s.spelling(args[0]))
	}
	exists := code.Exists()
	return xpath.BoolCode(func(c *xpath.Context, n xpath.Item) bool {
		if c.Tree.Format() != document.JSON {
			return exists(c, n)
		}
		defer c.Release(c.Mark())
		only := code.Only(c, n)
		return only != document.None && !c.IsJSONNull(only)
	})
}

func (s scope) test(args []hclsyntax.Expression) *xpath.Code {
	return xpath.BoolCode(s.condition(args[0]))
}

func (s scope) selected(args []hclsyntax.Expression) *xpath.Code { return s.selection(args[0]) }
