package x12

import (
	"slices"
	"strings"
	"sync"
)

// MaxProblems is how many problems Check reports for one set.
const MaxProblems = 100

// Check compares a set with its structure and returns its problems, in order.
// version is GS08; empty means 004010. Lengths and rules are checked from
// 004010 to 005010. Segments and elements that the structures do not describe are
// accepted, and so is a set that has no structure.
func (s *Structures) Check(set *Set, version string) []Problem {
	s = s.library()
	structure := s.sets[set.ID]
	if structure == nil {
		return nil
	}
	if version == "" {
		version = "004010"
	}
	c := spareCheckers.Get().(*checker)
	defer c.retire()
	c.structures, c.later, c.exact = s, version >= "00402", version >= "00401" && version < "00502"
	c.walker.begin(structure, set)
	var definition *segmentDefinition
	for i, segment := range set.Segments {
		c.position = i + firstPosition
		c.walker.place(i)
		if i == 0 || segment.ID() != set.Segments[i-1].ID() {
			definition = s.segments[segment.ID()]
		}
		if definition != nil {
			c.checkElements(segment, definition)
		}
		if len(c.problems) >= MaxProblems {
			return c.problems[:MaxProblems]
		}
	}
	c.position = len(set.Segments) + firstPosition
	c.walker.closeTo(0)
	return c.problems[:min(len(c.problems), MaxProblems)]
}

type checker struct {
	structures *Structures
	walker     walker
	later      bool // the version is after 4010
	exact      bool // the version is one whose lengths and rules the structures give
	position   int
	problems   []Problem
}

// spareCheckers spare each set of a large batch the allocations of a checker and its walker.
var spareCheckers = sync.Pool{New: func() any {
	c := new(checker)
	c.walker.report = c.segmentProblem
	return c
}}

func (c *checker) retire() {
	c.problems, c.walker.segments, c.walker.lastSeen = nil, nil, nil
	spareCheckers.Put(c)
}

func (c *checker) segmentProblem(id, code string) {
	c.problems = append(c.problems, Problem{
		Segment: readable(id), Position: c.position, Code: code,
		Where: c.walker.where(), Text: c.structures.segmentText(readable(id), segmentWords[code]),
	})
}

func (c *checker) checkElements(segment Segment, definition *segmentDefinition) {
	for n, element := range definition.elements {
		if element == nil {
			continue
		}
		value := segment.element(n)
		if value == "" || element.required && value[0] == ' ' && strings.TrimLeft(value, " ") == "" {
			if element.required {
				c.elementProblem(segment, n, elementMissing, elementWords[elementMissing])
			}
			continue
		}
		elementType := element.type4010
		if c.later {
			elementType = element.laterType
		}
		if code, words := elementType.check(value, c.exact); code != "" {
			c.elementProblem(segment, n, code, words)
		} else if element.codes != nil && !slices.Contains(element.codes, value) {
			c.elementProblem(segment, n, elementBadCode, "is not one of "+strings.Join(element.codes, ", "))
		}
	}
	if !c.exact {
		return
	}
	for _, rule := range definition.rules {
		if n, alternatives := rule.check(segment); n > 0 {
			c.ruleProblem(segment, n, alternatives)
		}
	}
}

func (c *checker) ruleProblem(segment Segment, n int, alternatives []int) {
	if slices.ContainsFunc(c.problems, func(p Problem) bool { return p.Position == c.position && p.Element == n }) {
		return
	}
	if segment.element(n) != "" {
		c.elementProblem(segment, n, elementExcluded, elementWords[elementExcluded])
		return
	}
	words := elementWords[elementConditionalMissing]
	for _, other := range slices.Backward(alternatives) {
		words = "or " + c.structures.elementLabel(segment.ID(), other) + " " + words
	}
	c.elementProblem(segment, n, elementConditionalMissing, words)
}

func (c *checker) elementProblem(segment Segment, n int, code, words string) {
	value := segment.Value(n)
	if code == elementMissing {
		value = ""
	}
	c.problems = append(c.problems, Problem{
		Segment: segment.ID(), Position: c.position, Code: segmentHasErrors, Element: n, ElementCode: code, Value: value,
		Where: c.walker.where(), Text: c.structures.elementText(segment.ID(), n, value, words),
	})
}
