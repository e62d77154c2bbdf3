package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// These kinds never reach an adapter, so package sdk has no name for them.
const (
	KindEval      sdk.Kind = "eval"
	KindAsset     sdk.Kind = "asset"
	KindSchema    sdk.Kind = "schema"
	KindGenerator sdk.Kind = "generator"
	KindAdapter   sdk.Kind = "adapter"
)

// kinds is the one table of the kinds of item. The compiler builds it, so it costs nothing at the start.
// Its order is the order of a kit's summary, and decides which converted item keeps a name that two want.
var kinds = []Kind{
	{
		Name: sdk.KindSkill, Block: "skill", Noun: "skill",
		Form: SkillFolder, Folder: "skills", Discovered: true,
		Namespace: sdk.KindSkill, Selectable: true, ReachesAdapters: true, AlwaysLoaded: LoadsDescription,
	},
	{
		Name: sdk.KindCommand, Block: "command", Noun: "command",
		Form: MarkdownFile, Folder: "commands", Extension: ".md", Discovered: true,
		Namespace: sdk.KindSkill, Selectable: true, ReachesAdapters: true,
		Keys: "name description argument-hint arguments allowed-tools model disable-model-invocation",
	},
	{
		Name: sdk.KindAgent, Block: "agent", Noun: "agent",
		Form: MarkdownFile, Folder: "agents", Extension: ".md", Discovered: true,
		Namespace: sdk.KindAgent, Selectable: true, ReachesAdapters: true, AlwaysLoaded: LoadsDescription,
		Keys: "name description tools disallowedTools disallowed-tools readonly model max-turns maxTurns max_turns",
	},
	{
		Name: sdk.KindRule, Block: "rule", Noun: "rule",
		Form: MarkdownFile, Folder: "rules", Extension: ".md", Discovered: true,
		Namespace: sdk.KindRule, Selectable: true, ReachesAdapters: true, AlwaysLoaded: LoadsBody,
		Keys: "name description paths imports",
	},
	{
		Name: sdk.KindDoc, Block: "doc", Noun: "doc",
		Form: PlainFiles, Folder: "docs", Extension: ".md",
		Selectable: true, ReachesAdapters: true,
	},
	{
		Name: KindEval, Block: "eval", Noun: "eval",
		Form: PlainFiles, Folder: "evals",
		Selectable: true,
	},
	{
		Name: KindAsset, Block: "asset", Noun: "asset",
		Form: PlainFiles, Folder: "assets",
		Selectable: true,
	},
	{
		Name: sdk.KindFlow, Block: "flow", Noun: "flow",
		Form: BlockOnly, decode: (*decoder).flow, declared: (*Manifest).declaredFlows,
		Selectable: true, ReachesAdapters: true,
	},
	{
		Name: sdk.KindHook, Block: "hook", Noun: "hook",
		Form: Process, decode: (*decoder).hook, declared: (*Manifest).declaredHooks,
		Selectable: true, ReachesAdapters: true,
	},
	{
		Name: sdk.KindServer, Block: "mcp", Noun: "MCP server",
		Form: Process, decode: (*decoder).server, declared: (*Manifest).declaredServers,
		Namespace: sdk.KindServer, Selectable: true, ReachesAdapters: true,
	},
	{
		Name: sdk.KindPermissions, Block: "permissions", Noun: "permission list",
		Form: BlockOnly, decode: (*decoder).permissions, declared: (*Manifest).declaredPermissions,
		Selectable: true, ReachesAdapters: true,
	},
	{
		Name: KindSchema, Block: "schema", Noun: "schema",
		Form: BlockOnly, decode: (*decoder).schema, declared: (*Manifest).declaredSchemas,
	},
	{
		Name: KindGenerator, Block: "generate", Noun: "generator",
		Form: BlockOnly, decode: (*decoder).generator, declared: (*Manifest).declaredGenerators,
	},
	{
		Name: KindAdapter, Block: profile.BlockType, Noun: "adapter",
		Form: BlockOnly, decode: (*decoder).adapter, declared: (*Manifest).declaredAdapters,
	},
}

