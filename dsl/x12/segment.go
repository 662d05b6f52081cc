// Package x12 reads, writes and checks ANSI X12 interchanges.
//
// A Reader turns a partner's file into sets, and a Writer puts sets into
// envelopes. Between the two a set is a Set in memory and "set text" at rest
// (see ParseSets). Neither form depends on a partner's delimiters.
package x12

import "strings"

// Inside an element, these bytes stand for the separators. UTF-8 never uses
// them, so no text can be mistaken for structure.
const (
	componentMark = "\xff"
	repeatMark    = "\xfe"
)

// A Segment is an id followed by its elements, so index 2 of a BIG segment is
// BIG02. Text must be valid UTF-8. Build structured elements with Composite
// and Repeat, and read elements with Value, Component and Repeats.
type Segment []string

// A Set is one transaction set without its ST and SE segments.
type Set struct {
	ID        string // ST01, such as "810"
	Control   string // ST02; empty until the set has been in an envelope
	Reference string // ST03, the implementation guide; usually empty
	Segments  []Segment
}

// firstPosition is the position of Segments[0]: X12 counts ST as 1.
const firstPosition = 2

// At returns the segment at a position as acknowledgements count it, or nil.
func (s *Set) At(position int) Segment {
	if i := position - firstPosition; i >= 0 && i < len(s.Segments) {
		return s.Segments[i]
	}
	return nil
}

// Find returns the first segment with the id, or nil.
func (s *Set) Find(id string) Segment {
	for _, segment := range s.Segments {
		if segment.ID() == id {
			return segment
		}
	}
	return nil
}

// Composite joins components into one element, leaving out trailing empty ones.
func Composite(components ...string) string {
	return strings.Join(trimEmpty(components), componentMark)
}

// Repeat joins values, simple or composite, into one repeating element.
func Repeat(values ...string) string {
	return strings.Join(trimEmpty(values), repeatMark)
}

// ID returns the segment's id, such as "BIG".
func (s Segment) ID() string { return s.element(0) }

// Value returns element n as text, with > between components and ^ between
// repeats. An absent element is empty.
func (s Segment) Value(n int) string { return readable(s.element(n)) }

// Component returns component c (from 1) of the first repeat of element n.
func (s Segment) Component(n, c int) string {
	first, _, _ := strings.Cut(s.element(n), repeatMark)
	return Segment(strings.Split(first, componentMark)).element(c - 1)
}

// Repeats returns the components of each repeat of element n.
func (s Segment) Repeats(n int) [][]string {
	if s.element(n) == "" {
		return nil
	}
	var repeats [][]string
	for repeat := range strings.SplitSeq(s[n], repeatMark) {
		repeats = append(repeats, strings.Split(repeat, componentMark))
	}
	return repeats
}

// String returns the segment as a line of set text, without the line ending.
func (s Segment) String() string {
	return strings.TrimSuffix(string(AppendSegment(nil, s)), "\n")
}

func (s Segment) element(n int) string {
	if n < 0 || n >= len(s) {
		return ""
	}
	return s[n]
}

// ElementID returns the reference of an element, such as "BIG02".
func ElementID(segment string, n int) string { return segment + padded(int64(n), 2) }

// ValidSegmentID reports whether id is a capital letter followed by one or two
// capitals or digits.
func ValidSegmentID(id string) bool {
	return (len(id) == 2 || len(id) == 3) && !isDigit(id[0]) && capitalsAndDigits(id)
}

func validSetID(id string) bool { return len(id) == 3 && allDigits(id) }

// IsEnvelope reports whether a segment id belongs to the envelopes, which only
// a Writer may produce.
func IsEnvelope(id string) bool {
	switch id {
	case "ISA", "IEA", "GS", "GE", "ST", "SE", "TA1":
		return true
	}
	return false
}

var markReplacer = strings.NewReplacer(componentMark, ">", repeatMark, "^")

func readable(element string) string {
	if !structured(element) {
		return element
	}
	return markReplacer.Replace(element)
}

func structured(element string) bool {
	for i := range len(element) {
		if isMark(element[i]) {
			return true
		}
	}
	return false
}

func isMark(c byte) bool  { return c >= repeatMark[0] }
func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func capitalsAndDigits(text string) bool {
	for i := range len(text) {
		if c := text[i]; !isDigit(c) && (c < 'A' || c > 'Z') {
			return false
		}
	}
	return true
}

// trimEmpty drops trailing values that hold no text.
func trimEmpty(values []string) []string {
	for len(values) > 0 && trimMarks(values[len(values)-1]) == "" {
		values = values[:len(values)-1]
	}
	return values
}

// trimMarks drops trailing empty components and repeats.
func trimMarks(element string) string {
	for element != "" && isMark(element[len(element)-1]) {
		element = element[:len(element)-1]
	}
	return element
}
