package ops

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
)

// Explanation is where the output at one path came from.
type Explanation struct {
	Outputs []Explained `json:"outputs"`
	// Losses are what the adapters could not express of the items concerned.
	Losses []Loss `json:"losses"`

	Diagnostics diag.List `json:"-"`
}

// Explained is one file, block or entry.
type Explained struct {
	plan.Owned
	// Sources has the place of each item in its installed kit.
	Sources []string `json:"sources,omitempty"`
}

// Explain tells of the output in a file, or under a folder.
func (m *Manager) Explain(ctx context.Context, typed string) (*Explanation, error) {
	var e *Explanation
	err := m.look(ctx, func(current *plan.Snapshot) error {
		owned, err := outputAt(current, typed)
		if err == nil {
			e = m.explain(ctx, current, owned)
		}
		return err
	})
	return e, err
}

// outputAt finds what kit owns at a path, taken from the current folder or else from the workspace.
func outputAt(current *plan.Snapshot, typed string) ([]plan.Owned, error) {
	abs := current.Machine.Abs(typed)
	if resolved, err := filepath.EvalSymlinks(abs); err == nil {
		abs = resolved
	}
	for _, candidate := range []string{abs, current.Abs(typed)} {
		name, err := current.Rel(candidate)
		if err != nil {
			continue
		}
		owned, err := current.Survey(func(path string) bool { return paths.Within(path, name) })
		if err != nil || len(owned) > 0 {
			return owned, err
		}
	}
	return nil, diag.Errorf("kit owns nothing at %s", typed).
		WithFix("Run `kit activate --dry-run --format json` for the list of kit's files.")
}

// explain adds to the record's facts what the kits and the adapters say, as far as they can be asked.
func (m *Manager) explain(ctx context.Context, current *plan.Snapshot, owned []plan.Owned) *Explanation {
	e := &Explanation{Losses: []Loss{}}
	loaded, err := load.Kits(current, resolve.Unchanged(current))
	var projected *project.Result
	if err == nil {
		projected, err = project.OutputWithNewFolders(ctx, m.projectInput(current, loaded))
	}
	if err != nil {
		e.Diagnostics.Add(diag.Warnf("the losses are not known: %s", diag.From(err)[0].Summary))
		projected = &project.Result{}
	}
	type concern struct{ adapter, item string }
	concerned := map[concern]bool{}
	for _, o := range owned {
		explained := Explained{Owned: o}
		for _, item := range o.Items {
			if loaded.Bundle != nil {
				explained.Sources = append(explained.Sources, loaded.Bundle.Source(item))
			}
			for _, adapter := range o.Adapters {
				concerned[concern{adapter, item}] = true
			}
		}
		e.Outputs = append(e.Outputs, explained)
	}
	for _, answer := range projected.Answers {
		for _, loss := range groupLosses(answer) {
			isOther := func(item string) bool { return !concerned[concern{loss.Adapter, item}] }
			loss.Items = slices.DeleteFunc(loss.Items, isOther)
			if len(loss.Items) > 0 {
				e.Losses = append(e.Losses, loss)
			}
		}
	}
	return e
}

// projectInput is what the adapters work from when nothing is to change.
func (m *Manager) projectInput(current *plan.Snapshot, loaded *load.Result) project.Input {
	m.Adapters.Define(loaded.Bundle.Profiles)
	return project.Input{
		Adapters: m.Adapters, Current: current, Config: current.Config, Active: current.Active(), Bundle: loaded.Bundle,
	}
}
