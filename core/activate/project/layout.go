package project

import (
	"github.com/kit/kit/core/activate/nested"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/layout"
	"github.com/kit/kit/plugins/sdk"
)

// arrangement is all that decides where the items of the adapters with a profile go.
type arrangement struct {
	clients *layout.Clients
	facts   map[string]sdk.Fact
	// shares means that the project's instructions are shared, and nested lists the subfolders that have some.
	shares bool
	nested []string
}

func newArrangement(view *plan.Snapshot, moved []string, answers []*Answer) *arrangement {
	var profiles []*profile.Profile
	for _, answer := range answers {
		if p := profileOf(view, answer); p != nil {
			profiles = append(profiles, p)
		}
	}
	return &arrangement{clients: layout.Of(view.Scope, moved, profiles...), facts: map[string]sdk.Fact{}}
}

// ask looks at the files that the layout depends on. all holds the roots of every active adapter.
func (a *arrangement) ask(view *plan.Snapshot, all roots, sharesInstructions bool) (err error) {
	if view.Scope != sdk.ScopeUser {
		all = nil
	}
	for _, query := range a.clients.Queries() {
		a.facts[query.Path], err = all.fact(view, all, query)
		if err != nil {
			return err
		}
	}
	if view.Scope == sdk.ScopeProject && sharesInstructions {
		return a.askForSharing(view)
	}
	return nil
}

// askForSharing looks at the project's own instructions too.
func (a *arrangement) askForSharing(view *plan.Snapshot) (err error) {
	a.shares = true
	a.nested, err = nested.Folders(view.Workspace)
	if err != nil {
		return err
	}
	for _, file := range a.clients.SharingQueries(a.nested) {
		if _, isKnown := a.facts[file]; !isKnown {
			a.facts[file], err = view.Fact(file, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// profileOf returns an adapter's profile, or nil. In a project, one that this machine lacks has that of the lock,
// so that the others' output stays as it is for everyone else.
func profileOf(view *plan.Snapshot, answer *Answer) *profile.Profile {
	if answer.Failure == nil {
		return answer.Description.Profile
	}
	if pin := state.FindAdapter(view.Lock.Adapters, answer.Name); pin != nil && view.Scope == sdk.ScopeProject {
		return pin.ParseProfile()
	}
	return nil
}

// share settles how each client gets the project's instructions.
func (a *arrangement) share() {
	if a.shares {
		a.facts = a.clients.Share(a.facts, a.nested)
	}
}

// solve gives each adapter its part of the layout.
func (a *arrangement) solve(answers []*Answer) {
	solution := a.clients.Solve(a.facts)
	for _, answer := range answers {
		answer.Request.Layout = solution.For[answer.Name]
		answer.LayoutNotes = solution.Notes
		answer.GivesUpSharedSkills = solution.WithoutSharedSkills && len(answer.Request.Skills) > 0
	}
}
