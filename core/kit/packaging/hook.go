package packaging

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hookform"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file finds the handlers in a file of hooks, and tells which client each was written for.

// usualHooks is where a plugin or an extension has its hooks.
const usualHooks = "hooks/hooks.json"

// hookFileJSON is a file that holds nothing but hooks.
type hookFileJSON struct {
	Hooks, Description json.RawMessage
	Disabled           bool `json:"disableAllHooks"`
}

// hookGroupJSON is some handlers that share a matcher.
type hookGroupJSON struct {
	Matcher     string
	Hooks       []json.RawMessage
	Sequential  bool
	Description json.RawMessage
}

// hookSite is where a handler stands, and what that says about it.
type hookSite struct {
	file string
	// client is the one that the handler was written for. form is nil if that takes kit's own protocol.
	client *profile.Profile
	form   *hookform.Form
	event  hookform.Event
	// matcher is that of the handler's group.
	matcher string
	inOrder bool
}

func (s hookSite) within() string { return "hooks." + s.event.Name }

// pluginHookFile reads the hooks in a file that is likely to be for a client, which may be nil.
func (r *reader) pluginHookFile(client *profile.Profile, file string) {
	if !r.visit("hooks", file) {
		return
	}
	key := []string{"hooks"}
	if r.project && client != nil && client.Hooks != nil && client.Hooks.File == file {
		key = client.Hooks.Key
	}
	top, err := readObject(r.source, file)
	holdsMore := strings.HasSuffix(file, "settings.json") || r.project && r.places().find(sdk.KindServer, file) != nil
	switch listed := top.at(key...); {
	case err != nil:
		r.skip("the hooks", file, err)
	case listed == nil && holdsMore:
	case listed == nil:
		r.skip("the hooks", file, diag.Errorf("the file has no %q key", strings.Join(key, ".")))
	case holdsMore || r.project:
		r.pluginHooks(client, file, listed)
	default:
		r.pluginHooks(client, file, top.at())
	}
}

// pluginHooks reads an object of events, or one that holds such an object under "hooks".
func (r *reader) pluginHooks(likely *profile.Profile, file string, value json.RawMessage) {
	var events object
	if err := json.Unmarshal(value, &events); err != nil {
		r.skip("the hooks", file, diag.Errorf("they are not listed by event"))
		return
	}
	if events["hooks"] != nil {
		r.wrappedHooks(likely, file, value)
		return
	}
	if likely == nil && r.isExtension() {
		likely = extensionClient()
	}
	candidates := hookClients(likely, events)
	if likely != nil && candidates[0] != likely && r.hasHooksOutside(file) {
		// A plugin for several clients has its hooks once for each, and here they would run twice.
		r.passOverEvents(file, events)
		return
	}
	for _, name := range slices.Sorted(maps.Keys(events)) {
		var entries []json.RawMessage
		if err := json.Unmarshal(events[name], &entries); err != nil {
			if !Describes(name) {
				r.skip("the "+name+" hooks", file, diag.Errorf("they are not a list"))
			}
			continue
		}
		site, isKnown := siteOf(candidates, name, entries)
		if !isKnown && len(entries) > 0 {
			r.skip("the "+name+" hooks", file, diag.Errorf("kit has no such event"))
			continue
		}
		site.file = file
		site.inOrder = site.form != nil && needsOrder(site.form, site.event.As, events)
		r.hooksOfEvent(site, entries)
	}
}

func (r *reader) hasHooksOutside(file string) bool {
	return slices.ContainsFunc(r.processes, func(p *process) bool { return isHook(p) && p.file != file })
}

func (r *reader) wrappedHooks(likely *profile.Profile, file string, value json.RawMessage) {
	var wrapper hookFileJSON
	err := r.decode(file, "", value, &wrapper)
	switch {
	case err != nil:
		r.skip("the hooks", file, wrongType(err))
	case wrapper.Disabled:
		r.skip("the hooks", file, diag.Errorf("the file turns them off"))
	default:
		r.pluginHooks(likely, file, wrapper.Hooks)
	}
}

func (r *reader) hooksOfEvent(site hookSite, entries []json.RawMessage) {
	if site.event.Lacks != "" && len(entries) > 0 && !r.project {
		r.skip("a part of the "+site.event.Name+" hooks", site.file, diag.Errorf("%s", site.event.Lacks))
	}
	// One group that asks for an order gives it to all handlers of the event.
	site.inOrder = site.inOrder || slices.ContainsFunc(entries, func(entry json.RawMessage) bool {
		return string(hooks.ObjectOf(entry)["sequential"]) == "true"
	})
	for _, entry := range entries {
		if !isGroup(entry) {
			site.matcher = ""
			r.hook(site, entry)
			continue
		}
		var group hookGroupJSON
		if err := r.decode(site.file, site.within(), entry, &group); err != nil {
			r.skip("some "+site.event.Name+" hooks", site.file, wrongType(err))
			continue
		}
		site.matcher = group.Matcher
		for _, handler := range group.Hooks {
			r.hook(site, handler)
		}
	}
}

