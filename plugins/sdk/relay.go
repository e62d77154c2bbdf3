package sdk

// Relayer is an adapter whose client has a headless program, to which "kit flow relay"
// can hand a step. kit runs the program; the adapter says how, and reads what it prints.
type Relayer interface {
	// PlanRelay says how to run the program for one turn.
	PlanRelay(turn RelayTurn) RelayPlan
	// ReadRelay reads one line of the program's output.
	ReadRelay(line RelayLine) RelayEvent
}

// RelayTurn is what kit wants of the program.
type RelayTurn struct {
	// Session is the conversation to go on with. With none, a new one starts.
	Session string
	// Model is set if the workspace has one for the step's role.
	Model string
}

// RelayPlan is a run of the client's program, which gets its brief on standard input.
type RelayPlan struct {
	// Program is a name on PATH. Args must confine it to the workspace, and never bypass its permissions.
	Program string
	Args    []string
	// Env has NAME=VALUE entries, which are added to the program's environment.
	Env []string
	// Settings is for a program that takes its limits only from a file. kit writes the text to
	// a temporary file, and adds an argument of SettingsFlag, "=" and the file's path.
	Settings, SettingsFlag string
	// FollowsLinks says that the program would write through a symbolic link that leads out of the workspace.
	// kit then refuses a workspace that has one.
	FollowsLinks bool
	// EditsWholeRepository says that the program would write anywhere in git's working tree.
	// kit then refuses a workspace that is only a part of that.
	EditsWholeRepository bool
	// VersionArgs make a sound installation succeed at once.
	VersionArgs []string
	// Install and SignIn tell a user, in a sentence each, how to do that.
	Install, SignIn string
}

// RelayLine is a line that the program printed.
type RelayLine struct {
	Text   []byte
	Stderr bool
}

// RelayEvent is what a line means. Most lines mean nothing.
type RelayEvent struct {
	// Session identifies the conversation.
	Session string
	// Activity says in a few words what the agent does, without commands or file content.
	Activity string
	// Message is what the agent says. Continues means that it adds to the message before it.
	Message   string
	Continues bool
	// Ending is set by the final record, and Cause says why the program failed.
	Ending RelayEnding
	Cause  string
}

// RelayEnding is how the program's turn ended.
type RelayEnding string

// The endings.
const (
	RelaySucceeded RelayEnding = "succeeded"
	RelayFailed    RelayEnding = "failed"
	RelaySignedOut RelayEnding = "signed_out"
)
