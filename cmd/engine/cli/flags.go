package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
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

// terminalRunes are those that JSON may leave as they are, although they act on a terminal.
var terminalRunes = regexp.MustCompile(`[\x{7f}-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

func printJSON(w io.Writer, value any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(terminalRunes.ReplaceAllFunc(text.Bytes(), func(found []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, bytes.Runes(found)[0])
	}))
	return err
}

func isTerminal(w io.Writer) bool {
	if beside, ok := w.(besideProgress); ok {
		w = beside.to
	}
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
