package partner

import (
	"fmt"
	"strings"

	"example.com/waybill/dsl/x12"
)

// identifiers returns the elements of a segment that the partner matches against its own records:
// document numbers, references, location codes and item numbers.
func identifiers(segmentID string) []int {
	switch segmentID {
	case "BIG":
		return []int{2, 4}
	case "BEG", "BAK":
		return []int{3}
	case "BSN", "REF", "N9", "MAN":
		return []int{2}
	case "PRF":
		return []int{1}
	case "N1":
		return []int{4}
	case "IT1", "PO1":
		return []int{7, 9, 11, 13, 15, 17, 19, 21, 23, 25}
	case "LIN":
		return []int{3, 5, 7, 9, 11, 13, 15}
	}
	return nil
}

// Clean applies the agreement's character policy to a set, in place. Whatever the policy, it changes
// nothing in an identifier but letter case, since the partner would read another invoice or item.
func (a *Agreement) Clean(set *x12.Set) error {
	if a.Envelope.Replace {
		if err := a.checkIdentifiers(set); err != nil {
			return err
		}
	}
	return a.alphabet.Clean(set)
}

func (a *Agreement) checkIdentifiers(set *x12.Set) error {
	for i, segment := range set.Segments {
		for _, n := range identifiers(segment.ID()) {
			if n >= len(segment) || isPlainIdentifier(segment[n]) {
				continue
			}
			cleaned := x12.Segment{"REF", segment[n]}
			err := a.alphabet.Clean(&x12.Set{ID: set.ID, Segments: []x12.Segment{cleaned}})
			if err == nil && !strings.EqualFold(strings.TrimRight(cleaned[1], " "), strings.TrimRight(segment[n], " ")) {
				return fmt.Errorf("segment %d, %s: %.80q holds a character that this interchange cannot carry, and an identifier is never changed",
					position(i), x12.ElementID(segment.ID(), n), segment.Value(n))
			}
		}
	}
	return nil
}

// isPlainIdentifier spares most values a closer look: no character set lacks these characters, and none can be a delimiter.
func isPlainIdentifier(value string) bool {
	for i := range len(value) {
		if c := value[i]; (c < '0' || c > '9') && (c < 'A' || c > 'Z') && c != '-' && c != '.' {
			return false
		}
	}
	return true
}
