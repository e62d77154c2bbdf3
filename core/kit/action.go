package kit

import (
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/profile/setting"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/markdown"
	"github.com/kit/kit/plugins/sdk/shell"
)

// Action is something that a kit can execute, or lets an agent execute unasked.
type Action struct {
	// Kind is "hook", "mcp", "gate", "shell", "tools", "allow", "settings", "generate" or "adapter".
	Kind string `json:"kind"`
	// Name is the address of the item that it belongs to.
	Name  string `json:"name"`
	Shown string `json:"shown"`
	// Digest changes whenever the declaration does.
	Digest string `json:"digest"`
	// FormerDigests are those under which the first release may have stored consent to the same hook.
	FormerDigests [2]string `json:"-"`
}

// NewAction returns an action whose digest covers just the text that is shown.
func NewAction(kind, name, shown string) Action {
	sum := digest.Exact([]byte(kind + "\x00" + name + "\x00" + shown))
	return Action{Kind: kind, Name: name, Shown: shown, Digest: sum}
}

// MayRunScripts reports whether the action names its kit's folder, and so may run files there.
func (a Action) MayRunScripts() bool {
	names := func(spelling string) bool { return strings.Contains(a.Shown, spelling) }
	return slices.Contains([]string{"hook", "mcp", "gate", "shell", "tools"}, a.Kind) &&
		slices.ContainsFunc([]string{"ROOT", "kit.root", "kits/", "SKILL_DIR"}, names)
}

// Action describes the process for consent.
func (p *Process) Action() Action {
	var words []string
	for _, key := range slices.Sorted(maps.Keys(p.Env)) {
		words = append(words, key+"="+shellWord(p.Env[key]))
	}
	for _, word := range p.Command {
		words = append(words, shellWord(word))
	}
	if text := flow.Spell(p.Shell) + flow.Spell(p.URL); text != "" {
		words = append(words, text)
	}
	for _, key := range slices.Sorted(maps.Keys(p.Headers)) {
		header := append(sdk.Value{{Text: key + ": "}}, p.Headers[key]...)
		words = append(words, shellWord(header))
	}
	if p.Dir != nil {
		words = append(words, "(in "+flow.Spell(p.Dir)+")")
	}
	for _, adapter := range slices.Sorted(maps.Keys(p.Settings)) {
		words = append(words, adapter+": "+p.Settings[adapter])
	}
	if p.WindowsCommand != "" {
		words = append(words, "(on Windows: "+p.WindowsCommand+")")
	}
	if p.Async {
		words = append(words, "(in the background)")
	}
	if p.Event != "" {
		words = slices.Insert(words, 0, "on "+string(p.Event)+p.filters()+":")
	}
	action := Action{Kind: string(p.Kind), Name: p.Address(), Shown: strings.Join(words, " ")}
	if p.Kind == sdk.KindHook {
		action.Digest, action.FormerDigests = hookDigests(*p)
	} else {
		action.Digest = digestOf(p)
	}
	return action
}

// filters words what narrows a hook's event, in brackets after a space. It is "" if nothing does.
func (p *Process) filters() string {
	var parts []string
	if p.WrittenEvent != "" {
		parts = append(parts, "as "+p.WrittenEvent)
	}
	if len(p.Tools) > 0 {
		parts = append(parts, "tools "+strings.Join(p.Tools, ", "))
	}
	if len(p.Sources) > 0 {
		parts = append(parts, "sources "+strings.Join(p.Sources, ", "))
	}
	if p.Matcher != "" {
		parts = append(parts, "matching "+p.Matcher)
	}
	if parts == nil {
		return ""
	}
	return " (" + strings.Join(parts, "; ") + ")"
}

// shellWord spells a value as one word of a shell command. Its text is quoted and its variables are not,
// so that the user can tell them apart.
func shellWord(value sdk.Value) string {
	var word, text string
	for _, piece := range value {
		text += piece.Text
		if piece.Env == "" {
			continue
		}
		if text != "" {
			word += shell.Quote(text)
		}
		word += flow.Spell(sdk.Value{{Env: piece.Env, Optional: piece.Optional, Default: piece.Default}})
		text = ""
	}
	if text != "" || word == "" {
		word += shell.Quote(text)
	}
	return word
}

// Actions lists all that the kit can execute.
func (c *Content) Actions() []Action {
	actions := slices.Concat(c.Gates, AllowActions(c.Permissions))
	for _, p := range c.Processes {
		actions = append(actions, p.Action())
	}
	for _, item := range c.Items {
		if item.Doc == nil {
			continue
		}
		for _, line := range item.ShellLines() {
			actions = append(actions, NewAction("shell", item.Address(), line))
		}
		if tools := item.Tools("allowed-tools"); len(tools) > 0 {
			actions = append(actions, NewAction("tools", item.Address(), "approves "+strings.Join(tools, ", ")))
		}
		actions = append(actions, item.settingActions()...)
	}
	return actions
}

