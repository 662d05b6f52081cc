package x12

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Delimiters are an interchange's four separators, one character each.
type Delimiters struct {
	Element    string
	Component  string
	Repetition string // unused before version 00402
	Segment    string
}

// Syntax is how a partner wants values written. The zero value is version
// 004010 with * > ^ ~, no line ending and the extended character set, and it
// refuses what it cannot carry.
type Syntax struct {
	Version    string     // GS08, such as "004010", "004010VICS" or "005010"
	Delimiters Delimiters // an empty one takes its default
	LineEnding string     // after each terminator: "", "\n" or "\r\n"
	Characters CharacterSet
	Replace    bool // Clean replaces characters that cannot be carried instead of refusing them
}

// firstRepeatingVersion is where ISA11 became the repetition separator.
const firstRepeatingVersion = "00402"

func (s Syntax) withDefaults() Syntax {
	s.Version = cmp.Or(s.Version, "004010")
	s.Characters = cmp.Or(s.Characters, Extended)
	d := s.Delimiters
	s.Delimiters = Delimiters{cmp.Or(d.Element, "*"), cmp.Or(d.Component, ">"), cmp.Or(d.Repetition, "^"), cmp.Or(d.Segment, "~")}
	if s.Version < firstRepeatingVersion {
		s.Delimiters.Repetition = ""
	}
	return s
}

// Validate reports the first setting that no interchange could be written with.
func (s Syntax) Validate() error {
	s = s.withDefaults()
	if len(s.Version) < 6 || len(s.Version) > 12 || !allDigits(s.Version[:6]) || !capitalsAndDigits(s.Version) {
		return fmt.Errorf("version %s is not an X12 version such as \"004010\" or \"005010\"", quote(s.Version))
	}
	if s.LineEnding != "" && s.LineEnding != "\n" && s.LineEnding != "\r\n" {
		return fmt.Errorf(`the line ending %s is not "", "\n" or "\r\n"`, quote(s.LineEnding))
	}
	if s.Characters != Basic && s.Characters != Extended && s.Characters != Unicode {
		return fmt.Errorf("the character set %s is not %q, %q or %q", quote(string(s.Characters)), Basic, Extended, Unicode)
	}
	return s.Delimiters.validate()
}

var delimiterNames = [...]string{"element separator", "component separator", "repetition separator", "segment terminator"}

func (d Delimiters) list() [4]string {
	return [...]string{d.Element, d.Component, d.Repetition, d.Segment}
}

// nameOf returns the name of the first delimiter that is this character, or "".
func (d Delimiters) nameOf(character string) string {
	for i, delimiter := range d.list() {
		if delimiter == character {
			return delimiterNames[i]
		}
	}
	return ""
}

func (d Delimiters) validate() error {
	for i, delimiter := range d.list() {
		name := delimiterNames[i]
		switch {
		case delimiter == "":
		case len(delimiter) != 1 || delimiter[0] >= utf8.RuneSelf || !canDelimit(rune(delimiter[0])):
			return fmt.Errorf("the %s %s must be one ASCII character that is not a letter, digit or space", name, quote(delimiter))
		case d.nameOf(delimiter) != name:
			return fmt.Errorf("%s cannot be both the %s and the %s", quote(delimiter), d.nameOf(delimiter), name)
		case strings.Contains("-.", delimiter):
			return fmt.Errorf("the %s cannot be %s, which numbers need", name, quote(delimiter))
		case isLineBreak(delimiter[0]) && delimiter != d.Segment:
			return fmt.Errorf("the %s cannot be a line break", name)
		}
	}
	return nil
}

func canDelimit(r rune) bool {
	return r != ' ' && r != 0 && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

func isLineBreak(c byte) bool { return c == '\n' || c == '\r' }

func allDigits(text string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) {
			return false
		}
	}
	return text != ""
}
