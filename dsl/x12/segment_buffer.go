package x12

import "slices"

// Sizes in elements. Slabs start small because most texts hold one small set.
const (
	roomForASegment = 16
	largestSlab     = 1024
)

// segmentBuffer gathers one set's segments. Elements are scanned straight into
// slabs that many segments share, so they are never copied.
type segmentBuffer struct {
	slab     []string
	elements []string // the pending segment, at the slab's free end
	segments []Segment
	reuse    bool // each set may overwrite the last
}

func (b *segmentBuffer) pending() Segment { return b.elements }
func (b *segmentBuffer) discard()         { b.elements = b.elements[:0] }

func (b *segmentBuffer) keep() {
	b.segments = append(b.segments, slices.Clip(b.elements))
	if b.elements = b.elements[len(b.elements):]; cap(b.elements) < roomForASegment {
		b.slab = make([]string, 0, min(2*cap(b.slab)+4*roomForASegment, largestSlab))
		b.elements = b.slab
	}
}

// take returns the kept segments and begins another set.
func (b *segmentBuffer) take() []Segment {
	segments := b.segments
	b.segments = b.segments[:0]
	if b.reuse {
		b.elements = b.slab
		return segments
	}
	return slices.Clone(segments)
}
