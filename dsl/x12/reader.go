package x12

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An EventKind says what a Reader has just read.
type EventKind uint8

// Every envelope that begins also ends, even when its trailer is missing.
const (
	InterchangeBegins EventKind = iota + 1
	TA1Read
	GroupBegins
	SetRead
	GroupEnds
	InterchangeEnds
	FaultFound // comes before the SetRead or the end of the envelope that it concerns
)

// An Event is one step through a file. The caller may keep what it points to.
type Event struct {
	Kind        EventKind
	Interchange *Interchange // nil outside an interchange
	Group       *Group       // nil outside a group
	Set         *ReceivedSet // for SetRead
	TA1         Segment      // for TA1Read
	Fault       *Fault       // for FaultFound
}

// A Reader reads interchanges with memory for one set at a time. It reports
// each fault in the envelopes and reads on. A set can be trusted only once its
// group and its interchange have ended without faults.
type Reader struct {
	scanner
	at       Position // of the segment in hand
	events   []Event
	straying bool // the last segment was out of place, and has been reported

	interchange *Interchange
	groups      int
	group       *Group
	sets        int
	controls    controlSet
	set         *ReceivedSet
}

// NewReader reads UTF-8, Windows-1252, or UTF-16 with a byte order mark. The
// structures tell it which elements are simple text.
func NewReader(source io.Reader, structures *Structures) *Reader {
	r := &Reader{}
	r.input = input{source: transform.NewReader(source, unicode.BOMOverride(transform.Nop)), line: 1}
	r.structures = structures
	return r
}

// ReuseSets makes reading faster for a caller that keeps no set: each event's
// Set.Segments are then overwritten by the next. The strings in them stay valid.
func (r *Reader) ReuseSets() *Reader {
	r.reuse = true
	return r
}

// Segments returns how many segments have been read.
func (r *Reader) Segments() int { return r.at.Segment }

// Events reads the file, once. An error ends it: the source failed, or a
// segment or a set is past its limit.
func (r *Reader) Events() iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		for more := true; more; {
			more = r.step()
			if r.err != nil {
				yield(Event{}, r.err)
				return
			}
			for _, event := range r.events {
				if !yield(event, nil) {
					return
				}
			}
			r.events = r.events[:0]
		}
	}
}

// step reads one segment and reports whether there was one.
func (r *Reader) step() bool {
	more := r.skipFiller()
	r.at.Line, r.at.Offset = r.line, r.offset()
	switch {
	case !more:
		r.endFile()
	case r.interchange == nil:
		r.findInterchange()
	case r.rest[0] != 'I' || r.peek(3) != "ISA" || r.beginInterchange() != nil:
		r.scan()
		r.handle(r.pending())
	}
	return more
}

func (r *Reader) endFile() {
	if r.at.Segment == 0 && !r.straying {
		r.fault(FileLevel, noteCutShort, "the file is empty")
	}
	r.abandonInterchange("the file ends")
}

// findInterchange begins the next interchange, passing over what cannot be one.
func (r *Reader) findInterchange() {
	err := r.beginInterchange()
	if err == nil {
		return
	}
	if !errors.Is(err, errNotISA) {
		r.stray(FileLevel, noteBadTerminator, "%v", err)
	} else if !r.straying {
		r.stray(FileLevel, noteBadStructure, "%s", unexpectedText(r.peek(longestISA)))
	}
	if next := strings.IndexByte(r.rest[1:], 'I'); next >= 0 {
		r.consume(next + 1)
	} else {
		r.consume(len(r.rest))
	}
}

func unexpectedText(text string) string {
	if strings.HasPrefix(text, "I\x00S\x00") {
		return "the file is UTF-16 without a byte order mark; save it as UTF-8"
	}
	line, _, _ := strings.Cut(text, "\n")
	return fmt.Sprintf("%s is outside any interchange; an interchange begins with ISA", quote(decode(strings.TrimSpace(line))))
}

func (r *Reader) beginInterchange() error {
	isa, delimiters, size, err := parseISA(r.peek(longestISA))
	if err != nil {
		return err
	}
	r.at.Segment++
	r.abandonInterchange("another ISA begins")
	r.consume(size)
	r.use(delimiters)
	r.interchange, r.groups, r.straying = interchangeOf(isa, delimiters, r.at), 0, false
	r.emit(Event{Kind: InterchangeBegins})
	r.checkISA()
	return nil
}

func (r *Reader) handle(segment Segment) {
	id := segment.ID()
	if len(segment) == 1 && id == "" {
		r.discard()
		return
	}
	r.at.Segment++
	if r.set != nil && !IsEnvelope(id) {
		r.keep()
		if r.at.Offset-r.set.Position.Offset > MaxSetSize {
			r.fail(fmt.Errorf("%v: the set is larger than the limit of %d MiB", r.set.Position, MaxSetSize>>20))
		}
		return
	}
	r.discard()
	r.handleEnvelope(segment)
}

func (r *Reader) emit(event Event) {
	event.Interchange, event.Group = r.interchange, r.group
	r.events = append(r.events, event)
}

func (r *Reader) fault(level Level, code, format string, args ...any) {
	fault := Fault{Position: r.at, Level: level, Code: code, Message: fmt.Sprintf(format, args...)}
	switch level {
	case FileLevel:
		fault.Segment++ // the text stands where the next segment should
	case InterchangeLevel:
		keepFault(&r.interchange.Faults, fault)
	case GroupLevel:
		keepFault(&r.group.Faults, fault)
	case SetLevel:
		keepFault(&r.set.Faults, fault)
	}
	r.emit(Event{Kind: FaultFound, Fault: &fault})
}

// stray reports only the first of a run of things that are out of place.
func (r *Reader) stray(level Level, code, format string, args ...any) {
	if !r.straying {
		r.fault(level, code, format, args...)
	}
	r.straying = true
}
