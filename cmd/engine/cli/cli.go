// Package cli is the engine's command line. A program with adapters or components of its own calls Main.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"example.com/waybill/engine"
)

// version is set at link time for a release.
var version string

// app is what every command shares.
type app struct {
	registry *engine.Registry
	commonFlags
	// redact hides the secrets of the project, once one is loaded.
	redact   func(string) string
	progress progress
}

// errReported ends a command with status 1 after it has printed the reason itself.
var errReported = errors.New("failed")

// A usageError ends a command with status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs the command line with the built-in plug-ins and those that register adds, and then exits:
// 0 if all is well, 1 if the work or the check failed, 2 for wrong usage.
func Main(register ...func(*engine.Registry)) {
	a := &app{registry: new(engine.Registry), redact: func(text string) string { return text }}
	for _, add := range slices.Concat(plugins, register) {
		add(a.registry)
	}
	os.Exit(supervise(a.execute))
}

func (a *app) execute(ctx context.Context) int {
	root := a.rootCommand()
	started := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := errors.Join(applyEnvironment(root, command), command.ValidateRequiredFlags(), command.ValidateFlagGroups())
		started = err == nil
		return err
	}
	// With "-" the user may be typing the input.
	if isTerminal(os.Stderr) && !slices.Contains(os.Args, "-") {
		a.progress.start(os.Stderr, time.Second)
		root.SetOut(besideProgress{&a.progress, os.Stdout})
		root.SetErr(besideProgress{&a.progress, os.Stderr})
	}
	command, err := root.ExecuteContextC(ctx)
	a.progress.stop()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return 1
	}
	fmt.Fprintln(os.Stderr, "Error:", printable(a.redact(err.Error())))
	if !started || errors.As(err, new(usageError)) {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return 2
	}
	return 1
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "engine",
		Short: "Waybill moves business documents between systems, as declared in HCL",
		Example: `  engine validate flows/
  engine run --flow acmeedi --once
  engine status`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a.addCommonFlags(root)
	for _, build := range commands {
		root.AddCommand(build(a))
	}
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.Name() == "completion" {
			command.Example = "  source <(engine completion bash)\n  engine completion powershell | Out-String | Invoke-Expression"
		}
		refuseUnknownSubcommands(command)
	}
	return root
}

// refuseUnknownSubcommands keeps a misspelt subcommand from printing help and reporting success.
func refuseUnknownSubcommands(command *cobra.Command) {
	if command.HasSubCommands() && !command.Runnable() {
		command.Args = cobra.NoArgs
		command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}
