// Package toolrule reads the spelling that permission rules and the filters of hooks share,
// such as "Bash(git push *)", "Read(.env)" or "mcp__db__drop".
package toolrule

import (
	"path"
	"slices"
	"strings"
)

// Rule picks some calls of tools.
type Rule struct {
	// Tool is a name, several with "|" between them, or a regular expression.
	Tool string
	// Pattern narrows the rule to some commands, files, hosts, agents or skills. It may be empty.
	Pattern string
}

// PowerShell is the tool for that shell. A rule for Bash covers it too.
const PowerShell = "PowerShell"

// TakePatterns lists the tools whose name can have a pattern after it.
func TakePatterns() []string {
	return []string{
		"Agent", "Bash", "Edit", "Glob", "Grep", "MultiEdit", "NotebookEdit", PowerShell, "Read", "Skill", "Task",
		"WebFetch", "Write",
	}
}

// Parse takes any text. Parentheses that follow none of [TakePatterns] belong to a regular expression.
func Parse(text string) Rule {
	tool, pattern, opens := strings.Cut(text, "(")
	pattern, closes := strings.CutSuffix(pattern, ")")
	if !opens || !closes || !slices.Contains(TakePatterns(), tool) {
		return Rule{Tool: text}
	}
	r := Rule{Tool: tool, Pattern: pattern}
	if prefix, isOlderForm := strings.CutSuffix(pattern, ":*"); isOlderForm && r.IsForCommands() {
		r.Pattern = prefix + " *"
	}
	return r
}

// Split returns a rule for each tool that a permission rule names, under the one name that kit has for its kind.
func Split(text string) (rules []Rule) {
	r := Parse(text)
	names := r.Names()
	if names == nil {
		return []Rule{r}
	}
	for _, name := range names {
		one := Rule{Tool: name, Pattern: r.Pattern}
		switch {
		case name == "Agent":
			one.Tool = "Task"
		case name == "MultiEdit", one.Pattern != "" && (name == "Write" || name == "NotebookEdit"):
			one.Tool = "Edit"
		}
		if one.Pattern == "*" {
			one.Pattern = ""
		}
		if !slices.Contains(rules, one) {
			rules = append(rules, one)
		}
	}
	return rules
}

func (r Rule) String() string {
	if r.Pattern == "" {
		return r.Tool
	}
	return r.Tool + "(" + r.Pattern + ")"
}

// Names returns the names of the rule's tools, or nil if it has a regular expression in their place.
func (r Rule) Names() []string {
	separates := func(c rune) bool { return c == '|' || c == ',' || c == ' ' }
	if r.Tool == "" || strings.ContainsFunc(r.Tool, func(c rune) bool { return !isPlain(c) && !separates(c) }) {
		return nil
	}
	return strings.FieldsFunc(r.Tool, separates)
}

func isPlain(c rune) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '-'
}

// IsForCommands reports whether the pattern is one for a shell's command.
func (r Rule) IsForCommands() bool { return r.Tool == "Bash" || r.Tool == PowerShell }

// IsForFiles reports whether the pattern is one for a file's path.
func (r Rule) IsForFiles() bool {
	return slices.Contains([]string{"Read", "Edit", "Write", "MultiEdit", "NotebookEdit", "Glob", "Grep"}, r.Tool)
}

// IsForFolders reports whether a pattern for files ends in a slash, so that no plain file of that name is meant.
func (r Rule) IsForFolders() bool { return r.IsForFiles() && strings.HasSuffix(r.Pattern, "/") }

// Server returns the MCP server that the rule is for, or "". The tool is "*" if it is for all of that server's.
func (r Rule) Server() (server, tool string) {
	rest, isOfServer := strings.CutPrefix(r.Tool, "mcp__")
	server, tool, _ = strings.Cut(rest, "__")
	if tool == "" || tool == ".*" {
		tool = "*"
	}
	isName := func(text string) bool { return !strings.ContainsFunc(text, func(c rune) bool { return !isPlain(c) }) }
	if !isOfServer || !isName(server) || tool != "*" && !isName(tool) {
		return "", ""
	}
	return server, tool
}

// Prefix returns the words of a pattern for commands, and whether more may follow them.
// The words are nil if the pattern is anything but plain words, with or without a last "*".
func (r Rule) Prefix() (words []string, isOpen bool) {
	start, isOpen := strings.CutSuffix(r.Pattern, " *")
	if !r.IsForCommands() || strings.ContainsAny(start, "*'\"`\\$|&;<>()\n") || strings.TrimSpace(start) == "" {
		return nil, false
	}
	return strings.Fields(start), isOpen
}

// Host returns the pattern for a host, in lower case and without a last dot.
func (r Rule) Host() string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimPrefix(r.Pattern, "domain:")), ".")
}

// Base is where a pattern for files starts.
type Base int

// The bases.
const (
	// AnyFolder is for a pattern without a slash before its end, as in .gitignore.
	AnyFolder Base = iota
	Project
	Home
	// Disk is the root of the file system.
	Disk
)

// Path returns a pattern for files as a clean glob, and where that starts. It covers all that lies under a match too.
func (r Rule) Path() (base Base, glob string) {
	clean := func(text string) string { return strings.TrimPrefix(path.Clean("/"+text), "/") }
	switch {
	case strings.HasPrefix(r.Pattern, "//"):
		return Disk, clean(r.Pattern)
	case strings.HasPrefix(r.Pattern, "~/"):
		return Home, clean(r.Pattern[1:])
	case strings.HasPrefix(r.Pattern, "**/") && !strings.Contains(clean(r.Pattern[3:]), "/"):
		return AnyFolder, clean(r.Pattern[3:])
	case strings.Contains(strings.TrimSuffix(r.Pattern, "/"), "/"):
		return Project, strings.TrimPrefix(path.Clean(r.Pattern), "/")
	}
	return AnyFolder, path.Clean(r.Pattern)
}

// maxGlobs bounds [Alternatives], whose result doubles with each pair of braces.
const maxGlobs = 256

// Alternatives returns a glob for each choice in its braces.
func Alternatives(glob string) []string { return appendAlternatives(nil, glob) }

func appendAlternatives(globs []string, glob string) []string {
	end := strings.IndexByte(glob, '}')
	start := strings.LastIndexByte(glob[:max(end, 0)], '{')
	if start < 0 || len(globs) >= maxGlobs {
		return append(globs, glob)
	}
	for choice := range strings.SplitSeq(glob[start+1:end], ",") {
		globs = appendAlternatives(globs, glob[:start]+choice+glob[end+1:])
	}
	return globs
}
