package ops

import (
	"context"
	"time"

	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/ops/internal/watch"
)

// pollEvery is short enough that an edit seems to arrive at once.
const pollEvery = 200 * time.Millisecond

// Watch activates whenever that would change something, until the context ends.
// It tells of each activation, and of each new fault, which does not end it.
func (m *Manager) Watch(ctx context.Context, options Options, tell func(*Report, error)) {
	lastFault := ""
	for ctx.Err() == nil {
		watched, isOutdated, err := m.lookForWork(ctx, options)
		var report *Report
		if isOutdated {
			report, err = m.Activate(ctx, nil, "", options)
		}
		fault := ""
		if err != nil {
			fault = err.Error()
		}
		if ctx.Err() == nil && (report != nil || err != nil && fault != lastFault) {
			tell(report, err)
		}
		lastFault = fault
		waitForChange(ctx, watched)
	}
}

// lookForWork plans an activation, and returns a watch on all that the plan rests on. That may be nil.
func (m *Manager) lookForWork(ctx context.Context, options Options) (_ *watch.Watch, isOutdated bool, _ error) {
	looking := *m
	watched := watch.Start(m.Workspace, m.Program)
	if watched != nil {
		looking.Workspace = watched.Workspace()
	}
	options.DryRun = true
	c := looking.newCommand(ctx, options)
	defer c.close()
	report, err := c.preview(c.planner(stages{
		resolve: resolveNothing,
		load:    load.CompleteKits,
		project: project.Output,
	}))
	return watched, err == nil && report.Changed && len(report.Adapters) > 0, err
}

// waitForChange waits a little where nothing can be watched.
func waitForChange(ctx context.Context, watched *watch.Watch) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pollEvery):
		}
		if watched == nil || watched.HasChanged() {
			return
		}
	}
}
