package opencode

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/internal/agents"
	"github.com/kit/kit/plugins/internal/header"
	"github.com/kit/kit/plugins/internal/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// model passes only "provider/model": any other name loads, and then fails each call.
func model(out *sdk.Output, item sdk.Item, name string) string {
	if strings.Contains(name, "/") {
		return name
	}
	return prompt.Model(out, item, name)
}

// oneOf checks a setting. One value of the wrong kind stops opencode from loading the whole project.
func oneOf(choices ...string) func(json.RawMessage) bool {
	return func(value json.RawMessage) bool {
		var text string
		return json.Unmarshal(value, &text) == nil && slices.Contains(choices, text)
	}
}

func isColor(value json.RawMessage) bool {
	hex, ok := strings.CutPrefix(string(value), `"#`)
	return ok && len(hex) == 7 && strings.TrimLeft(hex, "0123456789abcdefABCDEF") == `"` ||
		oneOf("primary", "secondary", "accent", "success", "warning", "error", "info")(value)
}

func commandFile(out *sdk.Output, command sdk.Command) []byte {
	var head header.Header
	head.Text("description", header.Describe(command.Item))
	head.Text("model", model(out, command.Item, command.Model))
	prompt.LoseApproval(out, command.Item, command.AllowedTools)
	header.Settings(out, command.Item, Name, head.JSON,
		header.Key{Name: "agent", Valid: header.Is[string]},
		header.Key{Name: "model", Valid: header.Is[string]},
		header.Key{Name: "variant", Valid: header.Is[string]},
		header.Key{Name: "subtask", Valid: header.Is[bool]},
	)
	positional := false
	body := prompt.Syntax{
		Arguments: "$ARGUMENTS", File: prompt.AtPath, Shell: prompt.Backticks, Mentions: true,
		Argument: func(position int, after string) string {
			positional = true
			return prompt.FromOne(position, after)
		},
		Escape: escape,
	}.Body(out, command)
	if positional {
		// The highest placeholder takes all remaining words, so let that be one which stays empty.
		body += "\n$999"
	}
	return head.File(body)
}

// emptyShell is inline shell with a blank command. opencode replaces it last, and with no text.
const emptyShell = "!` `"

// escape breaks up each literal placeholder, and each "!" before a code span, until opencode has looked for them.
func escape(text string) string {
	return prompt.Dollars(strings.ReplaceAll(text, "!`", "!"+emptyShell+"`"), "$"+emptyShell, prompt.ReadsAsArgument)
}

// permissions pairs tools with the keys under which opencode allows them.
var permissions = []agents.Tool{
	{Claude: "Read", Native: "read"}, {Claude: "Write", Native: "edit"}, {Claude: "Edit", Native: "edit"},
	{Claude: "Glob", Native: "glob"}, {Claude: "Glob", Native: "list"}, {Claude: "Grep", Native: "grep"},
	{Claude: "Bash", Native: "bash"}, {Claude: "WebFetch", Native: "webfetch"},
	{Claude: "WebSearch", Native: "websearch"},
	{Claude: "Task", Native: "task"}, {Claude: "Skill", Native: "skill"}, {Claude: "TodoWrite", Native: "todowrite"},
	{Claude: "AskUserQuestion", Native: "question"}, {Claude: "LSP", Native: "lsp"},
}

func agentFile(out *sdk.Output, agent sdk.Agent) []byte {
	var head header.Header
	head.Text("description", header.Describe(agent.Item))
	head.Text("mode", "subagent")
	head.Text("model", model(out, agent.Item, agent.Model))
	head.Number("steps", agent.MaxTurns)
	if limits := permission(out, agent); limits != "" {
		head.Raw("permission", limits)
	}
	header.Settings(out, agent.Item, Name, head.JSON,
		header.Key{Name: "model", Valid: header.Is[string]},
		header.Key{Name: "variant", Valid: header.Is[string]},
		header.Key{Name: "mode", Valid: oneOf("subagent", "primary", "all")},
		header.Key{Name: "color", Valid: isColor},
		header.Key{Name: "temperature", Valid: header.Is[float64]},
		header.Key{Name: "top_p", Valid: header.Is[float64]},
		header.Key{Name: "steps", Valid: header.Positive},
		header.Key{Name: "hidden", Valid: header.Is[bool]},
	)
	return head.File(agent.Body)
}

// limit is what an agent may do with one tool: an action for all uses, then actions by pattern.
type limit struct {
	key, action string
	patterns    []string
}

// permission returns the agent's limits as YAML, in which the last match wins. It
// never says "allow", since that would override what the user has opencode ask about.
func permission(out *sdk.Output, agent sdk.Agent) string {
	toolbox := agents.Toolbox{Tools: permissions, MCP: func(server, tool string) string { return server + "_" + tool }}
	var limits []*limit
	limitOf := func(key string) *limit {
		if i := slices.IndexFunc(limits, func(l *limit) bool { return l.key == key }); i >= 0 {
			return limits[i]
		}
		limits = append(limits, &limit{key: key})
		return limits[len(limits)-1]
	}
	if agent.Restricted {
		for _, tool := range permissions {
			limitOf(tool.Native).action = "deny"
		}
		// The first key denies the tools of all servers. It also matches two of opencode's own checks,
		// which get their default back.
		limitOf("*_*").action = "deny"
		limitOf("external_directory").action = "ask"
		limitOf("doom_loop").action = "ask"
	}
	for _, element := range agent.Tools {
		grant := agents.Parse(element)
		keys := toolbox.Names(grant)
		if len(keys) == 0 {
			agents.LoseTool(out, agent.Item, element)
		}
		for _, key := range keys {
			switch limit := limitOf(key); {
			case grant.Server != "":
				limit.action = "ask"
			case grant.Pattern == "":
				limit.action, limit.patterns = "", nil
			case limit.action != "":
				limit.patterns = append(limit.patterns, pattern(grant)+`: "ask"`)
			}
		}
	}
	for _, element := range agent.DeniedTools {
		grant := agents.Parse(element)
		for _, key := range toolbox.Names(grant) {
			if limit := limitOf(key); grant.Pattern == "" {
				limit.action, limit.patterns = "deny", nil
			} else {
				granted := func(line string) bool { return strings.HasPrefix(line, pattern(grant)) }
				limit.patterns = append(slices.DeleteFunc(limit.patterns, granted), pattern(grant)+`: "deny"`)
			}
		}
	}
	var text strings.Builder
	for _, limit := range limits {
		text.WriteString(limit.yaml())
	}
	return text.String()
}

// pattern returns a grant's pattern as a YAML key. Claude Code's older spelling "git:*" becomes "git *".
func pattern(grant agents.Grant) string {
	if prefix, ok := strings.CutSuffix(grant.Pattern, ":*"); ok {
		return header.Quote(prefix + " *")
	}
	return header.Quote(grant.Pattern)
}

func (l *limit) yaml() string {
	key := "\n  " + header.Quote(l.key) + ":"
	switch {
	case len(l.patterns) == 0 && l.action == "":
		return ""
	case len(l.patterns) == 0:
		return key + " " + header.Quote(l.action)
	case l.action != "":
		key += "\n    \"*\": " + header.Quote(l.action)
	}
	for i, line := range l.patterns {
		if !slices.Contains(l.patterns[:i], line) {
			key += "\n    " + line
		}
	}
	return key
}
