package project

import (
	"slices"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/plugins/sdk"
)

// hideIgnored makes the files that git ignores count as absent. What kit writes
// for git to commit must be the same in every clone, and hold nothing of them.
func (in Input) hideIgnored(sets ...map[string]sdk.Fact) error {
	w := in.Current.Workspace
	var present []string
	for _, facts := range sets {
		for name, fact := range facts {
			if (fact.Exists || fact.Link != "") && paths.Confined(name) == nil {
				present = append(present, name)
			}
		}
	}
	ignored, err := w.Ignores(present)
	if err != nil || len(ignored) == 0 {
		return err
	}
	// Where git ignores the whole project, nothing of it is committed.
	if whole, err := w.Machine.GitFolder(w.Top).IsIgnored(); err != nil || whole {
		return err
	}
	for name := range ignored {
		hidden := sdk.Fact{Ignored: true}
		// Output that is written through a linked folder lands where the link leads, whoever made the link.
		if place, _ := in.Current.Resolve(name); place.Path != name && (place.Info == nil || place.Info.IsDir()) {
			hidden.Link = place.Path
		}
		for _, facts := range sets {
			if _, asked := facts[name]; asked {
				facts[name] = hidden
			}
		}
	}
	return nil
}

// sharedFacts describes files of a project, with their text, as every clone has them.
func (in Input) sharedFacts(names []string) (map[string]sdk.Fact, error) {
	facts := map[string]sdk.Fact{}
	for _, name := range names {
		fact, err := in.Current.Fact(name, true)
		if err != nil {
			return nil, err
		}
		facts[name] = fact
	}
	return facts, in.hideIgnored(facts)
}

// dropLinkedLocals keeps local output out of the files that a link leads to, which may be committed or lie elsewhere.
func (in Input) dropLinkedLocals(result *Result) {
	told := map[string]bool{}
	result.Want.Parts = slices.DeleteFunc(result.Want.Parts, func(part plan.Part) bool {
		if !part.Local {
			return false
		}
		linked, _ := in.Current.Linked(part.Path) // The plan reports a path that cannot be looked at.
		if linked && !told[part.Path] {
			told[part.Path] = true
			result.Diagnostics.Add(diag.Warnf("a client reads this link in place of the project's file, " +
				"and kit does not write through it").In(part.Path).
				WithFix("To have the kits' rules there, put a real file in its place."))
		}
		return linked
	})
}
