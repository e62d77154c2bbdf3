package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/shell"
)

// toolInput holds the keys of a tool's input that filters and guards look at.
type toolInput struct {
	Command  string   `json:"command"`
	File     string   `json:"file_path"`
	Files    []string `json:"file_paths"`
	Notebook string   `json:"notebook_path"`
	Path     string   `json:"path"`
	URL      string   `json:"url"`
	Agent    string   `json:"subagent_type"`
	Skill    string   `json:"skill"`
}

func readToolInput(call sdk.HookCall) (input toolInput) {
	// A tool may use these keys for other types, which leaves them empty.
	_ = json.Unmarshal(call.ToolInput, &input)
	if file := cmp.Or(input.File, input.Notebook, input.Path); len(input.Files) == 0 && file != "" {
		input.Files = []string{file}
	}
	return input
}

// filter is one element of a hook's tools: a matcher for the name, and in a rule a pattern for the input.
type filter struct{ tool, pattern string }

func parseFilter(text string) filter {
	// Only these tools have rules. Other parentheses belong to a regular expression.
	ruled := []string{
		"Agent", "Bash", "Edit", "Glob", "Grep", "MultiEdit", "NotebookEdit", "Read", "Skill", "Task", "WebFetch",
		"Write",
	}
	tool, pattern, ok := strings.Cut(text, "(")
	if ok && strings.HasSuffix(pattern, ")") && slices.Contains(ruled, tool) {
		return filter{tool: tool, pattern: strings.TrimSuffix(pattern, ")")}
	}
	return filter{tool: text}
}

// aliases lists the names that a tool answers to. One patch can both write and edit.
func aliases(tool string, mayPatch bool) []string {
	switch {
	case tool == "Task":
		return []string{"Task", "Agent"}
	case mayPatch && (tool == "Edit" || tool == "Write"):
		return []string{"Edit", "MultiEdit", "Write"}
	case tool == "Edit":
		return []string{"Edit", "MultiEdit"}
	}
	return []string{tool}
}

func isPlain(c rune) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '-'
}

// names reports whether the filter is for a tool, which has the given names.
func (f filter) names(tool []string) bool {
	// As in Claude Code, a rule for editing files covers every tool that writes them.
	if f.tool == "Edit" && f.pattern != "" {
		f.tool = "Edit|Write|NotebookEdit"
	}
	// Some clients put an underscore for each hyphen in the name of a server or of its tool.
	if strings.HasPrefix(tool[0], "mcp__") {
		respelled := filter{tool: withUnderscores(f.tool)}
		return f.namesExactly(tool) || respelled.namesExactly([]string{withUnderscores(tool[0])})
	}
	return f.namesExactly(tool)
}

// namesExactly follows Claude Code: plain names match whole, and anything else is a regular expression.
// One that Go cannot read matches all, since a guard that is asked too often does less harm than one that never is.
func (f filter) namesExactly(tool []string) bool {
	separates := func(c rune) bool { return c == '|' || c == ',' || c == ' ' }
	if f.tool != "" && !strings.ContainsFunc(f.tool, func(c rune) bool { return !isPlain(c) && !separates(c) }) {
		isTool := func(name string) bool { return slices.Contains(tool, name) }
		return slices.ContainsFunc(strings.FieldsFunc(f.tool, separates), isTool)
	}
	expression, err := regexp.Compile(f.tool)
	return err != nil || slices.ContainsFunc(tool, expression.MatchString)
}

// withUnderscores replaces the hyphens in a matcher, other than those of a range such as [a-z].
func withUnderscores(matcher string) string {
	inRange := false
	return strings.Map(func(c rune) rune {
		inRange = c == '[' || inRange && c != ']'
		if c == '-' && !inRange {
			return '_'
		}
		return c
	}, matcher)
}

