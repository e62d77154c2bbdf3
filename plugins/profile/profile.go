// Package profile describes a client as data: where it reads each kind of item, and in what form.
// A profile is written as an "adapter" block in HCL, whose attributes docs/profiles.md explains.
//
// The packages below this one work from profiles. Package layout decides where items go when several clients
// are active, and package projector is an adapter for any profile. The others are the parts that the projector
// is made of, for an adapter in Go that writes something in its own way.
//
// A path is relative to the project. One that starts with "~/" is in the user's home.
package profile

// Profile is all that is regular about one client. A nil block means that the client has no such thing.
type Profile struct {
	Name string
	// Source is the HCL that the profile was read from. It is empty for a built-in one.
	Source string

	Client string `hcl:"client"`
	// ShortName is what a note to the client's own model calls it.
	ShortName string `hcl:"short_name"`
	Version   string `hcl:"version"`
	Proof     string `hcl:"proof"`
	Usage     string `hcl:"usage"`
	// Priority picks the adapter that fills a place which several could. The lowest wins, and zero comes last.
	Priority int `hcl:"priority"`

	// Folder is the client's folder in a project. In user scope, what lies in it moves to Home.
	Folder string `hcl:"folder"`
	Home   *Home  `hcl:"home"`
	// MoreHomes are further folders of the user's in which the client keeps or reads something.
	MoreHomes []Home   `hcl:"more_homes"`
	Markers   []string `hcl:"markers"`
	// PersonalFiles names, for a file that a project commits, another that the client reads beside it.
	// The personal layer's output goes there.
	PersonalFiles Object `hcl:"personal_files"`

	// Tools names the client's tools, for agents and for hooks.
	Tools Tools `hcl:"tools"`
	// ServerTool makes the name of an MCP tool from those of its server and of the tool, as in "mcp__%s__%s".
	ServerTool string `hcl:"server_tool"`

	Shell        *Shell        `hcl:"shell"`
	Instructions *Instructions `hcl:"instructions"`
	Rules        *Rules        `hcl:"rules"`
	Skills       *Skills       `hcl:"skills"`
	Commands     *Commands     `hcl:"commands"`
	Agents       *Agents       `hcl:"agents"`
	MCP          *MCP          `hcl:"mcp"`
	Hooks        *Hooks        `hcl:"hooks"`
	Permissions  *Permissions  `hcl:"permissions"`

	Import *Import `hcl:"import"`
	Plugin *Plugin `hcl:"plugin"`
}

// Home is a folder of the client's in user scope.
type Home struct {
	// Name is that of the root in an adapter's paths.
	Name string `hcl:"name"`
	Path string `hcl:"path"`
	// Env names a variable that moves the folder, to EnvDir under its value.
	Env    string `hcl:"env"`
	EnvDir string `hcl:"env_dir"`
}

// Shell says how a command can tell that the client's agent runs it.
type Shell struct {
	Variables []string `hcl:"variables"`
	// Conversation names the variable that holds the id by which hooks know the conversation.
	Conversation string `hcl:"conversation"`
}

// Common is what the blocks for all kinds of item have.
type Common struct {
	// Scope is "project" or "user" if the client has this kind of item only there.
	Scope string `hcl:"scope"`
	// Note adds to the limits that kit works out from the block.
	Note string `hcl:"note"`
}

// Reading lists the places from which a client takes one kind of item.
type Reading struct {
	// Reads are all read, and of ReadsFirst only the first that exists.
	Reads      []string `hcl:"reads"`
	ReadsFirst []string `hcl:"reads_first"`
	// AlsoSees are read in a way that kit cannot count on, so an item there only comes twice.
	AlsoSees       []string `hcl:"also_sees"`
	UserReads      []string `hcl:"user_reads"`
	UserReadsFirst []string `hcl:"user_reads_first"`
	// Merges means that the client keeps one item of each name, its own first, and says nothing of the others.
	Merges bool `hcl:"merges"`
}

