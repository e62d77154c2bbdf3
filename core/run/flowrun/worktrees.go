package flowrun

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/run/worktree"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file is about runs that live in a worktree of their own.

// Started is the result of starting a run.
type Started struct {
	*flow.Status
	// Worktree is the folder to work in, and Branch its branch, if the run has its own.
	Worktree string `json:"worktree,omitempty"`
	Branch   string `json:"branch,omitempty"`
	// LeavesChanges means that the checkout has changes which are not committed, and which the worktree so lacks.
	LeavesChanges bool `json:"-"`
}

// StartInWorktree is [Run.Start] in a new worktree, on a new branch from the present commit.
func (r Run) StartInWorktree(ctx context.Context, order Order) (*Started, error) {
	// What is wrong with the order must show before anything is made.
	started, _, err := r.prepare(order)
	if err != nil {
		return nil, err
	}
	tree, err := worktree.Named(ctx, r.Workspace, started.Run)
	if err != nil {
		return nil, err
	}
	status := func(pathspec string) (string, error) {
		return git.Run(ctx, r.Workspace.Top, "", "status", "--porcelain", "--untracked-files=normal", "--", pathspec)
	}
	ofKits, kitsErr := status(workspace.StateDir)
	ofAll, err := status(":/")
	if err := errors.Join(kitsErr, err); err != nil {
		return nil, err
	}
	if ofKits != "" {
		return nil, diag.Errorf("a worktree has only what is committed, and .kit has changes that are not").
			WithDetail("%.500s", ofKits).WithFix("Commit them first.")
	}
	if err := checkLinks(r.Workspace); err != nil {
		return nil, err
	}
	home := r.Workspace
	r.ID = started.Run
	r.Workspace, err = tree.Open(ctx)
	if err != nil {
		return nil, err
	}
	result := &Started{Worktree: r.Workspace.Top, Branch: tree.Branch, LeavesChanges: ofAll != ""}
	result.Status, err = r.Start(ctx, order)
	if err != nil && runlog.CheckFree(r.Workspace, r.ID) == nil {
		// No run has begun, so a worktree without work would only be left over.
		_, _ = tree.Remove(context.WithoutCancel(ctx), IgnoredFilesOf(home, r.ID))
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// checkLinks refuses a kit that is linked by a path which leads elsewhere from a worktree.
func checkLinks(w *workspace.Workspace) error {
	config, err := state.ReadConfig(w)
	if err != nil {
		return err
	}
	checkout, _ := git.Checkouts(w.Top)
	for _, spec := range config.Kits {
		if spec.Link && !filepath.IsAbs(spec.Source) &&
			paths.Inside(state.SourceFolder(w, spec.Source), checkout) == "" {
			return diag.Errorf("kit %q is linked from %s, which a worktree would not find",
				spec.ID, spec.Source).At(spec.At).
				WithFix("Move the kit into the repository, or install it without --link.")
		}
	}
	return nil
}

// IgnoredFilesOf returns how the path starts to which the ignored files of a run's worktrees move.
func IgnoredFilesOf(w *workspace.Workspace, id string) string {
	return w.Abs(w.Path(workspace.LocalDir, workspace.RescuedDir, id))
}

func hasRun(w *workspace.Workspace, id string) bool {
	_, err := w.FS.Stat(runlog.Dir(w, id))
	return err == nil
}

// Elsewhere returns the workspace in another worktree that has a run which this one lacks, or else this one.
func Elsewhere(w *workspace.Workspace, id string) *workspace.Workspace {
	if runlog.CheckID(id) != nil || hasRun(w, id) {
		return w
	}
	others := slices.DeleteFunc(worktree.Others(context.Background(), w), func(w *workspace.Workspace) bool {
		return !hasRun(w, id)
	})
	if len(others) == 0 {
		return w
	}
	return others[0]
}

// PutWorktreesAway removes the worktrees of an archived run and of its passes, as far as their work is merged.
// It returns what to tell the user.
func (r Run) PutWorktreesAway(ctx context.Context) (lines []string, err error) {
	isOfRun := func(w *workspace.Workspace) bool { return hasRun(w, r.ID) }
	for _, tree := range worktree.OfPasses(ctx, r.Workspace, r.ID, isOfRun) {
		removal, err := tree.Remove(ctx, IgnoredFilesOf(r.Workspace, r.ID))
		if err != nil {
			return nil, err
		}
		if removal.WhyKept != "" {
			lines = append(lines, "The worktree "+tree.Dir+" of one of its passes stays, since "+removal.WhyKept+
				". If that work is not wanted, remove it with `git worktree remove -f -f`.")
		} else if removal.Rescued != "" {
			lines = append(lines, removal.String())
		}
	}
	line, err := r.putOwnWorktreeAway(ctx)
	if line != "" {
		lines = append(lines, line)
	}
	return lines, err
}

// putOwnWorktreeAway removes an archived run's own worktree and branch, if it has those and their work is merged into
// the main checkout. The run's log then moves there. It returns what to tell the user, or "".
func (r Run) putOwnWorktreeAway(ctx context.Context) (string, error) {
	mainTop := git.InMainCheckout(r.Workspace.Top)
	if mainTop == r.Workspace.Top {
		return "", nil
	}
	main, err := workspace.Find(r.Workspace.Machine, mainTop)
	if err != nil {
		return "", err
	}
	tree, err := worktree.Named(ctx, main, r.ID)
	if err != nil || paths.Inside(r.Workspace.Top, paths.Real(tree.Dir)) == "" {
		return "", err
	}
	why, err := tree.Unmerged(ctx)
	here := paths.Real(r.Workspace.Machine.Dir)
	switch {
	case err != nil:
		return "", err
	case why != "":
	case runlog.AnyOpen(r.Workspace):
		why = "another run is open there"
	case paths.Inside(here, paths.Real(tree.Dir)) != "":
		why = "you are in it"
	}
	if why != "" {
		return "The worktree " + tree.Dir + " stays, since " + why +
			". To remove it later, run `kit flow archive --run " +
			r.ID + "` in the main checkout.", nil
	}
	if err := apply.MakeLocalDir(main); err != nil {
		return "", err
	}
	for _, id := range runlog.IDs(r.Workspace) {
		if err := runlog.CheckFree(main, id); err != nil && id != r.ID {
			return "", err
		}
		err := errors.Join(worktree.Copy(r.Workspace, main, runlog.Dir(main, id)),
			worktree.Copy(r.Workspace, main, manifest.WorkDir+id))
		if err != nil {
			return "", err
		}
	}
	removal, err := tree.Remove(ctx, IgnoredFilesOf(main, r.ID))
	if removal.WhyKept != "" || err != nil {
		return removal.String(), err
	}
	removed := "Its worktree and the branch " + tree.Branch + " are removed, since all their work is merged. "
	if removal.KeptBranch != "" {
		removed = "Its worktree is removed. "
	}
	return strings.TrimSpace(removed + removal.String()), nil
}

// StartPass gives one pass of a run a run of its own in another worktree, with the same id.
// That run only tells the agent whether its work is done. Whatever needs a person is left to this run's gate.
func (r Run) StartPass(ctx context.Context, log *runlog.Log, pass flow.Step, there *workspace.Workspace) (Run, error) {
	own := Run{Workspace: there, ID: r.ID, Progress: r.Progress}
	if route := log.RouteInto(&pass); route != nil {
		pass.Instructions += "\nThe run was sent back here by " + route.String()
	}
	alone := &flow.Definition{ID: log.Flow.ID, Steps: []flow.Step{byItself(pass, log.HasPassed(&pass))}}
	earlier, _ := runlog.Events(there, r.ID) // Mostly there is no such run yet.
	if earlier != nil && bytes.Equal(textcodec.PlainJSON(earlier[0].Flow), textcodec.PlainJSON(alone)) {
		return own, nil
	}
	err := errors.Join(apply.MakeLocalDir(there), worktree.Copy(r.Workspace, there, manifest.WorkDir+r.ID))
	for _, name := range log.Base.Kits {
		dir := r.Workspace.Path(workspace.LocalDir, copiesDir, path.Base(name))
		err = errors.Join(err, worktree.Copy(r.Workspace, there, dir), worktree.Copy(r.Workspace, there, dir+".json"))
	}
	if err != nil {
		return own, cannotWriteState(err)
	}
	if earlier != nil {
		// The pass has changed since an agent last worked here. That work stays, and is held to the new gate.
		earlier[0].Flow = alone
		return own, runlog.Import(there, r.ID, earlier[:1], flow.Event{Type: flow.EventDriven})
	}
	_, err = own.begin(ctx, flow.Event{
		Type: flow.EventStarted, Goal: log.Goal, Inputs: log.Inputs, Flow: alone,
		Base: &flow.Base{Kits: log.Base.Kits, Accepted: log.AcceptedIDs()},
	}, alone)
	return own, err
}

// byItself returns a pass as the only step of a flow. Once it has passed, its work is in the commit that a worktree
// starts from, so no file has to change there.
func byItself(pass flow.Step, hasPassed bool) flow.Step {
	expects := pass.Gate.Expects
	pass.Name, pass.Parallel, pass.Gate = flow.Declared(pass.Name), false, flow.Gate{}
	for _, e := range expects {
		switch {
		case e.Kind == flow.Approval || e.Kind == flow.Safeguards:
			continue
		case e.Run != nil:
			e.Run = new(*e.Run)
			e.Run.OnFail = ""
		case e.Scope != nil:
			e.Scope = new(*e.Scope)
			e.Scope.OnFail = ""
			if hasPassed {
				e.Scope.MinFiles = 0
			}
		}
		pass.Gate.Expects = append(pass.Gate.Expects, e)
	}
	return pass
}

// Gather brings back what a pass's own run holds besides the code: the agent's output and its working files.
// It returns the notes of its claims.
func (r Run) Gather(pass string, own Run) (claims map[string]string, err error) {
	log, err := runlog.Load(own.Workspace, own.ID)
	if err != nil {
		return nil, err
	}
	claims = map[string]string{}
	for _, c := range log.Recorded().Evidence {
		if c.Standing == flow.StandingAttested {
			claims[c.Name] = c.Detail
		}
	}
	kept, working := runlog.Dir(r.Workspace, r.ID, "passes", pass), manifest.WorkDir+r.ID
	files := map[string][]byte{}
	err = errors.Join(readFolder(own.Workspace, runlog.Dir(own.Workspace, own.ID, "output"), kept, files),
		readFolder(own.Workspace, working, working, files))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		target := name
		// A working file that this run has too stays as it is, since a person may have approved it.
		if old, unread := afero.ReadFile(r.Workspace.FS, name); unread == nil && paths.Within(name, working) {
			if bytes.Equal(old, files[name]) {
				continue
			}
			target = path.Join(kept, savedWork, name[len(working):])
		}
		err = errors.Join(err, writeWithFolders(r.Workspace, target, files[name]))
	}
	return claims, err
}
