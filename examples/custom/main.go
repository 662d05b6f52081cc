// Command custom is the engine, with one component and one adapter of its own.
package main

import (
	"example.com/waybill/cmd/engine/cli"
	"example.com/waybill/engine"
)

func main() {
	cli.Main(func(r *engine.Registry) {
		engine.RegisterComponent[Checksum](r, "Checksum", "Adds the body's digest as Message.Checksum.")
		engine.RegisterSender[Logbook](r, "logbook", "Adds a line to a file for each message.")
	})
}
