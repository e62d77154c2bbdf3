package flowrun

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/run/internal/changeset"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/secret"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// The files of a saved run, besides [startFile] and [filesDir].
const (
	savedLog    = "events.jsonl"
	savedReport = "report.md"
	savedTree   = "tree.json"
	savedWork   = "work"
)

// Saved is the result of [Run.Save].
type Saved struct {
	*flow.Status
	// Dir is the folder to commit.
	Dir string `json:"dir"`
	// IsOutdated means that the code has changed since the run completed.
	IsOutdated bool `json:"outdated,omitempty"`
}

func savedDir(w *workspace.Workspace, elements ...string) string {
	return w.Path(append([]string{workspace.RunsDir}, elements...)...)
}

// Save writes a run to a folder that is to be committed. The run and its evidence stay as they are.
func (r Run) Save(ctx context.Context) (*Saved, error) {
	dir := savedDir(r.Workspace, r.ID)
	isOutdated := false
	status, err := r.Do(ctx, func(m flow.Machine) error {
		if m.Base == nil {
			return diag.Errorf("run %s has no base, since an earlier release started it", r.ID).
				WithFix("Finish it in this clone. `kit flow report` prints its evidence.")
		}
		report, err := m.Report()
		if err != nil {
			return err
		}
		isOutdated = report.IsOutdated
		files, err := m.World.(*world).filesToSave(report)
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if secret.HoldsToken(string(files[name])) {
				return diag.Errorf("the run's %s holds what looks like a secret, so the run is not saved", name).
					WithFix("Take it out of the working file, or start a run whose goal and notes do without it.")
			}
		}
		return replaceFolder(r.Workspace, dir, files)
	})
	if err != nil {
		return nil, err
	}
	return &Saved{Status: status, Dir: r.Workspace.Show(dir), IsOutdated: isOutdated}, nil
}

func (w *world) filesToSave(report *flow.Report) (map[string][]byte, error) {
	events, err := runlog.Events(w.workspace, w.id)
	if err != nil {
		return nil, err
	}
	log, err := runlog.Encode(portable(events))
	if err != nil {
		return nil, err
	}
	changes, err := w.changes()
	if err != nil {
		return nil, err
	}
	tree, err := w.versionsSeen(report)
	if err != nil {
		return nil, err
	}
	// Another clone has only what git tracks, and would take the other files for deleted.
	start := maps.Clone(changes.Start)
	maps.DeleteFunc(start, func(name, _ string) bool {
		f := changes.Tree.File(name)
		return f != nil && !f.IsTracked
	})
	files := map[string][]byte{savedLog: log, savedReport: []byte(report.Markdown()), startFile: start.Encode()}
	files[savedTree], err = textcodec.IndentedJSON(tree)
	if w.Phase.Open() {
		err = errors.Join(err, w.addFrozenTests(files, changes))
	}
	for _, dir := range []string{runlog.Dir(w.workspace, w.id, savedWork), manifest.WorkDir + w.id} {
		err = errors.Join(err, readFolder(w.workspace, dir, savedWork, files))
	}
	for name, content := range files {
		if !strings.HasPrefix(name, filesDir+"/") {
			files[name] = withoutPlaces(w.workspace, content)
		}
	}
	return files, err
}

// portable returns events without what belongs to this machine: output, processes, conversations and folders.
func portable(events []flow.Event) (kept []flow.Event) {
	for _, e := range events {
		switch e.Type {
		case flow.EventDriven, flow.EventStopped, flow.EventSpoke, flow.EventBegan:
			continue
		case flow.EventStarted:
			e.Flow = outlineOf(e.Flow)
		default:
		}
		for i, reached := range e.Reached {
			e.Reached[i].Passes = outlines(reached.Passes)
		}
		if e.Base != nil {
			e.Base.Kits = nil
		}
		if e.Evidence != nil {
			e.Evidence.Output = ""
		}
		if e.Route != nil {
			e.Route.Output = ""
		}
		if e.Relay != nil {
			e.Relay.Output, e.Relay.Session = "", ""
		}
		kept = append(kept, e)
	}
	return kept
}