// AllowActions lists what some permissions let an agent do unasked. Their other rules only restrict.
func AllowActions(permissions []manifest.Permissions) (actions []Action) {
	for _, p := range permissions {
		for _, rule := range p.Allow {
			actions = append(actions, NewAction("allow", manifest.Address(sdk.KindPermissions, p.Name), "allows "+rule))
		}
	}
	return actions
}

// ActionsFromGit is [Content.Actions] with the paths that the kit writes, for which one from git needs consent too.
func (c *Content) ActionsFromGit() []Action {
	return slices.Concat(c.Actions(), c.GeneratedPaths(), c.AdapterPaths())
}

// settingActions lists the settings that reach a client and could make it run or approve something.
func (i *Item) settingActions() (actions []Action) {
	declared := i.declaredSettings()
	for _, key := range slices.Sorted(maps.Keys(declared)) {
		passed := setting.WithoutRefused(key, declared[key])
		if setting.AllInert(passed) {
			continue
		}
		// Stored consent is for the whole declaration, so the digest covers refused settings too.
		action := NewAction("settings", i.Address(), key+": "+declared[key])
		action.Shown = key + ": " + passed
		actions = append(actions, action)
	}
	return actions
}

// GeneratedPaths lists where the kit's generators write. A kit from git needs consent for
// these too, since a new file in the right place is run by the project's own tools.
func (k *Kit) GeneratedPaths() (actions []Action) {
	for _, g := range k.Generators {
		actions = append(actions, NewAction("generate", "generate."+g.Name, "writes "+string(g.Path)))
	}
	return actions
}

// AdapterPaths lists where the kit's profiles write, for which a kit from git needs consent too.
// The digest covers the whole profile, since that also decides what is written there.
func (k *Kit) AdapterPaths() (actions []Action) {
	for _, a := range k.Adapters {
		action := NewAction("adapter", "adapter."+a.Name, a.Source)
		var lines []string
		if places := a.Writes(sdk.ScopeProject); len(places) > 0 {
			lines = append(lines, "writes "+strings.Join(places, ", "))
		}
		if places := a.Writes(sdk.ScopeUser); len(places) > 0 {
			lines = append(lines, "with --global writes "+strings.Join(places, ", "))
		}
		if settings := a.FixedSettings(); len(settings) > 0 {
			lines = append(lines, "sets "+strings.Join(settings, ", "))
		}
		action.Shown = strings.Join(lines, "; ")
		actions = append(actions, action)
	}
	return actions
}

// ShellLines returns the inline shell of a command or a skill. A skill's text
// reaches clients as it is, and they run what looks like shell even inside code.
func (i *Item) ShellLines() (lines []string) {
	if !markdown.MayHaveShell(i.Doc.Body) {
		return nil
	}
	switch i.Kind {
	case sdk.KindCommand:
		for _, part := range content.ParseCommand(i.Doc.Body) {
			if part.Kind == sdk.PartShell {
				lines = append(lines, part.Text)
			}
		}
	case sdk.KindSkill:
		lines = markdown.ShellCommands(i.Doc.Body)
	default:
	}
	return lines
}

// declaredSettings returns each map of the frontmatter as JSON, by its key.
func (i *Item) declaredSettings() map[string]string {
	var settings map[string]string
	for _, f := range i.Doc.Fields {
		// A client's YAML reader treats the fields under the merge key "<<" as fields of the item itself.
		if f.IsMap() && f.Key != "metadata" || f.Key == "<<" {
			if settings == nil {
				settings = map[string]string{}
			}
			settings[f.Key] = f.JSON()
		}
	}
	return settings
}

// Disarm takes out all that the kit could execute.
func (c *Content) Disarm() {
	c.Processes, c.Gates = nil, nil
	for i := range c.Permissions {
		c.Permissions[i].Allow = nil
	}
	c.Permissions = slices.DeleteFunc(c.Permissions, func(p manifest.Permissions) bool { return !p.Restricts() })
	for _, item := range c.Items {
		if item.Doc == nil {
			continue
		}
		if len(item.ShellLines()) > 0 {
			item.Doc.Body = markdown.DisableShell(item.Doc.Body, "sh")
		}
		item.Doc.Delete("allowed-tools")
		for key, settings := range item.declaredSettings() {
			if !setting.AllInert(settings) {
				item.Doc.Delete(key)
			}
		}
	}
}
