package partner

import (
	"fmt"

	"example.com/waybill/dsl/decimal"
	"example.com/waybill/dsl/document"
	"example.com/waybill/dsl/x12"
)

func (g *Guide) checkRules(set *x12.Set, structures *x12.Structures) []string {
	if len(g.rules) == 0 {
		return nil
	}
	tree, err := x12.SetTree(set, structures)
	if err != nil {
		return []string{err.Error()}
	}
	var found []string
	for _, rule := range g.rules {
		if found, err = rule.check(tree, found); err != nil {
			found = append(found, fmt.Sprintf("rule %q cannot be checked: %v", rule.name, err))
		}
	}
	return found
}

func (r pathRule) check(tree *document.Tree, found []string) (_ []string, err error) {
	nodes := []document.Node{document.Root}
	if r.each != nil {
		if nodes, err = r.each.Nodes(tree, document.Root); err != nil {
			return found, err
		}
	}
	for i, node := range nodes {
		holds, err := r.assert.Bool(tree, node)
		switch {
		case err != nil:
			return found, err
		case holds:
		case r.each != nil:
			found = append(found, fmt.Sprintf("rule %q is broken at (%s)[%d]", r.name, r.each, i+1))
		default:
			found = append(found, fmt.Sprintf("rule %q is broken", r.name))
		}
	}
	return found, nil
}

// totalRule asks that TDS01 equal the lines, plus charges, less allowances, and perhaps plus tax.
type totalRule struct {
	withTax bool
	// roundLines rounds each line to cents before it is added, and not only the sum.
	roundLines bool
}

// priceBases gives the power of ten of IT105's prices per hundred and per thousand.
var priceBases = map[string]int{"HP": 2, "TP": 3}

func (r *totalRule) check(set *x12.Set) string {
	var lines, charges, allowances, tax, lineTax, stated decimal.Decimal
	var at int
	var summaryTax bool
	for i, segment := range set.Segments {
		switch segment.ID() {
		case "IT1":
			amount := number(segment, 2).Mul(number(segment, 4)).Shift(-priceBases[segment.Value(5)])
			if r.roundLines {
				amount = toCents(amount)
			}
			lines = lines.Add(amount)
		case "SAC":
			switch amount := number(segment, 5).Shift(-2); segment.Value(1) {
			case "C":
				charges = charges.Add(amount)
			case "A":
				allowances = allowances.Add(amount)
			}
		case "TXI":
			if at == 0 {
				lineTax = lineTax.Add(number(segment, 2))
			} else {
				tax, summaryTax = tax.Add(number(segment, 2)), true
			}
		case "TDS":
			stated, at = number(segment, 1).Shift(-2), position(i)
		}
	}
	if !summaryTax { // a summary's tax restates the lines' own
		tax = lineTax
	}
	expected := lines.Add(charges).Sub(allowances)
	if r.withTax {
		expected = expected.Add(tax)
	}
	if toCents(expected).Cmp(stated) == 0 {
		return ""
	}
	sum := fmt.Sprintf("lines %s + charges %s - allowances %s", toCents(lines), toCents(charges), toCents(allowances))
	if r.withTax {
		sum += " + tax " + toCents(tax).String()
	}
	return fmt.Sprintf("segment %d, TDS01: the total is %s, but %s = %s", at, toCents(stated), sum, toCents(expected))
}

// number reads an element whose type the structure has checked. An empty one is zero.
func number(segment x12.Segment, element int) decimal.Decimal {
	value, _ := decimal.Read(segment.Value(element))
	return value
}

func toCents(amount decimal.Decimal) decimal.Decimal {
	return amount.Round(2, decimal.HalfAwayFromZero)
}
