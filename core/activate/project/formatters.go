package project

import (
	"path"

	"github.com/kit/kit/core/activate/formatter"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/manifest"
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
	skills := skillFolders{}
	for _, f := range files {
		skills.add(f.Path)
	}
	owned, index := []formatter.Owned{own}, map[string]int{}
	for _, f := range files {
		if paths.Within(f.Path, own.Path) {
			continue
		}
		unit := skills.unitOf(f.Path)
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

// skillFolders holds the folders of the output that are skills.
type skillFolders map[string]bool

func (s skillFolders) add(file string) {
	if path.Base(file) == manifest.SkillFile {
		s[path.Dir(file)] = true
	}
}

// unitOf returns the outermost skill that a file is in, or else the file.
func (s skillFolders) unitOf(file string) string {
	unit := file
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if s[dir] {
			unit = dir
		}
	}
	return unit
}
