package x12

import (
	"slices"
	"strconv"
	"strings"
)

// handleEnvelope takes a segment that is not part of a set's content. The
// segment's memory is reused afterwards.
func (r *Reader) handleEnvelope(segment Segment) {
	switch id := segment.ID(); {
	case id == "ST":
		r.beginSet(segment)
	case id == "SE" && r.set != nil:
		r.endSet(segment)
	case id == "GS":
		r.beginGroup(slices.Clone(segment))
	case id == "GE" && r.group != nil:
		r.endGroup(segment)
	case id == "IEA":
		r.endInterchange(segment)
	case id == "TA1" && r.group == nil && r.set == nil:
		r.emit(Event{Kind: TA1Read, TA1: slices.Clone(segment)})
	case (id == "ISB" || id == "ISE") && r.groups == 0: // requests to the network that carried the file
	case id == "SE":
		r.fault(InterchangeLevel, noteBadStructure, "SE has no ST before it")
	case id == "GE":
		r.fault(InterchangeLevel, noteBadStructure, "GE has no GS before it")
	case id == "TA1":
		r.fault(InterchangeLevel, noteBadStructure, "TA1 is inside a group")
	case id == "ISA":
		r.fault(InterchangeLevel, noteBadStructure, "an ISA that cannot be read is inside interchange %s", r.interchange.Control)
	default:
		r.stray(InterchangeLevel, noteBadContent, "segment %s is outside any set", quote(segment.Value(0)))
		return
	}
	r.straying = false
}

func (r *Reader) beginSet(st Segment) {
	r.abandonSet("another ST begins")
	r.set = &ReceivedSet{Set: Set{ID: st.trimmed(1), Control: st.trimmed(2), Reference: st.trimmed(3)}, Position: r.at}
	r.sets++
	if r.group == nil {
		r.fault(InterchangeLevel, noteBadContent, "ST is outside any group")
	}
	if r.set.ID == "" {
		r.fault(SetLevel, setBadID, "ST01, the kind of set, is missing")
	}
	if r.set.Control == "" {
		r.fault(SetLevel, setBadControl, "ST02, the control number, is missing")
	} else if r.group != nil && !r.controls.add(r.set.Control) {
		r.fault(SetLevel, setControlRepeated, "ST02 %s is used twice in its group", quote(r.set.Control))
	}
}

func (r *Reader) endSet(se Segment) {
	r.checkCount(SetLevel, setWrongCount, se, len(r.segments)+2, "segments in the set")
	if control := se.trimmed(2); control != r.set.Control {
		r.fault(SetLevel, setControlDiffers, "SE02 %s differs from ST02 %s", quote(control), quote(r.set.Control))
	}
	r.closeSet()
}

func (r *Reader) abandonSet(because string) {
	if r.set != nil {
		r.fault(SetLevel, setNoTrailer, "%s before set %s has its SE", because, quote(r.set.Control))
		r.closeSet()
	}
}

func (r *Reader) closeSet() {
	r.set.Segments = r.take()
	r.emit(Event{Kind: SetRead, Set: r.set})
	r.set = nil
}

func (r *Reader) beginGroup(gs Segment) {
	r.abandonGroup("another GS begins")
	r.group, r.sets, r.controls = groupOf(gs, r.at), 0, controlSet{}
	r.groups++
	r.emit(Event{Kind: GroupBegins})
	if control := r.group.Control; !allDigits(control) || len(control) > 9 {
		r.fault(GroupLevel, groupBadControl, "GS06 %s is not a number of 1 to 9 digits", quote(control))
	}
}

func (r *Reader) endGroup(ge Segment) {
	r.abandonSet("the group ends")
	r.group.Declared = ge.trimmed(1)
	r.checkCount(GroupLevel, groupWrongCount, ge, r.sets, "sets in the group")
	if control := ge.trimmed(2); !SameNumber(control, r.group.Control) {
		r.fault(GroupLevel, groupControlDiffers, "GE02 %s differs from GS06 %s", quote(control), quote(r.group.Control))
	}
	r.closeGroup()
}

func (r *Reader) abandonGroup(because string) {
	r.abandonSet(because)
	if r.group != nil {
		r.fault(GroupLevel, groupNoTrailer, "%s before group %s has its GE", because, quote(r.group.Control))
		r.closeGroup()
	}
}

func (r *Reader) closeGroup() {
	r.emit(Event{Kind: GroupEnds})
	r.group = nil
}

func (r *Reader) endInterchange(iea Segment) {
	r.abandonGroup("the interchange ends")
	r.checkCount(InterchangeLevel, noteWrongCount, iea, r.groups, "groups in the interchange")
	if control := iea.trimmed(2); !SameNumber(control, r.interchange.Control) {
		r.fault(InterchangeLevel, noteControlDiffers, "IEA02 %s differs from ISA13 %s", quote(control), quote(r.interchange.Control))
	}
	r.closeInterchange()
}

func (r *Reader) abandonInterchange(because string) {
	r.abandonGroup(because)
	if r.interchange != nil {
		r.fault(InterchangeLevel, noteCutShort, "%s before interchange %s has its IEA", because, quote(r.interchange.Control))
		r.closeInterchange()
	}
}

func (r *Reader) closeInterchange() {
	r.emit(Event{Kind: InterchangeEnds})
	r.interchange = nil
}

func (r *Reader) checkCount(level Level, code string, trailer Segment, actual int, what string) {
	if stated := trailer.trimmed(1); !SameNumber(stated, strconv.Itoa(actual)) {
		r.fault(level, code, "%s01 is %s, but the number of %s is %d", trailer.ID(), quote(stated), what, actual)
	}
}

// controlSet remembers a group's ST02s. Those that count up by one, as nearly
// all do, take no memory.
type controlSet struct {
	first, last int64
	width       int // of the first number; 0 until there is one
	others      map[string]struct{}
}

// add reports whether the control number is new.
func (c *controlSet) add(control string) bool {
	if _, seen := c.others[control]; seen {
		return false
	}
	if number, err := strconv.ParseInt(control, 10, 32); err == nil && allDigits(control) && len(control) <= 9 {
		if c.width == 0 {
			c.first, c.last, c.width = number, number-1, len(control)
		}
		inRun := len(control) == c.width || len(control) > c.width && control[0] != '0'
		if inRun && number >= c.first && number <= c.last+1 {
			fresh := number > c.last
			c.last = max(c.last, number)
			return fresh
		}
	}
	if c.others == nil {
		c.others = map[string]struct{}{}
	}
	c.others[strings.Clone(control)] = struct{}{}
	return true
}
