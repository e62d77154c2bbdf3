package flowrun

import (
	"encoding/json"
	"path"
	"slices"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/changeset"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file describes the files that a run is about, so that CI can tell whether a change is still as the run saw it.

// versions is the content of [savedTree]: what the run had changed in the code when it completed or, before
// that, when it was saved.
type versions struct {
	Base  string             `json:"base"`
	Stamp string             `json:"stamp"`
	Files map[string]version `json:"files"`
	// Untracked has a digest of the path and the content of each file that was there at the start, and that git did
	// not track. Such a file may or may not go into the change.
	Untracked []string `json:"untracked,omitempty"`
	// Stale names, as "STEP.NAME", the evidence that no longer held when the run was saved.
	Stale []string `json:"stale,omitempty"`
}

// version has two digests of a file. Either shows that it is the same: one of all that it says,
// and one of what has changed in it, which outlasts a rebase. Both are empty for a file that is deleted.
type version struct {
	Content string `json:"content,omitempty"`
	Edit    string `json:"edit,omitempty"`
}

// Record keeps an event. Before the one that completes the run, it notes the files that the last gate has seen.
func (w *world) Record(e flow.Event) error {
	if e.Changes != nil {
		tree, err := w.presentVersions()
		if err != nil {
			return err
		}
		err = writeWithFolders(w.workspace, runlog.Dir(w.workspace, w.id, savedTree), textcodec.PlainJSON(tree))
		if err != nil {
			return cannotWriteState(err)
		}
	}
	return w.Log.Record(e)
}

func cannotWriteState(err error) error {
	return diag.Errorf("cannot write the run's state: %v", err).
		WithFix("Check the permissions and the free space of .kit/local.")
}

// versionsSeen leaves out what has changed since a run completed, which no gate has seen.
func (w *world) versionsSeen(report *flow.Report) (tree versions, err error) {
	if w.Ended != nil && w.Ended.Changes != nil {
		tree, err = readVersions(w.workspace, runlog.Dir(w.workspace, w.id))
	} else {
		tree, err = w.presentVersions()
	}
	tree.Stale = nil
	for _, c := range report.Evidence {
		if c.Standing == flow.StandingStale {
			tree.Stale = append(tree.Stale, c.Step+"."+c.Name)
		}
	}
	return tree, err
}

func (w *world) presentVersions() (tree versions, err error) {
	changes, err := w.changes()
	if err != nil {
		return tree, err
	}
	tree.Base = changes.Commit
	if tree.Base != "" {
		tree.Stamp = changes.Stamp(tree.Base)
	}
	tree.Files, err = versionsOf(changes, w.isCode, func(f changeset.File) bool {
		return f.Committed != "" || f.IsOwn()
	})
	if err != nil {
		return tree, err
	}
	tree.Untracked, err = w.untrackedAtStart(changes)
	return tree, err
}

func (w *world) untrackedAtStart(changes *changeset.Set) (digests []string, err error) {
	const most = 1000
	for _, f := range changes.Files {
		if f.Committed != "" || f.IsOwn() || f.Now == "" || !w.isCode(f.Path) || len(digests) == most {
			continue
		}
		content, err := changes.Present(f.Path)
		if err != nil {
			return nil, err
		}
		digests = append(digests, flow.ConcernID(f.Path, contentDigest(f.Path, content)))
	}
	return digests, nil
}

// versionsOf describes the changed files that both functions pick.
func versionsOf(
	changes *changeset.Set, isCode func(string) bool, counts func(changeset.File) bool,
) (map[string]version, error) {
	files := slices.DeleteFunc(slices.Clone(changes.Files), func(f changeset.File) bool {
		return f.IsAsCommitted || !isCode(f.Path) || !counts(f)
	})
	edits, err := changes.Edits(files)
	if err != nil {
		return nil, err
	}
	described := map[string]version{}
	for name, edit := range edits {
		content, err := changes.Present(name)
		if err != nil {
			return nil, err
		}
		described[name] = version{}
		if content != nil {
			described[name] = version{Content: contentDigest(name, content), Edit: flow.ConcernID(edit)}
		}
	}
	return described, nil
}

// readVersions reads the [savedTree] in a folder of the workspace.
func readVersions(w *workspace.Workspace, dir string) (tree versions, err error) {
	name := path.Join(dir, savedTree)
	text, err := afero.ReadFile(w.FS, name)
	if err == nil {
		err = json.Unmarshal(textcodec.Decode(text), &tree)
	}
	if err != nil {
		return tree, diag.Errorf("cannot read which files this run has seen: %v", err).In(w.Show(name)).
			WithFix("Reopen the run with `kit flow back STEP`, complete it, and save it again.")
	}
	return tree, nil
}
