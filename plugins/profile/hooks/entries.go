// Package hooks registers kit in a client's hook file, and translates between the clients' hook protocols.
package hooks

import (
	"bytes"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Timeout is how many seconds a client is to wait for kit, which bounds each handler itself.
// It never changes, since clients ask for approval again when an entry does.
const Timeout = 600

// FromSubfolder is the flag of an entry that counts only where the client has not read the project's usual file.
const FromSubfolder = "from-subfolder"

// SubfolderGuards are the hooks of a request for the entries that go into the user's own settings of a client.
// Those run a project's guards where the client reads none of the project's files.
func SubfolderGuards() []sdk.Hook {
	item := sdk.Item{Kind: sdk.KindPermissions, Name: FromSubfolder}
	return []sdk.Hook{{Item: item, Event: sdk.Prompt}, {Item: item, Event: sdk.PreTool}}
}

// IsForSubfolders reports whether some hooks are [SubfolderGuards].
func IsForSubfolders(all []sdk.Hook) bool {
	return len(all) > 0 && all[0].ID() == SubfolderGuards()[0].ID()
}

// SubfolderScript returns the name of the script for [SubfolderGuards], given that of kit's usual one.
// A file of settings has all entries, so its name is returned as it is.
func SubfolderScript(file string) string {
	if stem, isScript := strings.CutSuffix(file, ".js"); isScript {
		return stem + "-" + FromSubfolder + ".js"
	}
	return file
}

// fromSubfolder returns the command of an entry that stands in for the project's usual one.
func fromSubfolder(p *profile.Profile, event sdk.Event) string {
	usual := command(p, event, sdk.ScopeProject)
	return strings.Replace(usual, "--adapter "+p.Name, "--adapter "+p.Name+" --"+FromSubfolder, 1)
}

// HasEntry reports whether the text of a file of settings, or of a script, calls kit for a project's event.
func HasEntry(text []byte, event sdk.Event, adapter string) bool {
	call := sdk.BareHookCommand(event, adapter, sdk.ScopeProject)
	inScript := strings.ReplaceAll(call, " ", `","`)
	return bytes.Contains(text, []byte(call)) || bytes.Contains(text, []byte(inScript))
}

// Use is an event that has handlers.
type Use struct {
	Event sdk.Event
	// Name is the client's name for it, and Command what the client is to run.
	Name, Command string
	Items         []sdk.Item
	// Reply is set for the further entry that [WithoutKitUse] makes. It is what the entry prints.
	Reply []byte
}

// Needed returns the hooks of a bundle that count in a client, and those that kit adds for its rules.
func Needed(p *profile.Profile, items sdk.Bundle) []sdk.Hook {
	needed := slices.DeleteFunc(slices.Clone(items.Hooks), func(hook sdk.Hook) bool {
		return hook.WatchesGuards && !p.WarnsAtStart() || hook.Kind == sdk.KindPermissions && !p.RunsGuards()
	})
	for _, rule := range items.Rules {
		if len(rule.Paths) > 0 && p.NeedsRulesFromHook() {
			needed = append(needed, sdk.Hook{Item: rule.Item, Event: sdk.PostTool})
		}
	}
	return needed
}

// InUse returns the events that have handlers, in order. It reports what the client cannot do with each.
func InUse(p *profile.Profile, req *sdk.Request, out *sdk.Output) []Use {
	var uses []Use
	for _, event := range sdk.Events() {
		use := Use{Event: event, Name: p.Hooks.Event(event), Command: command(p, event, req.Scope)}
		what, why := lossAt(p, event)
		for _, hook := range req.Hooks {
			if hook.Event != event {
				continue
			}
			use.Items = append(use.Items, hook.Item)
			// kit's own hooks do without what a handler would miss.
			if what != "" && hook.Kind == sdk.KindHook && !hook.WatchesGuards {
				out.Lose(hook.Item, what, why)
			}
		}
		if IsForSubfolders(req.Hooks) {
			use.Command = fromSubfolder(p, event)
		}
		if use.Name != "" && len(use.Items) > 0 {
			uses = append(uses, use)
		}
	}
	return uses
}

func lossAt(p *profile.Profile, event sdk.Event) (what, why string) {
	forContext := []sdk.Event{sdk.SessionStart, sdk.Prompt, sdk.SubagentStart, sdk.ToolFailure}
	switch {
	case p.Hooks.Event(event) == "":
		return "the " + string(event) + " hook", "the client has no such event"
	case p.Hooks.Caveats.Text(string(event)) != "":
		return "a part of the " + string(event) + " hook", p.Hooks.Caveats.Text(string(event))
	case slices.Contains(p.Hooks.Unheeded, string(event)):
		return "the hook's answer", p.ShortName + " runs the hook, but does not heed it"
	case slices.Contains(p.Hooks.NoContext, string(event)) && slices.Contains(forContext, event):
		// Handlers of these events are mostly there to add context. Those of the others are guards.
		return "context from a " + string(event) + " hook", p.ShortName + " shows its model nothing that the hook says"
	}
	return "", ""
}

const (
	// refusalStart is how a blocking verdict starts, for a client that takes it only as exit status 2.
	refusalStart = `{"decision":"block"`
	// PowerShellsMark is the last argument that such a client's entry gives to kit, in PowerShell alone.
	PowerShellsMark = "#"
	// refusal has a part for each kind of shell. To sh, the backquotes hold a comment, and grep makes the status.
	// PowerShell takes "`#" for an argument, ends with kit's own status, and reads the rest as a comment.
	// In both, a missing kit refuses nothing.
	refusal = " `#; exit $LASTEXITCODE #` | grep '^" + refusalStart + "' >&2 && exit 2;"
)

// IsRefusal reports whether a reply is one that the client takes only as exit status 2.
func IsRefusal(reply []byte) bool { return bytes.HasPrefix(reply, []byte(refusalStart)) }

func command(p *profile.Profile, event sdk.Event, scope sdk.Scope) string {
	if p.Hooks.AppendsInput {
		// The input would go to "exit 0". Such a client goes on where a command is missing.
		return sdk.BareHookCommand(event, p.Name, scope)
	}
	command := sdk.HookCommand(event, p.Name, scope)
	if p.Hooks.Dialect == profile.StatusHooks && (event == sdk.PreTool || event == sdk.Prompt) {
		return strings.Replace(command, ";", refusal, 1)
	}
	return command
}

// Items lists the handlers of all the events.
func Items(uses []Use) (items []sdk.Item) {
	for _, use := range uses {
		items = append(items, use.Items...)
	}
	return items
}

// Script fills in a script that stands in for a hook file. The script must have the line "const commands = {}",
// which then holds the words of the command for each event. No shell is involved, so it must ignore a failure itself.
// A line "const withoutKit = {}" gets the reply for the start of a conversation in which kit is missing.
func Script(source string, uses []Use) []byte {
	commands := map[sdk.Event][]string{}
	for _, use := range uses {
		if use.Reply != nil {
			const declaration = "const withoutKit = "
			source = strings.Replace(source, declaration+"{}", declaration+strings.TrimSpace(string(use.Reply)), 1)
			continue
		}
		command, _, _ := strings.Cut(use.Command, ";")
		commands[use.Event] = strings.Fields(command)
	}
	const declaration = "const commands = "
	return []byte(strings.Replace(source, declaration+"{}", declaration+string(textcodec.PlainJSON(commands)), 1))
}
