package kit

import (
	"maps"
	"strings"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile/hookform"
	"github.com/kit/kit/plugins/sdk"
)

// This file makes the digests under which consent to a process is stored.

func digestOf(declaration any) string {
	declared, _ := digest.JSON(declaration) // strings and lists always encode
	return digest.Exact(declared)
}

// hookDigests returns a hook's [Action.Digest] and [Action.FormerDigests]. They never coincide, so only consent
// from the first release is taken for a hook that has more attributes than were accepted.
func hookDigests(p Process) (current string, former [2]string) {
	// These only spell names in the handler's input, and change whenever a plugin gains or renames an item.
	p.Servers, p.Agents, p.Skills = nil, nil, nil
	first := asFirstReleased(p)
	former[0] = digestOf(first)
	// That release gave a handler without a time limit kit's own, and not that of its client.
	if p.WrittenFor != "" && p.Timeout == manifest.MaxHookTimeout {
		first.Timeout = manifest.DefaultHookTimeout
		former[1] = digestOf(first)
	}
	return digestOf([]any{sdk.KindHook, p}), former
}

// asFirstReleased returns a plugin's hook as the first release of kit read it, which lost some of its settings.
// The command, its folder and the variables that the hook itself sets all stay.
func asFirstReleased(p Process) Process {
	p.Env = maps.Clone(p.Env)
	maps.DeleteFunc(p.Env, func(name string, _ sdk.Value) bool {
		return strings.HasPrefix(name, clients.Reference().Plugin.OptionPrefix)
	})
	names := hookform.SplitMatcher(p.Matcher)
	switch {
	case p.Matcher == "":
	case p.Event == sdk.SessionStart && p.Sources == nil:
		p.Sources, p.Matcher = names, ""
	case p.Event.HasTool() && p.Tools == nil:
		p.Tools, p.Matcher = toolsInKitsNames(p.WrittenFor, names), ""
	}
	p.WrittenFor, p.Async, p.Order, p.Required = "", false, 0, false
	return p
}

func toolsInKitsNames(adapter string, names []string) (tools []string) {
	client := clients.Named(adapter)
	for _, name := range names {
		if client != nil && client.Tools.Claude(name) != nil {
			tools = append(tools, client.Tools.Claude(name)...)
		} else {
			tools = append(tools, name)
		}
	}
	return tools
}