// mayMatch is a quick check that needs no adapter. It is false only where [matches] would be false too.
// It takes the tool's name, if that is known, and the tool's input as the client sent it.
func mayMatch(filters []string, tool string, input []byte) bool {
	return tool == "" || slices.ContainsFunc(filters, func(text string) bool {
		f := parseFilter(text)
		const mayPatch = true // Only the adapter can tell how many files the call changes.
		if !f.names(aliases(tool, mayPatch)) {
			return false
		}
		words := strings.FieldsFunc(f.pattern, func(c rune) bool { return !isPlain(c) })
		if f.tool != "Bash" || len(words) == 0 || input == nil {
			return true
		}
		// Quotes and escapes can split a word in a command line.
		return bytes.Contains(input, []byte(words[0])) || bytes.ContainsAny(input, `'\`)
	})
}

// matches reports whether any filter takes a call in the given project. home is the user's folder.
func matches(filters []string, call sdk.HookCall, project, home string) bool {
	input := readToolInput(call)
	mayPatch := len(input.Files) > 1
	names := aliases(call.Tool, mayPatch)
	// One tool of a client may do the work of several. A server's tool is only one of its readings.
	if !strings.HasPrefix(call.Tool, "mcp__") {
		for _, reading := range call.Readings {
			names = append(names, aliases(reading, mayPatch)...)
		}
	}
	return slices.ContainsFunc(filters, func(text string) bool {
		f := parseFilter(text)
		if !f.names(names) {
			return false
		}
		return f.pattern == "" || f.pattern == "*" || f.takes(input, cmp.Or(call.Dir, project), project, home)
	})
}

func (f filter) takes(input toolInput, dir, project, home string) bool {
	switch f.tool {
	case "Bash":
		pattern := f.pattern
		if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
			pattern = prefix + " *"
		}
		whole := wildcard(pattern)
		takes := func(line string) bool { return whole(line) || strings.HasSuffix(pattern, " *") && whole(line+" ") }
		takesCommand := func(c shell.Command) bool { return takes(strings.Join(c.Words, " ")) }
		return takes(input.Command) || slices.ContainsFunc(shell.Commands(input.Command), takesCommand)
	case "WebFetch":
		address, err := url.Parse(input.URL)
		if err != nil || address.Hostname() == "" {
			return true
		}
		return wildcard(plainHost(strings.TrimPrefix(f.pattern, "domain:")))(plainHost(address.Hostname()))
	case "Task", "Agent", "Skill":
		name := cmp.Or(input.Agent, input.Skill)
		return name == "" || wildcard(f.pattern)(name)
	}
	takesFile := func(file string) bool {
		if rest, ok := strings.CutPrefix(file, "~/"); ok {
			file = filepath.Join(home, rest)
		}
		if !strings.HasPrefix(f.pattern, "~/") {
			return f.takesFile(resolve(dir, file), project)
		}
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		// The home and the folders in it are often links, so the path counts both as written and as resolved.
		inHome, realHome := filter{pattern: f.pattern[1:]}, filepath.Dir(resolve(home, "file"))
		return inHome.takesFile(file, home) || inHome.takesFile(resolve(dir, file), realHome)
	}
	return len(input.Files) == 0 || slices.ContainsFunc(input.Files, takesFile)
}

// plainHost gives all spellings of a host's name one form.
func plainHost(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".") }

// takesFile reads the pattern as .gitignore would, in the project's root. After "//" it is an absolute path.
func (f filter) takesFile(file, project string) bool {
	pattern := f.pattern
	if strings.HasPrefix(pattern, "//") {
		pattern = pattern[1:]
	} else if rel, err := filepath.Rel(project, file); err == nil {
		file = rel
		if strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
			pattern = strings.TrimPrefix(path.Clean(pattern), "/")
		} else {
			pattern = "**/" + path.Clean(pattern)
		}
	}
	file = filepath.ToSlash(file)
	return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
}

// resolve makes a path absolute and follows the links in its folder, as was done for the project's own path.
func resolve(dir, file string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	for folder := filepath.Dir(file); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if target, err := filepath.EvalSymlinks(folder); err == nil {
			return filepath.Join(target, strings.TrimPrefix(filepath.Clean(file), folder))
		}
	}
	return file
}

// wildcard matches whole texts against a pattern in which only "*" is special.
func wildcard(pattern string) func(string) bool {
	expression, err := regexp.Compile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `$`)
	return func(text string) bool { return err != nil || expression.MatchString(text) }
}
