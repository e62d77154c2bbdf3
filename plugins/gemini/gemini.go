// Package gemini adds to the profile of Google's Gemini CLI what only that client needs.
package gemini

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/agents"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/sdk"
)

// adapter lets the checks of "kit doctor" ask the projector what it writes.
type adapter struct{ *projector.Adapter }

// New returns the adapter for Gemini's profile.
func New(p *profile.Profile) *projector.Adapter {
	a := adapter{&projector.Adapter{
		Profile: p, Start: loseBuiltinNames, Agent: writeAgent, Permissions: writePermissions, Decode: decode,
		Facts:    settingsQueries(),
		Examined: examined(),
	}}
	a.Check = a.check
	return a.Adapter
}

// builtinCommands keep their names, and a kit's command of the same name gets a prefix.
var builtinCommands = []string{
	"about", "agents", "auth", "bug", "chat", "clear", "commands", "compress", "copy", "directory", "docs", "editor",
	"extensions", "footer", "help", "hooks", "ide", "init", "mcp", "memory", "model", "permissions", "plan", "policies",
	"privacy", "quit", "restore", "resume", "rewind", "settings", "shortcuts", "skills", "stats", "tasks", "theme",
	"tools", "upgrade", "vim", "voice",
}

func loseBuiltinNames(j *projector.Job) error {
	for _, command := range j.Commands {
		if slices.Contains(builtinCommands, command.Name) {
			j.Out.Lose(command.Item, "the command's name",
				"Gemini has a command of that name, and offers this one as /workspace.NAME or /user.NAME")
		}
	}
	return nil
}

// agentName keeps to the characters that Gemini accepts. It skips a file whose name starts with an underscore.
func agentName(p *profile.Profile, agent sdk.Agent) string {
	name := strings.ToLower(header.PlainName(agents.Name(agent, p.Agents.Reserved...)))
	if strings.HasPrefix(name, "_") {
		return "agent" + name
	}
	return name
}

func writeAgent(j *projector.Job, agent sdk.Agent) error {
	agents.LoseName(j.Out, agent, j.Profile.Agents.Reserved...)
	if body := defuseInputs(agent.Body); body != agent.Body {
		agent.Body = body
		j.Out.Lose(agent.Item, "the exact spelling of ${NAME}",
			"Gemini would take it for a missing input and fail, so it is written $NAME or ${ name }")
	}
	return j.WriteAgentAs(agentName(j.Profile, agent), agent)
}

// defuseInputs respells each "${word}" so that it means the same: "$WORD" for what
// looks like a shell variable, and otherwise "${ word }" as in a JavaScript template.
func defuseInputs(text string) string {
	notWord := func(r rune) bool { return r == '-' || header.Unusual(r) }
	pieces := strings.Split(text, "${")
	for i, piece := range pieces[1:] {
		word, after, closed := strings.Cut(piece, "}")
		switch {
		case !closed || word == "" || strings.ContainsFunc(word, notWord):
			pieces[i+1] = "${" + piece
		case word == strings.ToUpper(word) && (after == "" || notWord(rune(after[0]))):
			pieces[i+1] = "$" + word + after
		default:
			pieces[i+1] = "${ " + word + " }" + after
		}
	}
	return strings.Join(pieces, "")
}
