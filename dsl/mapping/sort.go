package mapping

import (
	"maps"
	"strings"
	"time"

	"example.com/waybill/dsl/decimal"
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
	read, as := s.reader(options["by"]), "text"
	key.descending = options["descending"] != nil && s.flag(options["descending"])
	if options["as"] != nil {
		as = s.choice(options["as"], "text", "number", "date")
	} else if read.code.Kind == xpath.Numeric {
		as = "number"
	} else if read.code.Kind == xpath.Dynamic && read.code != null {
		s.errorf(options["by"].Range(), "Missing as", `this key's type is not known; add as = "text", "number" or "date"`)
	}
	switch {
	case as == "number" && read.code.Kind == xpath.Numeric:
		number := s.Finite(read.code.Number)
		key.read = column(decimal.Decimal.Cmp, roughNumber, func(c *xpath.Context, n xpath.Item) (decimal.Decimal, bool) { return number(c, n).Decimal, true })
	case as == "number":
		key.read = column(decimal.Decimal.Cmp, roughNumber, unlessBlank(read, read.number))
	case as == "date":
		key.read = column(time.Time.Compare, roughTime, unlessBlank(read, s.Instant))
	default:
		key.read = column(strings.Compare, roughText, func(c *xpath.Context, n xpath.Item) (string, bool) {
			text, _ := read.text(c, n)
			return text, true
		})
	}
	return key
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
