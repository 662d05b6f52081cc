package x12

// Structures is a library of transaction set structures. A nil *Structures is
// the built-in library.
type Structures struct{}

// FunctionalID returns the GS01 of the group that carries a set, or "".
func (s *Structures) FunctionalID(setID string) string { return functionalIDs[setID] }
