package ops

import (
	"context"
	"slices"

	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/activate/resolve"
)

// Activate adds adapters, and brings the output of all up to date. fallback is
// the adapter to add if the workspace has none and none is named.
func (m *Manager) Activate(ctx context.Context, adapters []string, fallback string, options Options) (*Report, error) {
	c := m.newCommand(ctx, options)
	defer c.close()
	activation := c.planner(stages{
		resolve: func(current *plan.Snapshot) (*resolve.Result, error) {
			return resolve.Activate(current, adapters, fallback)
		},
		load:    load.CompleteKits,
		project: project.OutputWithNewFolders,
	})
	return c.apply(c.unlessUnchanged(adapters, fallback, activation))
}

// Deactivate removes the output of the named adapters, or of all. It does not need those adapters for that.
func (m *Manager) Deactivate(ctx context.Context, adapters []string, options Options) (*Report, error) {
	c := m.newCommand(ctx, options)
	defer c.close()
	return c.apply(c.planner(stages{
		resolve: func(current *plan.Snapshot) (*resolve.Result, error) {
			if err := m.checkKnown(current, adapters); err != nil {
				return nil, err
			}
			return resolve.Deactivate(current, adapters)
		},
		load:    load.KitsIfPossible,
		project: project.Output,
	}))
}

// checkKnown refuses a misspelt name. An adapter that is no longer installed is still known by its output.
func (m *Manager) checkKnown(current *plan.Snapshot, adapters []string) error {
	for _, name := range adapters {
		_, err := m.Adapters.Locate(name)
		if err != nil && !slices.Contains(current.Config.Adapters, name) && !current.Record.HasOutputOf(name) {
			return err
		}
	}
	return nil
}
