package ops

import (
	"errors"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/secret"
	"github.com/kit/kit/plugins/sdk/shell"
	"github.com/kit/kit/plugins/sdk/wording"
)

// Git must see none of a personal layer's output, and all of the project's.

// toExclude lists what git is to ignore for the records of a personal layer.
func toExclude(records ...*record.Record) (names []string) {
	for _, owned := range records {
		names = append(names, record.Units(owned.Files)...)
		for _, file := range owned.Shared {
			names = append(names, file.Path)
		}
	}
	return names
}

// hidePersonal comes before a transaction, so that git does not see the output at any moment.
func hidePersonal(w *workspace.Workspace, before, after *record.Record) error {
	if err := apply.Exclude(w, toExclude(before, after)); err != nil {
		return err
	}
	seen, err := seenByGit(w, after.Paths())
	if err == nil && seen != nil {
		err = diag.Errorf("git would commit your personal output: %s", wording.Some(seen, namedPaths)).
			WithDetail("A line with ! in a .gitignore takes it in, and outranks kit's list in .git/info/exclude.").
			WithFix("Narrow that line, or keep such items in your user scope, with --global.")
	}
	if err != nil {
		return errors.Join(err, apply.Exclude(w, toExclude(before)))
	}
	return nil
}

const namedPaths = 3

// seenByGit returns those of some paths that a repository does not ignore.
func seenByGit(w *workspace.Workspace, names []string) (seen []string, err error) {
	folder := w.Machine.GitFolder(w.Top)
	if folder.Repository() == nil {
		return nil, nil
	}
	ignored, err := folder.Ignores(names...)
	for _, name := range names {
		if !ignored[name] {
			seen = append(seen, name)
		}
	}
	return seen, err
}

// unhideTaken takes off git's list what a project has taken over from its personal layer.
func unhideTaken(project *workspace.Workspace) error {
	personal, err := state.ReadOwnedRecord(project.Personal())
	if err != nil {
		return err
	}
	return apply.Exclude(project, toExclude(personal))
}

// hiddenByAnother warns of a project's output that git ignores for a personal layer. All worktrees share that list.
func hiddenByAnother(w *workspace.Workspace, owned *record.Record) diag.List {
	folder := w.Machine.GitFolder(w.Top)
	list := folder.Exclusions()
	if list == nil || !w.IsCommitted() {
		return nil
	}
	covers := list.Covers()
	if covers == nil {
		return nil
	}
	committed, _ := owned.Split(func(record.File) bool { return false }, func(p record.Part) bool { return p.Local })
	listed := slices.DeleteFunc(committed.Paths(), func(name string) bool { return !covers(name) })
	tracked, err := folder.Tracks(listed...)
	hidden := slices.DeleteFunc(listed, func(name string) bool { return tracked[name] })
	if err != nil || len(hidden) == 0 {
		return diag.From(err).AsWarnings()
	}
	return diag.List{diag.Warnf("git ignores some of the project's output, since a personal layer has files of "+
		"those names in another worktree").WithFix("Run `git add -f %s` in %s.", shell.Join(hidden), w.Top)}
}

// misseen warns if git sees some of a personal layer's output, or does not see the user's own text in one of its files.
func misseen(layer *plan.Snapshot) diag.List {
	seen, err := seenByGit(layer.Workspace, layer.Record.Paths())
	warnings := diag.From(err).AsWarnings()
	if seen != nil {
		warnings.Add(diag.Warnf("git would commit your personal output: %s", wording.Some(seen, namedPaths)).
			WithFix("Run `kit activate --personal`."))
	}
	for _, file := range layer.Record.Shared {
		if fact, _ := layer.Fact(file.Path, false); fact.Exists && file.Created && !secret.IsPersonalFile(file.Path) {
			warnings.Add(diag.Warnf("git does not see what you have written here: your personal layer made the file").
				In(file.Path).WithFix("Run `kit activate --personal`, which gives the file up."))
		}
	}
	return warnings
}