// outlineOf returns a flow's steps and gates, without the texts and folders that differ between machines.
func outlineOf(f *flow.Definition) *flow.Definition {
	return &flow.Definition{ID: f.ID, Steps: outlines(f.Steps)}
}

func outlines(steps []flow.Step) (outlines []flow.Step) {
	for _, step := range steps {
		step.Instructions, step.Skill, step.Agent, step.Role, step.From = "", flow.Ref{}, flow.Ref{}, "", ""
		step.Gate.Expects = slices.Clone(step.Gate.Expects)
		for i, e := range step.Gate.Expects {
			if e.Run != nil {
				program := *e.Run
				program.Root = ""
				step.Gate.Expects[i].Run = &program
			}
		}
		outlines = append(outlines, step)
	}
	return outlines
}

// withoutPlaces takes this machine's folders out of a text, such as an agent's note.
func withoutPlaces(w *workspace.Workspace, text []byte) []byte {
	checkout, _ := git.Checkouts(w.Top)
	for _, place := range [][2]string{{w.Top, "."}, {checkout, "."}, {w.Machine.UserHome, "~"}} {
		inJSON := strings.Trim(string(textcodec.PlainJSON(place[0])), `"`)
		for _, spelling := range []string{place[0], inJSON, filepath.ToSlash(place[0])} {
			// A folder such as /app is also the start of other words, so only a whole path counts.
			if len(spelling) > len("/") {
				whole := regexp.MustCompile(`(^|[^\w./-])` + regexp.QuoteMeta(spelling) + `($|[^\w.-])`)
				text = whole.ReplaceAll(text, []byte("${1}"+place[1]+"${2}"))
			}
		}
	}
	return text
}

func (w *world) addFrozenTests(files map[string][]byte, changes *changeset.Set) error {
	for _, red := range w.Reds(nil) {
		for name := range red.Frozen {
			id := red.Changed[name]
			content, err := changes.Content(id)
			if err != nil {
				return err
			}
			files[path.Join(filesDir, id)] = content
		}
	}
	return nil
}

// readFolder adds the regular files under a folder of the workspace, if there is one, with a new start of their paths.
func readFolder(w *workspace.Workspace, dir, prefix string, files map[string][]byte) error {
	err := afero.Walk(w.FS, dir, func(name string, info fs.FileInfo, err error) error {
		if err != nil || !info.Mode().IsRegular() {
			return err
		}
		files[path.Join(prefix, strings.TrimPrefix(filepath.ToSlash(name), dir))], err = afero.ReadFile(w.FS, name)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// replaceFolder makes a folder hold just some files. It fills another first, so that a failure leaves the old ones.
func replaceFolder(w *workspace.Workspace, dir string, files map[string][]byte) error {
	fresh := w.Path(workspace.LocalDir, "saving", path.Base(dir))
	err := errors.Join(w.FS.RemoveAll(fresh), w.FS.MkdirAll(fresh, 0o777))
	for name, content := range files {
		err = errors.Join(err, writeWithFolders(w, path.Join(fresh, name), content))
	}
	if err == nil {
		err = errors.Join(w.FS.MkdirAll(path.Dir(dir), 0o777), w.FS.RemoveAll(dir), w.FS.Rename(fresh, dir))
	}
	if err != nil {
		return diag.Errorf("cannot write %s: %v", w.Show(dir), err).
			WithFix("Check its permissions, and the free space.")
	}
	return nil
}

func writeWithFolders(w *workspace.Workspace, name string, content []byte) error {
	return errors.Join(w.FS.MkdirAll(path.Dir(name), 0o777), afero.WriteFile(w.FS, name, content, 0o666))
}
