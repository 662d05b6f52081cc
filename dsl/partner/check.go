package partner

import (
	"errors"
	"fmt"
	"strings"

	"example.com/waybill/dsl/x12"
)

// CheckSets checks every set of a set text, as Prepare does.
func (a *Agreement) CheckSets(body []byte) error {
	for set, err := range x12.Sets(body) {
		if err == nil {
			err = a.Prepare(set)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Prepare makes a set fit to send, in place, or says why it cannot be sent: its characters,
// its structure, or the partner's guide.
func (a *Agreement) Prepare(set *x12.Set) error {
	if err := a.Clean(set); err != nil {
		return err
	}
	if a.structures.FunctionalID(set.ID) == "" {
		return fmt.Errorf("no functional group is known for the %s; declare its structure, with a functional id", set.ID)
	}
	if err := Problems(a.structures.Check(set, a.Envelope.Version)); err != nil {
		return err
	}
	return a.CheckGuide(set)
}

// CheckGuide says how a set breaks the agreement's guide, if there is one for its kind.
func (a *Agreement) CheckGuide(set *x12.Set) error {
	guide := a.Guides[set.ID]
	if guide == nil {
		return nil
	}
	if breaches := guide.breaches(set, a.structures); breaches != nil {
		return fmt.Errorf("guide %q: %s", guide.Name, List(breaches, "; "))
	}
	return nil
}

// Problems joins a set's problems into one error, which is nil if there are none.
func Problems(problems []x12.Problem) error {
	if len(problems) == 0 {
		return nil
	}
	texts := make([]string, len(problems))
	for i, problem := range problems {
		texts[i] = problem.Error()
	}
	return errors.New(List(texts, "; "))
}

// List joins the first few items for a person to read, and counts the rest.
func List(items []string, separator string) string {
	const shown = 20
	if len(items) <= shown {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:shown], separator), separator, len(items)-shown)
}

// Group returns the header, without numbers, of the group that carries a kind of set.
func (a *Agreement) Group(setID string) x12.GroupHeader {
	return x12.GroupHeader{FunctionalID: a.structures.FunctionalID(setID), Sender: a.GroupSender, Receiver: a.GroupReceiver}
}

// Acknowledge returns the 997 or 999 that answers a group received under the agreement.
func (a *Agreement) Acknowledge(group *x12.Group) *x12.Set {
	if a.Acknowledgement == "999" {
		return a.alphabet.Acknowledge999(group)
	}
	return a.alphabet.Acknowledge997(group)
}
