// Package caller tells, from the variables that AI coding tools set in their shells, whether an agent runs kit.
package caller

import "cmp"

// Agent returns the adapter of the client in whose shell kit runs, and the variable that shows it. Both are empty outside one.
func Agent(getenv func(string) string) (adapter, variable string) {
	for _, sign := range [...][2]string{
		{"CODEX_THREAD_ID", "codex-local"}, {"CODEX_SANDBOX", "codex-local"}, {"CLAUDECODE", "claude-code"}, {"GEMINI_CLI", "gemini"},
		{"COPILOT_CLI", "copilot"}, {"OPENCODE", "opencode"}, {"CURSOR_AGENT", "cursor"},
	} {
		if getenv(sign[0]) != "" {
			return sign[1], sign[0]
		}
	}
	return "", ""
}

// Conversation returns the id that hooks know the agent's conversation by, if its client tells the shell.
func Conversation(getenv func(string) string) string {
	return cmp.Or(getenv("CODEX_THREAD_ID"), getenv("CLAUDE_CODE_SESSION_ID"), getenv("COPILOT_AGENT_SESSION_ID"))
}
