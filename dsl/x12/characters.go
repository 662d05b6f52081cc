package x12

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A CharacterSet is the range of characters that a partner accepts.
type CharacterSet string

// The character sets. None includes control characters or line breaks.
const (
	Basic    CharacterSet = "basic"    // capitals, digits, space and !"&'()*+,-./:;?=
	Extended CharacterSet = "extended" // printable ASCII; before 5010, without ^ and `
	Unicode  CharacterSet = "unicode"  // any printable character, written as UTF-8
)

// An Alphabet is a Syntax's character policy, ready to apply to many sets.
type Alphabet struct {
	syntax  Syntax
	allowed [256]bool // the bytes that need no closer look
}

// Alphabet returns the character policy, or why the syntax is not valid.
func (s Syntax) Alphabet() (*Alphabet, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	a := &Alphabet{syntax: s.withDefaults()}
	for c := byte(' '); c <= '~'; c++ {
		switch {
		case a.syntax.Characters == Basic:
			a.allowed[c] = strings.IndexByte(`ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 !"&'()*+,-./:;?=`, c) >= 0
		case a.syntax.Characters == Extended && a.syntax.Version < "005010":
			a.allowed[c] = c != '^' && c != '`'
		default:
			a.allowed[c] = true
		}
	}
	for _, delimiter := range a.syntax.Delimiters.list() {
		if delimiter != "" {
			a.allowed[delimiter[0]] = false
		}
	}
	return a, nil
}

// Clean makes a set fit to write, in place, or says why it cannot be written.
// Call it before drawing a control number: a Writer with the same Syntax
// accepts every set that Clean has passed.
//
// Segments without values are dropped. A delimiter, a line break or a character
// outside the character set is refused or, with Replace, becomes its nearest
// plain spelling (é to e, ß to ss, small letters to capitals in the basic set)
// or else a space. A letter or digit with no plain spelling is always refused,
// because a name or a number would be lost.
func (a *Alphabet) Clean(set *Set) error {
	if err := a.checkHeader(set); err != nil {
		return err
	}
	for i, segment := range set.Segments {
		for n := 1; n < len(segment); n++ {
			if a.plain(segment[n]) {
				continue
			}
			cleaned, err := a.clean(segment[n], a.syntax.Replace)
			if err != nil {
				return elementError(i, segment, n, err)
			}
			segment[n] = cleaned
		}
		if err := checkSegment(segment); err != nil {
			return fmt.Errorf("segment %d: %w", i+firstPosition, err)
		}
	}
	kept := set.Segments[:0]
	for _, segment := range set.Segments {
		if segment = trimEmpty(segment); len(segment) > 1 {
			kept = append(kept, segment)
		}
	}
	set.Segments = kept
	return nil
}

func elementError(index int, segment Segment, n int, err error) error {
	return fmt.Errorf("segment %d, %s: %s %w", index+firstPosition, ElementID(segment.ID(), n), quote(segment.Value(n)), err)
}

func (a *Alphabet) checkHeader(set *Set) error {
	if !validSetID(set.ID) {
		return fmt.Errorf("ST01 %s is not a transaction set number such as 810", quote(set.ID))
	}
	if !a.plain(set.Reference) {
		return fmt.Errorf("ST03 %s holds a character that this interchange cannot carry", quote(set.Reference))
	}
	return nil
}

func checkSegment(segment Segment) error {
	id := segment.ID()
	if !ValidSegmentID(id) {
		return fmt.Errorf("%s is not a segment id", quote(id))
	}
	if IsEnvelope(id) {
		return fmt.Errorf("%s belongs to the envelope and cannot stand inside a set", id)
	}
	if id == "BIN" && segment.number(1) != len(trimMarks(segment.element(2))) {
		return fmt.Errorf("BIN01 must be %d, the length of BIN02", len(segment.element(2)))
	}
	return nil
}

func (a *Alphabet) plain(text string) bool {
	for i := range len(text) {
		if !a.allowed[text[i]] {
			return false
		}
	}
	return true
}

// clean returns the element with only characters that can be carried, and
// without trailing empty components.
func (a *Alphabet) clean(element string, replace bool) (string, error) {
	var cleaned strings.Builder
	for element != "" {
		r, size := utf8.DecodeRuneInString(element)
		character := element[:size]
		element = element[size:]
		switch {
		case character == repeatMark && a.syntax.Delimiters.Repetition == "":
			return "", fmt.Errorf("repeats, which version %s does not allow", a.syntax.Version)
		case isMark(character[0]) || a.allowed[character[0]]:
		case r == utf8.RuneError && size == 1:
			return "", errors.New("is not valid UTF-8")
		case a.syntax.Characters == Unicode && size > 1 && unicode.IsGraphic(r):
		case !replace:
			return "", a.refusal(character)
		case r == '\r' && strings.HasPrefix(element, "\n"):
			continue
		default:
			var found bool
			if character, found = a.substitute(r); !found {
				return "", fmt.Errorf("%w and has no plain spelling", a.refusal(string(r)))
			}
		}
		cleaned.WriteString(character)
	}
	repeats := strings.Split(cleaned.String(), repeatMark)
	for i, repeat := range repeats {
		components := strings.Split(repeat, componentMark)
		for j := 0; replace && j < len(components); j++ {
			components[j] = strings.TrimRight(components[j], " ")
		}
		repeats[i] = Composite(components...)
	}
	return Repeat(repeats...), nil
}

func (a *Alphabet) refusal(character string) error {
	if isLineBreak(character[0]) {
		return errors.New("holds a line break")
	}
	if name := a.syntax.Delimiters.nameOf(character); name != "" {
		return fmt.Errorf("holds %q, the %s", character, name)
	}
	return fmt.Errorf("holds %q, which is outside the %s character set", character, a.syntax.Characters)
}

// spellings covers what Unicode does not decompose into ASCII.
var spellings = map[rune]string{
	'ß': "ss", 'æ': "ae", 'Æ': "AE", 'œ': "oe", 'Œ': "OE", 'ø': "o", 'Ø': "O", 'ł': "l", 'Ł': "L",
	'đ': "d", 'Đ': "D", 'ð': "d", 'Ð': "D", 'þ': "th", 'Þ': "TH", 'ı': "i", 'µ': "u",
	'‘': "'", '’': "'", '`': "'", '“': `"`, '”': `"`, '–': "-", '—': "-", '−': "-", '‐': "-",
	'×': "x", '⁄': "/", '€': "EUR", '£': "GBP", '¼': " 1/4", '½': " 1/2", '¾': " 3/4",
}

func (a *Alphabet) substitute(r rune) (string, bool) {
	var plain strings.Builder
	parts := string(r)
	if spellings[r] == "" {
		parts = norm.NFKD.String(parts)
	}
	for _, part := range parts {
		spelling := spellings[part]
		if spelling == "" {
			spelling = string(part)
		}
		if a.syntax.Characters == Basic {
			spelling = strings.ToUpper(spelling)
		}
		switch {
		case a.plain(spelling):
			plain.WriteString(spelling)
		case unicode.IsLetter(part) || unicode.IsDigit(part):
			return "", false
		case !unicode.In(part, unicode.Mn, unicode.Cf):
			plain.WriteByte(' ')
		}
	}
	return plain.String(), true
}
