package x12

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Sound reports whether the set has neither faults nor problems.
func (s *ReceivedSet) Sound() bool { return len(s.Faults) == 0 && len(s.Problems) == 0 }

// Acknowledge997 returns the 997 for a group that has ended. Each of group.Sets
// is accepted if it is Sound, so fill in Problems first; their Segments are not
// needed. A fault in the group rejects every set. To refuse a set or a group for
// a reason of your own, add a Fault with a code such as SetNotSupported.
//
// What the partner sent is quoted only where the alphabet can carry it, so the
// result needs no cleaning.
func (a *Alphabet) Acknowledge997(group *Group) *Set {
	return a.acknowledge(&Set{ID: "997"}, group, "AK")
}

// Guide999 is the implementation guide of a 999, for its ST03 and its group's GS08.
const Guide999 = "005010X231A1"

// Acknowledge999 is Acknowledge997 for a 999.
func (a *Alphabet) Acknowledge999(group *Group) *Set {
	return a.acknowledge(&Set{ID: "999", Reference: Guide999}, group, "IK")
}

func (a *Alphabet) acknowledge(ack *Set, group *Group, prefix string) *Set {
	add := func(segment ...string) { ack.Segments = append(ack.Segments, trimEmpty(segment)) }
	version := ""
	if ack.ID == "999" {
		version = a.echo(group.Version, 12)
	}
	add("AK1", cmp.Or(a.echo(group.FunctionalID, 2), "ZZ"), numberOr(group.Control, 9, "0"), version)
	accepted := 0
	for _, set := range group.Sets {
		if len(group.Faults) > 0 {
			break // listing sets as accepted would contradict AK9
		}
		reference := ""
		if ack.ID == "999" {
			reference = a.echo(set.Reference, 35)
		}
		add("AK2", cmp.Or(a.echo(set.ID, 3), "000"), cmp.Or(a.echo(set.Control, 9), "0000"), reference)
		ack.Segments = a.appendProblems(ack.Segments, set.Problems, prefix)
		if set.Sound() {
			accepted++
			add(prefix+"5", "A")
			continue
		}
		faults := set.Faults
		if len(set.Problems) > 0 {
			faults = append([]Fault{{Code: SetHasErrors}}, faults...)
		}
		add(append([]string{prefix + "5", "R"}, faultCodes(faults)...)...)
	}
	status := "P"
	if len(group.Faults) == 0 && accepted == len(group.Sets) {
		status = "A"
	} else if accepted == 0 {
		status = "R"
	}
	received := strconv.Itoa(len(group.Sets))
	add(append([]string{"AK9", status, numberOr(group.Declared, 6, received), received, strconv.Itoa(accepted)}, faultCodes(group.Faults)...)...)
	return ack
}

// appendProblems writes an AK3 for each faulty segment and an AK4 for each of
// its elements. A problem that names no segment shows only in AK5.
func (a *Alphabet) appendProblems(segments []Segment, problems []Problem, prefix string) []Segment {
	var last Segment
	for _, p := range problems {
		id := a.echo(p.Segment[:min(len(p.Segment), 3)], 3)
		if len(id) < 2 {
			continue
		}
		code := cmp.Or(p.Code, segmentHasErrors)
		if ak3 := (Segment{prefix + "3", id, strconv.Itoa(p.Position), "", code}); !slices.Equal(ak3, last) {
			segments, last = append(segments, ak3), ak3
		}
		if p.Element == 0 || p.ElementCode == "" {
			continue
		}
		position := strconv.Itoa(p.Element)
		if p.Component > 0 {
			position = Composite(position, strconv.Itoa(p.Component))
		}
		value := a.echo(p.Value[:min(len(p.Value), 99)], 99)
		segments = append(segments, trimEmpty(Segment{prefix + "4", position, "", p.ElementCode, value}))
	}
	return segments
}

// echo returns a partner's value if it can be written back, or "".
func (a *Alphabet) echo(value string, longest int) string {
	if len(value) > longest || !a.plain(value) {
		return ""
	}
	return strings.TrimRight(value, " ")
}

func numberOr(value string, longest int, fallback string) string {
	if allDigits(value) && len(value) <= longest {
		return value
	}
	return fallback
}

// faultCodes returns the first five distinct codes, which is what AK5 and AK9 hold.
func faultCodes(faults []Fault) []string {
	var codes []string
	for _, fault := range faults {
		if len(codes) < 5 && !slices.Contains(codes, fault.Code) {
			codes = append(codes, fault.Code)
		}
	}
	return codes
}

// TA1 returns the answer to an interchange that has ended: accepted, or
// rejected for its first fault. To refuse it for a reason of your own, add a
// Fault with a code such as NoteDuplicate.
func (in *Interchange) TA1() Segment {
	status, note := "A", noteNone
	if len(in.Faults) > 0 {
		status, note = "R", in.Faults[0].Code
	}
	fixed := func(value string, width int) string {
		value = numberOr(value, width, "")
		return strings.Repeat("0", width-len(value)) + value
	}
	return Segment{"TA1", fixed(in.Control, 9), fixed(in.ISA.trimmed(9), 6), fixed(in.ISA.trimmed(10), 4), status, note}
}
