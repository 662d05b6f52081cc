package xpath

import "slices"

type predicate struct {
	holds      Eval[bool]
	positional bool         // it needs each item's position, or the size
	index      Eval[Number] // set if it picks one position whatever the items are, as [$n] and [last()] do
	constant   int          // the position, if that is a literal
}

func (s Scope) predicates(parts []*syntax) []predicate {
	s.memoized = false
	predicates := make([]predicate, len(parts))
	for i, part := range parts {
		predicates[i] = s.predicate(part)
	}
	return predicates
}

// areConditions reports, without compiling them, that no predicate depends on position.
func areConditions(parts []*syntax) bool {
	return !slices.ContainsFunc(parts, func(part *syntax) bool {
		last := part
		if part.form == slashForm {
			last = part.operands[1]
		}
		_, compares := comparisons[part.text]
		return part.usesPosition() || last.form != stepForm && !part.calls("not", "contains", "starts-with", "exists", "empty") &&
			(part.form != binaryForm || !compares && part.text != "and" && part.text != "or")
	})
}

func picksOnePosition(x *syntax) bool {
	return !x.inFocus(func(part *syntax) bool { return part.readsFocus() && !part.calls("last") })
}

func (s Scope) predicate(x *syntax) predicate {
	if x.form == binaryForm && x.text == "=" && x.operands[0].calls("position") && x.operands[0].operands == nil && picksOnePosition(x.operands[1]) {
		wanted := s.compile(x.operands[1])
		if wanted.Kind == Numeric || wanted.Kind == Text {
			return predicate{positional: true, index: wanted.Number}
		}
		return predicate{positional: true, holds: s.binary("=", s.compile(x.operands[0]), wanted, x.at).Bool}
	}
	code := s.compile(x)
	switch {
	case code.Kind == Numeric && picksOnePosition(x):
		picked := predicate{positional: true, index: code.Number}
		if code.Constant != nil {
			picked.constant = positionOf(code.Constant.Number)
		}
		return picked
	case code.Kind == Text || code.Kind == Boolean || code.Kind == Nodes:
		return predicate{holds: code.Bool, positional: x.usesPosition()}
	}
	return predicate{positional: true, holds: converted(code.Value, func(c *Context, v Value) bool {
		if len(v.Items) == 1 && IsAtom(v.Items[0]) {
			v = c.ItemValue(v.Items[0])
		}
		if v.Kind == Numeric {
			return positionOf(v.Number) == c.Position
		}
		return c.BoolOf(v)
	})}
}

// positionOf returns 0 for a number that is no position.
func positionOf(number Number) int {
	if position, ok := number.Decimal.Int64(); ok && position > 0 && position < 1<<31 {
		return int(position)
	}
	return 0
}

func applyAll(c *Context, predicates []predicate, items []Item) []Item {
	position, size := c.Position, c.Size
	for i := 0; i < len(predicates) && len(items) > 0; i++ {
		c.Size = len(items)
		items = predicates[i].apply(c, items)
	}
	c.Position, c.Size = position, size
	return items
}

func (p *predicate) apply(c *Context, items []Item) []Item {
	if p.index != nil {
		if position := positionOf(p.index(c, items[0])); position > 0 && position <= len(items) {
			return items[position-1 : position]
		}
		return nil
	}
	start := c.Mark()
	for i, item := range items {
		if c.Position = i + 1; p.holds(c, item) {
			c.push(item)
		}
	}
	return c.Since(start)
}

func (s Scope) filter(x *syntax) *Code {
	source, predicates := s.compile(x.operands[0]), s.predicates(x.predicates)
	return ItemsCode(max(source.Kind, Items), func(c *Context, n Item) []Item { return applyAll(c, predicates, source.Items(c, n)) })
}
