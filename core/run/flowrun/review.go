package flowrun

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/changeset"
	"github.com/kit/kit/core/run/internal/codetext"
	"github.com/kit/kit/core/run/internal/results"
	"github.com/kit/kit/core/run/internal/safeguard"
	"github.com/kit/kit/core/run/runtimefile"
	"github.com/kit/kit/core/workspace"
)

// This file checks a pull request. It works everything out afresh, and takes from a saved run only what people said.

// Review is what [Verify] finds of the change since a base.
type Review struct {
	*flow.Changes
	// Weakened has the concerns that no saved run shows as accepted.
	Weakened []flow.Concern `json:"weakened,omitempty"`
	// Runs has the saved runs in the change, as they have recorded themselves.
	Runs []*flow.Report `json:"runs,omitempty"`
	// Uncovered has the files that are not as the completed ones saw them.
	Uncovered []string `json:"uncovered,omitempty"`
}

func (r *Review) refused() bool { return len(r.Weakened) > 0 || len(r.Uncovered) > 0 }

// reviewer runs the commands of [Verify].
type reviewer struct {
	*bench
	changes *changeset.Set
	// review is nil without a base.
	review *Review
	saved  []*savedRun
}

func newReviewer(b *bench, base string, commands []verifiable) (*reviewer, error) {
	tree, err := b.look()
	if err != nil {
		return nil, err
	}
	r, source := &reviewer{bench: b}, b.sourceAt(tree, "")
	if base == "" {
		r.changes = &changeset.Set{Source: *source, Tree: tree}
		return r, nil
	}
	if commit := source.Repository.Commit(base); commit != "" && tree.InGit {
		source.Commit = source.MergeBase(commit, "HEAD")
	}
	if source.Commit == "" {
		return nil, diag.Errorf("%q names no commit that shares its history with this one", base).
			WithFix("Fetch the whole history. In GitHub Actions, give actions/checkout `fetch-depth: 0`.")
	}
	r.changes, err = source.Compare(tree)
	if err != nil {
		return nil, err
	}
	r.review = &Review{Changes: b.listOf(r.changes)}
	if err := r.readSavedRuns(); err != nil {
		return nil, err
	}
	var lines []string
	for _, c := range commands {
		lines = append(lines, c.expect.Run.String())
	}
	concerns, err := b.weakeningsIn(r.changes, judgesOf(r.changes, lines))
	r.raise(concerns)
	return r, err
}

// raise notes the concerns that no person has accepted in a saved run.
func (r *reviewer) raise(concerns []flow.Concern) {
	for _, concern := range concerns {
		isOpen := func(id string) bool {
			return !slices.ContainsFunc(r.saved, func(run *savedRun) bool { return run.showsAccepted(id) })
		}
		if slices.ContainsFunc(concern.IDs, isOpen) {
			r.review.Weakened = append(r.review.Weakened, concern)
		}
	}
}

// showsAccepted counts only an acceptance that the reviewer is shown.
func (s *savedRun) showsAccepted(id string) bool {
	return slices.ContainsFunc(s.Answers, func(a flow.Answer) bool {
		return slices.ContainsFunc(a.Concerns, func(c flow.Concern) bool { return slices.Contains(c.IDs, id) })
	})
}

func (r *reviewer) run(c verifiable) (flow.Evidence, error) {
	output := r.workspace.Path(workspace.LocalDir, "verify", c.flow.ID+"."+c.step.Name+"."+c.expect.Name+".log")
	j := job{Program: c.expect.Run, name: c.expect.Name, output: output, runsTests: runsTests(c.expect.Run, r.changes)}
	s := standard{base: &results.Results{}}
	if r.review == nil || !j.runsTests {
		return r.pass(j, s)
	}
	base, err := r.tryInCopy(j, r.changes.Commit, r.changes.Tree)
	if err != nil {
		return flow.Evidence{}, err
	}
	s.base, s.isWhole, base.IsFromCopy = base, true, true
	for _, run := range r.saved {
		if red := run.Reds(nil)[j.String()]; red != nil && red.Tests != nil && run.Phase != flow.Cancelled {
			s.mustPass = append(s.mustPass, red.Tests.Red...)
		}
	}
	evidence, err := r.pass(j, s)
	if evidence.Tests != nil && base.Count(results.Passed) == 0 {
		evidence.Note += " (no test passed in a copy of the base, so lost tests show only in the files)"
	}
	r.raise(evidence.Concerns)
	return evidence, err
}

