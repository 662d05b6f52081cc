package x12

import (
	"cmp"
	"strings"
)

// A Problem is a mistake in a set's content, coded as a 997 or 999 reports it.
type Problem struct {
	Segment     string `json:"segment,omitempty"`      // the segment's id
	Position    int    `json:"position,omitempty"`     // in the set, where ST is 1
	Code        string `json:"code,omitempty"`         // AK304; "8" when an element is at fault
	Element     int    `json:"element,omitempty"`      // 0 when the whole segment is at fault
	Component   int    `json:"component,omitempty"`    // 0 when the whole element is at fault
	ElementCode string `json:"element_code,omitempty"` // AK403
	Value       string `json:"value,omitempty"`        // the bad value
	Where       string `json:"where,omitempty"`        // such as "line 1"; empty outside labelled loops
	Text        string `json:"text"`                   // such as "unit price is missing"
}

// Words returns the problem for someone who does not know X12: "line 1: unit
// price is missing".
func (p Problem) Words() string {
	if p.Where == "" {
		return p.Text
	}
	return p.Where + ": " + p.Text
}

// Error adds the exact place to Words: "... (IT104, segment 3)".
func (p Problem) Error() string {
	var place []string
	if p.Element > 0 {
		place = append(place, ElementID(p.Segment, p.Element))
	}
	if p.Position > 0 {
		place = append(place, "segment "+padded(int64(p.Position), 1))
	}
	if place == nil {
		return p.Words()
	}
	return p.Words() + " (" + strings.Join(place, ", ") + ")"
}

// AK304 and AK403 codes.
const (
	segmentUnknown      = "1"
	segmentMissing      = "3"
	segmentTooManyLoops = "4"
	segmentTooOften     = "5"
	segmentNotInSet     = "6"
	segmentOutOfOrder   = "7"
	segmentHasErrors    = "8"

	elementMissing            = "1"
	elementConditionalMissing = "2"
	elementTooShort           = "4"
	elementTooLong            = "5"
	elementBadCharacter       = "6"
	elementBadCode            = "7"
	elementBadDate            = "8"
	elementBadTime            = "9"
	elementExcluded           = "10"
)

// segmentText returns a sentence such as "TDS (invoice total) is missing".
func (s *Structures) segmentText(id, words string) string {
	if name := s.SegmentName(id); name != "" {
		return id + " (" + name + ") " + words
	}
	if !ValidSegmentID(id) {
		id = quote(id)
	}
	return id + " " + words
}

// elementText returns a sentence such as `unit price "1,5" is not a number`.
func (s *Structures) elementText(segment string, n int, value, words string) string {
	if value != "" {
		words = quote(value) + " " + words
	}
	return s.elementLabel(segment, n) + " " + words
}

func (s *Structures) elementLabel(segment string, n int) string {
	return cmp.Or(s.ElementName(segment, n), ElementID(segment, n))
}
