package x12

// largestSlab is how many elements neighbouring sets may share an allocation for.
const largestSlab = 1024

// segmentBuffer gathers one set's segments. Elements are scanned straight into
// a slab that several sets share, so they are not copied.
type segmentBuffer struct {
	elements []string
	ends     []int // where each kept segment ends in elements
	kept     int   // where the pending segment begins
	slab     int   // the size of the next slab, which starts at 0 because most texts hold one set

	reuse    bool // each set overwrites the last
	segments []Segment
}

func (b *segmentBuffer) pending() Segment { return b.elements[b.kept:] }
func (b *segmentBuffer) discard()         { b.elements = b.elements[:b.kept] }

func (b *segmentBuffer) keep() {
	b.kept = len(b.elements)
	b.ends = append(b.ends, b.kept)
}

// take returns the kept segments and begins another set.
func (b *segmentBuffer) take() []Segment {
	if !b.reuse {
		b.segments = make([]Segment, 0, len(b.ends))
	}
	segments, start := b.segments[:0], 0
	for _, end := range b.ends {
		segments, start = append(segments, b.elements[start:end:end]), end
	}
	switch {
	case b.reuse:
		b.elements = b.elements[:0]
	case cap(b.elements) >= 2*b.kept: // there is room for another set of this size
		b.elements = b.elements[b.kept:b.kept]
	default:
		b.elements = make([]string, 0, b.slab)
		b.slab = min(2*b.slab+64, largestSlab)
	}
	b.segments, b.ends, b.kept = segments, b.ends[:0], 0
	return segments
}
