package mapping

import (
	"github.com/hashicorp/hcl/v2"
)

func (m *module) decodeTable(block *hcl.Block) map[string]string {
	content := m.content(block.Body, schema([]string{"entries"}, nil))
	table := map[string]string{}
	if expr := expression(content, "entries"); expr != nil {
		for _, entry := range m.entries(expr) {
			table[entry.key] = m.literal(entry.value)
		}
	}
	return table
}
