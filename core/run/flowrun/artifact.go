package flowrun

import (
	"fmt"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/treehash"
	"github.com/kit/kit/core/run/runtimefile"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
)

func (w *world) Inspect(e *flow.Expectation) (flow.Evidence, error) {
	const mostFaults = 8
	owner, err := w.kit(e.Schema.Kit)
	if err != nil {
		return flow.Evidence{}, err
	}
	files, violations, err := runtimefile.CheckArtifact(w.run.Workspace, owner, e.Schema.Name, w.run.ID)
	if err != nil {
		return flow.Evidence{}, err
	}
	violations = violations.Only(diag.Error)
	evidence := flow.Evidence{Met: len(files) > 0 && len(violations) == 0, Files: files}
	for _, violation := range violations[:min(len(violations), mostFaults)] {
		summary := strings.TrimSuffix(violation.Summary, ".")
		evidence.Faults = append(evidence.Faults, fmt.Sprintf("%s: %s. %s", violation.Position, summary, violation.Fix))
	}
	if more := len(violations) - mostFaults; more > 0 {
		evidence.Faults = append(evidence.Faults, fmt.Sprintf("... and %d more, which `kit runtime check` lists", more))
	}
	evidence.Hash, err = treehash.Files(w.ctx, w.run.Workspace.Top, files)
	return evidence, err
}

// kit loads the kit that has a schema. A run keeps its own flow, but takes schemas as they are installed now.
func (w *world) kit(id string) (*installed.Kit, error) {
	if k := w.kits[id]; k != nil {
		return k, nil
	}
	for scope := range scopes(w.run.Workspace) {
		config, err := state.ReadConfig(scope)
		if err != nil {
			return nil, err
		}
		if spec := config.Kit(id); spec != nil {
			k, diags := installed.Load(scope, *spec)
			w.kits[id] = k
			return k, diags.Err()
		}
	}
	return nil, diag.Errorf("run %s needs a schema of kit %q, which is no longer installed", w.run.ID, id).
		WithFix("Install the kit again, or run `kit flow cancel --run %s`.", w.run.ID)
}
