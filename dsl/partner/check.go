package partner

import "example.com/waybill/dsl/x12"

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

// Prepare makes a set fit to send, in place, or says why it cannot be sent.
func (a *Agreement) Prepare(set *x12.Set) error {
	return a.alphabet.Clean(set)
}