// Folder is the place of a kind of item that has one file for each.
type Folder struct {
	Dir     string `hcl:"dir"`
	UserDir string `hcl:"user_dir"`
	Suffix  string `hcl:"suffix"`
	Form    Form   `hcl:"form"`
	// Header holds keys that each file gets.
	Header Object `hcl:"header"`
	// Settings gives the type of each key that a kit's author may set. If it is nil, any key passes.
	Settings *Object `hcl:"settings"`
	// HidesComments means that a comment in a file's header does not reach the model.
	HidesComments bool `hcl:"hides_comments"`
	// Escape lists text that the client would act on in an item, besides any placeholder that is declared.
	Escape []string `hcl:"escape"`
}

// Form is the syntax of an item's file.
type Form string

// The forms.
const (
	// Markdown has YAML frontmatter, and Lines has frontmatter that is read as one "key: value" a line.
	Markdown Form = "markdown"
	Lines    Form = "lines"
	// Plain has no frontmatter.
	Plain Form = "plain"
	TOML  Form = "toml"
	JSON  Form = "json"
	// Skill is a command in the form of a skill that only a person starts.
	Skill Form = "skill"
)

// Config is a place in a file of settings.
type Config struct {
	File string   `hcl:"file"`
	Key  []string `hcl:"key"`
}

// Instructions are the text files that a client reads in every conversation.
type Instructions struct {
	Common
	Reading
	// Own is the file that kit may create, besides AGENTS.md. By default it is the first that the client reads.
	Own string `hcl:"own"`
	// Personal is a file that the personal layer may create. It is one of ReadsFirst, or else List is to name it.
	Personal string `hcl:"personal"`
	// IfNamed are files that the client reads only if a list below, or an import, names them.
	IfNamed []string `hcl:"if_named"`
	// Imports means that "@path" in such a file brings in another.
	Imports bool `hcl:"imports"`
	// SkipsImports lists the endings of the files that the client does not bring in.
	SkipsImports []string `hcl:"skips_imports"`
	// SeesImports means that some of the client's programs follow "@path" in the files of Reads, and others do not.
	SeesImports bool `hcl:"sees_imports"`
	// AlsoLists is another client's file of settings. This client reads the files that it names too.
	AlsoLists string `hcl:"also_lists"`
	// Escape lists text that the client would act on in such a file. It is broken up for all who read that file.
	Escape []string `hcl:"escape"`
	// Budget is how many bytes of a project's instructions the client reads.
	Budget int `hcl:"budget"`
	// List is a setting that names more files to read, and FallbackList one that adds to ReadsFirst.
	List         *Config `hcl:"list"`
	FallbackList *Config `hcl:"fallback_list"`
	// Nested are the names that the client reads in a subfolder too, in its order of preference.
	Nested []string `hcl:"nested"`
	// NestedFollowsRoot means that a file of ReadsFirst at the root hides the later names in every subfolder.
	NestedFollowsRoot bool `hcl:"nested_follows_root"`
	// ListsNames means that List holds names, which the client then reads in every folder.
	ListsNames bool `hcl:"lists_names"`
}

// Rules is a folder with one file for each rule.
type Rules struct {
	Common
	Reading
	Folder
	// PathsKey holds a rule's globs, in the form PathsAs. Without it, the client attaches no rule by path.
	PathsKey string   `hcl:"paths_key"`
	PathsAs  ListForm `hcl:"paths_as"`
	// Always holds the keys of a rule that is always on, and OnPaths those of any other.
	Always  Object `hcl:"always"`
	OnPaths Object `hcl:"on_paths"`
	// NeedsDescription gives a rule that has no description a stand-in.
	NeedsDescription bool `hcl:"needs_description"`
	// Import makes the client load a file with a rule, as "@%s" does. The path starts at the rule's folder.
	Import string `hcl:"import"`
	// Nested means that the client reads Dir in a subfolder too, once it works there.
	Nested bool `hcl:"nested"`
	// CanHide means that the adapter's Go code keeps a rule in Dir from the other clients that look there.
	CanHide bool `hcl:"can_hide"`
}

// ListForm is how a list is written in a header.
type ListForm string

// The forms of a list.
const (
	AsList ListForm = "list"
	// AsText joins the elements with commas.
	AsText ListForm = "text"
)