func isGroup(entry json.RawMessage) bool { return hooks.ObjectOf(entry)["hooks"] != nil }

// needsOrder reports whether the handlers that come to one of kit's events must run one after another.
func needsOrder(form *hookform.Form, event sdk.Event, events object) bool {
	leads := func(e hookform.Event) bool { return e.As == event && e.Leads && events[e.Name] != nil }
	return form.InOrder || slices.ContainsFunc(form.Events, leads)
}

// hookClients lists the clients that some events may have been written for, the best guess first.
// The events' own form decides, and where that leaves a choice, the likely client.
func hookClients(likely *profile.Profile, events object) []*profile.Profile {
	candidates := []*profile.Profile{cmp.Or(likely, clients.Reference()), clients.Reference()}
	for _, form := range hookform.All() {
		candidates = append(candidates, clients.Named(form.Adapter))
	}
	knownToFirst, _ := signsOf(candidates[0], events)
	isLikelyKnown := likely != nil && knownToFirst > 0
	signs := map[*profile.Profile]int{}
	for _, client := range candidates {
		known, ownKeys := signsOf(client, events)
		switch {
		case isLikelyKnown && client == likely && client != clients.Reference():
			// The reference client knows the most events, and must not win by one that the likely client ignores.
			signs[client] = math.MaxInt32
		case isLikelyKnown:
			// A file that serves several clients has the keys of them all.
			signs[client] = known
		default:
			signs[client] = known + ownKeys
		}
	}
	slices.SortStableFunc(candidates, func(a, b *profile.Profile) int { return signs[b] - signs[a] })
	return candidates
}

// signsOf counts the events that a client knows in this shape, and those of them with keys that only it has.
func signsOf(client *profile.Profile, events object) (known, ownKeys int) {
	form := hookform.Of(client.Name)
	hasOwnKey := func(entry json.RawMessage) bool { return form != nil && hasKey(entry, form.OwnKeys) }
	for name, value := range events {
		var entries []json.RawMessage
		_ = json.Unmarshal(value, &entries) // What is no list is reported later.
		if _, isKnown := eventOf(client, name, entries); !isKnown {
			continue
		}
		known++
		if slices.ContainsFunc(entries, hasOwnKey) {
			ownKeys++
		}
	}
	return known, ownKeys
}

// hasKey reports whether a handler, or one in a group, has any of the keys.
func hasKey(entry json.RawMessage, keys []string) bool {
	var group struct{ Hooks []hooks.Object }
	_ = json.Unmarshal(entry, &group) // A handler has no handlers in it.
	return slices.ContainsFunc(append(group.Hooks, hooks.ObjectOf(entry)), func(handler hooks.Object) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return handler[key] != nil })
	})
}

// siteOf picks the first client that knows an event.
func siteOf(candidates []*profile.Profile, name string, entries []json.RawMessage) (hookSite, bool) {
	for _, client := range candidates {
		if event, isKnown := eventOf(client, name, entries); isKnown {
			return hookSite{client: client, form: hookform.Of(client.Name), event: event}, true
		}
	}
	return hookSite{}, false
}

// eventOf returns a client's event of a name, and reports whether the client takes its entries in this shape.
func eventOf(client *profile.Profile, name string, entries []json.RawMessage) (hookform.Event, bool) {
	grouped := slices.ContainsFunc(entries, isGroup)
	if form := hookform.Of(client.Name); form != nil {
		event := form.Named(name)
		if event == nil || grouped && !form.Grouped || !grouped && !form.Flat {
			return hookform.Event{}, false
		}
		return *event, true
	}
	for _, event := range sdk.Events() {
		if grouped && name != "" && client.Hooks != nil && client.Hooks.Event(event) == name {
			return hookform.Event{Name: name, As: event}, true
		}
	}
	return hookform.Event{}, false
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
	if client.Hooks != nil {
		_ = json.Unmarshal(textcodec.PlainJSON(client.Hooks.Entry), &entry) // An entry of another shape has no limit.
	}
	return len(entry.Hooks) > 0 && entry.Hooks[0].Timeout > secondsInDay
}
