package document

import "iter"

// EmptyArrays yields the keys of the JSON object n whose value is []. No axis shows them, and they have only a name.
func (t *Tree) EmptyArrays(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := int32(n>>1)+1, int32(t.End(n)>>1); i < end; i = t.records[i].end {
			if t.records[i].kind() == emptyArrayNode && !yield(Node(i<<1)) {
				return
			}
		}
	}
}
