package partner

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"example.com/waybill/dsl/source"
	"example.com/waybill/dsl/x12"
	"example.com/waybill/dsl/xpath"
)

var transactionSetID = regexp.MustCompile(`^\d{3}$`)

func labelled(blockType string) hcl.BlockHeaderSchema {
	return hcl.BlockHeaderSchema{Type: blockType, LabelNames: []string{"name"}}
}

func (d *decoder) guide(block *hcl.Block) *Guide {
	a := d.open(block, "transaction_set!", labelled("segment"), labelled("rule"), hcl.BlockHeaderSchema{Type: "total"})
	guide := &Guide{Name: block.Labels[0]}
	if a.text("transaction_set", &guide.TransactionSet) && !transactionSetID.MatchString(guide.TransactionSet) {
		a.invalid("transaction_set", "%q is not a transaction set number such as \"810\".", guide.TransactionSet)
	}
	for _, segment := range a.Blocks.OfType("segment") {
		guide.segments = append(guide.segments, d.segmentRule(segment))
	}
	for _, rule := range a.Blocks.OfType("rule") {
		r := d.open(rule, "each assert!")
		guide.rules = append(guide.rules, pathRule{name: rule.Labels[0], each: r.path("each"), assert: r.path("assert")})
	}
	if total := a.single("total"); total != nil {
		t := d.open(total, "tax! round")
		guide.total = &totalRule{
			withTax:    t.choice("tax", "included", "excluded") == "included",
			roundLines: t.choice("round", "each_line", "sum") == "each_line",
		}
		if guide.TransactionSet != "810" {
			d.errorf(total.DefRange, "Misplaced total", "A total block checks an 810. Write a rule block for another transaction set.")
		}
	}
	return guide
}

func (d *decoder) segmentRule(block *hcl.Block) segmentRule {
	a := d.open(block, "qualifier required forbidden max_use", labelled("element"))
	rule := segmentRule{id: block.Labels[0], presence: a.presence()}
	if !x12.ValidSegmentID(rule.id) || x12.IsEnvelope(rule.id) {
		d.errorf(block.LabelRanges[0], "Invalid segment", "%q is not the id of a segment between ST and SE, such as \"REF\".", rule.id)
		return rule
	}
	a.text("qualifier", &rule.qualifier)
	a.count("max_use", math.MaxInt32, &rule.maxUse)
	for _, element := range a.Blocks.OfType("element") {
		rule.elements = append(rule.elements, d.elementRule(element, rule.id))
	}
	return rule
}

func (d *decoder) elementRule(block *hcl.Block, segment string) elementRule {
	a := d.open(block, "required forbidden min_length max_length codes pattern")
	rule := elementRule{presence: a.presence(), codes: a.texts("codes")}
	name := block.Labels[0]
	rule.position, _ = strconv.Atoi(strings.TrimPrefix(name, segment))
	if rule.position < 1 || x12.ElementID(segment, rule.position) != name {
		d.errorf(block.LabelRanges[0], "Invalid element", "%q is not an element of %s. Write it as %q.", name, segment, x12.ElementID(segment, max(rule.position, 1)))
	}
	a.count("min_length", math.MaxInt32, &rule.minLength)
	a.count("max_length", math.MaxInt32, &rule.maxLength)
	if rule.maxLength > 0 && rule.minLength > rule.maxLength {
		a.invalid("min_length", "No value can be at least %d and at most %d characters long.", rule.minLength, rule.maxLength)
	}
	if a.text("pattern", &rule.patternText) {
		var err error
		if rule.pattern, err = regexp.Compile("^(?:" + rule.patternText + ")$"); err != nil {
			a.invalid("pattern", "%s", source.Sentence(err))
		}
	}
	return rule
}

func (a attributes) presence() presence {
	var p presence
	a.flag("required", &p.required)
	a.flag("forbidden", &p.forbidden)
	if p.required && p.forbidden {
		a.invalid("forbidden", "Nothing can be both required and forbidden.")
	}
	return p
}

func (a attributes) path(name string) *xpath.Expr {
	var text string
	if !a.text(name, &text) {
		return nil
	}
	expr, err := xpath.Compile(text, nil)
	if err != nil {
		a.invalid(name, "%s", source.Sentence(err))
	}
	return expr
}
