package plan

import (
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
)

// Want is the output of all adapters. One place may be wanted several times.
type Want struct {
	Files []File
	Parts []Part
	// Unanswered names the adapters that could not say what they want. Their recorded output stays.
	Unanswered []string
	// Programs describes those of the others that are programs of their own.
	Programs []state.AdapterPin
	// Withheld holds the items that a client does not get at all.
	Withheld map[Delivery]bool
	// IsSource, if set, reports whether the user's file at a path is what these items are read from.
	// It then stays as it is, in place of their output.
	IsSource func(path string, items []string) bool

	// Adopted holds the digest of each edit that the kits now have, by its [HandEdit.Key]. It counts as kit's own.
	Adopted map[string]string
	// Inputs lists the files outside the kits whose text the output repeats, or depends on.
	Inputs []string
	// PartsFor, if set, returns more parts, once it is known which whole files kit will own.
	PartsFor func(owned []record.File) []Part

	// The rest is for user scope. Roots are the clients' folders, in which output is allowed.
	Roots []string
	// Setups are the sets of those folders that are served, and Existing the folders that kit did not make.
	Setups   []record.Setup
	Existing []record.Folder
	// NewRoots are those of the folders that the record does not know yet.
	NewRoots []NewRoot
}

// Delivery is one item, by its id, for one adapter.
type Delivery struct{ Adapter, Item string }

// File is a whole file that is wanted.
type File struct {
	Path    string
	Content *tree.File
	record.Origin
}

// Part is a block or an entry that is wanted. Its Hash is not set.
type Part struct {
	record.Part
	Format splice.Format
	Value  []byte
	// IsKits, if set, reports whether a value that the record does not know has nothing in it but what kit writes.
	IsKits func(value []byte) bool
}
