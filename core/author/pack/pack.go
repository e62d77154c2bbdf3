// Package pack writes a kit as a folder that clients install as a native plugin. It reads the kit and owns the
// folder's files. What the clients need comes from a [packing.Packer].
package pack

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/profile/packing"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Request says what to pack. Dir and Out are as the user typed them.
type Request struct {
	Dir, Out string
	// Vars holds values as typed, by name.
	Vars map[string]string
}

// Plan is a plugin, and what it takes to bring a folder up to date with it.
type Plan struct {
	// Name is the name of the plugin, and of its marketplace.
	Name, Version string
	// Answers has the losses of each client.
	Answers []*project.Answer
	// Files lists all files of the plugin, and those that are no longer wanted.
	Files    []File
	Warnings diag.List

	folder *folder
}

// Make works out the plugin for a kit, and writes nothing.
func Make(m workspace.Machine, request Request, packer packing.Packer) (*Plan, error) {
	out, err := openFolder(m, request.Out)
	if err != nil {
		return nil, err
	}
	b, diags := load(m, request, out)
	if diags.HasErrors() {
		return nil, diags
	}
	member := b.Members[0]
	wanted, err := requestFor(b)
	if err != nil {
		return nil, err
	}
	record := packaging.PackRecord{Kit: wanted.Folder}
	files, err := kitFiles(member, &record)
	if err != nil {
		return nil, err
	}
	if faults := checkPrivacy(m, request, member, files, wanted.Folder); faults != nil {
		return nil, faults
	}
	for _, f := range files {
		wanted.KitFiles[strings.TrimPrefix(f.Path, wanted.Folder+"/")], _ = f.Read() // It is in memory.
	}
	result, err := packer(wanted)
	if err != nil {
		return nil, err
	}
	for _, f := range result.Files {
		files = append(files, tree.NewFile(f.Path, f.Data, f.Executable))
	}
	plan := &Plan{Name: result.Name, Version: member.Version, Warnings: diags, folder: out}
	for _, client := range result.Clients {
		answer := &project.Answer{Name: client.Adapter, Losses: append(needsKit(b), client.Losses...)}
		answer.Description.Client = client.Name
		answer.LoseOthersKeys(b.OwnKeys)
		plan.Answers = append(plan.Answers, answer)
	}
	plan.Files, err = out.compare(files, record)
	if err != nil {
		return nil, err
	}
	return plan, out.checkStrays(result.Loaded, plan.Files)
}

// requestFor returns the bundle without its flows, and without the skills and hooks that kit adds for them.
func requestFor(b *bundle.Bundle) (*packing.Request, error) {
	member := b.Members[0]
	r := &packing.Request{
		Bundle: b.WithSkillText(), Folder: path.Join("kits", member.ID), SkillFiles: map[sdk.Ref][]sdk.File{},
		KitFiles: map[string][]byte{},
	}
	r.Flows, r.Hooks = nil, nil
	r.Skills = slices.DeleteFunc(r.Skills, func(skill sdk.Skill) bool {
		return slices.ContainsFunc(b.Flows, func(f sdk.Flow) bool { return f.Skill == skill.Name })
	})
	for _, p := range member.Processes {
		r.Processes = append(r.Processes, textcodec.PlainJSON(p))
		if p.Kind == sdk.KindHook {
			item := sdk.Item{Kit: member.ID, Kind: p.Kind, Name: p.Name}
			r.Hooks = append(r.Hooks, sdk.Hook{Item: item, Event: p.Event})
		}
	}
	for _, skill := range r.Skills {
		for _, placed := range b.Sources[skill.Folder] {
			data, err := placed.File.Read()
			if err != nil {
				return nil, err
			}
			f := sdk.File{Path: placed.Path, Data: data, Executable: placed.File.Executable}
			r.SkillFiles[skill.Folder] = append(r.SkillFiles[skill.Folder], f)
		}
	}
	return r, nil
}

// kitFiles returns the kit's own files at their place in the plugin. Its hooks, servers and texts refer to them,
// and `kit install` takes the kit from them.
func kitFiles(member *bundle.Member, record *packaging.PackRecord) (files []*tree.File, err error) {
	for _, f := range member.Source.With(member.Rendered...).Files {
		data, err := f.Read()
		if err != nil {
			return nil, diag.Errorf("cannot read the file: %v", err).In(member.Source.Show(f.Path))
		}
		if member.Source.File(f.Path) == nil {
			record.Rendered = append(record.Rendered, f.Path)
		}
		files = append(files, tree.NewFile(path.Join(record.Kit, f.Path), data, f.Executable))
	}
	return files, nil
}

// needsKit returns a loss for each item whose kind is not known to work in a plugin, and for each dependency.
func needsKit(b *bundle.Bundle) (losses []sdk.Loss) {
	member := b.Members[0]
	carried := []sdk.Kind{
		sdk.KindSkill, sdk.KindCommand, sdk.KindAgent, sdk.KindRule, sdk.KindHook, sdk.KindServer, sdk.KindPermissions,
	}
	for _, kind := range manifest.Kinds() {
		// Plain files are among the kit's own, where texts find them.
		if slices.Contains(carried, kind.Name) || kind.Form == manifest.PlainFiles {
			continue
		}
		for _, declared := range member.Declared(kind) {
			item := sdk.Item{Kit: member.ID, Kind: kind.Name, Name: declared.Name}
			losses = append(losses, sdk.Loss{Item: item.ID(), What: sdk.WholeItem, Why: kind.Noun + "s need kit"})
		}
	}
	for _, dependency := range member.Dependencies {
		losses = append(losses, sdk.Loss{
			Item: member.ID + "/dependency." + dependency.ID, What: "a kit that this one depends on",
			Why: "a plugin holds one kit, so pack that one too and have people install both",
		})
	}
	for _, p := range member.Processes {
		if len(p.Command) > 0 && slices.Equal(p.Command[0], sdk.Value{{Text: "kit"}}) {
			losses = append(losses, sdk.Loss{
				Item: member.ID + "/" + p.Address(), What: "working without kit", Why: "its command is kit itself",
			})
		}
	}
	for _, item := range member.Items {
		if slices.Contains(carried, item.Kind) && tellsToRunKit(item) {
			losses = append(losses, sdk.Loss{
				Item: member.ID + "/" + item.Address(), What: "working without kit",
				Why: "it tells the model to run kit",
			})
		}
	}
	return losses
}

var kitCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)(^[ \t$]*|[`(]|&& |\\| )kit " +
		`(activate|adapter|deactivate|doctor|explain|flow|fmt|import|init|inspect|install|knowledge|list|model|new|` +
		`pack|runtime|status|trust|uninstall|update|validate)\b`)
})

// tellsToRunKit reports whether an item's texts have one of kit's commands as code.
func tellsToRunKit(item *kit.Item) bool {
	if item.Doc != nil && kitCommand().MatchString(item.Doc.Body) {
		return true
	}
	return slices.ContainsFunc(item.Files, func(f *tree.File) bool {
		data, _ := f.Read() // Copying the file has reported that it cannot be read.
		return kitCommand().Match(data)
	})
}
