package mapping

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"example.com/waybill/dsl/document"
	"example.com/waybill/dsl/source"
	"example.com/waybill/dsl/xpath"
)

// What happens to a node that no template matches.
const (
	skipUnmatched = "skip" // go on to its children
	copyUnmatched = "copy" // the identity transform
	textUnmatched = "text" // as skip, but write text: XSLT's own default
	failUnmatched = "fail"
)

var unmatchedChoices = []string{skipUnmatched, copyUnmatched, textUnmatched, failUnmatched}

// mode is the templates that compete for a node.
type mode struct {
	site      string
	unmatched string
	blocks    []*templateBlock
	rules     []*rule            // the winner first
	byName    map[string][]*rule // those that a node of that local name may match
	nameless  []*rule            // those that any other node may match
}

type rule struct {
	xpath.Alternative
	pattern    *xpath.Pattern
	precedence int // the index of its module
	template   *template
}

func (c *compiler) mode(name string) *mode {
	if known := c.modes[name]; known != nil {
		return known
	}
	m := &mode{site: source.Place(c.program.source.Range), unmatched: skipUnmatched, byName: map[string][]*rule{}}
	c.modes[name] = m
	for _, block := range visible(c.modules, func(from *module) []*modeBlock { return from.modes }) {
		if block.name == name {
			m.site, m.unmatched = source.Place(block.at), block.unmatched
		}
	}
	for _, from := range c.modules {
		for _, block := range slices.Backward(from.templates) {
			if block.match != nil && block.mode == name {
				m.blocks = append(m.blocks, block)
			}
		}
	}
	for _, block := range m.blocks {
		m.rules = append(m.rules, c.rules(block)...)
	}
	slices.SortStableFunc(m.rules, func(a, b *rule) int { return cmp.Or(a.precedence-b.precedence, b.Priority.Cmp(a.Priority)) })
	for _, next := range m.rules {
		m.byName[next.Name] = slices.DeleteFunc(slices.Clone(m.rules), func(other *rule) bool { return other.Name != "" && other.Name != next.Name })
	}
	m.nameless = m.byName[""]
	return m
}

func (c *compiler) rules(block *templateBlock) (rules []*rule) {
	s := c.scope(block.definition)
	pattern, body := s.pattern(block.match), c.template(block)
	if pattern == nil {
		return []*rule{{}}
	}
	for _, alternative := range pattern.Alternatives {
		if block.priority != nil {
			alternative.Priority = s.numeral(block.priority)
		}
		rules = append(rules, &rule{alternative, pattern, slices.Index(c.modules, block.module), body})
	}
	return rules
}

func (m *mode) match(r *run, n xpath.Item) *template {
	if xpath.IsAtom(n) {
		r.Fail(m.site, n, "templates match nodes, but were applied to the value %s", xpath.Quote(r.ItemText(n)))
	}
	for _, rule := range m.rulesFor(r, r.Tree.NameID(n)) {
		if rule.Matches(&r.Context, n) {
			r.matched = true
			return rule.template
		}
	}
	return nil
}

func (m *mode) rulesFor(r *run, id document.NameID) []*rule {
	known := &r.recentRules[int(id)%len(r.recentRules)]
	if known.mode != m || known.id != id {
		*known = recentRules{m, id, m.nameless}
		if named, ok := m.byName[r.Tree.Names()[id].Local]; ok {
			known.rules = named
		}
	}
	return known.rules
}

// recentRules saves looking a name up again.
type recentRules struct {
	mode  *mode
	id    document.NameID
	rules []*rule
}

func (m *mode) apply(r *run, n xpath.Item, at place, args *arguments) {
	if matched := m.match(r, n); matched != nil {
		matched.invoke(r, n, at, args)
		return
	}
	r.site, r.node = m.site, n
	if m.unmatched == copyUnmatched && at == inObject && len(m.nameless) == 0 && r.copyIfPlainLeaf(n) {
		return
	}
	r.descend(1, m.site, n)
	switch kind := r.Tree.Kind(n); {
	case m.unmatched == copyUnmatched:
		r.copyShallow(n, at, func() { m.copyChildren(r, n, args) })
	case m.unmatched == failUnmatched && n != r.Root && !r.isIndentation(n):
		r.Fail(m.site, n, "no template matches this node")
	case kind == document.ElementNode || kind == document.DocumentNode:
		m.applyToChildren(r, n, at, args)
	case m.unmatched == textUnmatched && (kind == document.TextNode || kind == document.AttributeNode):
		r.writeScalar(r.ItemValue(n), at)
	}
	r.depth--
}

func (m *mode) applyToChildren(r *run, n xpath.Item, at place, args *arguments) {
	mark := r.Mark()
	m.applyToAll(r, series{items: r.Children(n)}, at, args)
	r.Release(mark)
}

func (m *mode) applyToAll(r *run, all series, at place, args *arguments) {
	if r.worthSharing(len(all.items), at) {
		shared := *args
		r.each(all, func(r *run, n xpath.Item, at place) { m.apply(r, n, at, &shared) }, at)
		return
	}
	position, size := r.Position, r.Size
	for i := range all.items {
		m.apply(r, r.visit(&all, i), at, args)
	}
	r.Position, r.Size = position, size
}

// applying compiles the mode and params in options.
func (s scope) applying(options map[string]hclsyntax.Expression) (*mode, []entry) {
	name := ""
	if expr := options["mode"]; expr != nil {
		name = s.literal(expr)
	}
	m := s.mode(name)
	if name != "" && len(m.blocks) == 0 && m.unmatched == skipUnmatched {
		var known []string
		for _, from := range s.modules {
			for _, block := range from.templates {
				known = append(known, block.mode)
			}
		}
		s.errorf(options["mode"].Range(), "Unknown mode", "no template has the mode %q%s", name, source.Hint(name, known))
	}
	if options["params"] == nil {
		return m, nil
	}
	given := s.entries(options["params"])
	s.checkParams(given, m.blocks...)
	return m, given
}

func (s scope) applyTemplates(args []hclsyntax.Expression) emitter {
	items := func(c *xpath.Context, n xpath.Item) []xpath.Item { return c.Children(n) }
	allChildren := len(args) == 0
	if !allChildren {
		items = s.selection(args[0]).Items
	}
	options := s.options(args, 1, append([]string{"mode", "params"}, sortOptions...)...)
	m, given := s.applying(options)
	order := s.sorter(options)
	return list(s.passing(given, func(r *run, n xpath.Item, at place, args arguments) {
		m.applyToAll(r, order.sorted(r, series{items: items(&r.Context, n)}), at, &args)
		if at == inObject && allChildren {
			r.keepArrays(n)
		}
	}), true)
}

func (s scope) applyTemplate(args []hclsyntax.Expression) emitter {
	m, given := s.applying(s.options(args, 1, "mode", "params"))
	one, site := s.one(args[0]), s.Site
	return s.passing(given, func(r *run, n xpath.Item, at place, args arguments) {
		if n = one(&r.Context, n); n == document.None {
			return
		}
		if m.unmatched != copyUnmatched && m.match(r, n) == nil {
			r.Fail(site, n, "no template matches this node")
		}
		m.apply(r, n, at, &args)
	})
}
