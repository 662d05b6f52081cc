package x12

import (
	"io"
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

	TA1s   []Segment // filled by Read, not by a Reader
	Groups []*Group  // filled by Read, not by a Reader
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

	Sets []*ReceivedSet // filled by Read, not by a Reader
}

// A ReceivedSet is a set as it was read.
type ReceivedSet struct {
	Set
	Position Position
	Faults   []Fault   // in ST and SE
	Problems []Problem // left for the caller: see Structures.Check and FunctionalAck
}

// A File is everything that a Reader found, held in memory.
type File struct {
	Interchanges []*Interchange
	Faults       []Fault // of every level, in order, up to MaxFaults
}

// MaxFaults is how many faults a File, an Interchange or a Group keeps. A
// Reader reports them all.
const MaxFaults = 1000

// Read reads a whole file into memory. Faults in the file are not errors. A set
// outside any group is a fault of its interchange, and is not kept.
func Read(input io.Reader, structures *Structures) (*File, error) {
	file := &File{}
	for event, err := range NewReader(input, structures).Events() {
		if err != nil {
			return nil, err
		}
		switch event.Kind {
		case InterchangeBegins:
			file.Interchanges = append(file.Interchanges, event.Interchange)
		case TA1Read:
			event.Interchange.TA1s = append(event.Interchange.TA1s, event.TA1)
		case GroupBegins:
			event.Interchange.Groups = append(event.Interchange.Groups, event.Group)
		case SetRead:
			if event.Group != nil {
				event.Group.Sets = append(event.Group.Sets, event.Set)
			}
		case FaultFound:
			keepFault(&file.Faults, *event.Fault)
		}
	}
	return file, nil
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
