package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"
)

// commonFlags are accepted by every command. State and store are empty unless the user gave them.
type commonFlags struct {
	flows                           []string
	flowsDir, profile, state, store string
	json                            bool
}

func (f *commonFlags) addCommonFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringSliceVar(&f.flows, "flow", nil, "use only the flow in this folder `name`; repeatable")
	flags.StringVar(&f.flowsDir, "flows", "flows", "the `folder` that holds the flows")
	flags.StringVar(&f.profile, "profile", "local", "the `name` of the profile to use")
	flags.StringVar(&f.state, "state", "", "the `folder` for the engine's state; by default .engine/<profile>")
	flags.StringVar(&f.store, "store", "", "a postgres:// `URL`, in place of the embedded store")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Usage += " [$" + variableFor(flag) + "]" })
}

func variableFor(flag *pflag.Flag) string { return "ENGINE_" + strings.ToUpper(flag.Name) }

// applyEnvironment fills each common flag that was not given from its variable.
func applyEnvironment(root, command *cobra.Command) (err error) {
	root.PersistentFlags().VisitAll(func(flag *pflag.Flag) {
		if value := os.Getenv(variableFor(flag)); value != "" && !flag.Changed && err == nil {
			if command.Flags().Set(flag.Name, value) != nil {
				err = fmt.Errorf("%s is not a valid value for --%s", variableFor(flag), flag.Name)
			}
		}
	})
	return err
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
