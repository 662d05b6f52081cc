package mapping

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"example.com/waybill/dsl/document"
	"example.com/waybill/dsl/source"
	"example.com/waybill/dsl/xpath"
)

func (s scope) initial(block *variable) *xpath.Code {
	if block.isPath {
		return s.path(block.value)
	}
	return s.value(block.value)
}

// global compiles a map's variable or param, and returns the code that reads it.
func (c *compiler) global(block *variable) *xpath.Code {
	s := c.scope(block.definition)
	code := xpath.Literal(xpath.Value{Kind: xpath.Text})
	if block.value != nil {
		code = s.Framed(s.initial(block))
	}
	if block.isParam {
		code = s.givenOr(block, code)
	}
	slot := len(c.program.globals)
	c.program.globals = append(c.program.globals, code.Value)
	return xpath.Stored(code.Kind, func(c *xpath.Context) *xpath.Value {
		if slot >= len(c.Globals) {
			c.Fail(source.Place(block.at), document.None, "%q is needed to compute a variable that it depends on", block.name)
		}
		return &c.Globals[slot]
	})
}

// givenOr reads the text that the flow gives for a param, as a number or boolean if the default is one.
func (s scope) givenOr(block *variable, fallback *xpath.Code) *xpath.Code {
	s.Site = source.Place(block.at)
	given := xpath.TextCode(func(c *xpath.Context, _ xpath.Item) string { return runOf(c).params[block.name] })
	switch fallback.Kind {
	case xpath.Numeric:
		given = xpath.NumberCode(s.Finite(given.Number))
	case xpath.Boolean:
		given = xpath.BoolCode(s.truth(given))
	}
	return xpath.If(func(c *xpath.Context, _ xpath.Item) bool {
		_, isGiven := runOf(c).params[block.name]
		return isGiven
	}, given, fallback)
}

func (s scope) reference(expr *hclsyntax.ScopeTraversalExpr) *xpath.Code {
	root, steps := expr.Traversal.RootName(), expr.Traversal[1:]
	if root != "var" && root != "param" || len(steps) == 0 {
		s.errorf(expr.Range(), "Unknown name", "write var.%s or param.%[1]s for a variable, or value(%[1]q) to read the input", root)
		return faulty()
	}
	name, ok := steps[0].(hcl.TraverseAttr)
	if !ok || len(steps) > 1 {
		s.errorf(expr.Range(), "Invalid reference", `look inside a variable with a path, such as value("$order/Id")`)
		return faulty()
	}
	code, err := s.Variable(name.Name)
	return s.checked(expr, "Unknown name", code, err)
}

// binding is a local variable's place in its frame, and its value.
type binding struct {
	name  string
	slot  int
	value xpath.Eval[xpath.Value]
}

func (s scope) bind(name string, kind xpath.Kind, value xpath.Eval[xpath.Value]) (scope, binding) {
	bound := binding{name: name, value: value}
	s.Scope, bound.slot = s.Bind(name, kind)
	return s, bound
}

// bindAll compiles the first argument of let. Each variable sees those before it.
func (s scope) bindAll(object hcl.Expression) (scope, []binding) {
	entries := s.entries(object)
	bindings := make([]binding, len(entries))
	for i, entry := range entries {
		code := s.value(entry.value)
		s, bindings[i] = s.bind(entry.key, code.Kind, code.Value)
	}
	return s, bindings
}

func assign(c *xpath.Context, n xpath.Item, bindings []binding) {
	for i := range bindings {
		c.Locals[bindings[i].slot] = bindings[i].value(c, n)
	}
}

func (s scope) letValue(args []hclsyntax.Expression) *xpath.Code {
	s, bindings := s.bindAll(args[0])
	body := s.value(args[1])
	return xpath.Enclosed(body.Kind, func(c *xpath.Context, n xpath.Item) xpath.Value {
		assign(c, n, bindings)
		return body.Value(c, n)
	})
}

func (s scope) let(args []hclsyntax.Expression) emitter {
	s, bindings := s.bindAll(args[0])
	body := s.output(args[1])
	return func(r *run, n xpath.Item, at place) {
		mark := r.Mark()
		assign(&r.Context, n, bindings)
		body(r, n, at)
		r.Release(mark)
	}
}

func (c *compiler) key(block *lookup) *xpath.Key {
	s := c.scope(block.definition)
	pattern, use := s.pattern(block.match), s.selection(block.use)
	if pattern == nil {
		return nil
	}
	key, err := s.NewKey(pattern, s.Framed(use))
	s.checked(block.match, "Invalid pattern", nil, err)
	return key
}

func (s scope) lookup(args []hclsyntax.Expression) *xpath.Code {
	name, wanted, fallback := s.literal(args[0]), s.value(args[1]), s.optional(args, 2)
	block, known := s.lookups[name]
	if !known {
		s.errorf(args[0].Range(), "Unknown name", "there is no key or table %q%s", name, source.Hint(name, slices.Sorted(maps.Keys(s.lookups))))
		return faulty()
	}
	if block.table == nil {
		found, err := s.Call("key", "lookup", []*xpath.Code{s.value(args[0]), wanted})
		if found = s.checked(args[0], "Invalid call", found, err); fallback == nil {
			return found
		}
		return xpath.If(found.Bool, found, fallback)
	}
	if fallback == nil {
		return s.unlessNull(wanted, func(s scope, wanted *xpath.Code) *xpath.Code {
			text := s.text(wanted, args[1])
			return xpath.TextCode(func(c *xpath.Context, n xpath.Item) string {
				found, listed := block.table[text(c, n)]
				if !listed {
					c.Fail(s.Site, n, "%s is not in the table %q%s", xpath.Quote(text(c, n)), name, source.Hint(text(c, n), slices.Sorted(maps.Keys(block.table))))
				}
				return found
			})
		})
	}
	return orElse(func(c *xpath.Context, n xpath.Item) xpath.Value {
		code := c.Single(wanted.Value(c, n), s.Site, s.spelling(args[1]), n)
		if found, listed := block.table[c.TextOf(code)]; listed && !code.IsNull() {
			return xpath.Value{Kind: xpath.Text, Text: found}
		}
		return xpath.Null
	}, xpath.Text, fallback)
}
