package flowrun

import (
	"context"
	"fmt"
	"maps"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/changeset"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/state/installed"
)

// world is the [flow.World] of a workspace for the time of one verb. The log supplies Record, and the bench Tree.
type world struct {
	*runlog.Log
	*bench
	id string
	// kits holds the kits that were loaded for their schemas, by id.
	kits map[string]*installed.Kit
	// compared is the last difference from the base, and source what it was worked out from.
	compared *changeset.Set
	source   *changeset.Source
	// reopened holds what [world.reopen] has found.
	reopened map[string]*world
	// isRuntimeFile is nil until it is needed.
	isRuntimeFile func(name string) bool
}

func (r Run) world(ctx context.Context, log *runlog.Log) *world {
	w := &world{Log: log, id: r.ID, kits: map[string]*installed.Kit{}, reopened: map[string]*world{}}
	w.bench = newBench(ctx, newRunner(r.Workspace, r.ID, r.Progress))
	w.rootOf = w.rootAtStart
	maps.Copy(w.wrote, log.Wrote)
	return w
}

func (w *world) jobFor(step *flow.Step, e *flow.Expectation) job {
	name := fmt.Sprintf("%d-%s-%s.log", w.Len(), step.Name, e.Name)
	j := job{Program: e.Run, name: e.Name, output: runlog.Dir(w.workspace, w.id, "output", name)}
	if w.tiesRed(e.Run) {
		_, j.runsTests = w.Base.Baselines[e.Run.String()]
		j.isUnforeseen = e.Run.IsFilledIn && !j.runsTests
		j.runsTests = j.runsTests || j.isUnforeseen
	}
	return j
}

func (w *world) Run(step *flow.Step, e *flow.Expectation) (flow.Evidence, error) {
	j := w.jobFor(step, e)
	if j.IsFilledIn {
		if evidence := w.namedBy(e).withheld(); evidence != nil {
			return *evidence, nil
		}
	}
	switch {
	case j.Empty():
		return flow.Evidence{Note: "is no command"}, nil
	case j.Named != nil:
		return w.runNamed(j, e)
	case j.Fails:
		return w.fail(j)
	}
	s, err := w.standardFor(step, j)
	if err != nil {
		return flow.Evidence{}, err
	}
	evidence, err := w.pass(j, s)
	if err == nil && w.tiesRed(j.Program) && (j.runsTests || w.Reds(step)[j.String()] != nil) {
		err = w.tieToRed(step, j, &evidence)
	}
	return evidence, err
}

func (w *world) Inspect(step *flow.Step, e *flow.Expectation) (flow.Evidence, error) {
	switch e.Kind {
	case flow.ChangedFiles:
		return w.inspectScope(step, e)
	case flow.Safeguards:
		return w.inspectSafeguards()
	default:
		return w.inspectArtifact(step, e)
	}
}
