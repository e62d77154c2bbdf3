package flowrun

import (
	"cmp"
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
	"github.com/kit/kit/core/state"
)

// Order says what a new run is to do.
type Order struct {
	Flow, Goal string
	// Inputs are as they were typed. Targets are for [flow.Machine.Target].
	Inputs  map[string]string
	Targets []string
}

// Start begins a run on a snapshot of a flow, and takes the baseline of its tests. A run without an id gets one.
func (r Run) Start(ctx context.Context, order Order) (*flow.Status, error) {
	started, c, err := r.prepare(order)
	if err != nil {
		return nil, err
	}
	r.ID = started.Run
	if err := apply.MakeLocalDir(r.Workspace); err != nil {
		return nil, err
	}
	started.Base.Kits, err = keepKits(r.Workspace, c, started.Flow)
	if err != nil {
		return nil, err
	}
	log, err := r.begin(ctx, started, settler{r.Workspace, r.ID, started.Inputs, c.installedKit}.foreseen(started.Flow))
	if err == nil && len(order.Targets) > 0 {
		err = r.machine(ctx, log).Target(order.Targets)
	}
	if err != nil {
		return nil, err
	}
	return WithModels(r.Workspace, log.Status()), nil
}

// prepare checks an order, and returns the event that starts its run, as yet without a base. It writes nothing.
func (r Run) prepare(order Order) (started flow.Event, _ *Catalog, _ error) {
	f, c, err := Find(r.Workspace, order.Flow)
	if err != nil {
		return started, nil, err
	}
	var faults diag.List
	for step, e := range f.Expectations {
		if e.Run != nil && e.Run.Empty() {
			c.reportEmptyCommand(&faults, f, step, e)
		}
	}
	started = flow.Event{
		Type: flow.EventStarted, Run: cmp.Or(r.ID, newID(f.Name())), Goal: strings.TrimSpace(order.Goal),
		Flow: f.Guarded(), Base: &flow.Base{},
	}
	started.Inputs, err = bindInputs(c.kit(f.Kit()), f, order.Inputs)
	faults.Add(diag.From(err)...)
	if err := cmp.Or(faults.Err(), runlog.CheckFree(r.Workspace, started.Run)); err != nil {
		return started, nil, err
	}
	s := settler{workspace: r.Workspace, run: started.Run, inputs: started.Inputs, kitOf: c.installedKit}
	var first *flow.Step
	started.Reached, first, err = flow.Reach(started.Flow.Steps, nil, s.settle)
	if err == nil && first == nil {
		err = diag.Errorf("there is nothing to do: each step of flow %s is skipped", f.ID).
			WithFix("`kit flow show %s` has their conditions.", f.ID)
	}
	return started, c, err
}

// begin takes a run's base, with the baselines for the commands of a flow, and creates its log.
func (r Run) begin(ctx context.Context, started flow.Event, foreseen *flow.Definition) (*runlog.Log, error) {
	if err := r.describeBase(ctx, &started, foreseen); err != nil {
		return nil, err
	}
	return runlog.Create(r.Workspace, r.ID, started)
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
func (r Run) describeBase(ctx context.Context, started *flow.Event, foreseen *flow.Definition) error {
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
	base.Baselines, err = b.takeBaselines(foreseen, changes)
	if err == nil && b.seen != tree {
		changes, err = source.Compare(b.seen)
	}
	if err != nil {
		return err
	}
	maps.DeleteFunc(b.wrote, func(_ string, isWritten bool) bool { return !isWritten })
	base.Wrote = slices.Sorted(maps.Keys(b.wrote))
	log := runlog.Unrecorded(r.Workspace, r.ID, *started)
	w := r.world(ctx, log)
	w.bench = b
	earlier, start := w.earlierRuns(), changes.AsStart()
	// What an agent has left of a run that it cancelled counts as this one's work, and so is held to its bounds.
	for _, run := range earlier {
		for name := range run.leftovers() {
			delete(start, name)
		}
	}
	if err := keepStart(changes, start, commandsOf(foreseen)); err != nil {
		return cannotWriteState(err)
	}
	// Until the run changes something, the digest of its code is that of the changes that it began with.
	if log.Step().CoversCode() {
		started.Code, err = w.Code()
	}
	if err != nil {
		return err
	}
	return w.inheritFrom(earlier)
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
		// The gate refuses such a command, or asks for leave to run it.
		if e.Run.IsFilledIn && b.isRestricted(e.Run.String()) {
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

// runsTests tells the commands that get a baseline. No other may run before its gate, since it may publish or deploy.
func runsTests(p *flow.Program, changes *changeset.Set) bool {
	switch {
	case p.Tests != nil:
		return *p.Tests
	case p.Named != nil:
		return false
	}
	return p.Results != "" || slices.Contains(p.Variables, state.TestCommand) ||
		judgesOf(changes, []string{p.String()}).RunsTests()
}

// keepStart writes the list of the files that differ from the commit, and copies those that git cannot give back.
func keepStart(changes *changeset.Set, start changeset.Start, commands []string) error {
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
	return os.WriteFile(filepath.Join(filepath.Dir(changes.Copies), startFile), start.Encode(), 0o666)
}
