package sdk

// Adapter turns kits into the files that one client loads. It is pure: the
// same request gives the same output, and it touches no disk, clock or network.
type Adapter interface {
	// Describe says what the adapter is and what it needs to know.
	Describe() Description
	// Project puts into out all that the client needs for the request.
	Project(req *Request, out *Output) error
}

// Description is an adapter's account of itself.
type Description struct {
	// Name is what users pass to --adapter: lower-case letters, digits and hyphens.
	Name string
	// Client is the tool's name as its users know it.
	Client  string
	Version string
	// Proof says what the output was checked against, such as a client's version or its documentation.
	Proof string
	// Usage tells a user, in a line, what to type in the client to use a skill or command NAME.
	Usage string
	// Support has an element for each kind of item that the client can take.
	Support []Support
	// Markers are paths whose presence shows that a project uses the client.
	Markers []string
	// Roots are the client's folders in user scope. With none, the adapter has no user scope.
	Roots []Root
	// Facts are the files that Project needs to know about.
	Facts []FactQuery
	// SkillText asks for the body of each skill. Adapters that only copy skills leave it off.
	SkillText bool
	// HookSample is what the client sends to a hook before it runs the shell command
	// "echo sample". "kit adapter test" decodes it, or else Claude Code's form of it.
	HookSample string
	// HookEvents lists the events besides [BasicEvents] whose hooks the adapter takes. kit reports the others as lost.
	HookEvents []Event
	// Profile is the client's profile, as the HCL of an adapter block. With it, the adapter takes part in the
	// layout and gets a [Request.Layout], and kit recognises the client's shell and imports its files.
	Profile string
	// Install tells a teammate who lacks the adapter how to get it, as a command or an address.
	Install string
}

// Support says how one kind of item reaches the client.
type Support struct {
	Kind Kind
	// Where is the place in a project, for people to read.
	Where string
	// Limits names what the client cannot do with this kind, if anything.
	Limits string
	// LineHeader means that the client reads this kind's frontmatter as one "key: value" a line, and not as YAML.
	LineHeader bool
	// Verbatim means that the client shows a command's text to its model as it is, even what other clients would run.
	Verbatim bool
	// EmptyMeansNone means that the client gives an agent with an empty list of tools none, and not all.
	EmptyMeansNone bool
	// ServerOptions means that the adapter sees to a server's limits on tools, and to the defaults of its variables.
	// For any other adapter, kit starts such a server through its launcher, or else reports a loss.
	ServerOptions bool
}

// Root is a folder that an adapter may write to in user scope. There, the
// first segment of each path is a root's name: "codex/AGENTS.md".
type Root struct {
	Name string
	// Home is the folder relative to the user's home, such as ".codex".
	Home string
	// Env names a variable that moves the folder. When it is set, the folder is EnvDir under its value.
	Env    string
	EnvDir string
}

// Scope says whose configuration is being written.
type Scope string

// The scopes.
const (
	ScopeProject Scope = "project"
	ScopeUser    Scope = "user"
)

// FactQuery asks about one path in one scope. In user scope, the path may be in another
// active adapter's root if Text is off, and the answer then has only a Link.
type FactQuery struct {
	Scope Scope
	Path  string
	// Text asks for the file's content too.
	Text bool
}

// Fact describes a path as the user has it: kit's own files, blocks and entries
// are left out, so activating does not change the answer.
type Fact struct {
	Exists bool
	// Folder means that what exists is a folder.
	Folder bool
	// Link is the path that a symbolic link leads to, written as the query's path is.
	Link string
	Text string
	// Ignored means that the user has a file here which git ignores. Exists and Text are then as in a
	// clone without it, since committed output must not depend on it. See [Output.LocalBlock].
	Ignored bool
}
