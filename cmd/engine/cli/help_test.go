package cli

import (
	"testing"

	"github.com/spf13/cobra"

	"example.com/waybill/engine"
)

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	var check func(command *cobra.Command)
	check = func(command *cobra.Command) {
		if command.Short == "" || command.Example == "" {
			t.Errorf("%s lacks a summary or an example", command.CommandPath())
		}
		for _, inner := range command.Commands() {
			if !inner.Hidden && command.Name() != "completion" {
				check(inner)
			}
		}
	}
	check((&app{registry: new(engine.Registry)}).rootCommand())
}
