package sdk

// Doctor is an adapter that can tell what would stop its client from loading the output.
type Doctor interface {
	// Examines lists the files that Diagnose needs. It may name both scopes,
	// since a client keeps its trust in a project under the user's home.
	Examines() []FactQuery
	Diagnose(exam *Exam) []Finding
}

// Exam is the state of a machine, as far as an adapter asked to see it.
type Exam struct {
	Request
	// Workspace and StartDir are absolute: the workspace's root, and the folder that the user is in.
	Workspace string
	StartDir  string
	// Checkout is the root of the git working tree that holds the workspace, and Repository that of
	// the main one, which differs in a linked worktree. Without git, both are the workspace's.
	Checkout   string
	Repository string
	// Roots holds the absolute folder of each of the adapter's roots, by name.
	Roots map[string]string
	// Project and User hold the text of the examined files as they are now,
	// kit's parts included. A query for a folder yields the files directly in
	// it, and its subfolders as paths that end in a slash.
	Project map[string]string
	User    map[string]string
}

// Finding is one obstacle and its fix.
type Finding struct {
	// Blocking means that some of the output does not load at all.
	Blocking bool
	Problem  string
	Fix      string
}
