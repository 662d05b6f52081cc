package cli

import "github.com/spf13/cobra"

// commands builds the subcommands, each from a file of its own.
var commands = []func(*app) *cobra.Command{
	// One line each, in alphabetical order.
	fmtCommand,
	graphCommand,
	mapCommand,
	runCommand,
	validateCommand,
	x12Command,
}
