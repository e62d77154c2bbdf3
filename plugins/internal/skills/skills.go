// Package skills copies skills to the folders that the active clients read.
package skills

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/internal/header"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/internal/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// codexFile is the file in a skill from which Codex takes what its picker shows, and who may invoke the skill.
const codexFile = "agents/openai.yaml"

// The clients that honour each of a skill's extras.
const (
	supportManual = layout.Codex | layout.Claude | layout.Copilot | layout.Cursor
	approveTools  = layout.Claude | layout.Copilot | layout.Windsurf | layout.Gencode
	runShell      = layout.Claude | layout.Opencode
	findNested    = layout.Codex | layout.Cursor | layout.Opencode
)

// codexSkills come with Codex.
var codexSkills = []string{
	"create-statusline", "imagegen", "match-settings-to-the-task", "openai-docs", "review-agent", "skill-creator",
	"skill-installer",
}

// Project gives the client every skill.
func Project(view layout.View, out *sdk.Output) {
	shared := view.Fill(view.SkillPlan(), func(place layout.Place) {
		for _, skill := range view.Skills {
			folder := place.Path + "/" + skill.Name
			out.Copy(folder, skill.Folder, skill.Item)
			// Every copy gets the file: opencode picks among copies at random, so they must not differ.
			if view.Clients.Has(layout.Codex) && !slices.Contains(skill.Files, codexFile) {
				out.Write(folder+"/"+codexFile, codexMetadata(skill.Item, skill.Manual), skill.Item)
			}
		}
	})
	for _, skill := range view.Skills {
		if shared {
			out.Share(skill.Item)
		}
		if skill.Manual && !supportManual.Has(view.Self) {
			loseManual(out, skill.Item)
		}
		if !approveTools.Has(view.Self) {
			prompt.LoseApproval(out, skill.Item, skill.AllowedTools)
		}
		if skill.InlineShell && !runShell.Has(view.Self) {
			out.Lose(skill.Item, "running inline shell", "the client shows a skill to its model as it is written")
		}
		if findNested.Has(view.Self) && slices.ContainsFunc(skill.Files, isNestedSkill) {
			out.Lose(skill.Item, "a SKILL.md in a subfolder as a plain file", "the client takes it for one more skill")
		}
		loseName(view, out, skill.Item)
		loseNumbered(view, out, skill)
		header.LoseSettings(out, skill.Item, view.Self.Name())
	}
}

func isNestedSkill(file string) bool { return strings.HasSuffix(file, "/SKILL.md") }

func loseManual(out *sdk.Output, item sdk.Item) {
	out.Lose(item, "disable-model-invocation", "the client offers every skill to its model")
}

func loseName(view layout.View, out *sdk.Output, item sdk.Item) {
	if view.Self == layout.Codex && slices.Contains(codexSkills, item.Name) {
		out.Lose(item, "invoking it as $NAME",
			"Codex has a skill of that name and then attaches neither, until you rename this one in workspace.hcl")
	}
}

// loseNumbered reports text that the client takes for an argument.
// It cannot be escaped here, as all clients get one copy.
func loseNumbered(view layout.View, out *sdk.Output, skill sdk.Skill) {
	const what = "a $ and a digit as text in a skill"
	bare := func(word string) bool { return strings.Trim(word[1:], "0123456789") == "" }
	switch {
	case view.Self == layout.Opencode && len(skill.Numbered) > 0:
		out.Lose(skill.Item, what, "opencode puts an argument there when a person invokes the skill, and has no escape")
	case view.Self.Has(layout.Claude|layout.Copilot) && slices.ContainsFunc(skill.Numbered, bare):
		out.Lose(skill.Item, what, `the client puts an argument there, counting from zero, unless the skill says \$1`)
	}
}

// codexMetadata returns the content of [codexFile].
func codexMetadata(item sdk.Item, manual bool) []byte {
	summary := header.Shorten(strings.Join(strings.Fields(header.Describe(item)), " "), 64)
	text := "interface:\n"
	text += "  display_name: " + header.Quote(item.Name) + "\n"
	text += "  short_description: " + header.Quote(summary) + "\n"
	if manual {
		text += "policy:\n  allow_implicit_invocation: false\n"
	}
	return []byte(text)
}

// OwnCommands returns the commands that the client is to get in its own syntax. A link can make the client read
// a folder in which another client gets commands as skills. Those skills would hide its own commands,
// so OwnCommands then calls [Commands] and returns none.
func OwnCommands(view layout.View, out *sdk.Output) []sdk.Command {
	for _, place := range view.CommandPlan().Places {
		readers := place.Serves & view.Clients
		if path.Base(place.Path) == "skills" && readers.Has(view.Self) && readers != view.Self {
			Commands(view, out, nil)
			return nil
		}
	}
	return view.Commands
}

// Commands gives the client every command as a skill that only a person invokes, unless it reads
// another client's commands. None of these clients has placeholders. The function addKeys, if set, adds to each header.
func Commands(view layout.View, out *sdk.Output, addKeys func(*header.Header)) {
	var folder layout.Place
	shared := view.Fill(view.CommandPlan(), func(place layout.Place) { folder = place })
	for _, command := range view.Commands {
		head := prompt.AsSkill(out, command)
		prompt.Model(out, command.Item, command.Model)
		loseName(view, out, command.Item)
		if addKeys == nil && !supportManual.Has(view.Self) {
			loseManual(out, command.Item)
		}
		body := prompt.Syntax{}.Body(out, command)
		if shared {
			header.LoseSettings(out, command.Item, view.Self.Name())
			out.Share(command.Item)
			continue
		}
		if addKeys != nil {
			addKeys(head)
		}
		header.Settings(out, command.Item, view.Self.Name(), head.JSON)
		out.Write(folder.Path+"/"+command.Name+"/SKILL.md", head.File(body), command.Item)
		if (folder.Serves & view.Clients).Has(layout.Codex) {
			const manual = true
			out.Write(folder.Path+"/"+command.Name+"/"+codexFile, codexMetadata(command.Item, manual), command.Item)
		}
	}
}
