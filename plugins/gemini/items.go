package gemini

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/kit/kit/plugins/internal/agents"
	"github.com/kit/kit/plugins/internal/header"
	"github.com/kit/kit/plugins/internal/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// builtinCommands keep their names, and a kit's command of the same name gets a prefix.
var builtinCommands = []string{
	"about", "agents", "auth", "bug", "chat", "clear", "commands", "compress", "copy", "directory", "docs", "editor",
	"extensions", "footer", "help", "hooks", "ide", "init", "mcp", "memory", "model", "permissions", "plan", "policies",
	"privacy", "quit", "restore", "resume", "rewind", "settings", "shortcuts", "skills", "stats", "tasks", "theme",
	"tools", "upgrade", "vim", "voice",
}

// builtinAgents win over a file of the same name.
var builtinAgents = []string{"cli_help", "codebase_investigator", "generalist"}

func commandFile(out *sdk.Output, command sdk.Command) ([]byte, error) {
	if slices.Contains(builtinCommands, command.Name) {
		out.Lose(command.Item, "the command's name",
			"Gemini has a command of that name, and offers this one as /workspace.NAME or /user.NAME")
	}
	prompt.LoseApproval(out, command.Item, command.AllowedTools)
	prompt.Model(out, command.Item, command.Model)
	header.LoseSettings(out, command.Item, Name)
	syntax := prompt.Syntax{
		Arguments: "{{args}}",
		File:      func(path, _ string) string { return inBraces("@", path) },
		Shell:     func(command string) string { return inBraces("!", command) },
		Escape:    escape,
	}
	return toml.Marshal(struct {
		Description string `toml:"description"`
		Prompt      string `toml:"prompt,multiline"`
	}{header.Describe(command.Item), syntax.Body(out, command) + "\n"})
}

// inBraces returns "" unless the text's own braces pair up, since Gemini finds the end by counting.
func inBraces(sign, text string) string {
	depth := 0
	for _, r := range text {
		switch r {
		case '{':
			depth++
		case '}':
			depth--
			if depth < 0 {
				return ""
			}
		}
	}
	if depth > 0 {
		return ""
	}
	return sign + "{" + text + "}"
}

// emptyShell is inline shell without a command. Gemini removes it unrun, after it has looked for its other syntax.
const emptyShell = "!{}"

// escape breaks up literal text that Gemini would act on. It also separates a "!" or "@" from a placeholder
// that follows it, since the placeholder may begin with a brace.
func escape(text string) string {
	for _, sign := range []string{"!", "@"} {
		text = strings.ReplaceAll(text, sign+"{", sign+emptyShell+"{")
		text = strings.ReplaceAll(text, sign+prompt.PlaceholderMark, sign+emptyShell+prompt.PlaceholderMark)
	}
	return strings.ReplaceAll(text, "{{args}}", "{{"+emptyShell+"args}}")
}

// tools serves both for agents' lists and for hooks.
var tools = []agents.Tool{
	{Claude: "Read", Native: "read_file"}, {Claude: "Write", Native: "write_file"}, {Claude: "Edit", Native: "replace"},
	{Claude: "Glob", Native: "glob"}, {Claude: "Glob", Native: "list_directory"},
	{Claude: "Grep", Native: "grep_search"},
	{Claude: "Bash", Native: "run_shell_command"}, {Claude: "WebFetch", Native: "web_fetch"},
	{Claude: "WebSearch", Native: "google_web_search"}, {Claude: "Task", Native: "invoke_agent"},
	{Claude: "Skill", Native: "activate_skill"}, {Claude: "TodoWrite", Native: "write_todos"},
	{Claude: "AskUserQuestion", Native: "ask_user"},
}

// agentName keeps to the characters that Gemini accepts. It skips a file whose name starts with an underscore.
func agentName(agent sdk.Agent) string {
	name := strings.ToLower(header.PlainName(agents.Name(agent, builtinAgents...)))
	if strings.HasPrefix(name, "_") {
		return "agent" + name
	}
	return name
}

func agentFile(out *sdk.Output, agent sdk.Agent) []byte {
	var head header.Header
	agents.LoseName(out, agent, builtinAgents...)
	head.Text("name", agentName(agent))
	head.Text("description", header.Describe(agent.Item))
	if agents.Limited(agent) {
		serverTool := func(server, tool string) string { return "mcp_" + server + "_" + tool }
		toolbox := agents.Toolbox{Tools: tools, AllMCP: "mcp_*", MCP: serverTool}
		head.List("tools", toolbox.Allowed(out, agent))
	}
	head.Text("model", prompt.Model(out, agent.Item, agent.Model, "gemini-"))
	head.Number("max_turns", agent.MaxTurns)
	header.Settings(out, agent.Item, Name, head.JSON,
		header.Key{Name: "model", Valid: header.Is[string]},
		header.Key{Name: "display_name", Valid: header.Is[string]},
		header.Key{Name: "tools", Valid: header.Is[[]string]},
		header.Key{Name: "temperature", Valid: header.Is[float64]},
		header.Key{Name: "max_turns", Valid: header.Positive},
		header.Key{Name: "timeout_mins", Valid: header.Positive},
	)
	body := defuseInputs(agent.Body)
	if body != agent.Body {
		out.Lose(agent.Item, "the exact spelling of ${NAME}",
			"Gemini would take it for a missing input and fail, so it is written $NAME or ${ name }")
	}
	return head.File(agents.Prompt(agent, body))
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
