// Package toolmatch decides whether a call of a tool is one that a permission rule, or a hook's filter, is for.
// It goes by what the call means. Where it cannot tell, the rule matches, since a guard that is asked too often does
// less harm than one that never is.
package toolmatch

import (
	"encoding/json"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/internal/cmdline"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// Call is one call of a tool. It works out what the call means once, for any number of rules, and may be shared.
type Call struct {
	// names lists all that the tool answers to, its own name first.
	names []string
	input input
	dir   string
	home  string
	// Line is what a shell tool would run. It is empty for any other tool.
	Line          func() cmdline.Line
	reads, writes func() []*file
}

// Circumstances is what is known of a call besides its input.
type Circumstances struct {
	// Home is the user's folder, and Dir the one that the call is made in, if the client does not tell.
	Home, Dir string
	// ClientsName is the client's own name for the tool.
	ClientsName string
}

// input holds the keys under which the clients' tools, and the tools of common MCP servers, name their subject.
type input struct {
	Command texts `json:"command"`
	// Each of these is a shell's folder.
	Workdir          texts `json:"workdir"`
	Cwd              texts `json:"cwd"`
	DirPath          texts `json:"dir_path"`
	Directory        texts `json:"directory"`
	WorkingDirectory texts `json:"working_directory"`

	File         texts `json:"file_path"`
	Files        texts `json:"file_paths"`
	CamelFile    texts `json:"filePath"`
	Notebook     texts `json:"notebook_path"`
	AbsolutePath texts `json:"absolute_path"`
	RelativePath texts `json:"relative_path"`
	Path         texts `json:"path"`
	Paths        texts `json:"paths"`
	Source       texts `json:"source"`
	Destination  texts `json:"destination"`

	// Each of these narrows a search to some files.
	Glob           texts `json:"glob"`
	Include        texts `json:"include"`
	IncludePattern texts `json:"include_pattern"`
	CamelInclude   texts `json:"includePattern"`

	URL    texts `json:"url"`
	URLs   texts `json:"urls"`
	Prompt texts `json:"prompt"`
	Agent  texts `json:"subagent_type"`
	Skill  texts `json:"skill"`
	Name   texts `json:"name"`
}

// texts is a string, or a list of strings. A value of any other type counts as none.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) error {
	*t, _ = textcodec.As[[]string](data)
	if one, isText := textcodec.As[string](data); isText {
		*t = texts{one}
	}
	*t = slices.DeleteFunc(*t, func(text string) bool { return text == "" })
	return nil
}

// New takes a call in kit's names for tools.
func New(call sdk.HookCall, known Circumstances) *Call {
	c := &Call{home: known.Home, dir: cmdline.Abs(known.Dir, call.Dir)}
	_ = json.Unmarshal(call.ToolInput, &c.input) // What is no object names nothing.
	c.names = namesOf(call, known.ClientsName, len(c.input.Files) > 1)
	c.Line = sync.OnceValue(func() cmdline.Line { return c.readLine(known.ClientsName) })
	c.reads, c.writes = sync.OnceValue(c.filesRead), sync.OnceValue(c.filesWritten)
	return c
}

func (c *Call) is(tools ...string) bool {
	return slices.ContainsFunc(tools, func(tool string) bool { return slices.Contains(c.names, tool) })
}

func (c *Call) readLine(clientsName string) cmdline.Line {
	if !c.is("Bash") {
		return cmdline.Line{}
	}
	in, at := c.input, cmdline.Setting{Dir: c.dir, Home: c.home}
	if dirs := slices.Concat(in.Workdir, in.Cwd, in.DirPath, in.Directory, in.WorkingDirectory); len(dirs) > 0 {
		at.Dir = cmdline.Abs(c.dir, dirs[0])
	}
	text := strings.Join(in.Command, " ")
	at.PowerShell = isPowerShell(clientsName)
	line := cmdline.Read(text, at)
	// On Windows, many clients run PowerShell under the name of their usual shell tool.
	// That has no here-documents, and would read their text as commands.
	mayBePowerShell := runtime.GOOS == "windows" && !hasHereDocument(text)
	if !at.PowerShell && (mayBePowerShell || looksLikeWindows(text, line)) {
		at.PowerShell = true
		line.Commands = append(line.Commands, cmdline.Read(text, at).Commands...)
	}
	return line
}

