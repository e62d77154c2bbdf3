package packaging

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hookform"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
)

// This file turns one handler into the attributes of its block.

// handlerJSON has the keys of all clients' handlers.
type handlerJSON struct {
	Type, Matcher, If string
	// Command is a line for a shell, or with Args a program. Exec is always a program.
	Command, Exec, Shell string
	Args                 []string
	// These take the place of Command on some systems.
	Bash, Linux, OSX                    string
	PowerShell, Windows, CommandWindows string
	CommandWindowsInTOML                string `json:"command_windows"`

	Cwd                 string
	Env                 map[string]text
	Timeout, TimeoutSec text
	Async, AsyncRewake  bool
	FailClosed          bool
	OnFailure           string

	// These are reported where they would change something.
	StatusMessage string
	LoopLimit     json.RawMessage `json:"loop_limit"`
	// These change nothing. Clients heed Once only in a skill.
	Name, Description, Once json.RawMessage
}

func (r *reader) hook(site hookSite, value json.RawMessage) {
	event := site.event.As
	what := fmt.Sprintf("a %s hook", event)
	if kind := hooks.ObjectOf(value).Text("type"); kind != "" && kind != "command" {
		r.skip(what, site.file, diag.Errorf("kit runs only hooks that are commands, and this one's type is %q", kind))
		return
	}
	var h handlerJSON
	if err := r.decode(site.file, site.within(), value, &h); err != nil {
		r.skip(what, site.file, wrongType(err))
		return
	}
	if strings.HasPrefix(h.Command, "kit hook ") {
		return // kit's own entry
	}
	if h.If != "" && !event.HasTool() {
		r.skip(what, site.file, diag.Errorf(`its "if" is about a tool, so it would never run`))
		return
	}
	command, err := r.hookCommand(site, h)
	if err != nil || strings.Contains(string(value), `\u0000`) {
		r.skip(what, site.file, cmp.Or[error](err, diag.Errorf("it holds a null character")))
		return
	}
	name := r.claim(sdk.KindHook, manifest.Slug(string(event)))
	p := &process{kind: sdk.KindHook, name: name, file: site.file, site: site, event: event}
	p.line = strings.Join(append([]string{cmp.Or(h.Command, h.Bash, h.Exec)}, h.Args...), " ")
	p.set("event", quote(string(event)))
	r.setForm(p, site)
	setFilters(p, site, h)
	p.set("command", command)
	p.set("windows_command", quote(windowsLine(h)))
	r.setSurroundings(p, site, h)
	r.setTiming(p, site, h)
	r.setFailure(p, site, h)
	r.reportUncarried(site, h)
	if r.project {
		r.projectHook(p)
		return
	}
	r.processes = append(r.processes, p)
}

func (r *reader) setForm(p *process, site hookSite) {
	if site.form != nil || site.client == clients.Reference() && !r.project {
		p.set("written_for", quote(site.client.Name))
	}
	if site.form != nil && site.event.Name != site.form.Names(site.event.As)[0] {
		p.set("written_event", quote(site.event.Name))
	}
}

// setFilters limits a hook as its matcher does.
func setFilters(p *process, site hookSite, h handlerJSON) {
	matcher := cmp.Or(h.Matcher, site.matcher)
	names := hookform.SplitMatcher(matcher)
	p.tools = site.event.Tools
	switch {
	case names == nil || p.event == sdk.Prompt || p.event == sdk.Stop:
		// Clients ignore a matcher at these two events.
	case site.form == nil && p.event.HasTool():
		p.tools = kitMatcher(site.client, names)
	case site.form == nil && p.event == sdk.SessionStart && !hookform.IsPattern(matcher):
		p.set("sources", quoteList(names))
	default:
		p.set("matcher", quote(matcher))
	}
	if h.If != "" {
		p.tools = []string{h.If} // it names its tool too, so it is the narrower of the two
	}
	if p.tools != nil {
		p.set("tools", quoteList(p.tools))
	}
}

// kitMatcher returns the tools of a hook's matcher in kit's names.
func kitMatcher(client *profile.Profile, names []string) (tools []string) {
	if client.Hooks == nil || client.Name == clients.Reference().Name {
		return names
	}
	for _, name := range names {
		if own := client.Hooks.Tools.Claude(name); own != nil {
			tools = append(tools, own...)
		} else {
			tools = append(tools, kitTools(client, name)...)
		}
	}
	return tools
}

