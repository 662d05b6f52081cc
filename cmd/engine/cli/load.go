package cli

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/waybill/dsl"
)

func (a *app) loadOptions() dsl.LoadOptions {
	return dsl.LoadOptions{Dir: a.flowsDir, Flows: a.flows, Profile: a.profile, Catalog: a.registry.Catalog()}
}

// load prints what is wrong with the project. From then on the project's secrets are hidden in a command's error.
func (a *app) load(command *cobra.Command, options dsl.LoadOptions) (*dsl.Project, error) {
	project, diags := dsl.Load(options)
	if diags.HasErrors() {
		return nil, a.report(command, diags)
	}
	a.redact = project.Redact
	return project, nil
}

// locate returns the state folder and the store's URL, which is empty for the embedded store. A flag comes before
// the profile, and the default is .engine/<profile> beside the flows folder.
func (a *app) locate(command *cobra.Command) (state, store string, err error) {
	if err := checkProfileName(a.profile); err != nil {
		return "", "", err
	}
	if a.state == "" || a.store == "" {
		var diags dsl.Diagnostics
		if state, store, diags = dsl.Locate(a.loadOptions()); diags.HasErrors() {
			return "", "", a.report(command, diags)
		}
	}
	return cmp.Or(a.state, state, filepath.Join(a.flowsDir, "..", ".engine", a.profile)), cmp.Or(a.store, store), nil
}

func checkProfileName(name string) error {
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		return usagef("--profile takes a name such as production, not a path")
	}
	return nil
}

// report prints diagnostics on standard error, and returns errReported if any is an error.
func (a *app) report(command *cobra.Command, diags dsl.Diagnostics) error {
	w := command.ErrOrStderr()
	if err := diags.Write(w, isTerminal(w) && os.Getenv("NO_COLOR") == ""); err != nil {
		return err
	}
	if diags.HasErrors() {
		return errReported
	}
	return nil
}
