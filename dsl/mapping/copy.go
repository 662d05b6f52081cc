package mapping

import (
	"strings"

	"example.com/waybill/dsl/document"
	"example.com/waybill/dsl/xpath"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// copyOf writes a list for several nodes, and also for one that is all of a JSON array.
func (s scope) copyOf(args []hclsyntax.Expression) emitter {
	code, site := s.selection(args[0]), s.Site
	byName := code.EndsInName()
	return func(r *run, n xpath.Item, at place) {
		mark := r.Mark()
		items := code.Items(&r.Context, n)
		r.site, r.node = site, n
		if len(items) > 1 || len(items) == 1 && byName && r.Tree.IsMember(items[0]) {
			r.writeItems(items, at)
		} else if len(items) == 1 {
			r.writeItem(items[0], at)
		}
		r.Release(mark)
	}
}

func (s scope) shallowCopy(args []hclsyntax.Expression) emitter {
	content, site := s.outputs(args), s.Site
	return func(r *run, n xpath.Item, at place) {
		if r.site, r.node = site, n; xpath.IsAtom(n) {
			r.writeItem(n, at)
			return
		}
		r.copyShallow(n, at, func() { content(r, n, inObject) })
	}
}

// copyShallow writes an element as an object with one key, its name, around content. Other nodes are copied whole.
func (r *run) copyShallow(n xpath.Item, at place, content func()) {
	w, kind := r.writer, r.Tree.Kind(n)
	switch {
	case n == r.Root && at == inObject:
		content()
		return
	case n == r.Root:
		w.beginCopy(n)
		content()
		w.endObject()
		return
	case kind == document.TextNode && at != inObject:
		w.copyContent(n)
		return
	case at != inObject:
		w.beginObject(mergedObject)
	}
	if kind == document.ElementNode {
		r.beginMemberFor(n)
		w.beginCopy(n)
		content()
		w.endObject()
		r.endMemberFor(n)
	} else {
		w.copyNode(n)
	}
	if at != inObject {
		w.endObject()
	}
}

// copyIfPlainLeaf is a short cut for most of the nodes in an identity transform: text, and elements that hold only text.
func (r *run) copyIfPlainLeaf(n xpath.Item) bool {
	switch kind := r.Tree.Kind(n); {
	case kind == document.TextNode:
		r.writer.copyNode(n)
	case kind == document.ElementNode && r.writer == &r.xml && n != r.Root && r.Tree.IsLeaf(n):
		r.xml.beginMember(r.nameOf(n))
		r.xml.text(r.Tree.Text(n))
		r.xml.endMember()
	default:
		return false
	}
	return true
}

// beginMemberFor begins the key of a node, and its array if it was in one.
func (r *run) beginMemberFor(n xpath.Item) {
	if r.writer.beginMember(r.nameOf(n)); r.Tree.IsMember(n) {
		r.writer.beginList()
	}
}

func (r *run) endMemberFor(n xpath.Item) {
	if r.Tree.IsMember(n) {
		r.writer.endList()
	}
	r.writer.endMember()
}

// copyChildren is the content of an element in the identity transform.
func (m *mode) copyChildren(r *run, n xpath.Item, args *arguments) {
	for attribute := range r.Tree.Attributes(n) {
		m.apply(r, attribute, inObject, args)
	}
	m.applyToChildren(r, n, inObject, args)
	r.keepArrays(n)
}

// keepArrays follows the children of n into a copy of n. Each JSON array stays one, whatever templates make of its members.
func (r *run) keepArrays(n xpath.Item) {
	if r.writer == &r.json && r.Tree.Format() == document.JSON {
		r.json.keepArrays(n)
	}
}

// nameOf returns the output name of an element or attribute.
func (r *run) nameOf(n xpath.Item) *name {
	source, isAttribute := r.Tree.Name(n), r.Tree.Kind(n) == document.AttributeNode
	slot := 2 * int(r.Tree.NameID(n))
	if isAttribute {
		slot++
	}
	if slot >= len(r.names) {
		r.names = append(r.names, make([]*name, slot+1-len(r.names))...)
	}
	if known := r.names[slot]; known != nil && known.prefix == source.Prefix {
		return known
	}
	made := &name{key: source.String(), xml: source.String(), prefix: source.Prefix, uri: source.URI, bound: source.Prefix != "xml"}
	if isAttribute {
		made.key, made.role, made.bound = "@"+made.key, attributeRole, made.bound && made.prefix != ""
	}
	if r.writer == &r.xml && !document.IsXMLName(source.Local) {
		r.Fail(r.site, n, "the key %s cannot be a name in XML", xpath.Quote(source.Local))
	}
	made.json, r.names[slot] = jsonKey(made.key), made
	return made
}

// isIndentation reports whether n is only the white space between elements.
func (r *run) isIndentation(n xpath.Item) bool {
	return r.Tree.Kind(n) == document.TextNode && strings.TrimSpace(r.Tree.Text(n)) == "" &&
		(r.Tree.NextSibling(n) != document.None || r.Tree.PreviousSibling(n) != document.None)
}
