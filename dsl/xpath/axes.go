package xpath

import "example.com/waybill/dsl/document"

type axis uint8

const (
	childAxis axis = iota
	attributeAxis
	selfAxis
	descendantAxis
	descendantOrSelfAxis
	followingSiblingAxis
	followingAxis
	namespaceAxis
	parentAxis // this one and the rest run against document order
	ancestorAxis
	ancestorOrSelfAxis
	precedingSiblingAxis
	precedingAxis
)

var axisNames = []string{"child", "attribute", "self", "descendant", "descendant-or-self", "following-sibling", "following",
	"namespace", "parent", "ancestor", "ancestor-or-self", "preceding-sibling", "preceding"}

type testKind uint8

const (
	anyNodeTest testKind = iota
	elementTest
	attributeTest
	textTest
	commentTest
	instructionTest
)

var kindTests = map[string]testKind{"node": anyNodeTest, "text": textTest, "comment": commentTest, "processing-instruction": instructionTest}

var testedKinds = [...]document.Kind{elementTest: document.ElementNode, attributeTest: document.AttributeNode,
	textTest: document.TextNode, commentTest: document.CommentNode, instructionTest: document.InstructionNode}

type nodeTest struct {
	kind     testKind
	space    string
	anySpace bool
	local    string // empty for any
	spelling string
}

// isExact reports whether the test names one element or attribute.
func (t nodeTest) isExact() bool { return t.local != "" && !t.anySpace }

func (t nodeTest) name() document.Name { return document.Name{URI: t.space, Local: t.local} }

func (s Scope) nodeTest(test nodeTest, along axis) Eval[bool] {
	kind := testedKinds[test.kind]
	if along == namespaceAxis && test.kind == elementTest {
		kind, test.anySpace = document.NamespaceNode, true
	}
	switch {
	case test.kind == anyNodeTest:
		return func(*Context, Item) bool { return true }
	case test.isExact():
		slot := s.unit.nameSlot(test.name())
		return func(c *Context, n Item) bool {
			return c.Tree.NameID(n) == c.names[slot] && c.Tree.Kind(n) == kind && n != c.Root
		}
	case test.local == "" && test.anySpace:
		return func(c *Context, n Item) bool { return c.Tree.Kind(n) == kind && n != c.Root }
	}
	return func(c *Context, n Item) bool {
		name := &c.Tree.Names()[c.Tree.NameID(n)]
		return c.Tree.Kind(n) == kind && n != c.Root &&
			(test.anySpace || name.URI == test.space) && (test.local == "" || name.Local == test.local)
	}
}

func (c *Context) parent(n document.Node) document.Node {
	if n == c.Root {
		return none
	}
	return c.Tree.Parent(n)
}

// walk visits the nodes along an axis from n, nearest first, until visit returns false.
func (c *Context) walk(along axis, n document.Node, visit func(document.Node) bool) {
	tree := c.Tree
	switch along {
	case childAxis:
		for m := tree.FirstChild(n); m != none && visit(m); m = tree.NextSibling(m) {
		}
	case attributeAxis:
		tree.Attributes(n)(visit)
	case selfAxis:
		visit(n)
	case descendantAxis, descendantOrSelfAxis:
		if along == descendantAxis || visit(n) {
			for m, end := tree.Next(n), tree.End(n); m != none && m < end && visit(m); m = tree.Next(m) {
			}
		}
	case followingSiblingAxis:
		for m := tree.NextSibling(n); n != c.Root && m != none && visit(m); m = tree.NextSibling(m) {
		}
	case followingAxis:
		for m, end := tree.Next(tree.End(n)-1), tree.End(c.Root); m != none && m < end && visit(m); m = tree.Next(m) {
		}
	case namespaceAxis:
		for _, m := range inDocumentOrder(tree.Namespaces(n)) {
			if !visit(m) {
				return
			}
		}
	case parentAxis:
		if m := c.parent(n); m != none {
			visit(m)
		}
	case ancestorAxis, ancestorOrSelfAxis:
		if along == ancestorAxis || visit(n) {
			for m := c.parent(n); m != none && visit(m); m = c.parent(m) {
			}
		}
	case precedingSiblingAxis:
		for m := tree.PreviousSibling(n); n != c.Root && m != none && visit(m); m = tree.PreviousSibling(m) {
		}
	case precedingAxis:
		for m := tree.Previous(n); m > c.Root && (tree.End(m) > n || visit(m)); m = tree.Previous(m) {
		}
	}
}
