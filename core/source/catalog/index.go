// Package catalog lists what a marketplace, or a repository or folder of skills or kits, offers.
// It keeps each list in the user's cache, finds an entry by its name, and ranks entries for a search.
package catalog

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/wording"
)

// The kinds of an entry that is installed whole. Any other has the kind of its item.
const (
	KindKit    sdk.Kind = "kit"
	KindPlugin sdk.Kind = "plugin"
)

// Index is all that one catalog offers.
type Index struct {
	// Source is a git address, or an absolute folder. Ref is the one that the catalog is taken at, if it names one.
	Source string `json:"source"`
	Ref    string `json:"ref,omitempty"`
	// State is the commit that was read, or a digest of what the system says of a folder's files.
	State string `json:"state"`
	// Tag is the tag or branch that led to that commit.
	Tag     string  `json:"tag,omitempty"`
	Entries []Entry `json:"entries"`
}

// Entry is a kit, a plugin, or one item of either.
type Entry struct {
	Kind        sdk.Kind `json:"kind"`
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Keywords    string   `json:"keywords,omitempty"`
	// Kit is the id of the kit that holds an item.
	Kit string `json:"kit,omitempty"`
	// Key is the shortest name that means this entry alone.
	Key string `json:"key"`
	// Dir is the kit's folder in the catalog, if that is not the top, and Plugin its name in a marketplace there.
	Dir    string `json:"dir,omitempty"`
	Plugin string `json:"plugin,omitempty"`
	// Variables lists those that the kit cannot be installed without.
	Variables []string `json:"variables,omitempty"`
	// Problem says why it cannot be installed, if that is known.
	Problem string `json:"problem,omitempty"`
}

// Item returns the address of what to take of the entry's kit, or "" for all of it.
func (e *Entry) Item() string {
	// A flow needs the skills, docs and evals that its steps name.
	if e.Kit == "" || e.Kind == sdk.KindFlow {
		return ""
	}
	return manifest.Address(e.Kind, e.Name)
}

// spellings lists the names that the entry answers to, the shortest first.
func (e *Entry) spellings() []string {
	names := []string{e.Name, manifest.Address(e.Kind, e.Name)}
	if e.Kit != "" {
		names = append(names, e.Kit+":"+names[0], e.Kit+":"+names[1])
	}
	return names
}

// Find returns the entry that a name means.
// The user knows the catalog as label, and typed is how they name a key in it.
func (x *Index) Find(name, label string, typed func(key string) string) (*Entry, error) {
	var keys, meant []string
	var found *Entry
	for i := range x.Entries {
		e := &x.Entries[i]
		if e.Key == strings.ToLower(name) {
			return e, nil
		}
		if slices.Contains(e.spellings(), strings.ToLower(name)) {
			found, meant = e, append(meant, typed(e.Key))
		}
		keys = append(keys, e.Key)
	}
	const shown = 8
	switch {
	case len(meant) == 1:
		return found, nil
	case len(meant) > 1:
		return nil, diag.Errorf("%d entries of %s are called %q", len(meant), label, name).
			WithFix("Name one of them: %s.", wording.Some(meant, shown))
	}
	return nil, diag.Errorf("%s has nothing called %q", label, name).
		WithFix("Look for it with `kit search WORD`.").Suggest(name, keys)
}
