package x12

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// MaxControlNumber is the largest ISA13, GS06 or ST02.
const MaxControlNumber = 999_999_999

// A Party is the sender or the receiver of an interchange.
type Party struct {
	Qualifier string // ISA05 or ISA07; "ZZ" when empty
	ID        string // ISA06 or ISA08, without padding
}

// An Envelope describes an interchange to write.
type Envelope struct {
	Syntax
	Sender, Receiver Party
	Control          int64     // ISA13
	Time             time.Time // written as it is, in its own zone
	Test             bool      // ISA15 is T instead of P
	RequestTA1       bool      // ISA14
}

// A GroupHeader describes a functional group to write.
type GroupHeader struct {
	FunctionalID     string // GS01; see Structures.FunctionalID
	Sender, Receiver string // GS02 and GS03; the interchange's ids when empty
	Version          string // GS08; the envelope's when empty
	Control          int64  // GS06
	FirstSet         int64  // ST02 of the first set, which the others follow; 1 when zero
}

// Validate reports the first mistake in the syntax or the parties. It ignores
// Control and Time, so it can run before a number is drawn.
func (e Envelope) Validate() error {
	alphabet, err := e.Alphabet()
	if err != nil {
		return err
	}
	return e.validateParties(alphabet)
}

func (e Envelope) validateParties(a *Alphabet) error {
	return cmp.Or(
		a.checkField("the sender's qualifier", e.Sender.qualifier(), 2, 2),
		a.checkField("the sender's id", e.Sender.ID, 2, 15),
		a.checkField("the receiver's qualifier", e.Receiver.qualifier(), 2, 2),
		a.checkField("the receiver's id", e.Receiver.ID, 2, 15),
	)
}

func (p Party) qualifier() string { return cmp.Or(p.Qualifier, "ZZ") }

// String returns the party as "ZZ:ID".
func (p Party) String() string { return p.qualifier() + ":" + p.ID }

// checkField checks an envelope value, which is never replaced.
func (a *Alphabet) checkField(name, value string, shortest, longest int) error {
	for _, r := range value {
		if !a.plain(string(r)) {
			return fmt.Errorf("%s %s holds %q, which an envelope cannot carry", name, quote(value), string(r))
		}
	}
	switch {
	case strings.TrimSpace(value) != value:
		return fmt.Errorf("%s %s begins or ends with a space", name, quote(value))
	case len(value) >= shortest && len(value) <= longest:
		return nil
	case shortest == longest:
		return fmt.Errorf("%s %s must be %d characters long", name, quote(value), shortest)
	}
	return fmt.Errorf("%s %s must be %d to %d characters long", name, quote(value), shortest, longest)
}

func checkControl(name string, number int64) error {
	if number < 1 || number > MaxControlNumber {
		return fmt.Errorf("%s %d is not between 1 and %d", name, number, MaxControlNumber)
	}
	return nil
}