func (r *reviewer) readSavedRuns() error {
	w, changes := r.workspace, r.changes
	var trees []versions
	for _, id := range SavedIDs(w) {
		isNew, err := changes.IsNewer(changes.Tree.Prefix + savedDir(w, id, savedLog))
		if err != nil {
			return err
		}
		if !isNew {
			continue
		}
		run, err := readSaved(w, id)
		if err != nil {
			return err
		}
		tree, err := readVersions(w, savedDir(w, id))
		if err != nil {
			return err
		}
		report := run.Recorded()
		for i, c := range report.Evidence {
			if slices.Contains(tree.Stale, c.Step+"."+c.Name) {
				report.Evidence[i].Standing = flow.StandingStale
			}
		}
		r.saved, r.review.Runs = append(r.saved, run), append(r.review.Runs, report)
		// The last gate of any other run has seen nothing.
		if run.Phase == flow.Completed {
			trees = append(trees, tree)
		}
	}
	if r.saved == nil {
		return nil
	}
	return r.findUncovered(trees)
}

// findUncovered lists each file that no completed run saw as it is: neither as its work, nor as part of its base.
func (r *reviewer) findUncovered(trees []versions) error {
	isRuntimeFile := runtimefile.Matcher(r.allKits())
	isCode := func(name string) bool {
		return !safeguard.IsKits(name) && !isRuntimeFile(strings.TrimPrefix(name, r.changes.Tree.Prefix))
	}
	// A file that git does not track is no part of a pull request, and CI may have written it.
	isInChange := func(f changeset.File) bool {
		now := r.changes.Tree.File(f.Path)
		return now == nil || now.IsTracked
	}
	present, err := versionsOf(r.changes, isCode, isInChange)
	if err != nil {
		return err
	}
	isCovered := map[string]bool{}
	for name := range present {
		isCovered[name] = false
	}
	isListed := map[string]bool{}
	for _, tree := range trees {
		for name, saved := range tree.Files {
			content, err := r.changes.Present(name)
			if err != nil {
				return err
			}
			isSame := content == nil && saved.Content == "" || content != nil &&
				(saved.Content == contentDigest(name, content) || saved.Edit != "" && saved.Edit == present[name].Edit)
			isCovered[name], isListed[name] = isCovered[name] || isSame, true
		}
	}
	for _, tree := range trees {
		sinceBase, err := r.changedSince(tree)
		if err != nil {
			return err
		}
		for name := range present {
			wasUntracked := slices.Contains(tree.Untracked, flow.ConcernID(name, present[name].Content))
			isOfBase := sinceBase != nil && sinceBase.Find(name) == nil
			isCovered[name] = isCovered[name] || !isListed[name] && (wasUntracked || isOfBase)
		}
	}
	maps.DeleteFunc(isCovered, func(_ string, covered bool) bool { return covered })
	r.review.Uncovered = slices.Sorted(maps.Keys(isCovered))
	return nil
}

// changedSince compares the tree with a saved run's base. It is nil unless that is a commit of this change.
func (r *reviewer) changedSince(tree versions) (*changeset.Set, error) {
	source := r.changes.Source
	source.Commit = source.Find(tree.Stamp, r.changes.Commit+"..HEAD", "")
	if source.Commit == "" {
		return nil, nil
	}
	return source.Compare(r.changes.Tree)
}

func contentDigest(name string, content []byte) string {
	return flow.ConcernID(codetext.Read(name, content).Digest())
}

// Markdown returns the result as text for a pull request.
func (v *Verification) Markdown() string {
	var checks []flow.Check
	for _, c := range v.Checks {
		c.Step = c.Flow + " " + c.Step
		checks = append(checks, c.Check)
	}
	verdict := "passed"
	if v.Refused() {
		verdict = "**failed**"
	}
	text := "## kit flow verify: " + verdict + "\n" + flow.Table(checks) + flow.Details(checks)
	r := v.Review
	if r == nil {
		return text
	}
	text += fmt.Sprintf("\nBase: %.12s\n", r.Base) + r.Markdown() +
		flow.ConcernsAsMarkdown("**Weakened, with no saved approval**", r.Weakened) +
		flow.FilesAsMarkdown("**The saved runs are not about this tree.** No completed run has seen these files",
			r.Uncovered)
	for _, run := range r.Runs {
		if run.Phase != flow.Completed {
			text += "\n**The saved run " + run.Run + " has not completed.**\n"
		}
	}
	if r.Runs != nil {
		text += "\nWhat follows is from the saved runs, which the author can edit. Please confirm each approval.\n"
	}
	for _, run := range r.Runs {
		run.Changes = nil // They are listed above.
		text += "\n#" + run.Markdown()
	}
	return text
}
