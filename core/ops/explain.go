package ops

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/kit/kit/core/activate/plan"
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
func (m *Manager) Explain(ctx context.Context, typed string) (e *Explanation, err error) {
	err = m.look(ctx, func(d *draft) error {
		e, err = d.explain(typed)
		return err
	})
	return e, err
}

// outputAt finds what kit owns at a path, taken from the current folder or else from the workspace.
func (d *draft) outputAt(typed string) ([]plan.Owned, error) {
	w := d.Workspace
	abs := w.Machine.Abs(typed)
	if resolved, err := filepath.EvalSymlinks(abs); err == nil {
		abs = resolved
	}
	for _, candidate := range []string{abs, w.Abs(typed)} {
		if name, err := w.Rel(candidate); err == nil {
			if owned, err := d.site.Survey(func(path string) bool { return paths.Within(path, name) }); err != nil || len(owned) > 0 {
				return owned, err
			}
		}
	}
	return nil, diag.Errorf("kit owns nothing at %s", typed).WithFix("Run `kit activate --dry-run --format json` for the list of kit's files.")
}

func (d *draft) explain(typed string) (*Explanation, error) {
	owned, err := d.outputAt(typed)
	if err != nil {
		return nil, err
	}
	e := &Explanation{Losses: []Loss{}}
	b, _, err := d.resolve()
	if err == nil {
		_, err = d.project(b)
	}
	if err != nil {
		e.Diagnostics.Add(diag.Warnf("the losses are not known: %s", diag.From(err)[0].Summary))
	}
	concerned := map[[2]string]bool{}
	for _, o := range owned {
		explained := Explained{Owned: o}
		for _, item := range o.Items {
			if b != nil {
				explained.Sources = append(explained.Sources, b.Source(item))
			}
			for _, adapter := range o.Adapters {
				concerned[[2]string{adapter, item}] = true
			}
		}
		e.Outputs = append(e.Outputs, explained)
	}
	for _, loss := range d.report.Losses {
		if loss.Items = slices.DeleteFunc(loss.Items, func(item string) bool { return !concerned[[2]string{loss.Adapter, item}] }); len(loss.Items) > 0 {
			e.Losses = append(e.Losses, loss)
		}
	}
	return e, nil
}
