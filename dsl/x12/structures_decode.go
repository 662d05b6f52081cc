package x12

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"example.com/waybill/dsl/tagged"

	"github.com/hashicorp/hcl/v2"
)

// A segment block defines a segment at the top of a file, and gives it a place within a set.
var (
	idLabel   = []string{"id"}
	fileKinds = tagged.Kinds{"segment": {Labels: idLabel, Repeats: true}, "transaction_set": {Labels: []string{"number"}, Repeats: true}}
	setKinds  = tagged.Kinds{
		"transaction_set": {Nested: []string{"segment", "loop"}},
		"loop":            {Labels: idLabel, Recurs: true, Nested: []string{"segment", "loop"}},
		"segment":         {Labels: idLabel, Recurs: true},
	}
)

type setBlock struct {
	Name         string `setting:"name"`
	FunctionalID string `setting:"functional_id"`
	Closed       bool   `setting:"closed"`
}

type placeBlock struct {
	Required bool `setting:"required"`
	Max      int  `setting:"max" min:"1"`
}

type loopBlock struct {
	placeBlock
	Label    string `setting:"label"`
	AnyOrder bool   `setting:"any_order"`
}

type segmentAttributes struct {
	Name  string   `setting:"name"`
	Rules []string `setting:"rules"`
}

type elementObject struct {
	Name      string   `setting:"name"`
	Type      string   `setting:"type,required" doc:"Write one such as \"AN 1/22\"."`
	LaterType string   `setting:"type_5010"`
	Required  bool     `setting:"required"`
	Codes     []string `setting:"codes,quoted"`
}

func (l *loader) loadSet(block *hclsyntax.Block) {
	id := block.Labels[0]
	if !validSetID(id) {
		l.Errorf(block.LabelRanges[0], "Invalid transaction set", "%q is not three digits, such as \"810\".", id)
	}
	var written setBlock
	blocks := l.Decode(block, &written).Nested
	set := &structure{name: written.Name, functionalID: written.FunctionalID, closed: written.Closed, listed: map[string]bool{}}
	if group := cmp.Or(set.functionalID, functionalIDs[id]); len(group) != 2 || !capitalsAndDigits(group) {
		l.Errorf(block.DefRange(), "Invalid functional_id", "Set functional_id to the two capitals of GS01, such as \"IN\".")
	}
	set.entries = l.loadEntries(blocks, set.listed)
	l.sets[id] = set
}

func (l *loader) loadEntries(blocks hclsyntax.Blocks, listed map[string]bool) []entry {
	entries := make([]entry, len(blocks))
	for i, block := range blocks {
		e := &entries[i]
		e.id, e.loop = l.segmentID(block), block.Type == "loop"
		if IsEnvelope(e.id) {
			l.Errorf(block.LabelRanges[0], "Envelope segment in a structure", "List only the segments between ST and SE.")
		}
		listed[e.id] = true
		var written loopBlock
		if e.loop {
			e.members = l.loadEntries(l.Decode(block, &written).Nested, listed)
		} else {
			l.Decode(block, &written.placeBlock)
		}
		e.required, e.max, e.label, e.anyOrder = written.Required, written.Max, written.Label, written.AnyOrder
		if e.anyOrder && slices.ContainsFunc(e.members, func(m entry) bool { return m.required || m.max > 0 }) {
			l.Errorf(block.DefRange(), "Limits in a loop without order", "With any_order, the loop's segments cannot have required or max.")
		}
		if len(e.members) > 0 && e.members[0].id == e.id {
			l.Errorf(block.DefRange(), "Loop repeats its first segment", "A loop %q begins with %s by itself. List only the segments that follow it.", e.id, e.id)
		}
	}
	return entries
}

func (l *loader) loadSegment(block *hclsyntax.Block) {
	id := l.segmentID(block)
	segment := &segmentDefinition{}
	if base := l.segments[id]; base != nil {
		*segment = *base
		segment.elements = slices.Clone(base.elements)
	}
	own := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, Blocks: block.Body.Blocks}
	for _, name := range slices.Sorted(maps.Keys(block.Body.Attributes)) {
		attribute := block.Body.Attributes[name]
		digits, prefixed := strings.CutPrefix(attribute.Name, id)
		n, _ := strconv.Atoi(digits)
		switch {
		case name == "name" || name == "rules":
			own.Attributes[name] = attribute
		case prefixed && len(digits) == 2 && n > 0:
			for len(segment.elements) <= n {
				segment.elements = append(segment.elements, nil)
			}
			segment.elements[n] = l.loadElement(attribute)
		default:
			l.Errorf(attribute.NameRange, "Unknown attribute", "%q is not name, rules or an element such as %s01.", attribute.Name, id)
		}
	}
	var written segmentAttributes
	b := l.DecodeFile(tagged.Title(block), own, &written)
	if segment.name = cmp.Or(written.Name, segment.name); b.Set["rules"] {
		segment.rules = l.loadRules(written.Rules, b.At("rules"))
	}
	l.segments[id] = segment
}

func (l *loader) loadRules(notes []string, at hcl.Range) []syntaxRule {
	var rules []syntaxRule
	for _, note := range notes {
		if rule, valid := parseRule(note); valid {
			rules = append(rules, rule)
		} else {
			l.Errorf(at, "Invalid rule", "%q is not P, R, E, C or L followed by two or more two-digit positions, such as \"P0304\".", note)
		}
	}
	return rules
}

func (l *loader) loadElement(attribute *hclsyntax.Attribute) *elementDefinition {
	var written elementObject
	if !l.DecodeObject(attribute, &written) {
		return &elementDefinition{}
	}
	element := &elementDefinition{name: written.Name, required: written.Required, codes: written.Codes, type4010: l.loadType(written.Type, attribute)}
	element.laterType = element.type4010
	if written.LaterType != "" {
		element.laterType = l.loadType(written.LaterType, attribute)
	}
	return element
}

func (l *loader) loadType(text string, attribute *hclsyntax.Attribute) elementType {
	parsed, valid := parseType(text)
	if !valid {
		l.Errorf(attribute.Expr.Range(), "Invalid element type",
			"%q is not \"composite\", or AN, ID, DT, TM, R or N0 to N9 with the least and greatest length, such as \"AN 1/22\".", text)
	}
	return parsed
}
