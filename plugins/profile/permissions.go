package profile

import (
	"cmp"
	"slices"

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
	// Project starts a path that is anchored in the project's root, as "/" or "./" may.
	Project string `hcl:"project"`
	// OtherTools means that a rule for any other tool is written as it is.
	OtherTools bool `hcl:"other_tools"`
	// IgnoreFile keeps the client's own tools from the files that it lists, in the syntax of .gitignore.
	IgnoreFile string `hcl:"ignore_file"`
	// Asks lists the tools for which the client's own rule asks the person, though its hooks cannot.
	// kit's hook leaves a call to that rule if it is spelled plainly, and refuses any other.
	Asks []string `hcl:"asks"`
	// OwnAllows has globs of the user's files in which an allow rule would outrank kit's ask rules.
	OwnAllows []string `hcl:"own_allows"`
}

// PermissionDialect is the syntax of a client's permission rules.
type PermissionDialect string

// The dialects.
const (
	// ListRules has one list of texts for each decision.
	ListRules PermissionDialect = "lists"
	// PrefixRules are calls of prefix_rule, PolicyRules are [[rule]] tables, and PatternRules map patterns to decisions.
	PrefixRules  PermissionDialect = "prefix_rule"
	PolicyRules  PermissionDialect = "policy"
	PatternRules PermissionDialect = "patterns"
)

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
	oneOf(d, "permissions.asks", b.Asks, tools...)
	d.required("permissions.forms", len(b.Forms) > 0 || b.Dialect != ListRules, `{ Bash = "Shell(%s)" }`)
	for _, form := range b.Forms {
		for _, text := range Texts(form.Value) {
			if form.Key == ServerForm {
				d.template("permissions.forms", text, "%s", 2, "mcp__%s__%s")
			} else {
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

// AttachesRules reports whether the client itself gives its model a rule for some paths.
func (p *Profile) AttachesRules() bool { return p.Rules != nil && p.Rules.PathsKey != "" }

// NeedsRulesFromHook reports whether the client has no rules for some paths, and can take their text from kit's hook.
func (p *Profile) NeedsRulesFromHook() bool {
	b, event := p.Hooks, string(sdk.PostTool)
	return !p.AttachesRules() && b != nil && b.Event(sdk.PostTool) != "" &&
		!slices.Contains(b.Unheeded, event) && !slices.Contains(b.NoContext, event)
}
