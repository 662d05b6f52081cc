package x12

import (
	"errors"
	"fmt"
)

// readAdvice reads an 824.
func readAdvice(set *Set) ([]Result, error) {
	var results []Result
	for i, segment := range set.Segments {
		if segment.ID() == "OTI" {
			result, err := adviceResult(segment)
			if err != nil {
				return nil, fmt.Errorf("segment %d: %w", i+firstPosition, err)
			}
			results = append(results, result)
		} else if len(results) > 0 {
			results[len(results)-1].addAdvice(segment)
		}
	}
	if results == nil {
		return nil, errors.New("there is no OTI, so it names no document")
	}
	return results, nil
}

var (
	adviceScopes   = map[byte]Scope{'T': SetScope, 'I': SetScope, 'G': GroupScope, 'B': GroupScope}
	adviceStatuses = map[byte]Status{'A': Accepted, 'C': AcceptedWithErrors, 'E': AcceptedWithErrors, 'P': Partial, 'R': Rejected}
)

func adviceResult(oti Segment) (Result, error) {
	code := oti.trimmed(1)
	if len(code) != 2 || adviceScopes[code[0]] == "" || adviceStatuses[code[1]] == "" {
		return Result{}, fmt.Errorf("OTI01 %s is not a known result", quote(code))
	}
	result := Result{
		Kind: "824", Scope: adviceScopes[code[0]], Status: adviceStatuses[code[1]],
		ReferenceQualifier: oti.trimmed(2), Reference: oti.trimmed(3),
		GroupControl: oti.trimmed(8), SetControl: oti.trimmed(9), SetID: oti.trimmed(10),
	}
	if result.SetControl != "" {
		result.Scope = SetScope
	}
	return result, nil
}

func (r *Result) addAdvice(segment Segment) {
	switch segment.ID() {
	case "TED":
		code := segment.trimmed(1)
		r.Duplicate = r.Duplicate || code == adviceDuplicate && r.Status == Rejected
		problem := Problem{Segment: segment.trimmed(3), Position: segment.number(4), Value: segment.Value(7)}.atElement(segment, 5)
		problem.Text = wordsFor(adviceWords, code, "error")
		if text := segment.trimmed(2); text != "" {
			problem.Text += ": " + text
		}
		if problem.Value != "" {
			problem.Text += " (" + quote(problem.Value) + ")"
		}
		r.add(problem)
	case "NTE":
		r.addText(segment.trimmed(2))
	case "RED":
		r.addText(segment.trimmed(1))
	}
}

func (r *Result) addText(text string) {
	if text != "" {
		r.add(Problem{Text: text})
	}
}
