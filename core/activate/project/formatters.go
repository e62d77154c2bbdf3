package project

import (
	"github.com/kit/kit/core/activate/formatter"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/state/record"
)

// keepFormattersOff adds to the wanted output what keeps the project's formatters from changing it.
func (in Input) keepFormattersOff(want *plan.Want) error {
	// Without an answer from every adapter the list would be too short, so the recorded one stays.
	if len(want.Unanswered) > 0 {
		return nil
	}
	facts, err := in.sharedFacts(formatter.ConfigFiles())
	if err != nil {
		return err
	}
	project := formatter.Project{}
	for name, fact := range facts {
		// A link may lead to a file that several projects share.
		if fact.Exists && fact.Link == "" {
			project[name] = fact.Text
		}
	}
	outputParts := len(want.Parts)
	owned := func() []formatter.Owned { return in.ownedWhole(want.Files) }
	want.Parts = formatter.Protect(project, want.Parts, owned)
	for i := outputParts; i < len(want.Parts); i++ {
		want.Parts[i].Adapters = in.Active
	}
	return nil
}

// ownedWhole lists the state folder, each skill's folder, and each other file of the output, by their real paths.
func (in Input) ownedWhole(files []plan.File) []formatter.Owned {
	own := formatter.Owned{Path: in.Current.State, Folder: true}
	for _, m := range in.Bundle.Members {
		if !m.Spec.Link {
			own.Files = append(own.Files, m.Source.Files...)
		}
	}
	skills := record.SkillFolders{}
	for _, f := range files {
		skills.Add(f.Path)
	}
	owned, index := []formatter.Owned{own}, map[string]int{}
	for _, f := range files {
		if paths.Within(f.Path, own.Path) {
			continue
		}
		unit := skills.UnitOf(f.Path)
		place, _ := in.Current.Resolve(unit) // The plan reports a path that cannot be followed.
		if _, listed := index[place.Path]; !listed {
			index[place.Path] = len(owned)
			owned = append(owned, formatter.Owned{Path: place.Path, Folder: skills[unit], Kit: kitOf(f.Items)})
		}
		o := &owned[index[place.Path]]
		o.Files = append(o.Files, f.Content)
	}
	return owned
}
