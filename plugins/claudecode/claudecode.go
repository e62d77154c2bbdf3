// Package claudecode adds to the profile of Claude Code what only that client needs.
package claudecode

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/agents"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
)

const claudeFile = "CLAUDE.md"

// hiddenFolder holds files that other clients must not read. Only Claude Code looks into folders that start with a dot.
const hiddenFolder = ".claude-only"

// New returns the adapter for Claude Code's profile.
func New(p *profile.Profile) *projector.Adapter {
	return &projector.Adapter{
		Profile: p, Start: start, Agent: writeAgent, Rule: writeRule, Finish: importAgentsFile,
		Examined: examined(), Check: check,
	}
}

// start leaves a CLAUDE.md that git ignores alone, since [importAgentsFile] brings the rules past it.
func start(j *projector.Job) error {
	places := slices.Clone(j.Layout.Rules.Places)
	for i := range places {
		places[i].Personal = ""
	}
	j.Layout.Rules.Places = places
	return nil
}

// hasClaudeFile reports whether the project has a file that Claude Code reads in place of AGENTS.md.
func hasClaudeFile(req *sdk.Request) bool {
	return req.Exists(claudeFile) || req.Exists(".claude/"+claudeFile)
}

// importAgentsFile writes a rule that imports AGENTS.md, which Claude Code ignores for anyone who has a
// CLAUDE.local.md. That does no harm to the others, since Claude Code loads a file only once.
func importAgentsFile(j *projector.Job) error {
	if len(j.InstructionFiles) > 0 && !hasClaudeFile(j.Request) {
		j.Out.Write(j.Profile.Rules.Dir+"/"+hiddenFolder+"/agents.md", []byte("@../../../"+profile.AgentsFile+"\n"))
	}
	return nil
}

// writeRule hides a rule from Copilot, which reads this folder too and has a copy of its own.
// The folder above the hidden one lets a person who lists the rules see that there are more.
func writeRule(j *projector.Job, rule sdk.Rule) error {
	hasText := func(file projector.InstructionFile) bool {
		return slices.ContainsFunc(file.Items, func(item sdk.Item) bool { return item.ID() == rule.ID() })
	}
	switch {
	case !j.Active("copilot") || j.IsUser():
	case len(rule.Paths) > 0:
		return j.WriteRuleAs("by-path/"+hiddenFolder+"/"+rule.Name, rule)
	case !slices.ContainsFunc(j.InstructionFiles, hasText):
		// A personal rule, or one of the project's own, cannot go into the file that the two would share.
		return j.WriteRuleAs("always/"+hiddenFolder+"/"+rule.Name, rule)
	}
	return j.WriteRule(rule)
}

// writeAgent passes the lists of tools on as they are, since kit spells them as Claude Code does.
func writeAgent(j *projector.Job, agent sdk.Agent) error {
	b := j.Profile.Agents
	var head projector.Header
	head.Set("name", strings.ReplaceAll(agent.Name, ":", "-"))
	head.Set("description", header.Describe(agent.Item))
	switch {
	case len(agent.Tools) > 0:
		head.Set(b.ToolsKey, strings.Join(agent.Tools, ", "))
	case agent.Restricted:
		head.Set(b.ToolsKey, []string{})
	}
	head.Set(b.DeniedKey, strings.Join(agent.DeniedTools, ", "))
	if slices.ContainsFunc(agent.Tools, func(element string) bool { return agents.Parse(element).Pattern != "" }) {
		j.Out.Lose(agent.Item, "the pattern that limits a tool",
			"Claude Code grants the whole tool, and asks before each use as usual")
	}
	head.Set("model", prompt.Model(j.Out, agent.Item, agent.Model, b.Models...))
	head.Set(b.TurnsKey, agent.MaxTurns)
	name := agent.Name
	// Copilot reads this folder too, and would warn of these keys.
	hasOwnKeys := agent.MaxTurns > 0 || len(agent.DeniedTools) > 0 || agent.Settings[j.Profile.Name] != ""
	if hasOwnKeys && j.Active("copilot") && !j.IsUser() {
		name = hiddenFolder + "/" + name
	}
	return j.WriteItem(b.Folder, name, agent.Item, head, agent.Body)
}
