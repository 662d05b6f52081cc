package flat

import (
	"fmt"
	"slices"

	"example.com/waybill/dsl/decimal"
	"example.com/waybill/dsl/document"
)

// verify checks the fields with `equals` in the records inside node.
func (p *parser) verify(parent *record, node document.Node) error {
	tree := p.Tree
	for _, r := range parent.children {
		if !r.hasChecks() {
			continue
		}
		name := tree.Lookup("", r.name)
		for n := tree.Child(node, name); n != document.None; n = tree.NextNamed(n, name) {
			for _, f := range r.fields {
				if f.equals == nil {
					continue
				}
				if _, err := f.checked(tree, n); err != nil {
					err = fmt.Errorf("%s: field %s of %s: %w", tree.Position(n), f.name, r.name, err)
					if err = p.tolerate(fault{record: n, err: err, check: true}); err != nil {
						return err
					}
				}
			}
			if err := p.verify(r, n); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *record) hasChecks() bool {
	return slices.ContainsFunc(r.fields, func(f *field) bool { return f.equals != nil }) || slices.ContainsFunc(r.children, (*record).hasChecks)
}

// checked returns the field's value in the record n. With `equals`, it computes a value that is left out.
func (f *field) checked(tree *document.Tree, n document.Node) (string, error) {
	stated := ""
	if leaf := tree.Child(n, tree.Lookup("", f.name)); leaf != document.None {
		stated = tree.Text(leaf)
	}
	if f.equals == nil {
		return stated, nil
	}
	computed, _, err := f.equals.Text(tree, n)
	switch {
	case err != nil:
		return "", fmt.Errorf("%s: %w", f.equals, err)
	case stated == "":
		return computed, nil
	case !sameValue(stated, computed):
		return "", fmt.Errorf("it says %s, but %s is %s", stated, f.equals, computed)
	}
	return stated, nil
}

func sameValue(a, b string) bool {
	x, isNumber := decimal.Read(a)
	y, otherIsNumber := decimal.Read(b)
	return a == b || isNumber && otherIsNumber && x.Cmp(y) == 0
}
