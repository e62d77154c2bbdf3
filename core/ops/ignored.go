package ops

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
	"github.com/kit/kit/plugins/sdk/shell"
)

// ignoredByProject names the new files that a rule such as "dist/" would keep from every clone.
// The rule is the user's and may guard a secret, so kit does not override it.
func ignoredByProject(w *workspace.Workspace, changes []apply.Change, before *record.Record) diag.List {
	var created []string
	tops := map[string]bool{}
	for _, change := range changes {
		if top, _, nested := strings.Cut(change.Path, "/"); nested && change.Old == "" && change.New != nil {
			created = append(created, change.Path)
			tops[top] = true
		}
	}
	folder := w.Machine.GitFolder(w.Top)
	// Asking git takes as long as a small activation, and a project without a .gitignore has no such rule.
	if created == nil || w.Scope != sdk.ScopeProject || !folder.HasSharedRules() {
		return nil
	}
	ignored, err := folder.IgnoredUnder(slices.Collect(maps.Keys(tops))...)
	if err != nil {
		cause := diag.From(err)[0]
		return diag.List{diag.Warnf("kit cannot tell whether a clone would have the new files: %s", cause.Summary).
			WithDetail("%s", cause.Detail)}
	}
	originals := w.Path(workspace.OriginalsDir)
	var lost, folders []string
	for _, name := range created {
		switch cover := ignored.Covering(name); {
		case cover == "" || secret.IsPersonalFile(name):
		case strings.Count(cover, "/") >= 2:
			// Some teams ignore a whole folder such as .claude/skills on purpose. A deeper match is an accident.
			lost = append(lost, cover)
		case paths.Within(name, originals):
			lost = append(lost, originals)
		case !paths.Within(name, w.State):
			folders = append(folders, cover)
		}
	}
	warnings := firstInIgnored(folders, before)
	if lost != nil {
		slices.Sort(lost)
		warnings.Add(diag.Warnf("git ignores some of the new files, so a clone would lack them").
			WithFix("If they hold no secret, run `git add -f %s` in %s.", shell.Join(slices.Compact(lost)), w.Top))
	}
	return warnings
}

// firstInIgnored tells, once, of each ignored folder that output has come to.
func firstInIgnored(folders []string, before *record.Record) diag.List {
	if folders == nil {
		return nil
	}
	output := before.Paths()
	slices.Sort(folders)
	folders = slices.DeleteFunc(slices.Compact(folders), func(folder string) bool {
		return slices.ContainsFunc(output, func(name string) bool { return paths.Within(name, folder) })
	})
	if len(folders) == 0 {
		return nil
	}
	return diag.List{diag.Warnf("git ignores %s, so a clone lacks the output there", strings.Join(folders, ", ")).
		WithDetail("`kit activate --check` fails in a clone until someone has activated it.").
		WithFix("Narrow that rule in .gitignore, or have everyone run `kit install` after a clone or a pull.")}
}

// checkWithGit sees to it, after a transaction, that git has the output or lacks it as the workspace wants.
func (c *command) checkWithGit(p *planned) diag.List {
	w := c.Workspace
	if w.IsPersonal() {
		return diag.From(apply.Exclude(w, toExclude(p.plan.Record))).AsWarnings()
	}
	var warnings diag.List
	if w.HasPersonal() {
		warnings = diag.From(unhideTaken(w)).AsWarnings()
	}
	if p.keepsOutOfGit {
		return append(warnings, stillTracked(w, p.plan)...)
	}
	if hidden := hiddenByAnother(w, p.plan.Record); hidden != nil {
		return append(warnings, hidden...)
	}
	return append(warnings, ignoredByProject(w, p.plan.Changes, p.current.Record)...)
}

// stillTracked tells of the output that git goes on tracking, since a new rule in .gitignore does not change that.
func stillTracked(w *workspace.Workspace, made *plan.Plan) diag.List {
	isListing := func(change apply.Change) bool { return path.Base(change.Path) == ".gitignore" }
	if !slices.ContainsFunc(made.Changes, isListing) {
		return nil
	}
	generated := []string{w.Path(workspace.KitsDir)}
	for _, unit := range record.Units(made.Record.Files) {
		generated = append(generated, strings.TrimSuffix(unit, "/"))
	}
	tracked, _ := w.Machine.GitFolder(w.Top).Tracks(generated...) // Without git there is nothing to tell.
	generated = slices.DeleteFunc(generated, func(name string) bool { return !tracked[name] })
	if len(generated) == 0 {
		return nil
	}
	slices.Sort(generated)
	return diag.List{diag.Warnf("git still tracks the output that was committed before").
		WithFix("Run `git rm -rq --cached %s` in %s.", shell.Join(generated), w.Top)}
}
