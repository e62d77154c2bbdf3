// Package strands is the adapter for programs built on the Strands Agents SDK, which load what they are told to.
package strands

import (
	"encoding/json"
	"path"

	"github.com/kit/kit/plugins/sdk"
)

// Name is the adapter's name.
const Name = "strands-local"

const folder = ".kit/projections/strands"

// Adapter writes a folder and an index for a Strands program.
type Adapter struct{}

// Describe implements [sdk.Adapter].
func (Adapter) Describe() sdk.Description {
	return sdk.Description{
		Name: Name, Client: "Strands Agents", Version: "1.0.0",
		Proof: "documentation only",
		Usage: "load " + folder + "/index.json in your program",
		Support: []sdk.Support{
			{Kind: sdk.KindSkill, Where: folder + "/skills"},
			{Kind: sdk.KindFlow, Where: folder + "/flows"},
			{Kind: sdk.KindDoc, Where: folder + "/docs"},
		},
	}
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

// Project implements [sdk.Adapter].
func (Adapter) Project(req *sdk.Request, out *sdk.Output) error {
	index := Index{FormatVersion: 1, Skills: []Entry{}, Flows: []Entry{}, Docs: []Entry{}}
	entryFor := func(item sdk.Item, segments ...string) Entry {
		return Entry{Kit: item.Kit, Name: item.Name, Description: item.Description, Path: path.Join(segments...)}
	}
	for _, skill := range req.Skills {
		entry := entryFor(skill.Item, "skills", skill.Name)
		entry.Manual = skill.Manual
		out.Copy(folder+"/"+entry.Path, skill.Folder, skill.Item)
		index.Skills = append(index.Skills, entry)
	}
	for _, flow := range req.Flows {
		entry := entryFor(flow.Item, "flows", flow.Kit, flow.Name+".json")
		entry.Skill = flow.Skill
		out.Write(folder+"/"+entry.Path, []byte(flow.Definition), flow.Item)
		index.Flows = append(index.Flows, entry)
	}
	for _, doc := range req.Docs {
		// The whole path is kept, so that equal file names do not collide and links between documents hold.
		entry := entryFor(doc.Item, "docs", doc.Kit, doc.Path)
		out.Copy(folder+"/"+entry.Path, doc.Source, doc.Item)
		index.Docs = append(index.Docs, entry)
	}
	loseTheRest(req, out)
	data, err := json.MarshalIndent(index, "", "  ")
	out.Write(folder+"/index.json", append(data, '\n'))
	return err
}

func loseTheRest(req *sdk.Request, out *sdk.Output) {
	lose := func(item sdk.Item) {
		out.Lose(item, "the whole item", "a Strands program takes only skills, flows and docs from files")
	}
	for _, command := range req.Commands {
		lose(command.Item)
	}
	for _, agent := range req.Agents {
		lose(agent.Item)
	}
	for _, rule := range req.Rules {
		lose(rule.Item)
	}
	for _, hook := range req.Hooks {
		lose(hook.Item)
	}
	for _, server := range req.Servers {
		lose(server.Item)
	}
}
