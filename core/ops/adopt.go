package ops

import (
	"context"
	"maps"
	"slices"

	"github.com/kit/kit/core/activate/adopt"
	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/workspace"
)

// Adopt keeps the hand edits under some paths, or all, and gives them to every client.
// The paths are as the user typed them.
func (m *Manager) Adopt(ctx context.Context, typed []string, options Options) (*Report, error) {
	c := m.newCommand(ctx, options)
	defer c.close()
	return c.apply(func(w *workspace.Workspace) (*planned, error) {
		var adoption *adopt.Adoption
		p, err := c.planner(stages{
			resolve: func(current *plan.Snapshot) (resolved *resolve.Result, err error) {
				adoption, err = c.findEdits(current, typed)
				if err != nil {
					return nil, err
				}
				resolved = resolve.Unchanged(current)
				resolved.Warnings = adoption.Warnings
				// An edited script needs consent again.
				resolved.Edits, resolved.Confirmed = adoption.Edits, slices.Collect(maps.Keys(adoption.Revisions))
				return resolved, nil
			},
			load: func(current *plan.Snapshot, resolved *resolve.Result) (*load.Result, error) {
				loaded, err := load.CompleteKits(current.WithRevisions(adoption.Revisions), resolved)
				if err != nil {
					err = append(diag.From(err), diag.Errorf("the kits would not load with the edits").
						WithFix("Mend the edit that this is about, and run the command again."))
				}
				return loaded, err
			},
			project: func(ctx context.Context, in project.Input) (*project.Result, error) {
				projected, err := project.Output(ctx, in)
				if err != nil {
					return nil, err
				}
				projected.Want.Adopted = adoption.Adopted
				return projected, adoption.Check(&projected.Want)
			},
		})(w)
		if err == nil {
			p.report.Adopted = adoption.Kept
			// A new file in kit's folder looks like a stray to the kit of the project's own files.
			p.report.Reading = slices.DeleteFunc(p.report.Reading, func(note diag.Diagnostic) bool {
				return adoption.Adopted[note.File] != ""
			})
			p.beforeApply = func() error { return apply.Outside(adoption.Outside) }
		}
		return p, err
	})
}

// findEdits projects the kits as they are, to learn what has been edited.
func (c *command) findEdits(current *plan.Snapshot, typed []string) (*adopt.Adoption, error) {
	var chosen []string
	for _, name := range typed {
		place, err := current.Rel(current.Machine.Abs(name))
		if err != nil {
			return nil, notEdited(name)
		}
		chosen = append(chosen, place)
	}
	loaded, err := load.CompleteKits(current, resolve.Unchanged(current))
	if err != nil {
		return nil, err
	}
	projected, err := project.Output(c.ctx, c.projectInput(current, loaded))
	if err != nil {
		return nil, err
	}
	if err := projected.Diagnostics.Only(diag.Error).Err(); err != nil {
		return nil, err
	}
	made, err := plan.MakeOutput(current, loaded.Bundle, projected.Want)
	if err != nil {
		return nil, err
	}
	adoption, err := adopt.Make(adopt.Input{
		Current: current, Bundle: loaded.Bundle, HandEdits: made.HandEdits,
		IsChosen: func(name string) bool {
			return chosen == nil || slices.ContainsFunc(chosen, func(dir string) bool {
				return paths.Within(name, dir)
			})
		},
		Pinned: func(id string) (*tree.Tree, error) { return resolve.PinnedFiles(current, c.sources, id) },
	})
	if err != nil {
		return nil, err
	}
	for i, dir := range chosen {
		isUnder := func(kept adopt.Kept) bool { return paths.Within(kept.Path, current.Show(dir)) }
		if !slices.ContainsFunc(adoption.Kept, isUnder) {
			return nil, notEdited(typed[i])
		}
	}
	return adoption, nil
}

func notEdited(typed string) error {
	return diag.Errorf("no file of kit's was edited here").In(typed).WithFix("`kit status` lists what was edited.")
}
