package x12

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Status is a partner's answer.
type Status string

// The statuses of a Result.
const (
	Accepted           Status = "accepted"
	AcceptedWithErrors Status = "accepted_with_errors"
	Rejected           Status = "rejected"
	Partial            Status = "partial" // some of what it covers was rejected, and it does not say which
)

// A Scope is how much a Result covers.
type Scope string

// The scopes of a Result.
const (
	InterchangeScope Scope = "interchange"
	GroupScope       Scope = "group" // every set of the group that has no Result of its own
	SetScope         Scope = "set"
)

// A Result is what a 997, 999, TA1 or 824 says about one thing that we sent.
// Compare InterchangeControl and GroupControl with SameNumber.
type Result struct {
	Kind   string // "997", "999", "TA1" or "824"
	Scope  Scope
	Status Status

	InterchangeControl string // our ISA13; TA1 only
	FunctionalID       string // our GS01; 997 and 999 only
	GroupControl       string // our GS06; an 824 may leave it out
	SetID              string // our ST01, when given
	SetControl         string // our ST02; an 824 may leave it out
	ReferenceQualifier string // 824 only: what Reference is, such as "IV" for an invoice number
	Reference          string

	// Listed and Unlisted are for the group Result of a 997 or 999: how many sets have
	// a Result of their own, and how many more the partner says that it received.
	Listed, Unlisted int

	Duplicate bool      // refused because the partner already has it, so the first copy may stand
	Problems  []Problem // the reasons; Explain adds names and lines
}

// IsAcknowledgement reports whether ReadResults reads this kind of set.
func IsAcknowledgement(setID string) bool { return setID == "997" || setID == "999" || setID == "824" }

// ReadResults reads a 997, 999 or 824. A 997 or 999 gives a Result for each set
// that it lists, then one for the rest of the group. An 824 gives one for each OTI.
func ReadResults(set *Set) ([]Result, error) {
	read := readFunctional
	if set.ID == "824" {
		read = readAdvice
	} else if !IsAcknowledgement(set.ID) {
		return nil, fmt.Errorf("set %s is not a 997, 999 or 824", quote(set.ID))
	}
	results, err := read(set)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", set.ID, set.Control, err)
	}
	return results, nil
}

// ReadTA1 reads an interchange acknowledgement. Accepted means only that the
// ISA and IEA were sound.
func ReadTA1(ta1 Segment) (Result, error) {
	result := Result{Kind: "TA1", Scope: InterchangeScope, InterchangeControl: ta1.trimmed(1)}
	if result.InterchangeControl == "" {
		return Result{}, errors.New("TA101, the interchange's control number, is missing")
	}
	var err error
	if result.Status, err = statusOf(ta1, 4); err != nil {
		return Result{}, err
	}
	if note := ta1.trimmed(5); note != "" && note != noteNone {
		result.Problems = []Problem{{Text: wordsFor(noteWords, note, "interchange error")}}
		result.Duplicate = note == NoteDuplicate && result.Status == Rejected
	}
	return result, nil
}

var statuses = map[string]Status{
	"A": Accepted, "E": AcceptedWithErrors, "P": Partial, "R": Rejected, "M": Rejected, "W": Rejected, "X": Rejected,
}

func statusOf(segment Segment, n int) (Status, error) {
	if status, known := statuses[segment.trimmed(n)]; known {
		return status, nil
	}
	return "", fmt.Errorf("%s %s is not a known status", ElementID(segment.ID(), n), quote(segment.Value(n)))
}

// Explain returns the result's reasons in plain words, such as "line 1: unit
// price is missing". sent is the set that the result is about, as it was
// written; when it is nil, or does not fit, places are segment positions.
func (r Result) Explain(structures *Structures, sent *Set) []string {
	places := structures.locate(sent, r.Problems)
	var reasons []string
	for _, problem := range r.Problems {
		where, found := places[problem.Position]
		fits := found && (problem.Code == segmentMissing || sent.At(problem.Position).ID() == problem.Segment)
		if fits && problem.Code == segmentMissing && where.beginsLoop {
			where.name = "" // it is missing before this loop, not from it
		}
		if problem.Text == "" {
			problem.Text = structures.describe(problem)
		}
		if fits {
			problem.Where = where.name
		} else if problem.Position > 0 {
			problem.Where = fmt.Sprintf("segment %d", problem.Position)
		}
		if reason := problem.Words(); !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

type location struct {
	name       string
	beginsLoop bool
}

// locate names the loops around the problems' positions in a set.
func (s *Structures) locate(set *Set, problems []Problem) map[int]location {
	if set == nil {
		return nil
	}
	wanted, found := map[int]bool{}, map[int]location{}
	for _, problem := range problems {
		wanted[problem.Position] = true
	}
	w := newWalker(s.library().sets[set.ID], set, func(string, string) {})
	for i := range set.Segments {
		if e := w.place(i); wanted[i+firstPosition] {
			found[i+firstPosition] = location{w.where(), e != nil && e.loop}
		}
	}
	return found
}

// describe puts a partner's codes into words.
func (s *Structures) describe(p Problem) string {
	if p.Element == 0 {
		return s.segmentText(p.Segment, wordsFor(segmentWords, cmp.Or(p.Code, segmentHasErrors), "has error"))
	}
	words := wordsFor(elementWords, p.ElementCode, "has error")
	if p.Component > 0 {
		words = fmt.Sprintf("(component %d) %s", p.Component, words)
	}
	return s.elementText(p.Segment, p.Element, strings.TrimSpace(p.Value), words)
}
