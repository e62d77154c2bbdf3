// Package codex adds to the profile of OpenAI's Codex CLI what only that client needs.
package codex

import (
	"math/bits"
	"slices"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/sdk"
)

// Name is the adapter's name.
const Name = "codex-local"

const (
	projectConfig = ".codex/config.toml"
	overrideFile  = "AGENTS.override.md"
)

// builtinSkills come with Codex.
var builtinSkills = []string{
	"create-statusline", "imagegen", "match-settings-to-the-task", "openai-docs", "review-agent", "skill-creator",
	"skill-installer",
}

// adapter lets the checks of "kit doctor" ask the projector what it writes.
type adapter struct{ *projector.Adapter }

// New returns the adapter for Codex's profile.
func New(p *profile.Profile) *projector.Adapter {
	a := adapter{&projector.Adapter{
		Profile: p, Start: showSkills, Server: writeServer, Permissions: writePermissions, Finish: raiseBudget,
		Examined: examined(),
	}}
	a.Check = a.check
	return a.Adapter
}

func configFile(j *projector.Job) string { return j.Profile.RootPath(j.Profile.MCP.File) }

// showSkills has Codex show the skills' descriptions. By default the model sees only their names,
// and so cannot tell when one applies.
func showSkills(j *projector.Job) error {
	if len(j.Skills) > 0 {
		key := []string{"features", "omit_skill_descriptions"}
		j.Entry(sdk.Entry{Path: configFile(j), Key: key, Default: true}, false)
	}
	for _, skill := range j.Skills {
		loseBuiltinName(j.Out, skill.Item)
	}
	for _, command := range j.Commands {
		loseBuiltinName(j.Out, command.Item)
	}
	return nil
}

func loseBuiltinName(out *sdk.Output, item sdk.Item) {
	if slices.Contains(builtinSkills, item.Name) {
		out.Lose(item, "invoking it as $NAME",
			"Codex has a skill of that name and then attaches neither, until you rename this one in workspace.hcl")
	}
}

// raiseBudget lets Codex read all of a project's file that is too long, with the rules or without.
func raiseBudget(j *projector.Job) error {
	budget := j.Profile.Instructions.Budget
	size := 0
	var items []sdk.Item
	for _, file := range j.InstructionFiles {
		if !j.IsUser() && file.FullSize > budget {
			size, items = max(size, file.FullSize), append(items, file.Items...)
		}
	}
	if size > 0 {
		// The limit is a power of two, so that the value seldom changes and nested files have room too.
		limit := 1 << bits.Len(uint(size+budget/2))
		j.Entry(sdk.Entry{Path: projectConfig, Key: []string{"project_doc_max_bytes"}, Default: true}, limit, items...)
	}
	return nil
}
