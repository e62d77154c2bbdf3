package main

import "strings"

// tool is a program that does the job, and how to ask it to.
type tool struct {
	name string
	layout
	// settings holds the tool's own files, by path.
	settings map[string]string
	// first is the commands of the first activation, and again and check are those with nothing to do.
	first        [][]string
	again, check []string
}

var adapters = []string{"codex-local", "gemini", "copilot", "cursor", "claude-code"}

func kitTool() tool {
	const manifest = "kit \"bench\" {\n  name     = \"Benchmark\"\n  discover = true\n}\n"
	return tool{
		name: "kit",
		layout: layout{
			dir:     "bench",
			command: plainCommand,
			agent:   agentIn("agents", "tools", strings.Join(agentTools, ", ")),
			rule:    ruleWith("paths"),
		},
		settings: map[string]string{"bench/kit.hcl": manifest},
		first:    [][]string{{"install", "--link", "./bench"}, {"activate", "--adapter", strings.Join(adapters, ",")}},
		again:    []string{"activate"},
		check:    []string{"activate", "--check"},
	}
}

func peers() []tool {
	agentsync := []string{"apply", "--scope", "project"}
	ruler := []string{"apply", "--no-gitignore"}
	return []tool{{
		name: "agentsync",
		layout: layout{
			dir:     ".agentsync",
			command: plainCommand,
			agent:   agentIn("subagents", "tools", strings.Join(agentTools, ", ")),
			rule:    func(_ item, body string) (string, string) { return "memory/AGENTS.md", body + "\n" },
		},
		settings: map[string]string{".agentsync/agentsync.toml": "[agents]\n" +
			strings.Join([]string{"codex", "gemini", "copilot", "cursor", "claude", ""}, " = { enabled = true }\n")},
		first: [][]string{agentsync}, again: agentsync, check: []string{"status", "--scope", "project", "--exit-code"},
	}, {
		name: "rulesync",
		layout: layout{
			dir: ".rulesync",
			command: func(it item, body string) (string, string) {
				hint := map[string]string{"argument-hint": "[path]"}
				return "commands/" + it.name + ".md", markdown(body, "description", it.description, "claudecode", hint)
			},
			agent: agentIn("subagents", "claudecode", map[string][]string{"tools": agentTools}),
			rule:  ruleWith("globs"),
		},
		// It has no target for Gemini CLI, so another that writes as much stands in.
		settings: map[string]string{"rulesync.jsonc": `{
			"targets": ["antigravity-cli", "codexcli", "copilot", "cursor", "claudecode"],
			"features": ["rules", "commands", "subagents", "skills"], "delete": true}`},
		first: [][]string{{"generate"}}, again: []string{"generate"}, check: []string{"generate", "--check"},
	}, {
		name: "ruler",
		layout: layout{
			dir:   ".ruler",
			agent: agentIn("agents", "tools", agentTools),
			rule:  func(it item, body string) (string, string) { return it.name + ".md", body },
		},
		settings: map[string]string{
			".ruler/ruler.toml": `default_agents = ["codex", "gemini-cli", "copilot", "cursor", "claude"]` +
				"\n[agents]\nenabled = true\n",
		},
		first: [][]string{ruler}, again: ruler,
	}}
}
