package claudecode

import (
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// builtinCommands are the names that Claude Code offers after a slash in an empty project.
const builtinCommands = " agents auto-mode-setup autocompact batch claude-api clear code-review color compact config" +
	" context dataviz debug deep-research doctor effort fast fewer-permission-prompts focus goal heapdump init" +
	" insights list-agents loop mcp model output-style plugin-authoring recap reload-plugins reload-skills rename" +
	" run run-skill-generator security-review simplify team-onboarding update-config usage verify workflow-authoring "

// loseBuiltinNames reports a clash and keeps the item's name, since texts refer to it by that.
func loseBuiltinNames(req *sdk.Request, out *sdk.Output) {
	check := func(item sdk.Item) {
		if strings.Contains(builtinCommands, " "+item.Name+" ") {
			out.Lose(item, "a name of its own",
				"the client has a built-in command of that name, and offers only one of the two; "+
					"rename the item to keep both")
		}
	}
	for _, skill := range req.Skills {
		check(skill.Item)
	}
	for _, command := range req.Commands {
		check(command.Item)
	}
}