// hasHereDocument looks before the first quote only, since the sign may stand in a string.
func hasHereDocument(text string) bool {
	before, _, hasSign := strings.Cut(text, "<<")
	return hasSign && !strings.ContainsAny(before, `"'#`)
}

func isPowerShell(tool string) bool {
	tool = strings.ToLower(tool)
	return strings.Contains(tool, "powershell") || strings.Contains(tool, "pwsh")
}

// looksLikeWindows reports whether a line runs a cmdlet such as Get-Content, or starts with a path such as C:\bin.
func looksLikeWindows(text string, line cmdline.Line) bool {
	isCapitalised := func(word string) bool { return word != "" && word[0] >= 'A' && word[0] <= 'Z' }
	start := strings.TrimLeft(text, `& "'`)
	hasPath := strings.HasPrefix(start, `.\`) || len(start) > 3 && start[1:3] == `:\`
	return hasPath || slices.ContainsFunc(line.Commands, func(c cmdline.Command) bool {
		if len(c.Words) == 0 {
			return false
		}
		verb, noun, _ := strings.Cut(c.Words[0], "-")
		return isCapitalised(verb) && isCapitalised(noun)
	})
}

// Match is what a rule has found in a call.
type Match struct {
	// Subject is the command, the file or the host that the rule is about, if the call names one.
	Subject string
	// IsFile means that the subject is the absolute path of a file.
	IsFile bool
	// IsPlain means that the call is spelled as the rule is, so that a client's own copy of the rule matches too.
	IsPlain bool
}

// Match returns nil if the rule is not for this call. project is the folder in which the rule's paths start.
func (c *Call) Match(rule toolrule.Rule, project string) *Match {
	if rule.Pattern != "" && (rule.Tool == "Read" || rule.Tool == "Edit") {
		return c.matchFiles(rule, project)
	}
	return c.MatchByTool(rule, project)
}

// MatchByTool is [Call.Match] with a rule for files held to the tools that it names, as in a client's own hooks.
func (c *Call) MatchByTool(rule toolrule.Rule, project string) *Match {
	switch {
	case !c.IsNamedBy(rule):
		return nil
	case rule.Pattern == "" || rule.Pattern == "*":
		return &Match{IsPlain: true}
	case rule.IsForCommands():
		return c.matchCommands(rule)
	case rule.Tool == "WebFetch":
		return c.matchHosts(rule)
	case rule.IsForFiles():
		return c.matchAny(rule, project, c.namedFiles(), true)
	}
	names := slices.Concat(c.input.Agent, c.input.Skill, c.input.Name)
	if len(names) == 0 || wildcard(rule.Pattern, names[0]) {
		return &Match{}
	}
	return nil
}

func (c *Call) matchHosts(rule toolrule.Rule) *Match {
	addresses := slices.Concat(c.input.URL, c.input.URLs)
	if len(addresses) == 0 {
		// Some tools take their addresses within a prompt.
		for word := range strings.FieldsSeq(strings.Join(c.input.Prompt, " ")) {
			if at := strings.Index(word, "://"); at >= 0 {
				addresses = append(addresses, "https"+strings.TrimRight(word[at:], `.,;)>"'`))
			}
		}
	}
	if len(addresses) == 0 {
		return &Match{}
	}
	for _, written := range addresses {
		address, err := url.Parse(written)
		if err != nil || address.Hostname() == "" {
			return &Match{Subject: written}
		}
		host := toolrule.Rule{Pattern: address.Hostname()}.Host()
		if wildcard(rule.Host(), host) {
			return &Match{Subject: host}
		}
	}
	return nil
}

// wildcard matches a whole text against a pattern in which only "*" is special.
func wildcard(pattern, text string) bool {
	start, pattern, hasStar := strings.Cut(pattern, "*")
	text, starts := strings.CutPrefix(text, start)
	if !starts || !hasStar {
		return starts && text == ""
	}
	pieces := strings.Split(pattern, "*")
	for _, piece := range pieces[:len(pieces)-1] {
		var isThere bool
		_, text, isThere = strings.Cut(text, piece)
		if !isThere {
			return false
		}
	}
	return strings.HasSuffix(text, pieces[len(pieces)-1])
}
