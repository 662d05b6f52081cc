package expression

import "slices"

// Verdict is the answer of three-valued logic.
type Verdict int

// The verdicts, in order.
const (
	Never Verdict = iota
	Maybe
	Always
)

// Prospect is what is known of a message before it exists.
type Prospect struct {
	// Env has the MessageType, PortName, Application and Notice, and an Error with its Port for an exception.
	Env Env
	// AnyType says that the message type is not known.
	AnyType bool
	// MayHave, if set, tells whether the message might have a value under a declared name.
	MayHave func(name string) bool
}

// Foresee tells whether the condition will match such a message.
func (c *Condition) Foresee(p *Prospect) Verdict {
	if p.Env.Notice && !slices.Contains(c.Types, p.Env.MessageType) {
		return Never
	}
	return c.logic.foresee(p)
}

func (l *logic) foresee(p *Prospect) Verdict {
	switch {
	case l.all != nil:
		verdict := Always
		for i := 0; i < len(l.all) && verdict != Never; i++ {
			verdict = min(verdict, l.all[i].foresee(p))
		}
		return verdict
	case l.any != nil:
		verdict := Never
		for i := 0; i < len(l.any) && verdict != Always; i++ {
			verdict = max(verdict, l.any[i].foresee(p))
		}
		return verdict
	case l.negated:
		return Always - l.foreseeTest(p)
	}
	return l.foreseeTest(p)
}

func (l *logic) foreseeTest(p *Prospect) Verdict {
	certain := func(truth bool) Verdict {
		if truth {
			return Always
		}
		return Never
	}
	if l.equals != nil {
		switch name := l.needs[0].Name; {
		case name == MessageType && !p.AnyType, name == PortName, name == Application, name == "Error.Port":
			text, found := l.needs[0].text(&p.Env)
			return certain(found && text == *l.equals)
		}
	}
	if l.program != nil && !p.AnyType {
		if result, err := run(l.program, &p.Env); err == nil {
			return certain(result == true)
		}
	}
	for _, reference := range l.needs {
		if reference.OfFailure() && p.Env.Error == nil || p.MayHave != nil && reference.Name != "" && !reference.IsFixed() && !p.MayHave(reference.Name) {
			return Never
		}
	}
	return Maybe
}

// OnlyType returns the message type that every match must have, if there is one.
func (c *Condition) OnlyType() (string, bool) {
	if len(c.Types) != 1 {
		return "", false
	}
	for _, alternative := range c.logic.alternatives() {
		if !slices.ContainsFunc(alternative, func(e equality) bool { return e.reference.Name == MessageType }) {
			return "", false
		}
	}
	return c.Types[0], true
}