// Skills are folders in the Agent Skills format. All clients get the same copy of a skill.
type Skills struct {
	Common
	Reading
	// SharedUnlessMoved means that the client stops reading ~/.agents once a variable moves its home.
	// That goes for instructions there too.
	SharedUnlessMoved bool `hcl:"shared_unless_moved"`
	// Usage is what a person types to start a skill, if that differs from a command.
	Usage string `hcl:"usage"`
	// Supports lists the extras that the client honours: [Manual], [AllowedTools] and [InlineShell].
	Supports []string `hcl:"supports"`
	// Features lists further keys of a skill that the client acts on, such as "context".
	Features []string `hcl:"features"`
	// Dollars says what becomes of "$1" in a skill's text: it is "filled", "filled_unless_escaped", or left alone.
	Dollars string `hcl:"dollars"`
	// Fills lists other text that the client replaces in a skill's body, such as the start of a variable.
	// NAME at the end stands for any name in capitals. Variables lists what is meant to be replaced.
	Fills     []string `hcl:"fills"`
	Variables []string `hcl:"variables"`
	// EndsAtDashes means that the client takes "---" for the end of a skill's header even within a line.
	EndsAtDashes bool `hcl:"ends_at_dashes"`
	// Nested means that the client takes a SKILL.md in a skill's subfolder for another skill.
	Nested bool `hcl:"nested"`
	// Metadata means that the client takes a skill's settings from its agents/openai.yaml.
	Metadata bool `hcl:"openai_metadata"`
	// Twice completes "the client finds a skill in two folders, and …".
	Twice string `hcl:"twice"`
}

// What a client may support of a skill or a command.
const (
	Manual       = "disable-model-invocation"
	AllowedTools = "allowed-tools"
	InlineShell  = "inline-shell"
	ArgumentHint = "argument-hint"
)

// The values of [Skills.Dollars].
const (
	DollarsFilled              = "filled"
	DollarsFilledUnlessEscaped = "filled_unless_escaped"
)

// Commands are prompts that a person starts by name.
type Commands struct {
	Common
	Reading
	Folder
	// Supports lists the keys that the client honours: [ArgumentHint], [AllowedTools] and [Manual].
	Supports []string `hcl:"supports"`
	// Models holds the starts of the names of the models that the client knows. "*/" is any name with a slash.
	Models []string `hcl:"models"`
	// Reserved names the client's own commands.
	Reserved []string `hcl:"reserved"`
	// OffersToModel means that the model may start a command too, unless the client supports [Manual] and that is set.
	OffersToModel bool `hcl:"offers_to_model"`
	// DropsArguments means that what a person types is lost unless the command has a placeholder for it.
	DropsArguments bool `hcl:"drops_arguments"`
	// Translates means that the client reads other clients' commands in those clients' syntax.
	Translates bool `hcl:"translates"`

	// Dialect names a client whose placeholders and escapes this one has. It replaces all the fields below.
	Dialect   string `hcl:"dialect"`
	Arguments string `hcl:"arguments"`
	// Argument has "%d" for a position, counted from one. File and Shell have "%s".
	Argument string `hcl:"argument"`
	File     string `hcl:"file"`
	Shell    string `hcl:"shell"`
	// Verbatim means that the client acts on nothing but what the profile declares.
	// Without it, kit also breaks up what other clients would run.
	Verbatim bool `hcl:"verbatim"`
}

// Dialects lists the values of [Commands.Dialect].
func Dialects() []string { return []string{"claude", "copilot", "gemini", "opencode"} }

