package x12

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// readFunctional reads a 997 or 999, which differ only in three segment ids.
func readFunctional(set *Set) ([]Result, error) {
	ak1, ak9 := set.Find("AK1"), set.Find("AK9")
	if ak1.trimmed(2) == "" {
		return nil, errors.New("AK102, the control number of the group that it answers, is missing")
	}
	if ak9 == nil {
		return nil, errors.New("AK9, the group's result, is missing")
	}
	group := Result{Kind: set.ID, Scope: GroupScope, FunctionalID: ak1.trimmed(1), GroupControl: ak1.trimmed(2)}
	results, err := readSetResults(set, group)
	if err != nil {
		return nil, err
	}
	if group.Status, err = statusOf(ak9, 1); err != nil {
		return nil, err
	}
	group.Problems = codedProblems(ak9, 5, groupWords, "group error")
	group.Duplicate = group.Status == Rejected && slices.Contains(ak9[min(5, len(ak9)):], groupControlRepeated)
	passed := 0
	for i := range results {
		result := &results[i]
		switch {
		case group.Status == Rejected: // a fault in the group undoes its sound sets too
			result.Status, result.Duplicate = Rejected, group.Duplicate
			result.Problems = append(result.Problems, group.Problems...)
		case result.Status != Rejected:
			passed++
		}
	}
	group.Listed, group.Unlisted = len(results), max(0, ak9.number(3)-len(results))
	group.Status = statusOfUnlisted(group, results, ak9, passed)
	return append(results, group), nil
}

// statusOfUnlisted works out what AK9 means for the sets without an AK2, since
// partners often list only the faulty ones. It never guesses: where the counts
// leave room for doubt, the status stays Partial.
func statusOfUnlisted(group Result, listed []Result, ak9 Segment, listedPassed int) Status {
	accepted, counted := ak9.number(4), allDigits(ak9.trimmed(3)) && allDigits(ak9.trimmed(4))
	switch {
	case group.Status == Rejected || !counted:
		return group.Status
	case accepted-listedPassed < group.Unlisted && accepted == listedPassed && group.Status == Partial && len(listed) > 0:
		return Rejected
	case accepted-listedPassed < group.Unlisted:
		return Partial
	case group.Status == Partial && (group.Unlisted == 0 || listedPassed == len(listed)):
		return Partial
	case group.Status == Partial, group.Problems == nil && slices.ContainsFunc(listed, func(r Result) bool { return r.Status != Accepted }):
		return Accepted
	}
	return group.Status
}

func readSetResults(set *Set, group Result) ([]Result, error) {
	var results []Result
	var open *Result
	var inSegment Problem
	for i, segment := range set.Segments {
		id := strings.Replace(segment.ID(), "IK", "AK", 1)
		if id < "AK2" || id > "AK5" {
			continue
		}
		if (id == "AK2") != (open == nil) {
			return nil, fmt.Errorf("segment %d: %s is out of order", i+firstPosition, segment.ID())
		}
		switch id {
		case "AK2":
			result := group
			result.Scope, result.SetID, result.SetControl = SetScope, segment.trimmed(1), segment.trimmed(2)
			if result.SetControl == "" {
				return nil, fmt.Errorf("segment %d: AK202, the set's control number, is missing", i+firstPosition)
			}
			open, inSegment = &result, Problem{}
		case "AK3":
			inSegment = Problem{Segment: segment.trimmed(1), Position: segment.number(2), Code: segment.trimmed(4)}
			open.add(inSegment)
		case "AK4":
			if last := len(open.Problems) - 1; last >= 0 && open.Problems[last] == inSegment && cmp.Or(inSegment.Code, segmentHasErrors) == segmentHasErrors {
				open.Problems = open.Problems[:last] // the element says it better
			}
			problem := inSegment.atElement(segment, 1)
			problem.ElementCode, problem.Value = segment.trimmed(3), segment.Value(4)
			open.add(problem)
		case "AK5":
			var err error
			if open.Status, err = statusOf(segment, 1); err != nil {
				return nil, err
			}
			detailed := len(open.Problems) > 0
			for _, problem := range codedProblems(segment, 2, setWords, "set error") {
				if !detailed || problem.Text != setWords[SetHasErrors] && problem.Text != setWords["I5"] {
					open.add(problem)
				}
			}
			results, open = append(results, *open), nil
		}
	}
	if open != nil {
		return nil, fmt.Errorf("the result for set %s is missing", quote(open.SetControl))
	}
	return results, nil
}

func (r *Result) add(problem Problem) {
	if len(r.Problems) < MaxProblems {
		r.Problems = append(r.Problems, problem)
	}
}

// atElement narrows a problem to the position that element n of a segment names.
func (p Problem) atElement(segment Segment, n int) Problem {
	p.Element, _ = strconv.Atoi(segment.Component(n, 1))
	p.Component, _ = strconv.Atoi(segment.Component(n, 2))
	return p
}

// codedProblems reads the up to five codes that begin at element first.
func codedProblems(segment Segment, first int, list map[string]string, unknown string) []Problem {
	var problems []Problem
	for n := first; n < first+5; n++ {
		if code := segment.trimmed(n); code != "" {
			problems = append(problems, Problem{Text: wordsFor(list, code, unknown)})
		}
	}
	return problems
}

// number returns element n as a count, or 0.
func (s Segment) number(n int) int {
	if number, err := strconv.Atoi(s.trimmed(n)); err == nil && number > 0 {
		return number
	}
	return 0
}
