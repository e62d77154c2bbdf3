package flowrun

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/changeset"
	"github.com/kit/kit/core/run/internal/codetext"
	"github.com/kit/kit/core/run/internal/safeguard"
	"github.com/kit/kit/core/run/runlog"
)

// Start begins a run on a snapshot of a flow, and takes the baseline of its tests. A run without an id gets one.
func (r Run) Start(ctx context.Context, name, goal string, targets []string) (*flow.Status, error) {
	w := r.Workspace
	f, c, err := Find(w, name)
	if err != nil {
		return nil, err
	}
	var faults diag.List
	for step, e := range f.Expectations {
		if e.Run != nil && e.Run.Empty() {
			c.reportEmptyCommand(&faults, f, step, e)
		}
	}
	if faults != nil {
		return nil, faults
	}
	if r.ID == "" {
		r.ID = newID(f.Name())
	}
	if err := runlog.CheckFree(w, r.ID); err != nil {
		return nil, err
	}
	if err := apply.MakeLocalDir(w); err != nil {
		return nil, err
	}
	started := flow.Event{Type: flow.EventStarted, Goal: strings.TrimSpace(goal), Flow: f.Guarded(), Base: &flow.Base{}}
	started.Base.Kits, err = keepKits(w, c, f)
	if err != nil {
		return nil, err
	}
	if err := r.describeBase(ctx, &started); err != nil {
		return nil, err
	}
	log, err := runlog.Create(w, r.ID, started)
	if err == nil && len(targets) > 0 {
		err = r.machine(ctx, log).Target(targets)
	}
	if err != nil {
		return nil, err
	}
	return WithModels(w, log.Status()), nil
}

// newID makes a random id and does not count up, because ids name files that are committed:
// two clones must not arrive at the same one.
func newID(name string) string {
	const longest = 40
	var random [2]byte
	_, _ = rand.Read(random[:])
	name = strings.TrimRight(name[:min(len(name), longest)], "-")
	return fmt.Sprintf("%s-%s-%x", name, time.Now().Format("20060102"), random)
}

// describeBase completes the event that starts a run, and keeps in the run's folder what that has no room for.
func (r Run) describeBase(ctx context.Context, started *flow.Event) error {
	b, base := newBench(ctx, newRunner(r.Workspace, r.ID, r.Progress)), started.Base
	tree, err := b.look()
	if err != nil {
		return err
	}
	source := b.sourceAt(tree, "")
	if tree.InGit {
		source.Commit = source.Repository.Commit("HEAD")
	}
	if source.Commit != "" {
		base.Commit, base.Stamp = source.Commit, source.Stamp(source.Commit)
		base.Branch = source.Branch()
	}
	source.Copies = r.Workspace.Abs(runlog.Dir(r.Workspace, r.ID, filesDir))
	changes, err := source.Compare(tree)
	if err != nil {
		return err
	}
	base.Baselines, err = b.takeBaselines(started.Flow, changes)
	if err == nil && b.seen != tree {
		changes, err = source.Compare(b.seen)
	}
	if err != nil {
		return err
	}
	maps.DeleteFunc(b.wrote, func(_ string, isWritten bool) bool { return !isWritten })
	base.Wrote = slices.Sorted(maps.Keys(b.wrote))
	if err := keepStart(changes, commandsOf(started.Flow)); err != nil {
		return cannotWriteState(err)
	}
	// Until the run changes something, the digest of its code is that of the changes that it began with.
	log := runlog.Unrecorded(r.Workspace, r.ID, *started)
	w := r.world(ctx, log)
	w.bench = b
	if started.Flow.Steps[0].CoversCode() {
		started.Code, err = w.Code()
	}
	if err != nil {
		return err
	}
	return w.inheritFromEarlierRuns()
}

func (b *bench) takeBaselines(f *flow.Definition, changes *changeset.Set) (map[string]string, error) {
	dirtyCommit := ""
	if slices.ContainsFunc(changes.Files, func(f changeset.File) bool {
		return f.Committed != "" && !safeguard.IsKits(f.Path)
	}) {
		dirtyCommit = changes.Commit
	}
	keys := map[string]string{}
	for _, e := range f.Expectations {
		if e.Run == nil || keys[e.Run.String()] != "" || !runsTests(e.Run, changes) {
			continue
		}
		key, err := b.takeBaseline(job{Program: e.Run, runsTests: true}, dirtyCommit)
		if err != nil {
			return nil, err
		}
		keys[e.Run.String()] = key
	}
	return keys, nil
}

// testVariable is the variable by which kits take a project's test command.
const testVariable = "test_command"

// runsTests tells the commands that get a baseline. No other may run before its gate, since it may publish or deploy.
func runsTests(p *flow.Program, changes *changeset.Set) bool {
	switch {
	case p.Tests != nil:
		return *p.Tests
	case p.Named != nil:
		return false
	}
	return p.Results != "" || slices.Contains(p.Variables, testVariable) ||
		judgesOf(changes, []string{p.String()}).RunsTests()
}

// keepStart writes the list of the files that differ from the commit, and copies those that git cannot give back.
func keepStart(changes *changeset.Set, commands []string) error {
	const mostOthers = 500
	judges := judgesOf(changes, commands)
	var judging, others []string
	for _, f := range changes.Files {
		switch {
		case f.Committed != "":
		case judges.Covers(f.Path):
			judging = append(judging, f.Path)
		case codetext.IsCode(f.Path) && len(others) < mostOthers:
			others = append(others, f.Path)
		}
	}
	if err := changes.Keep(append(judging, others...)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(filepath.Dir(changes.Copies), startFile), changes.AsStart().Encode(), 0o666)
}
