package pack

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile/packing"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// This file keeps the paths and the names in an item's text true, once the item lies in a plugin.

const skillFile = "SKILL.md"

// dataFolder is the same for all clients, since only some of them give a plugin one.
func (p *plugin) dataFolder() string { return "$HOME/.local/share/agent-plugins/" + p.name }

// fillPaths puts the kit's folders into a text. top is the plugin's folder.
func (p *plugin) fillPaths(text, top string) string {
	// On Windows, kit has taken the stand-ins for relative paths, and has put the project's folder before them.
	project := braced(clients.Reference().Hooks.ProjectVariable) + "/"
	root := top + "/" + p.Folder
	return strings.NewReplacer(
		project+packing.Root, root, packing.Root, root,
		project+packing.Data, p.dataFolder(), packing.Data, p.dataFolder(),
	).Replace(text)
}

// withPaths completes a text that is no skill, and that is for this client alone.
func (j *job) withPaths(text string, items []string) string {
	isRule := len(items) > 0 && strings.HasPrefix(path.Base(items[0]), string(sdk.KindRule)+".")
	if j.isReference() {
		text = j.withPluginNames(text)
	}
	switch {
	case j.isReference() && !isRule:
		return j.fillPaths(text, braced(j.profile.Plugin.RootVariable))
	case j.isExtension:
		return j.fillPaths(text, j.extensionFolder())
	}
	if isRule && !j.hasRules {
		// The text is that of all rules.
		items = nil
		for _, rule := range j.Rules {
			if strings.Contains(rule.Body, packing.Root) {
				items = append(items, rule.ID())
			}
		}
	}
	if strings.Contains(text, packing.Root) {
		j.lose(items, "the path of the kit's folder",
			"the client does not fill in a plugin's folder there, so the model has to look for it")
	}
	return j.fillPaths(text, "<the folder of the plugin "+j.name+">")
}

// fitCommands keeps the kit's files within reach of an extension's commands, which lie outside the project.
func (j *job) fitCommands(req *sdk.Request) {
	fit := func(item sdk.Item, parts []sdk.Part) []sdk.Part {
		parts = slices.Clone(parts)
		for i, part := range parts {
			switch {
			case !strings.Contains(part.Text, packing.Root):
			case part.Kind == sdk.PartShell:
				// A tilde would stay as it is within quotes.
				parts[i].Text = j.fillPaths(part.Text, strings.Replace(j.extensionFolder(), "~", "$HOME", 1))
			case part.Kind == sdk.PartFile:
				parts[i] = sdk.Part{Kind: sdk.PartText, Text: prompt.Code(part.Text)}
				j.report.Lose(item, "including a file of the kit",
					"the client includes only the project's files, so the model is given the path")
			}
		}
		return parts
	}
	req.Commands, req.Skills = slices.Clone(req.Commands), slices.Clone(req.Skills)
	for i, command := range req.Commands {
		req.Commands[i].Body = fit(command.Item, command.Body)
	}
	for i, skill := range req.Skills {
		req.Skills[i].AsCommand = fit(skill.Item, skill.AsCommand)
	}
}

// extensionFolder is where the client installs the plugin.
func (j *job) extensionFolder() string { return j.profile.Plugin.Extensions + "/" + j.name }

// writeSkill writes a skill that any client may read. Only the reference client fills in its variables,
// so a note says what they stand for. The note stays true where they are filled in.
func (p *plugin) writeSkill(folder string, files []sdk.File) {
	reference := clients.Reference()
	top, own := braced(reference.Plugin.RootVariable), reference.Skills.Variables[0]
	mentions := func(word string) bool {
		return slices.ContainsFunc(files, func(f sdk.File) bool {
			return path.Ext(f.Path) == ".md" && strings.Contains(string(f.Data), word)
		})
	}
	var notes string
	if mentions(packing.Root) {
		up := strings.TrimSuffix(strings.Repeat("../", strings.Count(folder, "/")+1), "/")
		notes += fmt.Sprintf("\nThe plugin's folder, `%s`, is at `%s` from the folder of this skill.\n", top, up)
	}
	if mentions(own) {
		notes += fmt.Sprintf("\n`%s` is the folder of this skill.\n", own)
	}
	for _, f := range files {
		switch {
		case f.Path == skillFile:
			f.Data = []byte(p.withPluginNames(p.fillPaths(string(f.Data), top)) + notes)
		case path.Ext(f.Path) == ".md" || strings.Contains(string(f.Data), packing.Root):
			f.Data = []byte(p.fillPaths(string(f.Data), top))
		}
		f.Path = path.Join(folder, f.Path)
		p.files[f.Path] = f
	}
}

// serverInPlugin is how the names of a server's tools start in the reference client, which adds the plugin's name.
func (p *plugin) serverInPlugin(server string) string {
	return strings.TrimSuffix(fmt.Sprintf(clients.Reference().Plugin.ServerTool, p.name, server, ""), "__")
}

// withPluginNames gives the kit's servers, agents and skills the names that they have in the reference client.
// A limit that named one of them as the kit does would not hold there.
func (p *plugin) withPluginNames(text string) string {
	// Each pattern starts with some sign, which few texts have.
	replace := func(sign, before, name, after, newName string) {
		if strings.Contains(text, sign) && strings.Contains(text, name) {
			pattern := regexp.MustCompile(`(?m)(` + before + `)` + regexp.QuoteMeta(name) + `(` + after + `)`)
			text = pattern.ReplaceAllString(text, "${1}"+newName+"${2}")
		}
	}
	for _, server := range p.Servers {
		replace("mcp__", `\b`, "mcp__"+server.Name, `__|[^\w-]|$`, p.serverInPlugin(server.Name))
	}
	for _, agent := range p.Agents {
		for _, tool := range []string{"Agent", "Task"} {
			replace(tool+"(", `\b`+tool+`\((?:[\w:-]+, *)*`, agent.Name, `[,)]`, p.name+":"+agent.Name)
		}
		replace("agent:", `^agent: *["']?`, agent.Name, `["']?\s*$`, p.name+":"+agent.Name)
	}
	for _, item := range append(sdk.ItemsOf(p.Skills), sdk.ItemsOf(p.Commands)...) {
		replace("Skill(", `\bSkill\(`, item.Name, `[ :)]`, p.name+":"+item.Name)
	}
	return text
}
