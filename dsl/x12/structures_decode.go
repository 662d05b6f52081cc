package x12

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"

	"example.com/waybill/dsl/source"
)

// settings says where to store each attribute that a block or an object may have.
type settings map[string]any

func (l *loader) decodeSetting(into settings, name string, nameRange hcl.Range, value hcl.Expression) {
	if target, known := into[name]; known {
		l.ok(gohcl.DecodeExpression(value, nil, target))
		return
	}
	l.errorf(nameRange, "Unsupported argument", "%q is not expected here.%s", name, source.Suggest(name, slices.Sorted(maps.Keys(into))))
}

// decodeBlock stores a block's attributes and returns its segment and loop blocks.
func (l *loader) decodeBlock(block *hcl.Block, into settings) hcl.Blocks {
	schema := &hcl.BodySchema{}
	for _, name := range slices.Sorted(maps.Keys(into)) {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name})
	}
	if block.Type != "segment" {
		schema.Blocks = []hcl.BlockHeaderSchema{{Type: "segment", LabelNames: []string{"id"}}, {Type: "loop", LabelNames: []string{"id"}}}
	}
	content, diags := block.Body.Content(schema)
	l.ok(diags)
	for _, attribute := range inOrder(content.Attributes) {
		l.decodeSetting(into, attribute.Name, attribute.NameRange, attribute.Expr)
	}
	return content.Blocks
}

func inOrder(attributes hcl.Attributes) []*hcl.Attribute {
	return slices.SortedFunc(maps.Values(attributes), func(a, b *hcl.Attribute) int { return a.Range.Start.Byte - b.Range.Start.Byte })
}

func (l *loader) loadSet(block *hcl.Block) {
	id := block.Labels[0]
	if !validSetID(id) {
		l.errorf(block.LabelRanges[0], "Invalid transaction set", "%q is not three digits, such as \"810\".", id)
	}
	set := &structure{listed: map[string]bool{}}
	blocks := l.decodeBlock(block, settings{"name": &set.name, "functional_id": &set.functionalID, "closed": &set.closed})
	if group := cmp.Or(set.functionalID, functionalIDs[id]); len(group) != 2 || !capitalsAndDigits(group) {
		l.errorf(block.DefRange, "Invalid functional_id", "Set functional_id to the two capitals of GS01, such as \"IN\".")
	}
	set.entries = l.loadEntries(blocks, set.listed)
	l.sets[id] = set
}

func (l *loader) loadEntries(blocks hcl.Blocks, listed map[string]bool) []entry {
	entries := make([]entry, len(blocks))
	for i, block := range blocks {
		e := &entries[i]
		e.id, e.loop = l.segmentID(block), block.Type == "loop"
		if IsEnvelope(e.id) {
			l.errorf(block.LabelRanges[0], "Envelope segment in a structure", "List only the segments between ST and SE.")
		}
		listed[e.id] = true
		into := settings{"required": &e.required, "max": &e.max}
		if e.loop {
			into["label"], into["any_order"] = &e.label, &e.anyOrder
		}
		e.members = l.loadEntries(l.decodeBlock(block, into), listed)
		if e.max < 0 {
			l.errorf(block.DefRange, "Invalid max", "max must be 1 or more. Leave it out for no limit.")
		}
		if e.anyOrder && slices.ContainsFunc(e.members, func(m entry) bool { return m.required || m.max > 0 }) {
			l.errorf(block.DefRange, "Limits in a loop without order", "With any_order, the loop's segments cannot have required or max.")
		}
		if len(e.members) > 0 && e.members[0].id == e.id {
			l.errorf(block.DefRange, "Loop repeats its first segment", "A loop %q begins with %s by itself. List only the segments that follow it.", e.id, e.id)
		}
	}
	return entries
}

func (l *loader) loadSegment(block *hcl.Block) {
	id := l.segmentID(block)
	segment := &segmentDefinition{}
	if base := l.segments[id]; base != nil {
		*segment = *base
		segment.elements = slices.Clone(base.elements)
	}
	attributes, diags := block.Body.JustAttributes()
	l.ok(diags)
	for _, attribute := range inOrder(attributes) {
		digits, prefixed := strings.CutPrefix(attribute.Name, id)
		n, _ := strconv.Atoi(digits)
		switch {
		case attribute.Name == "name":
			l.ok(gohcl.DecodeExpression(attribute.Expr, nil, &segment.name))
		case attribute.Name == "rules":
			segment.rules = l.loadRules(attribute)
		case prefixed && len(digits) == 2 && n > 0:
			for len(segment.elements) <= n {
				segment.elements = append(segment.elements, nil)
			}
			segment.elements[n] = l.loadElement(attribute)
		default:
			l.errorf(attribute.NameRange, "Unsupported argument", "%q is not name, rules or an element such as %s01.", attribute.Name, id)
		}
	}
	l.segments[id] = segment
}

func (l *loader) loadRules(attribute *hcl.Attribute) []syntaxRule {
	var notes []string
	l.ok(gohcl.DecodeExpression(attribute.Expr, nil, &notes))
	var rules []syntaxRule
	for _, note := range notes {
		if rule, valid := parseRule(note); valid {
			rules = append(rules, rule)
		} else {
			l.errorf(attribute.Expr.Range(), "Invalid rule", "%q is not P, R, E, C or L followed by two or more two-digit positions, such as \"P0304\".", note)
		}
	}
	return rules
}

func (l *loader) loadElement(attribute *hcl.Attribute) *elementDefinition {
	element := &elementDefinition{}
	pairs, diags := hcl.ExprMap(attribute.Expr)
	if !l.ok(diags) {
		return element
	}
	var first, later string
	into := settings{"name": &element.name, "type": &first, "type_5010": &later, "required": &element.required, "codes": &element.codes}
	for _, pair := range pairs {
		var name string
		if l.ok(gohcl.DecodeExpression(pair.Key, nil, &name)) {
			l.decodeSetting(into, name, pair.Key.Range(), pair.Value)
		}
	}
	element.type4010 = l.loadType(first, attribute)
	element.laterType = element.type4010
	if later != "" {
		element.laterType = l.loadType(later, attribute)
	}
	return element
}

func (l *loader) loadType(text string, attribute *hcl.Attribute) elementType {
	parsed, valid := parseType(text)
	if !valid {
		l.errorf(attribute.Expr.Range(), "Invalid element type",
			"%q is not \"composite\", or AN, ID, DT, TM, R or N0 to N9 with the least and greatest length, such as \"AN 1/22\".", text)
	}
	return parsed
}
