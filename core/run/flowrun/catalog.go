// Package flowrun drives flows in a workspace: it finds them among the installed
// kits, and gives the engine its commands, its files and its log.
package flowrun

import (
	"iter"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/shell"
)

// Catalog is the flows of one scope.
type Catalog struct {
	Flows []bundle.Flow
	scope sdk.Scope
	kits  []*installed.Kit
}

// read loads the flows that are installed in one of a project's scopes, with all that the project adds to them.
func read(project, scope *workspace.Workspace) (*Catalog, error) {
	kits, err := installed.LoadAll(scope)
	if err != nil {
		return nil, err
	}
	c := &Catalog{scope: scope.Scope, kits: kits}
	for _, k := range kits {
		k.Spec.Extensions = nil
	}
	for other := range scopes(project) {
		config, err := state.ReadConfig(other)
		if err != nil {
			return nil, err
		}
		for _, x := range config.Extensions {
			if k := c.kit(x.Kit()); k != nil {
				k.Spec.Extensions = append(k.Spec.Extensions, x)
			}
		}
	}
	c.Flows = bundle.Flows(kits)
	return c, nil
}

// installedKit is [Catalog.kit] for a kit that a flow needs.
func (c *Catalog) installedKit(id string) (*installed.Kit, error) {
	if k := c.kit(id); k != nil {
		return k, nil
	}
	return nil, diag.Errorf("kit %q is not installed", id).WithFix("Install it with `kit install`.")
}

// scopes yields the project, its personal layer, and then the user's scope, whose kits serve in every project.
func scopes(w *workspace.Workspace) iter.Seq[*workspace.Workspace] {
	return func(yield func(*workspace.Workspace) bool) {
		if !yield(w) || w.Scope == sdk.ScopeUser || w.HasPersonal() && !yield(w.Personal()) {
			return
		}
		if user, err := workspace.Global(w.Machine); err == nil { // without a home there is no such scope
			yield(user)
		}
	}
}

// List returns the project's flows, and then the user's others.
func List(w *workspace.Workspace) (flows []bundle.Flow, err error) {
	listed := map[string]bool{}
	for scope := range scopes(w) {
		c, err := read(w, scope)
		if err != nil {
			return nil, err
		}
		for _, f := range c.Flows {
			if !listed[f.ID] {
				flows = append(flows, f)
				listed[f.ID] = true
			}
		}
	}
	return flows, nil
}

func (c *Catalog) kit(id string) *installed.Kit {
	if i := slices.IndexFunc(c.kits, func(k *installed.Kit) bool { return k.ID == id }); i >= 0 {
		return c.kits[i]
	}
	return nil
}

// Find returns the flow with an id, or the only one with that name, and the catalog that has it.
func Find(w *workspace.Workspace, name string) (*flow.Definition, *Catalog, error) {
	var known []string
	for scope := range scopes(w) {
		c, err := read(w, scope)
		if err != nil {
			return nil, nil, err
		}
		var found []string
		var match bundle.Flow
		for _, f := range c.Flows {
			known = append(known, f.ID)
			if f.ID == name || strings.HasSuffix(f.ID, "."+name) {
				found = append(found, f.ID)
				match = f
			}
		}
		if len(found) > 1 {
			return nil, nil, diag.Errorf("several kits have a flow %q", name).
				WithFix("Name one of: %s.", strings.Join(found, ", "))
		}
		if len(found) == 1 {
			return match.Definition, c, match.Faults.Err()
		}
	}
	return nil, nil, diag.Errorf("there is no flow %q", name).
		WithFix("Run `kit flow list` to see the flows, and `kit install` to add a kit that has one.").
		Suggest(name, known)
}

// reportEmptyCommand adds the error for a command that came out empty, which must never count as a pass.
// It adds none if an earlier error has the same fix.
func (c *Catalog) reportEmptyCommand(faults *diag.List, f *flow.Definition, step *flow.Step, e *flow.Expectation) {
	install := "kit install " + shell.Quote(c.kit(e.Run.Kit).Spec.Source)
	if c.scope == sdk.ScopeUser {
		install += " --global"
	}
	for _, name := range e.Run.Variables {
		install += " --var " + shell.Quote(name) + `="COMMAND"`
	}
	variables := strings.Join(e.Run.Variables, " or ")
	fault := diag.Errorf("flow %s has no command for %q at step %q: %s is empty", f.ID, e.Name, step.Name, variables).
		WithFix("Set it with `%s`. An agent should ask the user to run that.", install)
	if !slices.ContainsFunc(*faults, func(d diag.Diagnostic) bool { return d.Fix == fault.Fix }) {
		faults.Add(fault)
	}
}

// WithModels adds the models that the workspace has now for the step's role.
func WithModels(w *workspace.Workspace, status *flow.Status) *flow.Status {
	if status.Task.Role != "" {
		// With a workspace file that does not parse, the text points to `kit model`, which reports it.
		status.Task.Models, _ = Models(w, status.Task.Role)
	}
	return status
}

// Models returns a role's model by adapter: the project's, and where it has none, the user's.
func Models(w *workspace.Workspace, role string) (map[string]string, error) {
	models := map[string]string{}
	for scope := range scopes(w) {
		config, err := state.ReadConfig(scope)
		if err != nil {
			return nil, err
		}
		for adapter, model := range config.Models[role] {
			if model != "" && models[adapter] == "" {
				models[adapter] = model
			}
		}
	}
	return models, nil
}
