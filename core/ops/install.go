package ops

import (
	"context"
	"slices"

	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/diag"
)

// Install gets a kit from a source, with the dependencies that can be had, and activates it if the workspace has
// adapters.
func (m *Manager) Install(ctx context.Context, request resolve.Request, options Options) (*Report, error) {
	c := m.newCommand(ctx, options)
	defer c.close()
	request, warnings, err := c.lookUp(request)
	if err != nil {
		return nil, slices.Concat(warnings, diag.From(err))
	}
	request.AllowExec = options.AllowExec
	request.Pick = c.person.picker(ctx)
	return c.apply(c.planner(stages{
		resolve: func(current *plan.Snapshot) (*resolve.Result, error) {
			resolved, err := resolve.Install(ctx, current, c.sources, request, options.forResolve())
			resolved.Warnings.Add(warnings...)
			return resolved, err
		},
		load:    load.Kits,
		project: project.OutputWithNewFolders,
	}))
}

// Restore installs each kit of the workspace file whose installed copy is missing, or is not as the lock says.
func (m *Manager) Restore(ctx context.Context, options Options) (*Report, error) {
	c := m.newCommand(ctx, options)
	defer c.close()
	return c.apply(c.planner(stages{
		resolve: func(current *plan.Snapshot) (*resolve.Result, error) {
			return resolve.Restore(current, c.sources, options.forResolve())
		},
		load:    load.Kits,
		project: project.OutputWithNewFolders,
	}))
}

// Update moves the named kits, or all, to the newest that the workspace file allows.
func (m *Manager) Update(ctx context.Context, ids []string, options Options) (*Report, error) {
	c := m.newCommand(ctx, options)
	defer c.close()
	return c.apply(c.notingNewer(ids, c.planner(stages{
		resolve: func(current *plan.Snapshot) (*resolve.Result, error) {
			return resolve.Update(current, c.sources, ids, options.forResolve())
		},
		load:    load.Kits,
		project: project.Output,
	})))
}

// Uninstall removes a kit that no other needs, and its output.
func (m *Manager) Uninstall(ctx context.Context, id string, options Options) (*Report, error) {
	c := m.newCommand(ctx, options)
	defer c.close()
	return c.apply(c.planner(stages{
		resolve: func(current *plan.Snapshot) (*resolve.Result, error) { return resolve.Uninstall(current, id) },
		load:    load.Kits,
		project: project.Output,
	}))
}

// ShareInPlace gives all clients what the project has for some of them, and adds these adapters.
func (m *Manager) ShareInPlace(ctx context.Context, adapters []string, options Options) (*Report, error) {
	c := m.newCommand(ctx, options)
	defer c.close()
	return c.apply(c.planner(stages{
		resolve: func(current *plan.Snapshot) (*resolve.Result, error) {
			return resolve.ShareInPlace(current, c.sources, adapters, options.forResolve())
		},
		load:    load.Kits,
		project: project.OutputWithNewFolders,
	}))
}
