// Command kit-adapter-acme activates kits in acme.
package main

import (
	"fmt"
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

func main() { sdk.Serve(adapter{}) }

type adapter struct{}

func (adapter) Describe() sdk.Description {
	return sdk.Description{
		Name: "acme", Client: "acme", Version: "0.1.0",
		Markers: []string{".acme"},
		Roots:   []sdk.Root{{Name: "acme", Home: ".acme"}},
		Support: []sdk.Support{
			{Kind: sdk.KindSkill, Where: ".acme/skills"},
			{Kind: sdk.KindCommand, Where: ".acme/commands"},
			{Kind: sdk.KindRule, Where: ".acme/rules"},
		},
	}
}

// Project must put each item into the output, or report it as a loss.
func (adapter) Project(req *sdk.Request, out *sdk.Output) error {
	dir := ".acme/"
	if req.Scope == sdk.ScopeUser {
		dir = "acme/" // the root's name stands for its folder
	}
	for _, skill := range req.Skills {
		out.Copy(dir+"skills/"+skill.Name, skill.Folder, skill.Item)
	}
	for _, command := range req.Commands {
		text := fmt.Sprintf("---\ndescription: %q\n---\n%s", command.Description, prompt(command))
		out.Write(dir+"commands/"+command.Name+".md", []byte(text), command.Item)
	}
	for _, rule := range req.Rules {
		text := "# " + rule.Name + "\n\n"
		if len(rule.Paths) > 0 {
			text += "Only for files that match " + strings.Join(rule.Paths, " or ") + ":\n\n"
		}
		out.Write(dir+"rules/"+rule.Name+".md", []byte(text+rule.Body), rule.Item)
	}
	for _, agent := range req.Agents {
		out.Lose(agent.Item, "the agent", "acme has no subagents")
	}
	for _, hook := range req.Hooks {
		out.Lose(hook.Item, "the hook", "acme has no hooks")
	}
	for _, server := range req.Servers {
		out.Lose(server.Item, "the server", "acme has no MCP servers")
	}
	return nil
}

// prompt puts a command's placeholders into words.
func prompt(command sdk.Command) string {
	var text strings.Builder
	for _, part := range command.Body {
		switch part.Kind {
		case sdk.PartArguments:
			text.WriteString("(the user's arguments)")
		case sdk.PartArgument:
			fmt.Fprintf(&text, "(the user's argument %d)", part.Position)
		case sdk.PartShell:
			fmt.Fprintf(&text, "(the output of `%s`)", part.Text)
		default:
			text.WriteString(part.Text)
		}
	}
	return text.String()
}
