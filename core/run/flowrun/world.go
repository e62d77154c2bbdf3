package flowrun

import (
	"context"
	"fmt"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/treehash"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// world is the [flow.World] of a workspace for the time of one verb. The log supplies Record.
type world struct {
	*runlog.Log
	ctx context.Context
	run Run
	// kits holds the kits that were loaded for their schemas, by id.
	kits map[string]*installed.Kit
}

func (w *world) Tree(watch []string) (string, error) {
	ws := w.run.Workspace
	return treehash.Tree{Dir: ws.Top, Cache: ws.Abs(ws.Path(workspace.LocalDir, "tree-cache"))}.Sum(w.ctx, watch)
}

func (w *world) Run(step *flow.Step, e *flow.Expectation) (flow.Evidence, error) {
	name := fmt.Sprintf("%d-%s-%s.log", w.Len(), step.Name, e.Name)
	output := runlog.Dir(w.run.Workspace, w.run.ID, "output", name)
	return runner{workspace: w.run.Workspace, run: w.run.ID, progress: w.run.Progress}.execute(w.ctx, e, output)
}
