package packaging

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
)

// process is a hook or an MCP server, as the attributes of its block.
type process struct {
	kind       sdk.Kind
	name, file string
	// written is a server's name in its file.
	written string
	// alsoIn lists the other files that have the same server.
	alsoIn     []string
	attributes []attribute
}

func (p *process) set(name, expression string) {
	p.attributes = append(p.attributes, attribute{name, expression})
}

type hookGroup struct {
	Matcher string    `json:"matcher"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Type        string   `json:"type"`
	Command     string   `json:"command"`
	Args        []string `json:"args"`
	Shell       string   `json:"shell"`
	If          string   `json:"if"`
	Timeout     text     `json:"timeout"`
	Async       bool     `json:"async"`
	AsyncRewake bool     `json:"asyncRewake"`
}

// eventOf knows the names of Claude Code and of Gemini CLI.
func eventOf(name string) sdk.Event {
	switch name {
	case "SessionStart":
		return sdk.SessionStart
	case "UserPromptSubmit", "BeforeAgent":
		return sdk.Prompt
	case "PreToolUse", "BeforeTool":
		return sdk.PreTool
	case "PostToolUse", "AfterTool":
		return sdk.PostTool
	case "Stop", "AfterAgent":
		return sdk.Stop
	}
	return ""
}

// visit notes that a file is read for a purpose. It reports false if the file is missing, or was read for it before.
func (r *reader) visit(purpose, file string) bool {
	key := purpose + ":" + file
	if !r.hasFile(file) || r.visited[key] {
		return false
	}
	r.visited[key] = true
	return true
}

func (r *reader) hookFile(file string) {
	if !r.visit("hooks", file) {
		return
	}
	var wrapper struct{ Hooks json.RawMessage }
	if err := readJSON(r.source, file, &wrapper); err != nil {
		r.skip("the hooks", file, err)
	} else if wrapper.Hooks != nil {
		r.hooks(file, wrapper.Hooks)
	} else if !strings.HasSuffix(file, "settings.json") {
		r.skip("the hooks", file, diag.Errorf(`the file has no "hooks" key`))
	}
}

func (r *reader) hooks(file string, value json.RawMessage) {
	var events map[string]json.RawMessage
	if json.Unmarshal(value, &events) != nil {
		r.skip("the hooks", file, diag.Errorf("they are not listed by event"))
		return
	}
	if inner := events["hooks"]; inner != nil {
		r.hooks(file, inner)
		return
	}
	isExtension := r.hasFile(extensionManifest) && !r.hasFile(EntryFile, claudeManifest)
	gemini := isExtension || strings.HasPrefix(file, ".gemini/")
	for _, name := range slices.Sorted(maps.Keys(events)) {
		var groups []hookGroup
		err := json.Unmarshal(events[name], &groups)
		switch {
		case err == nil && len(groups) == 0:
		case err != nil || groups[0].Hooks == nil:
			const why = "kit runs those written for Claude Code or Gemini CLI, and these have another form"
			r.skip("hooks", file, diag.Errorf(why))
		case eventOf(name) == "":
			r.skip("the "+name+" hooks", file, diag.Errorf("kit has no such event"))
		default:
			for _, group := range groups {
				for _, h := range group.Hooks {
					r.hook(file, eventOf(name), group.Matcher, h, gemini)
				}
			}
		}
	}
}

func (r *reader) hook(file string, event sdk.Event, matcher string, h handler, gemini bool) {
	isCommand := h.Type == "" || h.Type == "command"
	if !isCommand || strings.TrimSpace(h.Command) == "" || strings.Contains(h.Command, "\x00") {
		r.skip(fmt.Sprintf("a %s hook", event), file, diag.Errorf("kit runs only hooks that are commands"))
		return
	}
	if strings.HasPrefix(h.Command, "kit hook ") {
		return // kit's own entry
	}
	p := &process{kind: sdk.KindHook, name: r.claim(sdk.KindHook, manifest.Slug(string(event))), file: file}
	p.set("event", quote(string(event)))
	matches := splitMatcher(matcher)
	if event == sdk.PreTool || event == sdk.PostTool {
		if gemini {
			matches = geminiMatcher(matches)
			r.notef(file, "these hooks get Claude Code's names for tools, not Gemini CLI's")
		}
		if h.If != "" {
			matches = []string{h.If} // it names its tool too, so it is the narrower of the two
		}
		if matches != nil {
			p.set("tools", quoteList(matches))
		}
	} else if event == sdk.SessionStart && matches != nil {
		p.set("sources", quoteList(matches))
	}

	// The shell fills in the variables, since a handler has them in its environment.
	line := strings.NewReplacer("${extensionPath}", rootVariable, "${workspacePath}", ".", "${/}", "/",
		"${GEMINI_PROJECT_DIR}", ".", "$GEMINI_PROJECT_DIR", ".").Replace(h.Command)
	switch {
	case h.Args != nil:
		p.set("command", r.expressions(append([]string{h.Command}, h.Args...)))
	case h.Shell == "powershell":
		p.set("command", quoteList([]string{"pwsh", "-NoProfile", "-Command", line}))
	case h.Shell == "bash" || gemini:
		p.set("command", quoteList([]string{"bash", "-c", line}))
	default:
		p.set("command", quote(line))
	}
	if seconds, _ := strconv.ParseFloat(string(h.Timeout), 64); seconds > 0 {
		if gemini {
			seconds /= 1000 // Gemini CLI counts in milliseconds.
		}
		p.set("timeout", strconv.Itoa(int(math.Ceil(min(seconds, 600)))))
	}
	if h.Async || h.AsyncRewake {
		r.notef(file, "the client waits for hooks that were written to run in the background")
	}
	if missing := r.missingFile(append([]string{h.Command}, h.Args...)); h.Args != nil && missing != nil {
		r.skip(fmt.Sprintf("a %s hook", event), file, missing)
		return
	}
	if r.project {
		r.projectHook(p)
		return
	}
	r.processes = append(r.processes, p)
}

// splitMatcher returns the names in "A|B", a pattern as it is, and nil for one that matches all.
func splitMatcher(matcher string) []string {
	if matcher == "" || matcher == "*" || matcher == ".*" {
		return nil
	}
	if strings.ContainsAny(matcher, `\.+*?()[]{}^$`) {
		return []string{matcher}
	}
	return strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' || r == ' ' })
}

func geminiMatcher(names []string) (tools []string) {
	for _, name := range names {
		tools = append(tools, claudeTools(name)...)
	}
	return tools
}