// Agents is a folder with one file for each subagent.
type Agents struct {
	Common
	Folder
	// ToolsKey holds the tools that an agent may use, in the form ToolsAs.
	ToolsKey string   `hcl:"tools_key"`
	ToolsAs  ListForm `hcl:"tools_as"`
	// DeniedKey holds the tools that an agent may not use, if the client has such a list.
	DeniedKey string `hcl:"denied_key"`
	// EmptyTools says what an empty list gives an agent: "none" or "all".
	EmptyTools string `hcl:"empty_tools"`
	// HarmlessTool stands in for an empty list that would give all tools.
	HarmlessTool string `hcl:"harmless_tool"`
	// AllServers stands for the tools of all MCP servers.
	AllServers string `hcl:"all_servers"`
	// ReadOnly holds the keys of an agent that has no tool which can change a file.
	ReadOnly Object `hcl:"read_only"`
	// ManualKeys holds the keys, each of which lets only a person start an agent.
	ManualKeys Object   `hcl:"manual_keys"`
	Models     []string `hcl:"models"`
	TurnsKey   string   `hcl:"turns_key"`
	// PromptKey holds the prompt in a file of JSON or TOML.
	PromptKey string `hcl:"prompt_key"`
	// ShortestPrompt is the length below which the client drops an agent. The description then fills it up.
	ShortestPrompt int `hcl:"shortest_prompt"`
	// Reserved names the client's own agents.
	Reserved []string `hcl:"reserved"`
}

// The values of [Agents.EmptyTools].
const (
	NoTools  = "none"
	AllTools = "all"
)

// Entries is the place of a kind of item that is kept in a file of settings.
type Entries struct {
	Config
	UserFile string   `hcl:"user_file"`
	UserKey  []string `hcl:"user_key"`
	// Requires holds the keys that the top of the file needs, such as a version.
	Requires Object `hcl:"requires"`
}

// MCP is a file that lists servers.
type MCP struct {
	Common
	Reading
	Entries
	// Misreads are other clients' files from which the client takes servers, without understanding their variables.
	Misreads []string `hcl:"misreads"`
	// Translates means that the client reads other clients' files with those clients' references to variables.
	Translates bool `hcl:"translates"`
	// Variable refers to an environment variable, as "${%s}" does. VariableIn limits it to some slots.
	Variable   string   `hcl:"variable"`
	VariableIn []string `hcl:"variable_in"`
	// VariableDefault refers to a variable that has a default, as "${%s:-%s}" does.
	VariableDefault string `hcl:"variable_default"`
	// UserVariable replaces Variable in user scope.
	UserVariable string `hcl:"user_variable"`
	// Expands lists the literal text that the client would take for a reference. "$NAME" stands for any such word.
	Expands []string `hcl:"expands"`
	// Refused lists the variables that the client does not let a server be given.
	Refused []string `hcl:"refused"`
	// Local, HTTP and SSE are the entries for each transport, with slots such as COMMAND. An empty one is unsupported.
	Local *Object `hcl:"local"`
	HTTP  *Object `hcl:"http"`
	SSE   *Object `hcl:"sse"`
	// ToolsKey holds the only tools of a server that the model may use, and DeniedKey those that it may not.
	ToolsKey  string `hcl:"tools_key"`
	DeniedKey string `hcl:"denied_key"`
	// Settings gives the type of each further key that an entry may have. If it is nil, any key passes.
	Settings *Object `hcl:"settings"`
	// Off is an entry that keeps the client from starting a server which it would misread in another client's file.
	Off Object `hcl:"off"`
	// KeepsEmpty keeps the keys of an entry that have nothing in them. It is for a client that adds such keys
	// when it saves the file, which would otherwise look like an edit.
	KeepsEmpty bool `hcl:"keeps_empty"`
	// Listed means that the servers are a list, in which each has a name.
	Listed bool `hcl:"listed"`
}

// The slots of a server's entry, and of a hook's.
const (
	SlotName      = "NAME"
	SlotCommand   = "COMMAND"
	SlotArgs      = "ARGS"
	SlotEnv       = "ENV"
	SlotVariables = "VARIABLES"
	SlotURL       = "URL"
	SlotHeaders   = "HEADERS"
	SlotBearer    = "BEARER_VARIABLE"
	SlotNull      = "NULL"
	SlotEvent     = "EVENT"
)

