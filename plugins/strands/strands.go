// Package strands adds an index, flows and docs to the skills that a program on the Strands Agents SDK gets.
package strands

import (
	"path"
	"slices"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Adapter writes a folder and an index for a Strands program.
type Adapter struct{ *projector.Adapter }

// New returns the adapter for the profile of Strands.
func New(p *profile.Profile) Adapter {
	return Adapter{&projector.Adapter{Profile: p, Start: withoutMetadata, Finish: writeIndex}}
}

// Describe implements [sdk.Adapter].
func (a Adapter) Describe() sdk.Description {
	d := a.Adapter.Describe()
	d.Support = append(d.Support,
		sdk.Support{Kind: sdk.KindFlow, Where: a.Profile.Folder + "/flows"},
		sdk.Support{Kind: sdk.KindDoc, Where: a.Profile.Folder + "/docs"})
	return d
}

// withoutMetadata keeps the files that other clients need out of the skills, since none of them reads this folder.
func withoutMetadata(j *projector.Job) error {
	j.Layout.Skills.Places = slices.Clone(j.Layout.Skills.Places)
	j.Layout.Skills.Places[0].Metadata = false
	return nil
}

// Index is the content of index.json.
type Index struct {
	FormatVersion int     `json:"format_version"`
	Skills        []Entry `json:"skills"`
	Flows         []Entry `json:"flows"`
	Docs          []Entry `json:"docs"`
}

// Entry is one item. Path is relative to the index.
type Entry struct {
	Kit         string `json:"kit"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Path        string `json:"path"`
	// Manual marks a skill that only a person may invoke.
	Manual bool `json:"manual,omitempty"`
	// Skill names the skill that teaches an agent to drive a flow.
	Skill string `json:"skill,omitempty"`
}

func writeIndex(j *projector.Job) error {
	folder := j.Profile.Folder
	index := Index{FormatVersion: 1, Skills: []Entry{}, Flows: []Entry{}, Docs: []Entry{}}
	entryFor := func(item sdk.Item, segments ...string) Entry {
		return Entry{Kit: item.Kit, Name: item.Name, Description: item.Description, Path: path.Join(segments...)}
	}
	for _, skill := range j.Skills {
		entry := entryFor(skill.Item, "skills", skill.Name)
		entry.Manual = skill.Manual
		index.Skills = append(index.Skills, entry)
	}
	for _, flow := range j.Flows {
		entry := entryFor(flow.Item, "flows", flow.Kit, flow.Name+".json")
		entry.Skill = flow.Skill
		j.Out.Write(folder+"/"+entry.Path, []byte(flow.Definition), flow.Item)
		index.Flows = append(index.Flows, entry)
	}
	for _, doc := range j.Docs {
		// The whole path is kept, so that equal file names do not collide and links between documents hold.
		entry := entryFor(doc.Item, "docs", doc.Kit, doc.Path)
		j.Out.Copy(folder+"/"+entry.Path, doc.Source, doc.Item)
		index.Docs = append(index.Docs, entry)
	}
	data, err := textcodec.IndentedJSON(index)
	j.Out.Write(folder+"/index.json", data)
	return err
}
