package source

import (
	"github.com/kit/kit/core/diag"
)

// Request is what a user asks of a source.
type Request struct {
	// ID is the kit's id, which is "" until the source has been read.
	ID     string
	Source string
	// Version is a range over a git source's tags, and Ref a tag, branch or commit.
	Version, Ref string
	// Plugin picks one plugin of a marketplace.
	Plugin string
	// Link uses the source folder in place.
	Link bool
	// InPlace makes the kit of what the project has in its clients' folders. Source is then ".", and Link is set.
	InPlace bool
	// Whole copies also the files that no item seems to need.
	Whole bool
	// At is where the request is written, if it is.
	At diag.Position
}

// Origin is exactly where a kit's files came from.
type Origin struct {
	Source string `json:"source"`
	Plugin string `json:"plugin,omitempty"`
	// Ref is the tag or branch that led to Commit.
	Ref    string `json:"ref,omitempty"`
	Commit string `json:"commit,omitempty"`
	// PluginSource and PluginCommit are set for a plugin that lies in another repository than its marketplace.
	// For one in a zip file, they are that file's address and its SHA-256.
	PluginSource string `json:"plugin_source,omitempty"`
	PluginCommit string `json:"plugin_commit,omitempty"`
	// Trimmed lists the files and folders of the source that no item needs, and that the installed copy lacks.
	// A restore goes by this list, so it gives the same files whatever a later kit would leave out.
	Trimmed []string `json:"trimmed,omitempty"`
}

// Fetched reports whether the kit came from git.
func (o Origin) Fetched() bool { return o.Commit+o.PluginCommit != "" }