// setSurroundings gives a hook its folder and its variables.
func (r *reader) setSurroundings(p *process, site hookSite, h handlerJSON) {
	isPlugin := r.prefix != "" && !r.project
	if h.Cwd == "" && isPlugin && site.form != nil && site.form.StartsInPlugin {
		p.set("dir", `"${kit.root}"`)
	} else if h.Cwd != "." {
		p.set("dir", r.expression(h.Cwd))
	}
	if len(h.Env) == 0 {
		return
	}
	env := r.optionsForHooks()
	for name, value := range h.Env {
		if !isVariable(name) {
			r.skipKey(site.file, site.within()+".env."+name)
			continue
		}
		env[name] = r.expression(string(value))
	}
	p.set("env", objectOf(env))
}

// inBackground reports whether the client is not to wait for the handler.
func (h handlerJSON) inBackground() bool { return h.Async && !h.AsyncRewake }

func (r *reader) setTiming(p *process, site hookSite, h handlerJSON) {
	const longest = manifest.MaxHookTimeout
	written := string(cmp.Or(h.TimeoutSec, h.Timeout))
	seconds, err := strconv.ParseFloat(written, 64)
	if countsMilliseconds(site.client) {
		seconds /= 1000
	}
	switch {
	case err != nil && written != "":
		r.skipHookKey(site, "timeout", "%q is no number", written)
	case seconds > longest:
		r.skipHookKey(site, "timeout", "kit gives a hook at most %d seconds", longest)
	case seconds > 0:
	case h.inBackground() || site.client == clients.Reference():
		seconds = longest
	case site.form != nil:
		seconds = float64(site.form.Timeout)
	}
	if seconds > 0 {
		p.set("timeout", strconv.Itoa(int(math.Ceil(min(seconds, longest)))))
	}
	if h.inBackground() {
		p.set("async", "true")
	}
	if !site.inOrder {
		return
	}
	order := 1
	for _, other := range r.processes {
		if other.event == p.event && other.get("order") != "" {
			order++
		}
	}
	p.set("order", strconv.Itoa(order))
}

// setFailure keeps a guard closed when its handler fails, if it asks for that.
func (r *reader) setFailure(p *process, site hookSite, h handlerJSON) {
	key := "failClosed"
	if !h.FailClosed {
		key = "onFailure"
	}
	switch {
	case !h.FailClosed && slices.Contains([]string{"", "continue"}, h.OnFailure):
	case !h.FailClosed && h.OnFailure != "block":
		r.skipHookKey(site, key, "kit does not know the value %q", h.OnFailure)
	case p.event.IsGuard() && !h.inBackground():
		p.set("required", "true")
	default:
		r.skipHookKey(site, key, "a handler that fails can refuse only a prompt or a call that waits for it")
	}
}

// reportUncarried names what else a handler asks for, and does not get.
func (r *reader) reportUncarried(site hookSite, h handlerJSON) {
	if !slices.Contains([]string{"", "sh", "bash", "powershell"}, h.Shell) {
		r.skipHookKey(site, "shell", "kit does not know the shell %q, so sh runs the command", h.Shell)
	}
	if h.AsyncRewake {
		r.skipHookKey(site, "asyncRewake", "kit cannot wake an agent, so the client waits for the hook and hears it")
	}
	if h.StatusMessage != "" {
		r.skipHookKey(site, "statusMessage", "the client shows one status for all of kit's hooks")
	}
	if h.LoopLimit != nil && string(h.LoopLimit) != strconv.Itoa(manifest.MaxStopBlocks) {
		r.skipHookKey(site, "loop_limit", "hooks can keep an agent going %d times in a row", manifest.MaxStopBlocks)
	}
}

// skipHookKey reports a key of a handler that has no effect, or not all of it.
func (r *reader) skipHookKey(site hookSite, key, why string, args ...any) {
	if r.project && !r.importing {
		return // The whole hook is skipped.
	}
	r.skip("the key "+strconv.Quote(site.within()+"."+key), site.file, diag.Errorf(why, args...))
}
