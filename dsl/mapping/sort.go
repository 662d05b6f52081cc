package mapping

import (
	"maps"
	"strings"
	"time"

	"example.com/waybill/dsl/decimal"
	"example.com/waybill/dsl/document"
	"example.com/waybill/dsl/xpath"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var sortOptions = []string{"sort", "descending", "as"}

// A sorter orders a series by its keys, the first key first. Items that tie keep their order.
type sorter []sortKey

// A sortKey reads its value for each of a series, and returns how to compare those at two indexes.
// If given ranks, it fills them in.
type sortKey struct {
	read       func(r *run, all *series, ranks []rank) func(i, j int32) int
	descending bool
}

func (s scope) sorter(options map[string]hclsyntax.Expression) (keys sorter) {
	if options["sort"] == nil {
		for _, name := range sortOptions {
			if stray := options[name]; stray != nil {
				s.errorf(stray.Range(), "Missing sort", `%s needs a key to sort by, such as sort = "Date"`, name)
			}
		}
		return nil
	}
	for _, expr := range members(options["sort"]) {
		own := maps.Clone(options)
		if _, detailed := unwrapped(expr).(*hclsyntax.ObjectConsExpr); !detailed {
			own["by"] = expr
		} else if maps.Copy(own, s.options([]hclsyntax.Expression{expr}, 0, "by", "descending", "as")); own["by"] == nil {
			s.errorf(expr.Range(), "Missing key", `say what to sort by, as in { by = "Qty", as = "number" }`)
			continue
		}
		keys = append(keys, s.at(expr).sortKey(own))
	}
	return keys
}

func (s scope) sortKey(options map[string]hclsyntax.Expression) (key sortKey) {
	read, as := s.reader(options["by"]), ""
	key.descending = options["descending"] != nil && s.flag(options["descending"])
	if options["as"] != nil {
		as = s.choice(options["as"], "text", "number", "date")
	}
	numbers := column(decimal.Decimal.Cmp, roughNumber, unlessBlank(read, read.number))
	texts := column(strings.Compare, roughText, func(c *xpath.Context, n xpath.Item) (string, bool) {
		text, _ := read.text(c, n)
		return text, true
	})
	switch number := s.Finite(read.code.Number); {
	case as == "text":
		key.read = texts
	case as == "date":
		key.read = column(time.Time.Compare, roughTime, unlessBlank(read, s.Instant))
	case read.code.Kind == xpath.Numeric:
		key.read = column(decimal.Decimal.Cmp, roughNumber, func(c *xpath.Context, n xpath.Item) (decimal.Decimal, bool) {
			return number(c, n).Decimal, true
		})
	case as == "number":
		key.read = numbers
	default:
		key.read = func(r *run, all *series, ranks []rank) func(i, j int32) int {
			if givesNumbers(r, read.code, all) {
				return numbers(r, all, ranks)
			}
			return texts(r, all, ranks)
		}
	}
	return key
}

// givesNumbers judges a key by its first value: a computed number, or a number in JSON.
func givesNumbers(r *run, key *xpath.Code, all *series) bool {
	defer r.Release(r.Mark())
	for i := range all.items {
		switch item := key.Only(&r.Context, r.visit(all, i)); {
		case item == document.None || item == xpath.Many || r.IsJSONNull(item):
		case xpath.IsAtom(item):
			return r.ItemValue(item).Kind == xpath.Numeric
		default:
			return r.Tree.Type(item) == document.Number
		}
	}
	return false
}

func unlessBlank[T any](read *reader, convert func(*xpath.Context, string, xpath.Item) T) func(*xpath.Context, xpath.Item) (T, bool) {
	return func(c *xpath.Context, n xpath.Item) (value T, found bool) {
		text, at := read.text(c, n)
		if strings.TrimSpace(text) == "" {
			return value, false
		}
		return convert(c, text, at), true
	}
}
