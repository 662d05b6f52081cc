package partner

import "github.com/hashicorp/hcl/v2"

// Guide is what one partner asks of one transaction set, beyond the standard.
type Guide struct {
	Name           string
	TransactionSet string
}

func (d *decoder) guide(block *hcl.Block) *Guide {
	guide := &Guide{Name: block.Labels[0]}
	d.open(block, "transaction_set!").text("transaction_set", &guide.TransactionSet)
	return guide
}
