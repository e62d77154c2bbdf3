package sdk

import (
	"cmp"
	"slices"
)

// Request is all that an adapter learns about a workspace.
type Request struct {
	Scope Scope
	// Others names the other active adapters, sorted. Clients read each other's folders.
	Others []string
	// Moved names the roots, of all active adapters, that a variable has moved in
	// user scope. Other clients go on looking in the usual place.
	Moved []string
	// Facts answers the description's queries for this scope, by path.
	Facts map[string]Fact
	// Layout says where items go, for an adapter with a [Description.Profile]. For any other it is nil.
	Layout *Layout
	Bundle
}

// Active reports whether any of the named adapters is active beside this one.
func (r *Request) Active(adapters ...string) bool {
	return slices.ContainsFunc(adapters, func(name string) bool { return slices.Contains(r.Others, name) })
}

// Exists reports whether the user has a file, or a link, at a path that the adapter asked about.
func (r *Request) Exists(path string) bool { return r.Facts[path].Exists || r.Facts[path].Link != "" }

// Same reports whether two paths that the adapter asked about lead to one file or folder.
func (r *Request) Same(a, b string) bool {
	return cmp.Or(r.Facts[a].Link, a) == cmp.Or(r.Facts[b].Link, b)
}

// Bundle is the content of all installed kits, with variables, templates and
// renames resolved. Each list is sorted by kit and then by name.
type Bundle struct {
	Kits     []Kit
	Skills   []Skill
	Commands []Command
	Agents   []Agent
	Rules    []Rule
	Docs     []Doc
	Flows    []Flow
	Hooks    []Hook
	Servers  []Server

	Permissions []Permissions
}

// Items lists each item of the bundle, kind by kind.
func (b *Bundle) Items() []Item {
	return slices.Concat(
		ItemsOf(b.Skills), ItemsOf(b.Commands), ItemsOf(b.Agents), ItemsOf(b.Rules),
		ItemsOf(b.Docs), ItemsOf(b.Flows), ItemsOf(b.Hooks), ItemsOf(b.Servers), ItemsOf(b.Permissions),
	)
}

// ItemsOf returns what the items of one kind have in common with all others.
func ItemsOf[T interface{ item() Item }](list []T) []Item {
	items := make([]Item, len(list))
	for i := range list {
		items[i] = list[i].item()
	}
	return items
}

// Kit is an installed kit.
type Kit struct {
	ID          string
	Name        string
	Version     string
	Description string
	// Root is the kit's folder: relative to the workspace, or absolute in user scope.
	Root string
}

// Kind is a kind of item.
type Kind string

// The kinds of item.
const (
	KindSkill   Kind = "skill"
	KindCommand Kind = "command"
	KindAgent   Kind = "agent"
	KindRule    Kind = "rule"
	KindDoc     Kind = "doc"
	KindFlow    Kind = "flow"
	KindHook    Kind = "hook"
	KindServer  Kind = "mcp"

	KindPermissions Kind = "permissions"
	// KindInstructions is for a file of the project's own, which is in no kit.
	KindInstructions Kind = "instructions"
)

// Item is what all kinds have in common.
type Item struct {
	Kit  string
	Kind Kind
	// Name is safe as a file name, and unique among all kits for skills and
	// commands together, and for agents, rules and servers each.
	Name        string
	Description string
	// Settings are the author's settings for single adapters: a JSON object by adapter name.
	// In the object for a built-in adapter, each setting that kit refuses to pass on has the value null.
	Settings map[string]string
	// Source is the file to edit, if the item has one.
	Source string
}

// ID names the item in output and in losses: "review/skill.review-work", or "./web/AGENTS.md".
func (i Item) ID() string {
	if i.Kind == KindInstructions {
		return "./" + i.Name
	}
	return i.Kit + "/" + string(i.Kind) + "." + i.Name
}

func (i Item) item() Item { return i }

// Ref stands for a file or folder of a kit, which [Output.Copy] places without its bytes being sent.
type Ref string

