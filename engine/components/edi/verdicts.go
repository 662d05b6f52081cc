package edi

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/waybill/dsl/partner"
	"example.com/waybill/dsl/x12"
	"example.com/waybill/engine"
	"example.com/waybill/engine/store"
)

// asDuplicate begins the detail of a doubt that only a person can settle: the partner may hold an earlier copy.
const asDuplicate = "rejected as a duplicate"

// verdict returns the state that an answer asks for, and its wording.
func (a answer) verdict() (store.DocumentState, string) {
	switch {
	case a.Duplicate:
		return store.Doubted, asDuplicate
	case a.Status == x12.Rejected:
		return store.Rejected, "rejected"
	case a.Status == x12.Accepted:
		return store.Accepted, "accepted"
	}
	return store.AcceptedWithErrors, "accepted with errors"
}

// gravity orders what a partner can say of one sending. Acknowledgements come late, twice and out of order,
// so a document only ever moves to graver news.
var gravity = map[store.DocumentState]int{store.Accepted: 1, store.AcceptedWithErrors: 2, store.Rejected: 3, store.Doubted: 4}

func mayMove(document *engine.DocumentRecord, to store.DocumentState) bool {
	switch document.State {
	case store.Sending, store.Sent, store.Overdue:
		return true
	case store.Doubted: // a doubt about the delivery is settled by any answer
		return !slices.ContainsFunc(document.Story, func(event store.Event) bool {
			return event.Number == document.Number && strings.HasPrefix(event.Detail, asDuplicate)
		})
	case store.Accepted, store.AcceptedWithErrors, store.Rejected:
		return gravity[to] > gravity[document.State]
	}
	return false
}

func (m *matcher) apply(ctx context.Context, a answer, document *engine.DocumentRecord) error {
	state, words := a.verdict()
	if !mayMove(document, state) {
		return nil
	}
	reasons, err := m.reasonsFor(ctx, a, document)
	if err != nil {
		return err
	}
	detail := fmt.Sprintf("%s by %s, in its interchange %s", words, a.source(), a.from[interchangeControlProperty])
	// An 824 that names no group would fit every sending of the document, so its copy must not hit the corrected one.
	if slices.ContainsFunc(document.Story, func(event store.Event) bool {
		return (event.Number == document.Number || a.GroupControl == "" && a.Kind == adviceKind) && event.Detail == joined(detail, ": ", reasons)
	}) {
		return nil
	}
	m.move(document, state, joined(detail, ": ", reasons))
	text := fmt.Sprintf("%s (%s by %s, control number %d)", joined(label(document.Document), ", ", reasons), words, a.source(), document.Number)
	switch state {
	case store.Rejected:
		m.alert("rejected", "%s", text)
	case store.Doubted:
		m.alert("in_doubt", "%s", text)
	case store.AcceptedWithErrors:
		m.remarks = append(m.remarks, text)
	}
	return nil
}

func joined(text, separator, more string) string {
	if more == "" {
		return text
	}
	return text + separator + more
}

func (m *matcher) reasonsFor(ctx context.Context, a answer, document *engine.DocumentRecord) (string, error) {
	if !slices.ContainsFunc(a.Problems, func(problem x12.Problem) bool { return problem.Position > 0 }) {
		return m.reasons(a, nil), nil
	}
	sent, err := m.load(ctx, sentKey{document.Relationship, partner.GroupCounter, document.Group})
	if sent == nil || err != nil {
		return m.reasons(a, nil), err
	}
	set, err := m.sentSet(ctx, sent, placeOfDocument(document.Document))
	return m.reasons(a, set), err
}

func (m *matcher) move(document *engine.DocumentRecord, state store.DocumentState, detail string) {
	m.step.Ledger().Change(engine.DocumentChange{
		Relationship: document.Relationship, Kind: document.Kind, Key: document.Key, Number: document.Number, State: state, Detail: detail,
	})
	document.State, document.Story = state, append(document.Story, store.Event{State: state, Number: document.Number, Detail: detail})
	m.moved[state]++
}

// alert gathers a line for the one alert of its kind that a message raises.
func (m *matcher) alert(kind, format string, args ...any) {
	line, lines := fmt.Sprintf(format, args...), m.alerts[kind]
	if len(lines) == 0 || lines[len(lines)-1] != line {
		m.alerts[kind] = append(lines, line)
	}
}

func (m *matcher) report() {
	for _, state := range slices.Sorted(maps.Keys(m.moved)) {
		m.step.Note(counted(m.moved[state], "document") + " now " + strings.ReplaceAll(string(state), "_", " "))
	}
	if len(m.documents) > 0 && len(m.moved)+len(m.alerts) == 0 {
		m.step.Note("the acknowledgement changes no document's state")
	}
	if len(m.remarks) > 0 {
		m.step.Note(partner.List(m.remarks, "\n"))
	}
	for _, kind := range slices.Sorted(maps.Keys(m.alerts)) {
		text := partner.List(m.alerts[kind], "\n")
		if m.moved[store.DocumentState(kind)] > 0 {
			text += "\n" + nextSteps[store.DocumentState(kind)]
		}
		m.step.Alert(kind, text)
	}
}

// nextSteps ends the alert that is named after a state.
var nextSteps = map[store.DocumentState]string{
	store.Rejected: "A rejected document goes again when it arrives corrected, or as it is with: engine resend --document KEY",
	store.Doubted:  "Ask the partner whether an earlier copy stands, then run: engine resolve --document KEY --arrived (or --not-arrived)",
}

func labels(documents []*engine.DocumentRecord) string {
	if len(documents) == 0 {
		return "its sets"
	}
	names := make([]string, len(documents))
	for i, document := range documents {
		names[i] = label(document.Document)
	}
	return partner.List(names, ", ")
}
