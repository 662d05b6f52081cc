package x12

import (
	"strings"
)

// An Interchange is an ISA envelope as it was read.
type Interchange struct {
	Position         Position
	ISA              Segment
	Delimiters       Delimiters
	Sender, Receiver Party
	Control          string // ISA13
	Version          string // ISA12, such as "00401"
	Test             bool
	RequestsTA1      bool
	Faults           []Fault // of this level only; complete once the interchange has ended

	TA1s   []Segment // filled by Event.Keep
	Groups []*Group  // filled by Event.Keep
}

// A Group is a GS envelope as it was read.
type Group struct {
	Position         Position
	GS               Segment
	FunctionalID     string
	Sender, Receiver string
	Control          string  // GS06
	Version          string  // GS08, such as "004010"
	Declared         string  // GE01; empty when GE is missing
	Faults           []Fault // of this level only; complete once the group has ended

	Sets []*ReceivedSet // filled by Event.Keep
}

// A ReceivedSet is a set as it was read.
type ReceivedSet struct {
	Set
	Position Position
	Faults   []Fault   // in ST and SE
	Problems []Problem // left for the caller: see Structures.Check and FunctionalAck
}

// MaxFaults is how many faults an Interchange or a Group keeps. A
// Reader reports them all.
const MaxFaults = 1000

// Keep adds what was read to its interchange or group, for a caller that wants the whole file in memory.
// A set outside any group is a fault of its interchange, and is not kept.
func (e Event) Keep() {
	switch {
	case e.Kind == TA1Read:
		e.Interchange.TA1s = append(e.Interchange.TA1s, e.TA1)
	case e.Kind == GroupBegins:
		e.Interchange.Groups = append(e.Interchange.Groups, e.Group)
	case e.Kind == SetRead && e.Group != nil:
		e.Group.Sets = append(e.Group.Sets, e.Set)
	}
}

func keepFault(faults *[]Fault, fault Fault) {
	if len(*faults) < MaxFaults {
		*faults = append(*faults, fault)
	}
}

func interchangeOf(isa Segment, delimiters Delimiters, at Position) *Interchange {
	return &Interchange{
		Position: at, ISA: isa, Delimiters: delimiters,
		Sender:   Party{isa.trimmed(5), isa.trimmed(6)},
		Receiver: Party{isa.trimmed(7), isa.trimmed(8)},
		Version:  isa.trimmed(12), Control: isa.trimmed(13),
		RequestsTA1: isa.trimmed(14) == "1", Test: isa.trimmed(15) == "T",
	}
}

func groupOf(gs Segment, at Position) *Group {
	return &Group{
		Position: at, GS: gs, FunctionalID: gs.trimmed(1),
		Sender: gs.trimmed(2), Receiver: gs.trimmed(3), Control: gs.trimmed(6), Version: gs.trimmed(8),
	}
}

func (s Segment) trimmed(n int) string { return strings.TrimSpace(s.Value(n)) }

// SameNumber reports whether two control numbers or counts are equal but for
// leading zeros.
func SameNumber(a, b string) bool {
	return a == b || allDigits(a) && allDigits(b) && strings.TrimLeft(a, "0") == strings.TrimLeft(b, "0")
}