// Skill is a folder in the Agent Skills format. Its SKILL.md is strict YAML
// with a name equal to Name, so copying the folder is enough.
type Skill struct {
	Item
	Folder Ref
	// Files lists the folder's files, relative to it.
	Files []string
	// Features lists the keys of the frontmatter, besides those below, that change what some client does.
	Features []string
	// Mentions lists the words of the body that look like a call of a command, without their slash.
	Mentions []string
	// Body is the text under the frontmatter, if [Description.SkillText] asks for it.
	Body string
	// Manual means that only a person may invoke the skill.
	Manual bool
	// AllowedTools are approved while the skill runs.
	AllowedTools []string
	// InlineShell means that the body has a "!" before a code span, which some clients run.
	InlineShell bool
	// Numbered lists the body's words in which a digit follows a dollar sign, such as
	// "$1", `\$1` and "$5.00", sorted and each once. Some clients put arguments there.
	Numbered []string
	// AsCommand is a manual skill's text as the body of a command, for a client whose model may start every skill.
	AsCommand []Part
}

// Command is a prompt that a person invokes by name.
type Command struct {
	Item
	Body         []Part
	ArgumentHint string
	// AllowedTools are approved while the command runs, and never beyond it.
	AllowedTools []string
	Model        string
	// Manual means that the model must not start the command, even in a client that lets it start others.
	Manual bool
}

// Part is a piece of a command's body.
type Part struct {
	Kind PartKind
	// Text is literal text, a file's path or a shell command.
	Text string
	// Position is an argument's place, counted from one.
	Position int
}

// PartKind says what a part stands for.
type PartKind string

// The kinds of part.
const (
	PartText      PartKind = "text"
	PartArguments PartKind = "arguments"
	PartArgument  PartKind = "argument"
	PartFile      PartKind = "file"
	PartShell     PartKind = "shell"
)

// Agent is a subagent. Body is its system prompt.
type Agent struct {
	Item
	Body string
	// Restricted means that the agent may use only Tools, which may be none.
	Restricted bool
	// Tools are in Claude Code's names: "Read", "Bash(git *)", "mcp__docs__search".
	Tools []string
	// DeniedTools are taken away from what the agent would otherwise have.
	DeniedTools []string
	Model       string
	MaxTurns    int
}

// Rule is a standing instruction.
type Rule struct {
	Item
	Body string
	// Paths are globs from the project root. With none, the rule is always on.
	Paths []string
	// File holds the rule's source in the installed kit, written as [Kit.Root] is.
	File string
	// Imports lists files of the project that belong to the rule, and that Body names. Some clients load them with it.
	Imports []string
}

// Doc is a document for people, which most adapters leave where it is.
type Doc struct {
	Item
	Source Ref
	// Path is the place of the file or folder in its kit.
	Path string
}

// Flow is a gated workflow. Its generated skill is among the bundle's skills,
// so most adapters need nothing from here.
type Flow struct {
	Item
	Skill string
	// Definition is the flow as JSON, as "kit flow show" prints it.
	Definition string
}

// Hook is a handler that kit runs on an event. A client gets one entry for
// each event in use, and kit picks the handlers.
type Hook struct {
	Item
	Event Event
	// WatchesGuards marks kit's own hook at the start of a conversation, which says if the item's guard is off.
	// An adapter that can should have its client say that where kit is missing too.
	WatchesGuards bool
}

// Server is an MCP server: either a Command with Env, or a URL with Headers.
type Server struct {
	Item
	Command []Value
	Env     map[string]Value
	URL     Value
	Headers map[string]Value
	// Transport is "stdio", "http" or "sse".
	Transport string
	// Launcher is a command that starts a stdio server through kit. It serves where
	// the client cannot express Command or Env, and needs only Secrets passed on.
	Launcher []string
	// Secrets names the environment variables that the server's values refer to, sorted.
	Secrets []string
	// Tools, if set, lists the only tools of the server that the model may use, and DeniedTools those that it may not.
	// Only an adapter with [Support.ServerOptions] gets them.
	Tools, DeniedTools []string
}

// Value is text in which some pieces are references to environment variables.
type Value []Piece

// Piece is literal Text, or a reference to the variable Env.
type Piece struct {
	Text string `json:"text,omitempty"`
	Env  string `json:"env,omitempty"`
	// Optional means that Default takes the place of a variable that is unset or empty.
	// Only an adapter with [Support.ServerOptions] gets such a piece.
	Optional bool   `json:"optional,omitempty"`
	Default  string `json:"default,omitempty"`
}
