package dsl

import (
	"example.com/waybill/dsl/codec"
	"example.com/waybill/dsl/mapping"
)

// Codecs returns the formats of a map's source and target, in the first application that declares both.
func (p *Project) Codecs(m *mapping.Map) (from, to codec.Codec, declared bool) {
	for _, application := range p.Applications {
		if source, target := application.MessageTypes[m.Source], application.MessageTypes[m.Target]; source != nil && target != nil {
			return source.Codec, target.Codec, true
		}
	}
	return from, to, false
}
