// Package caller tells, from the variables that AI coding tools set in their shells, whether an agent runs kit.
package caller

import "cmp"

// signs has the variables by which the clients show themselves. The first that is set decides.
var signs = []struct{ variable, adapter string }{
	{"CODEX_THREAD_ID", "codex-local"},
	{"CODEX_SANDBOX", "codex-local"},
	{"CLAUDECODE", "claude-code"},
	{"GEMINI_CLI", "gemini"},
	{"COPILOT_CLI", "copilot"},
	{"OPENCODE", "opencode"},
	{"CURSOR_AGENT", "cursor"},
}

// Agent returns the adapter of the client in whose shell kit runs, and the variable that shows it.
// Both are empty outside such a shell.
func Agent(getenv func(string) string) (adapter, variable string) {
	for _, sign := range signs {
		if getenv(sign.variable) != "" {
			return sign.adapter, sign.variable
		}
	}
	return "", ""
}

// Conversation returns the id that hooks know the agent's conversation by, if its client tells the shell.
func Conversation(getenv func(string) string) string {
	return cmp.Or(getenv("CODEX_THREAD_ID"), getenv("CLAUDE_CODE_SESSION_ID"), getenv("COPILOT_AGENT_SESSION_ID"))
}
