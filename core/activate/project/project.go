// Package project is the fourth stage of a command. It asks each active adapter which files, blocks and entries
// its client needs for the bundle, and joins the answers into one wish for the plan. It writes nothing.
package project

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// Adapters finds and calls adapters.
type Adapters interface {
	// Names lists all that can be found.
	Names() []string
	// Locate returns an adapter's executable, and starts nothing.
	Locate(name string) (string, error)
	Describe(ctx context.Context, name string) (Described, error)
	Project(ctx context.Context, name string, request *sdk.Request) (*sdk.Result, error)
	// Examines lists the files that an adapter's doctor wants to see, and Diagnose asks that doctor.
	Examines(ctx context.Context, name string) ([]sdk.FactQuery, error)
	Diagnose(ctx context.Context, name string, exam *sdk.Exam) ([]sdk.Finding, error)
}

// Described is an adapter's description, with what kit has made of it.
type Described struct {
	sdk.Description
	// Profile is nil for an adapter that takes no part in the layout.
	Profile *profile.Profile
	// IsProgram means that the adapter is an executable of its own, which each user must get.
	IsProgram bool
}

// Input is what the stage works from.
type Input struct {
	Adapters Adapters
	Current  *plan.Snapshot
	// Config is the next workspace file, and Active names the adapters whose output is wanted.
	Config *state.Config
	Active []string
	// Bundle is nil if the kits did not load. The output of the active adapters then stays as it is.
	Bundle *bundle.Bundle
}

// Result is what all active adapters want.
type Result struct {
	Want plan.Want
	// Answers has an element for each active adapter.
	Answers []*Answer
	// Diagnostics has the warnings, and the errors of the adapters that failed.
	Diagnostics diag.List
}

// Output asks the adapters. In user scope, it does so for each set of clients' folders that was activated before.
func Output(ctx context.Context, in Input) (*Result, error) { return in.run(ctx, (*setups).orShell) }

// OutputWithNewFolders is [Output], and in user scope also serves the clients' folders that this shell names.
func OutputWithNewFolders(ctx context.Context, in Input) (*Result, error) {
	return in.run(ctx, (*setups).withShell)
}

// run is the stage. choose says which setups to serve in user scope.
func (in Input) run(ctx context.Context, choose func(*setups) []setup) (*Result, error) {
	if in.Bundle == nil || len(in.Active) == 0 {
		return &Result{Want: plan.Want{Unanswered: in.Active}}, nil
	}
	var result *Result
	var err error
	if in.Current.Scope == sdk.ScopeUser {
		result, err = in.askForUser(ctx, choose)
	} else {
		result, err = in.askForProject(ctx)
	}
	if err != nil {
		return nil, err
	}
	for _, answer := range result.Answers {
		if answer.Failure != nil {
			result.Want.Unanswered = append(result.Want.Unanswered, answer.Name)
			result.Diagnostics.Add(diag.From(answer.Failure)...)
		} else if d := answer.Description; d.IsProgram {
			result.Want.Programs = append(result.Want.Programs, state.AdapterPin{
				Name: answer.Name, Version: d.Version, Install: d.Install, Profile: d.Description.Profile,
			})
		}
	}
	in.addRendered(result)
	result.Want.IsSource = in.isLinkedSource
	result.Want.Inputs = in.inputs(result)
	if in.Current.IsCommitted() {
		in.dropLinkedLocals(result)
		in.tellGit(&result.Want)
		err = in.keepFormattersOff(&result.Want)
	}
	return result, cmp.Or(err, ctx.Err())
}

func (in Input) askForProject(ctx context.Context) (*Result, error) {
	in.Current = in.Current.WithoutReplacedRules(in.Bundle.Members, in.Active)
	answers, want, err := in.askAll(ctx, nil)
	want.Withheld = map[plan.Delivery]bool{}
	for _, answer := range answers {
		for item := range answer.Withheld() {
			want.Withheld[plan.Delivery{Adapter: answer.Name, Item: item}] = true
		}
	}
	return &Result{Want: want, Answers: answers}, err
}

// inputs lists the files outside the kits whose change makes the output outdated.
func (in Input) inputs(result *Result) (files []string) {
	if project := in.Current.Project; project != nil {
		files = append(files, project.Path(workspace.RecordFile))
	}
	for _, answer := range result.Answers {
		layout := cmp.Or(answer.Request.Layout, &sdk.Layout{})
		for _, sharing := range layout.Instructions {
			if sharing.Way == sdk.ByCopyBlock || sharing.Way == sdk.ByCopyRule {
				files = append(files, sharing.Source)
			}
		}
		for _, place := range layout.Rules.Places {
			if place.Repeats != "" {
				files = append(files, place.Hides[0])
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// addRendered adds what the templates among a kit's docs and assets yield, which goes into its installed copy.
func (in Input) addRendered(result *Result) {
	for _, m := range in.Bundle.Members {
		if len(m.Rendered) > 0 && m.Spec.Link {
			result.Diagnostics.Add(diag.Warnf("the templates among the docs and assets of kit %q are not rendered, "+
				"since kit writes nothing in a linked folder", m.ID).WithFix("Install the kit without --link."))
			continue
		}
		for _, f := range m.Rendered {
			name := in.Current.Path(workspace.KitsDir, m.ID, f.Path)
			result.Want.Files = append(result.Want.Files, plan.File{Path: name, Content: f})
		}
	}
}

// isLinkedSource is the test for [plan.Want.IsSource]. A linked kit can lie where a client reads, as a
// project's own folder of rules does. That client has the item already, and the output must not replace it.
func (in Input) isLinkedSource(name string, items []string) bool {
	w := in.Current.Workspace
	m := in.Bundle.InAnyLayer(kitOf(items))
	if m == nil || !m.Spec.Link {
		return false
	}
	// Whatever a client has of its own under an item's name is its version of that item.
	if m.Spec.InPlace {
		return true
	}
	inKit, err := filepath.Rel(w.Machine.GitFolder(state.SourceFolder(w, m.Spec.Source)).Dir, w.Abs(name))
	return err == nil && slices.ContainsFunc(m.Source.Files, func(f *tree.File) bool {
		return f.Source() == filepath.ToSlash(inKit)
	})
}

// kitOf returns the id of the kit that the first of some items belongs to, or "".
func kitOf(items []string) string {
	if len(items) == 0 {
		return ""
	}
	id, _, _ := strings.Cut(items[0], "/")
	return id
}
