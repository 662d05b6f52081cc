package mapping

import (
	"strconv"

	"example.com/waybill/dsl/xpath"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A grouper splits items into groups, in the order of their first members.
type grouper func(r *run, items []xpath.Item) []group

// groupKey reads the key that an item is grouped by: one path or value, or a list of them.
type groupKey []*reader

func (s scope) groupKey(expr hclsyntax.Expression) (key groupKey) {
	for _, part := range members(expr) {
		key = append(key, s.reader(part))
	}
	if len(key) == 0 {
		s.errorf(expr.Range(), "Invalid key", "name at least one path to group by")
	}
	return key
}

// identity returns a text that equal keys share. An item with no key is an error, where XSLT would drop it unseen.
func (key groupKey) identity(r *run, item xpath.Item) (identity string) {
	for _, part := range key {
		var text string
		if part.code.Kind == xpath.Numeric {
			number := part.code.Number(&r.Context, item)
			if !number.Finite() {
				r.FailNumber(part.site, item)
			}
			text = number.Decimal.Trim().String()
		} else {
			text, _ = part.required(&r.Context, item)
		}
		if len(key) == 1 {
			return text
		}
		identity += strconv.Itoa(len(text)) + ":" + text
	}
	return identity
}

// items returns the key as current-grouping-key() gives it.
func (key groupKey) items(r *run, item xpath.Item) []xpath.Item {
	start, count := r.Mark(), 0
	for _, part := range key {
		count = r.Gather(start, count, part.code.Items(&r.Context, item))
	}
	return r.Since(start)
}

// stretch is a row of neighbours with one key.
type stretch struct {
	identity string
	from, to int
}

func (key groupKey) stretches(r *run, all *series, from, to int) (found []stretch) {
	for i := from; i < to; i++ {
		if identity := key.identity(r, r.visit(all, i)); len(found) > 0 && found[len(found)-1].identity == identity {
			found[len(found)-1].to++
		} else {
			found = append(found, stretch{identity, i, i + 1})
		}
	}
	return found
}

func (key groupKey) start(r *run, all *series, first stretch) group {
	return group{members: all.items[first.from:first.to:first.to], key: key.items(r, r.visit(all, first.from))}
}

func (s scope) adjacent(expr hclsyntax.Expression) grouper {
	key := s.groupKey(expr)
	return func(r *run, items []xpath.Item) []group {
		all := &series{items: items}
		stretches := key.stretches(r, all, 0, len(items))
		groups := make([]group, len(stretches))
		for i, next := range stretches {
			groups[i] = key.start(r, all, next)
		}
		return groups
	}
}

func (s scope) byValue(expr hclsyntax.Expression) grouper {
	key := s.groupKey(expr)
	return func(r *run, items []xpath.Item) []group {
		all := &series{items: items}
		stretches := key.stretches(r, all, 0, len(items))
		groups, known := make([]group, 0, len(stretches)), make(map[string]int, len(stretches))
		for _, next := range stretches {
			if i, seen := known[next.identity]; seen {
				groups[i].members = append(groups[i].members, items[next.from:next.to]...)
			} else {
				known[next.identity], groups = len(groups), append(groups, key.start(r, all, next))
			}
		}
		return groups
	}
}

func (s scope) startingWith(expr hclsyntax.Expression) grouper { return s.cutAt(expr, 0) }

func (s scope) endingWith(expr hclsyntax.Expression) grouper { return s.cutAt(expr, 1) }

// cutAt starts a group at each item that matches, or that many items after it.
func (s scope) cutAt(expr hclsyntax.Expression, after int) grouper {
	pattern := s.pattern(expr)
	return func(r *run, items []xpath.Item) (groups []group) {
		from := 0
		for i := 1; i <= len(items); i++ {
			if i == len(items) || pattern.Matches(&r.Context, items[i-after]) {
				groups, from = append(groups, group{members: items[from:i]}), i
			}
		}
		return groups
	}
}
