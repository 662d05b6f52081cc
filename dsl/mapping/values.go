package mapping

import (
	"strings"

	"example.com/waybill/dsl/decimal"
	"example.com/waybill/dsl/xpath"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// value compiles an expression whose result is used, and not written.
func (s scope) value(expr hcl.Expression) *xpath.Code {
	s = s.at(expr)
	if text, ok := quoted(expr); ok {
		return xpath.Literal(xpath.Value{Kind: xpath.Text, Text: text})
	}
	switch expr := unwrapped(expr).(type) {
	case *hclsyntax.LiteralValueExpr:
		return s.constant(expr)
	case *hclsyntax.TemplateExpr:
		parts := make([]*xpath.Code, len(expr.Parts))
		for i, part := range expr.Parts {
			parts[i] = xpath.TextCode(s.text(s.value(part), part))
		}
		code, err := s.Call("concat", "concat", append(parts, xpath.Literal(xpath.Value{Kind: xpath.Text})))
		return s.checked(expr, "Invalid text", code, err)
	case *hclsyntax.ScopeTraversalExpr:
		return s.reference(expr)
	case *hclsyntax.ConditionalExpr:
		return xpath.If(s.condition(expr.Condition), s.value(expr.TrueResult), s.value(expr.FalseResult))
	case *hclsyntax.UnaryOpExpr:
		return s.unary(expr)
	case *hclsyntax.BinaryOpExpr:
		return s.binary(expr)
	case *hclsyntax.FunctionCallExpr:
		return s.callValue(expr)
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		return s.collected(expr, xpath.Items)
	case *hclsyntax.ForExpr, *hclsyntax.TemplateJoinExpr:
		s.errorf(expr.Range(), "Unsupported expression", "a map loops with for_each(path, body)")
	default:
		s.errorf(expr.Range(), "Unsupported expression", `a map looks inside things with paths, such as value("Line[1]/Sku")`)
	}
	return faulty()
}

// optional compiles argument i, or returns nil if it is left out.
func (s scope) optional(args []hclsyntax.Expression, i int) *xpath.Code {
	if i >= len(args) {
		return nil
	}
	return s.value(args[i])
}

// spelling returns an expression as it is written, for messages.
func (s scope) spelling(expr hcl.Expression) string {
	text, _, cut := strings.Cut(string(expr.Range().SliceBytes(s.module.text)), "\n")
	if cut {
		return text + "..."
	}
	return text
}

func (s scope) constant(expr *hclsyntax.LiteralValueExpr) *xpath.Code {
	switch expr.Val.Type() {
	case cty.Bool:
		return xpath.Literal(xpath.Value{Kind: xpath.Boolean, Bool: expr.Val.True()})
	case cty.Number:
		return xpath.Literal(xpath.Value{Kind: xpath.Numeric, Number: xpath.Number{Decimal: s.numeral(expr)}})
	}
	return null
}

// numeral reads a number from the file, because HCL's own value has lost its places.
func (s scope) numeral(expr hcl.Expression) decimal.Decimal {
	number, err := decimal.Parse(s.spelling(expr))
	if err != nil {
		s.errorf(expr.Range(), "Invalid number", "%v", err)
	}
	return number
}

// scalar converts what code gives, which must be one value.
func scalar[T any](s scope, code *xpath.Code, expr hcl.Expression, convert func(*xpath.Context, xpath.Value) T) xpath.Eval[T] {
	site, subject := s.Site, s.spelling(expr)
	return func(c *xpath.Context, n xpath.Item) T {
		mark := c.Mark()
		value := code.Value(c, n)
		if value.Kind == xpath.Items || !value.Number.Finite() {
			if value = c.Single(value, site, subject, n); value.IsNull() {
				c.Fail(site, n, "%s is null where a value is needed", subject)
			}
		}
		c.Release(mark)
		return convert(c, value)
	}
}

func (s scope) text(code *xpath.Code, expr hcl.Expression) xpath.Eval[string] {
	switch code.Kind {
	case xpath.Text, xpath.Boolean:
		return code.Text
	case xpath.Numeric:
		return xpath.NumberCode(s.Finite(code.Number)).Text
	}
	return scalar(s, code, expr, (*xpath.Context).TextOf)
}

func (s scope) number(code *xpath.Code, expr hcl.Expression) *xpath.Code {
	if code.Kind == xpath.Boolean {
		s.errorf(expr.Range(), "Number required", "this is true or false, where a number is needed")
	}
	if code.Constant != nil {
		if _, err := decimal.Parse(code.Text(nil, 0)); err != nil && code.Kind == xpath.Text {
			s.errorf(expr.Range(), "Number required", "%v; to read the input, write decimal(%s)", err, s.spelling(expr))
		}
		return code
	}
	if code.Kind.IsScalar() {
		return xpath.NumberCode(s.Finite(code.Number))
	}
	return xpath.NumberCode(s.Finite(scalar(s, code, expr, (*xpath.Context).NumberOf)))
}

// condition compiles a test. Quoted text is a path, as in XSLT's test attribute.
func (s scope) condition(expr hcl.Expression) xpath.Eval[bool] {
	if _, isPath := quoted(expr); isPath {
		return s.path(expr).Bool
	}
	code := s.value(expr)
	if code.Kind == xpath.Numeric {
		s.errorf(expr.Range(), "Condition required", "this is a number; compare it with something")
	}
	return s.truth(code)
}

// truth reads text as XML Schema reads a boolean, so that "false" is never taken for true.
func (s scope) truth(code *xpath.Code) xpath.Eval[bool] {
	if code.Kind == xpath.Boolean || code.Kind == xpath.Nodes {
		return code.Bool
	}
	site := s.Site
	return xpath.Enclosed(xpath.Boolean, func(c *xpath.Context, n xpath.Item) xpath.Value {
		value := code.Value(c, n)
		if value.Kind == xpath.Text {
			switch strings.ToLower(strings.TrimSpace(value.Text)) {
			case "true", "1":
			case "false", "0":
				value = xpath.Null
			default:
				c.Fail(site, n, "%s is neither true nor false", xpath.Quote(value.Text))
			}
		}
		return xpath.Value{Kind: xpath.Boolean, Bool: c.BoolOf(value)}
	}).Bool
}

// unlessNull gives null if code does, and otherwise the result of the code that use makes from it.
func (s scope) unlessNull(code *xpath.Code, use func(scope, *xpath.Code) *xpath.Code) *xpath.Code {
	if code.Kind.IsScalar() {
		return use(s, code)
	}
	const name = "first argument"
	return s.Let(name, code, func(inner xpath.Scope) *xpath.Code {
		s.Scope = inner
		held, _ := inner.Variable(name)
		return xpath.If(held.Exists(), use(s, held), null)
	})
}

// orElse gives the value, which is of that kind, or else the fallback if it is null.
func orElse(value xpath.Eval[xpath.Value], kind xpath.Kind, fallback *xpath.Code) *xpath.Code {
	if fallback.Kind != kind {
		kind = xpath.Dynamic
	}
	return xpath.Enclosed(kind, func(c *xpath.Context, n xpath.Item) xpath.Value {
		if found := value(c, n); !found.IsNull() {
			return found
		}
		return fallback.Value(c, n)
	})
}
