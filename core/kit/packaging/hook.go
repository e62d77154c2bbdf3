package packaging

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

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

// eventOf returns kit's event for a client's. Plugins use the names of two clients, so those count everywhere.
func eventOf(client *profile.Profile, name string) sdk.Event {
	for _, p := range []*profile.Profile{client, clients.Reference(), extensionClient()} {
		for _, event := range sdk.Events() {
			if name != "" && p.Hooks != nil && p.Hooks.Event(event) == name {
				return event
			}
		}
	}
	return ""
}

// usualHooks is where a plugin or an extension has its hooks.
const usualHooks = "hooks/hooks.json"

// pluginHookFile reads a file of hooks in published content. writtenFor is nil if nothing tells the client.
func (r *reader) pluginHookFile(_ *profile.Profile, file string) { r.hookFileOf(nil, file) }

// pluginHooks is pluginHookFile for hooks that stand in a manifest.
func (r *reader) pluginHooks(_ *profile.Profile, file string, hooks json.RawMessage) {
	r.hooks(nil, file, hooks)
}

// finishHooks completes the hooks, once the plugin's options and servers are known.
func (r *reader) finishHooks() {
	for _, p := range r.processes {
		if isHook(p) {
			p.set("env", objectOf(r.optionsForHooks()))
		}
	}
}

// hookFileOf reads the hooks in a file of a client's, or of published content if that is nil.
func (r *reader) hookFileOf(client *profile.Profile, file string) {
	if !r.visit("hooks", file) {
		return
	}
	key := []string{"hooks"}
	if client != nil && client.Hooks != nil && client.Hooks.File == file {
		key = client.Hooks.Key
	}
	top, err := readObject(r.source, file)
	holdsMore := strings.HasSuffix(file, "settings.json") ||
		client != nil && r.places().find(sdk.KindServer, file) != nil
	if err != nil {
		r.skip("the hooks", file, err)
	} else if listed := top.at(key...); listed != nil {
		r.hooks(client, file, listed)
	} else if !holdsMore {
		r.skip("the hooks", file, diag.Errorf("the file has no %q key", strings.Join(key, ".")))
	}
}

func (r *reader) hooks(client *profile.Profile, file string, value json.RawMessage) {
	var events map[string]json.RawMessage
	if json.Unmarshal(value, &events) != nil {
		r.skip("the hooks", file, diag.Errorf("they are not listed by event"))
		return
	}
	if inner := events["hooks"]; inner != nil {
		r.hooks(client, file, inner)
		return
	}
	if client == nil && r.isExtension() {
		client = extensionClient()
	}
	client = cmp.Or(client, clients.Reference())
	for _, name := range slices.Sorted(maps.Keys(events)) {
		var groups []hookGroup
		err := json.Unmarshal(events[name], &groups)
		switch {
		case err == nil && len(groups) == 0:
		case err != nil || groups[0].Hooks == nil:
			// Their handlers expect another input, and a guard among them would let everything through.
			const why = "kit runs those written for %s or %s, and these have another form"
			r.skip("hooks", file, diag.Errorf(why, clients.Reference().Client, extensionClient().Client))
		case eventOf(client, name) == "":
			r.skip("the "+name+" hooks", file, diag.Errorf("kit has no such event"))
		default:
			for _, group := range groups {
				for _, h := range group.Hooks {
					r.hook(file, eventOf(client, name), group.Matcher, h, client)
				}
			}
		}
	}
}

func (r *reader) hook(file string, event sdk.Event, matcher string, h handler, client *profile.Profile) {
	isExtensions := client.Name == extensionClient().Name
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
		if translated := kitMatcher(client, matches); isExtensions || !slices.Equal(translated, matches) {
			matches = translated
			r.notef(file, "these hooks get %s's names for tools, not %s's", clients.Reference().Client, client.Client)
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

	line := handlerLine(client, h.Command)
	switch {
	case h.Args != nil:
		p.set("command", r.expressions(append([]string{h.Command}, h.Args...)))
	case h.Shell == "powershell":
		p.set("command", quoteList([]string{"pwsh", "-NoProfile", "-Command", line}))
	case h.Shell == "bash" || isExtensions:
		p.set("command", quoteList([]string{"bash", "-c", line}))
	default:
		p.set("command", quote(line))
	}
	if seconds, _ := strconv.ParseFloat(string(h.Timeout), 64); seconds > 0 {
		if countsMilliseconds(client) {
			seconds /= 1000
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

// handlerLine replaces the variables that kit does not give a handler. The shell fills in the others.
func handlerLine(client *profile.Profile, command string) string {
	pairs := []string{braced(extensionClient().Plugin.RootVariable), rootVariable, "${/}", "/"}
	for _, variable := range slices.Concat(projectVariables(extensionClient()), projectVariables(client)) {
		if variable != clients.Reference().Hooks.ProjectVariable {
			pairs = append(pairs, braced(variable), ".", "$"+variable, ".")
		}
	}
	return strings.NewReplacer(pairs...).Replace(command)
}

// projectVariables lists the variables that hold the project's folder in a client.
func projectVariables(client *profile.Profile) []string {
	variables := slices.Clone(importOf(client).ProjectVariables)
	if client.Hooks != nil && client.Hooks.ProjectVariable != "" {
		variables = append(variables, client.Hooks.ProjectVariable)
	}
	return variables
}

// countsMilliseconds tells the unit of a client's time limits by the limit in kit's own entry, which is some minutes.
func countsMilliseconds(client *profile.Profile) bool {
	const secondsInDay = 24 * 60 * 60
	var entry struct{ Hooks []struct{ Timeout int } }
	if client.Hooks == nil || json.Unmarshal(textcodec.PlainJSON(client.Hooks.Entry), &entry) != nil {
		return false
	}
	return len(entry.Hooks) > 0 && entry.Hooks[0].Timeout > secondsInDay
}
