package packaging

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/manifest"
)

func toolList(doc *content.Document, key string) []string { return doc.List(key, ", \n") }

// checkLists refuses an item whose limits cannot be read, since without them it would get more than its author gave.
func (it *item) checkLists() error {
	for _, key := range []string{"tools", "allowed-tools", "paths"} {
		if f := it.doc.Field(key); f != nil && f.IsMap() {
			return diag.Errorf("%s is not a list", key).At(it.doc.At(key))
		}
	}
	return nil
}

// keepFor hands fields that only one client knows to that client's adapter.
func (it *item) keepFor(adapter string, keys ...string) {
	if !it.doc.Has(adapter) {
		it.doc.Nest(adapter, keys)
	}
}

func (r *reader) convertAgent(it *item) error {
	doc := it.doc
	if len(doc.Fields) == 0 {
		return diag.Errorf("it has no frontmatter")
	}
	copilot := suffix(it.file) != ".md" || strings.HasPrefix(it.file, ".github/")
	if copilot {
		if doc.String("model") == "" {
			doc.Delete("model") // a list of choices, which only one editor takes
		}
		it.keepFor("copilot", "tools", "model", "target", "handoffs", "argument-hint",
			"user-invocable", "disable-model-invocation")
	} else {
		if name := doc.String("name"); name != "" && manifest.Slug(name) == strings.ReplaceAll(name, "_", "-") {
			it.written = name
		}
		it.keepFor("claude-code", "color", "effort", "skills", "memory", "background", "isolation")
		it.keepFor("gemini", "temperature", "timeout_mins")
	}
	it.convertTools(copilot)
	for _, key := range []string{"max_turns", "maxTurns", "max-turns"} {
		if turns, _ := strconv.Atoi(doc.String(key)); doc.Has(key) && turns < 1 {
			doc.Delete(key)
			it.notef("its limit on turns is left out: it is no whole number above zero")
		} else if turns > 0 && key == "max_turns" {
			doc.Set("max-turns", doc.String(key))
		}
	}
	for _, key := range []string{"hooks", "mcp-servers", "mcpServers", "permissionMode"} {
		// An import replaces the original, so leaving the setting out would lose it.
		if doc.Has(key) && r.importing {
			return diag.Errorf("a kit's agent cannot have %s, so this one stays where it is", key).At(doc.At(key)).
				WithFix("To have it in the kit, remove that setting and import again.")
		} else if doc.Has(key) {
			doc.Delete(key)
			it.notef("the agent's %s setting is left out: it would run or approve things that kit cannot show you", key)
		}
	}
	return it.describe()
}

func (it *item) convertTools(copilot bool) {
	written := toolList(it.doc, "tools")
	if slices.Contains(written, "*") {
		it.doc.Delete("tools")
		return
	}
	var tools []string
	for _, name := range written {
		for _, tool := range claudeTools(name) {
			// Editors have hundreds of tools of their own. Copilot still gets the list as it was written.
			if copilot && !isPortableTool(tool) {
				it.notef("some of the agent's tools exist only in Copilot, so in other clients it has fewer")
			} else if !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
	}
	if !slices.Equal(tools, written) {
		it.doc.SetList("tools", tools)
	}
	// Cursor's way to keep an agent from changing anything.
	if it.doc.Bool("readonly") && !it.doc.Has("tools") {
		it.doc.SetList("tools", []string{"Read", "Glob", "Grep"})
	}
}

// isPortableTool reports whether a name is spelled like a tool of an MCP server or of Claude Code.
func isPortableTool(tool string) bool {
	capitalized := tool[0] >= 'A' && tool[0] <= 'Z'
	return strings.HasPrefix(tool, "mcp__") || capitalized && !strings.Contains(tool, "/")
}

// claudeTools returns a tool of Copilot or Gemini CLI in the names that kit uses. An unknown
// name stays as it is, and each adapter reports it.
func claudeTools(name string) []string {
	if tools, ok := toolNames()[name]; ok {
		return tools
	}
	if group, tool, ok := strings.Cut(name, "/"); ok && !strings.Contains(name, "(") {
		if tools, ok := toolNames()[tool]; ok && toolNames()[group] != nil {
			return tools
		} else if tool == "*" {
			return []string{"mcp__" + group}
		}
	}
	return []string{name}
}

var toolNames = sync.OnceValue(func() map[string][]string {
	names := map[string][]string{}
	for claude, others := range map[string]string{
		"Read":           "read view readFile read_file read_many_files",
		"Glob":           "glob fileSearch file_search listDirectory list_directory list_dir",
		"Grep":           "grep textSearch grep_search search_file_content",
		"Read Glob Grep": "codebase",
		"Glob Grep":      "search",
		"Edit Write":     "edit editFiles",
		"Edit":           "replace",
		"Write":          "write create createFile create_file write_file",
		"Bash": "execute shell bash runCommands runInTerminal run_in_terminal " +
			"terminalCommand run_shell_command",
		"WebFetch WebSearch": "web",
		"WebFetch":           "fetch web_fetch",
		"WebSearch":          "websearch web_search google_web_search",
		"Task":               "agent task runSubagent custom-agent",
		"TodoWrite":          "todo todos write_todos",
	} {
		for other := range strings.FieldsSeq(others) {
			names[other] = strings.Fields(claude)
		}
	}
	return names
})
