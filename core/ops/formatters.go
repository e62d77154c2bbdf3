package ops

import (
	"path"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/formatter"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/plugins/sdk"
)

// keepFormattersOff adds to the wanted output what keeps the project's formatters from changing it.
func (d *draft) keepFormattersOff(want *plan.Want, b *bundle.Bundle) error {
	// Without an answer from every adapter the list would be too short, so the recorded one stays.
	if d.Workspace.Scope != sdk.ScopeProject || len(want.Frozen) > 0 {
		return nil
	}
	facts, err := d.sharedFacts(formatter.ConfigFiles())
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
	want.Parts = formatter.Protect(project, want.Parts, func() []formatter.Owned { return d.ownedWhole(want.Files, b) })
	for i := outputParts; i < len(want.Parts); i++ {
		want.Parts[i].Adapters = d.config.Adapters
	}
	return nil
}

// ownedWhole lists the state folder, each skill's folder, and each other file of the output, by their real paths.
func (d *draft) ownedWhole(files []plan.File, b *bundle.Bundle) []formatter.Owned {
	state := formatter.Owned{Path: d.Workspace.State, Folder: true}
	for _, m := range b.Members {
		if !m.Spec.Link {
			state.Files = append(state.Files, m.Source.Files...)
		}
	}
	skills := map[string]bool{}
	for _, f := range files {
		if path.Base(f.Path) == kit.SkillFile {
			skills[path.Dir(f.Path)] = true
		}
	}
	owned, index := []formatter.Owned{state}, map[string]int{}
	for _, f := range files {
		if paths.Within(f.Path, state.Path) {
			continue
		}
		unit := f.Path
		for dir := path.Dir(f.Path); dir != "."; dir = path.Dir(dir) {
			if skills[dir] {
				unit = dir
			}
		}
		place, _ := d.site.Resolve(unit) // The plan reports a path that cannot be followed.
		if _, listed := index[place.Path]; !listed {
			index[place.Path] = len(owned)
			owned = append(owned, formatter.Owned{Path: place.Path, Folder: skills[unit], Kit: kitOf(f.Items)})
		}
		o := &owned[index[place.Path]]
		o.Files = append(o.Files, f.Content)
	}
	return owned
}

// kitOf returns the id of the kit that the first of some items belongs to, or "".
func kitOf(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return path.Dir(items[0])
}