// Kind describes one kind of item.
type Kind struct {
	// Name is the kind in JSON output, and in an address such as "skill.review".
	Name sdk.Kind
	// Block is the type of the block that declares an item.
	Block string
	// Noun is the word for people, in the singular.
	Noun string

	Form Form
	// Folder and Extension make the path of an item whose block names none.
	Folder, Extension string
	// Discovered means that `discover = true` finds the items in Folder without a block.
	Discovered bool

	// Namespace is set if a name must be unique among all kits of a workspace. Kinds with
	// the same namespace cannot share a name: clients offer a skill and a command alike as /name.
	Namespace sdk.Kind
	// Selectable means that a workspace can name an item in only, exclude and rename.
	Selectable bool
	// ReachesAdapters means that the items are in the bundle that adapters get.
	ReachesAdapters bool
	// AlwaysLoaded is the part of an item that clients put before the model in every conversation.
	AlwaysLoaded Loaded

	// Keys has the keys of the frontmatter that kit models, with spaces between them.
	// It is empty for a skill, whose frontmatter every client gets as it is.
	Keys string

	// decode adds one block to the manifest, and declared lists what it added.
	// Kinds that have files need neither, since they are all decoded alike into [Manifest.Items].
	decode   func(*decoder, *hcl.Block)
	declared func(*Manifest) []Declaration
}

// Form says what an item consists of.
type Form int

const (
	// BlockOnly is an item that its block describes in full.
	BlockOnly Form = iota
	// Process is a block that names a command or an address, which may depend on the kit's variables.
	Process
	// MarkdownFile is one Markdown file with frontmatter.
	MarkdownFile
	// SkillFolder is a folder with a [SkillFile], which is Markdown with frontmatter.
	SkillFolder
	// PlainFiles is a file or a folder whose content kit does not interpret.
	PlainFiles
)

// SkillFile is the file that makes a folder a skill.
const SkillFile = "SKILL.md"

// Loaded is a part of an item's text.
type Loaded int

// The parts that a client may load unasked.
const (
	LoadsNothing Loaded = iota
	LoadsDescription
	LoadsBody
)

// Kinds lists all kinds of item.
func Kinds() []Kind { return slices.Clone(kinds) }

// KindOf returns the kind of that name, or the zero Kind if there is none.
func KindOf(name sdk.Kind) Kind {
	for i := range kinds {
		if kinds[i].Name == name {
			return kinds[i]
		}
	}
	return Kind{}
}

// HasFiles reports whether the items are files or folders of the kit, and so are in [Manifest.Items].
func (k Kind) HasFiles() bool { return k.Folder != "" }

// WrittenFor is the key by which an item names the adapter that gets the keys which kit does not model.
const WrittenFor = "written-for"

// Models reports whether kit makes something of a key in an item's frontmatter, for every client.
func (k Kind) Models(key string) bool {
	return k.Keys == "" || key == WrittenFor || strings.Contains(" "+k.Keys+" ", " "+key+" ")
}

// NameKey returns a key that two items share if they cannot both have that name.
func (k Kind) NameKey(name string) string { return Address(cmp.Or(k.Namespace, k.Name), name) }

// Address names an item within its kit: "skill.review".
func Address(kind sdk.Kind, name string) string { return string(kind) + "." + name }

// DefaultPath is where an item is looked for when its block names no path.
func DefaultPath(kind sdk.Kind, name string) string { return KindOf(kind).defaultPath(name) }

func (k Kind) defaultPath(name string) string { return k.Folder + "/" + name + k.Extension }

// Declaration is what the blocks of all kinds have in common.
type Declaration struct{ Name, Description string }

// Declared lists the manifest's items of one kind, in written order.
func (m *Manifest) Declared(kind Kind) []Declaration {
	if !kind.HasFiles() {
		return kind.declared(m)
	}
	var declared []Declaration
	for _, item := range m.Items {
		if item.Kind == kind.Name {
			declared = append(declared, Declaration{item.Name, item.Description})
		}
	}
	return declared
}
