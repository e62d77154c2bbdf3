package profile

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/kit/kit/plugins/sdk"
)

// Permissions is where a client takes rules on calls of tools.
type Permissions struct {
	Common
	Entries
	// Dialect is the syntax of the rules. All but [ListRules] need the Go of a built-in adapter.
	Dialect PermissionDialect `hcl:"dialect"`
	// Lists holds, by decision, the key of its list under Key. The client lacks the other decisions.
	Lists Object `hcl:"lists"`
	// Forms holds, by kit's name for a tool, how the client spells a rule for it, with "%s" for the pattern.
	// A list gives several spellings, of which an allow rule gets only the first.
	// The key "mcp" has "%s" for the server and for the tool.
	Forms Object `hcl:"forms"`
	// Project starts a path that is anchored in the project's root, as "/" may. AnyFolder starts one that is not.
	Project   string `hcl:"project"`
	AnyFolder string `hcl:"any_folder"`
	// Commands is how a rule says that more may follow a command. By default it ends in " *".
	Commands CommandSyntax `hcl:"commands"`
	// Replaces means that a project's lists take the place of the user's, so kit only imports them.
	Replaces bool `hcl:"replaces"`
	// OtherTools means that a rule for any other tool is written as it is.
	OtherTools bool `hcl:"other_tools"`
	// IgnoreFile keeps the client's own tools from the files that it lists, in the syntax of .gitignore.
	IgnoreFile string `hcl:"ignore_file"`
	// AsksIn is for a client whose own rules can ask the person, though its hooks cannot. It is the file that has an
	// [AskMark] for each such rule. kit's hook leaves a call to that rule if it is spelled plainly,
	// and refuses any other.
	AsksIn string `hcl:"asks_in"`
	// Gap names what gets past both the client's rules and kit's hook, for "kit doctor".
	Gap string `hcl:"gap"`
	// OwnAllows has globs of the user's files in which an allow rule would outrank kit's ask rules.
	OwnAllows []string `hcl:"own_allows"`
}

// PermissionDialect is the syntax of a client's permission rules.
type PermissionDialect string

// The dialects.
const (
	// ListRules has one list of texts for each decision.
	ListRules PermissionDialect = "lists"
	// PrefixRules are calls of prefix_rule, and PolicyRules are [[rule]] tables.
	// PatternRules map patterns to decisions.
	PrefixRules  PermissionDialect = "prefix_rule"
	PolicyRules  PermissionDialect = "policy"
	PatternRules PermissionDialect = "patterns"
)

// CommandSyntax is the form of a pattern for commands.
type CommandSyntax string

// The forms, besides kit's own.
const (
	// CommandColon ends in ":*". A CommandPrefix is plain words, which any others may follow.
	CommandColon  CommandSyntax = "colon"
	CommandPrefix CommandSyntax = "prefix"
)

// AskMark returns the text of a comment which says that the client asks the person for one of kit's rules.
func AskMark(rule string) string { return "The user is asked for " + strconv.QuoteToASCII(rule) + "." }

// ServerForm is the key in [Permissions.Forms] for the tool of an MCP server.
const ServerForm = "mcp"

func (b *Permissions) fillDefaults() {
	if b.File == "" && b.UserFile == "" {
		return
	}
	b.Dialect = cmp.Or(b.Dialect, ListRules)
	if b.Key == nil {
		b.Key = []string{"permissions"}
	}
	if b.Lists == nil && b.Dialect == ListRules {
		b.Lists = Object{{"deny", "deny"}, {"ask", "ask"}, {"allow", "allow"}}
	}
}

func (d *decoder) checkPermissions(p *Profile) {
	b := p.Permissions
	if b == nil {
		return
	}
	d.projectPaths("permissions.ignore_file", b.IgnoreFile)
	if b.Dialect == "" {
		d.required("permissions.file", b.IgnoreFile != "", `".acme/settings.json"`)
		return
	}
	d.checkEntries(p, "permissions", b.Common, b.Entries)
	oneOf(d, "permissions.dialect", []PermissionDialect{b.Dialect}, ListRules, PrefixRules, PolicyRules, PatternRules)
	oneOf(d, "permissions.lists", keysOf(b.Lists), string(sdk.Deny), string(sdk.Ask), string(sdk.Allow))
	for _, list := range b.Lists {
		d.key("permissions.lists", b.Lists.Text(list.Key))
	}
	tools := []string{"Bash", "PowerShell", "Read", "Edit", "WebFetch", "Task", "Skill", ServerForm}
	oneOf(d, "permissions.forms", keysOf(b.Forms), tools...)
	oneOf(d, "permissions.commands", []CommandSyntax{b.Commands}, CommandColon, CommandPrefix)
	d.projectPaths("permissions.asks_in", b.AsksIn)
	d.required("permissions.forms", len(b.Forms) > 0 || b.Dialect != ListRules, `{ Bash = "Shell(%s)" }`)
	for _, form := range b.Forms {
		for _, text := range Texts(form.Value) {
			if form.Key == ServerForm {
				d.template("permissions.forms", text, "%s", 2, "mcp__%s__%s")
			} else if text != "%s" {
				d.template("permissions.forms", text, "%s", 1, "Shell(%s)")
			}
		}
	}
}

// RunsGuards reports whether a hook can refuse a call of a tool.
func (p *Profile) RunsGuards() bool {
	b := p.Hooks
	return b != nil && b.Event(sdk.PreTool) != "" && !slices.Contains(b.Unheeded, string(sdk.PreTool))
}

// WarnsAtStart reports whether a hook can tell the person or the model something when a conversation starts.
func (p *Profile) WarnsAtStart() bool {
	b := p.Hooks
	return b != nil && b.Event(sdk.SessionStart) != "" && !slices.Contains(b.Unheeded, string(sdk.SessionStart))
}

// AttachesRules reports whether the client itself gives its model a rule for some paths.
func (p *Profile) AttachesRules() bool { return p.Rules != nil && p.Rules.PathsKey != "" }

// NeedsRulesFromHook reports whether the client has no rules for some paths, and can take their text from kit's hook.
func (p *Profile) NeedsRulesFromHook() bool {
	b, event := p.Hooks, string(sdk.PostTool)
	return !p.AttachesRules() && b != nil && b.Event(sdk.PostTool) != "" &&
		!slices.Contains(b.Unheeded, event) && !slices.Contains(b.NoContext, event)
}

// PermissionFile returns the main file by which the client gets permissions, or "" if it has none.
func (p *Profile) PermissionFile() string {
	b := cmp.Or(p.Permissions, &Permissions{})
	switch {
	case b.File != "" && !b.Replaces:
		return b.File
	case p.RunsGuards():
		return p.Hooks.File
	}
	return b.IgnoreFile
}
