package flowrun

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/run/internal/history"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// savedRun is a run as a commit has it. Anyone may have written it.
type savedRun struct {
	*flow.State
	events []flow.Event
}

func readSaved(w *workspace.Workspace, id string) (*savedRun, error) {
	if err := runlog.CheckID(id); err != nil {
		return nil, err
	}
	text, err := afero.ReadFile(w.FS, savedDir(w, id, savedLog))
	if err != nil {
		return nil, err
	}
	events, state, err := runlog.Decode(w.Show(savedDir(w, id, savedLog)), textcodec.Decode(text))
	if err != nil {
		return nil, err
	}
	if state.Base == nil || state.Base.Commit != "" && !git.IsCommit(state.Base.Commit) {
		return nil, diag.Errorf("this run has no proper base").In(w.Show(savedDir(w, id, savedLog))).
			WithFix("Save it again.")
	}
	state.Run = id
	return &savedRun{state, events}, nil
}

// SavedIDs lists the saved runs.
func SavedIDs(w *workspace.Workspace) (ids []string) {
	entries, _ := afero.ReadDir(w.FS, savedDir(w)) // Most workspaces have no such folder.
	for _, entry := range entries {
		if _, err := w.FS.Stat(savedDir(w, entry.Name(), savedLog)); err == nil && runlog.CheckID(entry.Name()) == nil {
			ids = append(ids, entry.Name())
		}
	}
	return ids
}

// SavedElsewhere returns where each saved run stands that this clone has not taken up.
func SavedElsewhere(w *workspace.Workspace) (runs []*flow.Status, faults diag.List) {
	local := runlog.IDs(w)
	for _, id := range SavedIDs(w) {
		if slices.Contains(local, id) {
			continue
		}
		saved, err := readSaved(w, id)
		faults.Add(diag.From(err)...)
		if err == nil {
			runs = append(runs, saved.Status())
		}
	}
	return runs, faults
}

// TakeUp makes a saved run one of this clone's, unless the clone's own log of it is as far.
// It reports whether it has done so.
func (r Run) TakeUp(ctx context.Context) (bool, error) {
	w := r.Workspace
	if !slices.Contains(SavedIDs(w), r.ID) {
		return false, nil
	}
	saved, err := readSaved(w, r.ID)
	if err != nil {
		return false, err
	}
	if local, err := runlog.Events(w, r.ID); err == nil && !continues(saved.events, portable(local)) {
		return false, nil
	}
	// The flow is this clone's own, so that the saved run brings no command with it.
	f, c, err := Find(w, saved.Flow.ID)
	if err != nil {
		return false, err
	}
	if differing := firstDifference(w, outlineOf(f.Guarded()), saved.events[0].Flow); differing != "" {
		return false, diag.Errorf("run %s was saved with another version of the flow %s: %s", r.ID, f.ID, differing).
			WithFix("Install the kit in the version, and with the variables, that the run had. Or start a new run.")
	}
	tree, err := readVersions(w, savedDir(w, r.ID))
	if err != nil {
		return false, err
	}
	if err := apply.MakeLocalDir(w); err != nil {
		return false, err
	}
	kits, err := keepKits(w, c, f)
	if err != nil {
		return false, err
	}
	if err := errors.Join(ctx.Err(), restoreFiles(w, r.ID)); err != nil {
		return false, err
	}
	events := portable(saved.events)
	events[0].Flow, events[0].Run = f.Guarded(), r.ID
	s := settler{workspace: w, run: r.ID, inputs: saved.Inputs, kitOf: c.installedKit}
	if err := s.settleAgain(f.Guarded(), events); err != nil {
		return false, err
	}
	for _, command := range commandsOf(s.foreseen(f)) {
		if key := saved.Base.Baselines[string(withoutPlaces(w, []byte(command)))]; key != "" {
			events[0].Base.Baselines[command] = key
		}
	}
	base := &flow.Base{Kits: kits, Own: history.Repository{Context: ctx, Top: w.Top}.StampsOnMain(tree.Base)}
	err = runlog.Import(w, r.ID, events, flow.Event{Type: flow.EventImported, Base: base})
	return err == nil, err
}

// continues reports whether one log has all events of another, and more.
func continues(longer, shorter []flow.Event) bool {
	isSame := func(a, b flow.Event) bool { return a.Type == b.Type && a.Time.Equal(b.Time) }
	return len(longer) > len(shorter) && slices.EqualFunc(longer[:len(shorter)], shorter, isSame)
}

func firstDifference(w *workspace.Workspace, own, saved *flow.Definition) string {
	if !slices.Equal(own.StepNames(), saved.StepNames()) {
		return "its steps were " + strings.Join(saved.StepNames(), ", ")
	}
	for i, step := range own.Steps {
		if !bytes.Equal(withoutPlaces(w, textcodec.PlainJSON(step)), textcodec.PlainJSON(saved.Steps[i])) {
			return "the gate of " + step.Name + " differs"
		}
	}
	return ""
}

// restoreFiles brings back a saved run's working files, and what it keeps of its tree.
func restoreFiles(w *workspace.Workspace, id string) error {
	files := map[string][]byte{}
	if err := readFolder(w, savedDir(w, id), "/", files); err != nil {
		return err
	}
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(files)) {
		target := runlog.Dir(w, id, name)
		if working, isWorking := strings.CutPrefix(name, "/"+savedWork+"/"); isWorking {
			target = path.Join(manifest.WorkDir+id, working)
		} else if name != "/"+startFile && name != "/"+savedTree && !strings.HasPrefix(name, "/"+filesDir+"/") {
			continue
		}
		// An edit that was made here and never saved must not be lost.
		if old, err := afero.ReadFile(w.FS, target); err == nil && !bytes.Equal(old, files[name]) {
			faults = append(faults, writeWithFolders(w, runlog.Dir(w, id, "replaced", name), old))
		}
		faults = append(faults, writeWithFolders(w, target, files[name]))
	}
	return errors.Join(faults...)
}
