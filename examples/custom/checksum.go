package main

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"example.com/waybill/dsl"
	"example.com/waybill/engine"
)

// Checksum is a pipeline component. Its fields are its settings.
type Checksum struct {
	Digits int `setting:"digits" default:"64" min:"8" max:"64" doc:"How much of the SHA-256 digest to keep."`
}

// Describe lets flows name Message.Checksum after this step, and nowhere else.
func (*Checksum) Describe() dsl.Traits { return dsl.Traits{Properties: []string{"Checksum"}} }

// Process passes the message on with one more property.
func (c *Checksum) Process(_ context.Context, step engine.Step, message engine.Message) error {
	if len(message.Body) == 0 {
		return errors.New("the message is empty")
	}
	digest := sha256.Sum256(message.Body)
	message.Properties = map[string]string{"Checksum": hex.EncodeToString(digest[:])[:c.Digits]}
	return step.Emit(message)
}
