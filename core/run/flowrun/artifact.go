package flowrun

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/treehash"
	"github.com/kit/kit/core/run/runtimefile"
)

func (w *world) inspectArtifact(step *flow.Step, e *flow.Expectation) (evidence flow.Evidence, err error) {
	const mostFaults = 8
	gate, err := w.gateOf(e.Schema.Kit)
	if err == nil && e.CoversTree {
		evidence.Code, err = w.Code()
		gate.IsCodeUnchanged = evidence.Code == w.FirstCode(step)
	}
	if err != nil {
		return evidence, err
	}
	found, err := gate.Artifact(e.Schema.Name)
	if err != nil {
		return evidence, err
	}
	violations := found.Violations
	evidence.Met = len(found.Files) > 0 && len(violations) == 0
	evidence.Files, evidence.Digest, evidence.Findings = found.Files, found.Digest, found.Findings
	evidence.Lines = flow.FirstLines(found.Report, 100)
	for _, violation := range violations[:min(len(violations), mostFaults)] {
		summary := strings.TrimSuffix(violation.Summary, ".")
		evidence.Faults = append(evidence.Faults, fmt.Sprintf("%s: %s. %s", violation.Position, summary, violation.Fix))
	}
	if more := len(violations) - mostFaults; more > 0 {
		evidence.Faults = append(evidence.Faults, fmt.Sprintf("... and %d more, which `kit runtime check` lists", more))
	}
	if e.CoversTree && w.Base != nil {
		evidence.WrittenBeforeCode = w.writtenBeforeCode(found.Files)
	}
	if found.Findings != nil && w.Base != nil {
		evidence.Changed, err = w.ChangedIDs()
		if err != nil {
			return evidence, err
		}
	}
	evidence.Hash, err = treehash.Files(w.ctx, w.workspace.Top, found.Files)
	return evidence, err
}

// writtenBeforeCode returns when the last of some files was written, or zero unless a file of code is newer.
func (w *world) writtenBeforeCode(names []string) time.Time {
	var written int64
	for _, name := range names {
		if info, err := w.workspace.FS.Stat(name); err == nil {
			written = max(written, info.ModTime().UnixNano())
		}
	}
	// A file from the future would be newer than each revision.
	now := time.Now().UnixNano()
	isNewer := func(f treehash.File) bool { return f.Modified > written && f.Modified <= now && w.isCode(f.Path) }
	if written == 0 || !slices.ContainsFunc(w.seen.Files, isNewer) {
		return time.Time{}
	}
	return time.Unix(0, written).UTC()
}

func (w *world) gateOf(id string) (runtimefile.Gate, error) {
	owner, err := w.kit(id)
	return runtimefile.Gate{Workspace: w.workspace, Kit: owner, Run: w.id}, err
}
