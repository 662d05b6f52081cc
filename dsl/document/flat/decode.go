package flat

import (
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"example.com/waybill/dsl/document"
	"example.com/waybill/dsl/source"
)

const maxRecordLength = 100_000

type decoder struct {
	layout *Layout
	ctx    *hcl.EvalContext
	diags  hcl.Diagnostics
	checks []pendingCheck
}

// DecodeLayout decodes the body of a layout block. The layout is nil if there are errors.
func DecodeLayout(body hcl.Body, ctx *hcl.EvalContext) (*Layout, hcl.Diagnostics) {
	l := &Layout{root: &record{}}
	d := &decoder{layout: l, ctx: ctx}
	s := d.open(body, body.MissingItemRange(), []string{"delimiter", "quoted", "header", "encoding", "line_ending",
		"record_length", "decimal_separator", "thousands_separator", "escape_formulas"}, "record")

	l.delimiter = attribute(s, "delimiter", "")
	if s.has("delimiter") && (utf8.RuneCountInString(l.delimiter) != 1 || strings.ContainsAny(l.delimiter, "\"\r\n\x00\uFFFD")) {
		s.errorf("delimiter", `The delimiter is one character, such as ",", "|" or "\t", and not a quote or a line break.`)
		l.delimiter = ","
	}
	s.refuse(l.delimiter == "", "with a delimiter", "quoted", "header", "escape_formulas")
	s.refuse(l.delimiter != "", "to fixed width", "record_length")
	l.header = attribute(s, "header", false)
	l.escapeFormulas = attribute(s, "escape_formulas", l.header)
	l.recordLength = s.number("record_length", 0, 1, maxRecordLength)
	l.lineEnding = map[string]string{"lf": "\n", "crlf": "\r\n"}[s.oneOf("line_ending", "lf", "lf", "crlf")]
	l.point = s.oneOf("decimal_separator", ".", ".", ",")
	if l.groups = s.oneOf("thousands_separator", "", ",", ".", " ", "'"); l.groups == l.point {
		s.errorf("thousands_separator", "The thousands separator must differ from decimal_separator, which is %q.", l.point)
	}
	var err error
	if l.encoding, err = source.Encoding(attribute(s, "encoding", "utf-8")); err != nil {
		s.errorf("encoding", "%s", source.Sentence(err))
	}

	if len(s.Blocks) == 0 {
		s.errorf("", `A layout needs a record, such as record "Row" { field "number" {} }.`)
	}
	d.records(s, l.root, map[string]bool{})
	l.quoted = attribute(s, "quoted", l.delimiter != "" && !l.tagged)
	s.refuse(l.tagged && l.header, "to records without tags", "header")
	if !d.diags.HasErrors() {
		d.tryChecks()
	}
	if d.diags.HasErrors() {
		return nil, d.diags
	}
	return l, d.diags
}

func (d *decoder) records(outer section, parent *record, names map[string]bool) {
	blocks := outer.Blocks.OfType("record")
	for i, block := range blocks {
		l := d.layout
		s := d.open(block.Body, block.DefRange, []string{"tag", "key", "occurs"}, "field", "record")
		r := &record{name: s.name(block, names), tag: attribute(s, "tag", ""), id: len(l.records), depth: parent.depth + 1, parent: parent}
		if r.id == 0 {
			l.tagged = r.tag != ""
		}
		s.checkTag(r, i)
		l.records, parent.children = append(l.records, r), append(parent.children, r)

		inner, hasCheck := map[string]bool{}, false
		for _, fieldBlock := range s.Blocks.OfType("field") {
			hasCheck = d.field(fieldBlock, r, inner).equals != nil || hasCheck
		}
		d.records(s, r, inner)
		s.chooseKey(r)

		occurs := "any"
		if hasCheck && i > 0 && i == len(blocks)-1 && len(r.children) == 0 {
			occurs = "once"
		}
		s.refuse(!l.tagged, "to records with tags", "occurs")
		written := s.oneOf("occurs", occurs, "any", "once", "optional", "at_least_once")
		r.required, r.repeats = written == "once" || written == "at_least_once", written == "any" || written == "at_least_once"
		r.trailer = occurs == "once" && !r.repeats
	}
}

func (s section) name(block *hcl.Block, taken map[string]bool) string {
	name := block.Labels[0]
	if !document.IsXMLName(name) {
		s.errorf("", "A path cannot name %q. Use letters, digits and underscores, beginning with a letter; a heading goes in column.", name)
	}
	if taken[name] {
		s.errorf("", "The name %q is already used at this level.", name)
	}
	taken[name] = true
	return name
}

func (s section) checkTag(r *record, position int) {
	l := s.layout
	if l.tagged != (r.tag != "") || !l.tagged && position > 0 {
		s.errorf("tag", "Give every record a tag, so that their lines can be told apart.")
		return
	}
	for _, other := range l.records {
		a, b := strings.ToUpper(r.tag), strings.ToUpper(other.tag)
		if a != "" && b != "" && (a == b || l.delimiter == "" && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))) {
			s.errorf("tag", "The tag %q cannot be told from %q, the tag of %s.", r.tag, other.tag, other.name)
		}
	}
}

func (s section) chooseKey(r *record) {
	grouped := !s.layout.tagged && len(r.children) > 0
	s.refuse(!grouped, "to a record without a tag that holds another record", "key")
	if len(r.fields) == 0 && !s.layout.tagged {
		s.errorf("", "A record without a tag needs a field.")
	}
	if !grouped || len(r.fields) == 0 {
		return
	}
	name := attribute(s, "key", r.fields[0].name)
	var known []string
	for _, f := range r.fields {
		if known = append(known, f.name); f.name == name {
			r.key, f.required = f, true
			return
		}
	}
	s.errorf("key", "%s has no field %q.%s", r.name, name, source.Suggest(name, known))
}