// Hooks is a file that says which commands to run on which events.
type Hooks struct {
	Common
	Entries
	// Fallback is a place from which the client takes hooks only while File does not exist.
	Fallback *Config `hcl:"fallback"`
	// Events holds the client's name for each of kit's events that it has.
	Events Object `hcl:"events"`
	// Entry is the element of an event's list. If it has the slot EVENT, all events share one list.
	Entry Object `hcl:"entry"`
	// EventEntries holds, by event, an entry that takes the place of Entry.
	EventEntries Object `hcl:"event_entries"`
	// Caveats says, by event, how the client departs from what kit documents. Each hook of the event is told so.
	Caveats Object `hcl:"caveats"`
	// Rewrite is the form in which the client takes a changed input for a tool. It is empty if it takes none.
	Rewrite HookRewrite `hcl:"rewrite"`
	// Terminal means that the client sends a reply's terminalSequence to its terminal.
	Terminal bool `hcl:"terminal"`
	// AppendsInput means that the client puts a hook's input after its command, as a here-document.
	AppendsInput bool `hcl:"appends_input"`
	// RootOnly means that the client reads File only if it is started in the project's root. LocalFile is one
	// that it reads in the repository's main checkout, wherever it is started.
	RootOnly  bool   `hcl:"root_only"`
	LocalFile string `hcl:"local_file"`
	// Dialect is the form of a verdict.
	Dialect HookDialect `hcl:"dialect"`
	// Asks means that a hook can leave a tool call for the person to decide.
	Asks bool `hcl:"asks"`
	// Unheeded lists the events whose answer the client ignores, and NoContext those that can add no context.
	Unheeded  []string `hcl:"unheeded"`
	NoContext []string `hcl:"no_context"`
	// BlockAsContext lists the events at which the model learns of an objection only as context.
	BlockAsContext []string `hcl:"block_as_context"`
	// MainAgent is the agent_id of a call that comes from no subagent, if the client sends one then.
	// Such a client also reports the end of a subagent as a stop, which kit skips.
	MainAgent string `hcl:"main_agent"`
	// Tools adds the names that tools have only in a hook's input.
	Tools Tools `hcl:"tools"`
	// ServerTool is the form of an MCP tool's name there. By default it is the profile's.
	ServerTool string `hcl:"server_tool"`
	// Fields gives the client's names for the fields of Claude Code's input, and ToolFields for those of a tool's.
	Fields     Object `hcl:"fields"`
	ToolFields Object `hcl:"tool_fields"`
	// SkipEmptyPrompt is for a client that also reports a prompt when nobody has typed one.
	SkipEmptyPrompt bool `hcl:"skip_empty_prompt"`
	// Sample is what the client sends before it runs the shell command "echo sample".
	Sample string `hcl:"sample"`

	// ProjectVariable holds the project's folder while a hook runs.
	ProjectVariable string `hcl:"project_variable"`
	// Variables are those by which a handler that is written for several clients recognises this one.
	Variables []string `hcl:"variables"`
	// AlsoRuns is another client's file whose hooks this client runs too. That client's adapter
	// then tells this one's calls by SignField in the input, or else by the variable SignVariable.
	AlsoRuns     string `hcl:"also_runs"`
	SignField    string `hcl:"sign_field"`
	SignVariable string `hcl:"sign_variable"`
}

// HookDialect is the form in which a client takes a verdict.
type HookDialect string

// The dialects.
const (
	// ClaudeHooks refuses a tool call under hookSpecificOutput, and all else with a top-level decision.
	ClaudeHooks HookDialect = "claude"
	// DecisionHooks refuses everything with a top-level decision.
	DecisionHooks HookDialect = "decision"
	// ContinueHooks is ClaudeHooks with "continue": false in place of the top-level decision.
	ContinueHooks HookDialect = "continue"
	// PermissionHooks refuses everything as ClaudeHooks refuses a tool call.
	PermissionHooks HookDialect = "permission"
	// StatusHooks refuses a tool call or a prompt with exit status 2.
	StatusHooks HookDialect = "exit_status"
)

// HookRewrite is the form in which a client takes a changed input. It must still apply its own permissions to that.
type HookRewrite string

// The forms.
const (
	// RewriteAlone is an updatedInput without a decision.
	RewriteAlone HookRewrite = "updated_input"
	// RewriteAllowed is an updatedInput beside the decision "allow", for a client to which that approves nothing.
	RewriteAllowed HookRewrite = "with_allow"
	// RewriteMerged is a tool_input, whose keys the client puts over those of the call.
	RewriteMerged HookRewrite = "tool_input"
)
