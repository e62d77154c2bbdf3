// Package record is activation.json: all that kit owns in a workspace, with
// hashes, so that any clone can check it and take it out again.
package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kit/kit/core/internal/linejson"
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/workspace"
)

const format = 1

// Record lists what kit has made. After a merge conflict it has the entries of
// both sides, so one place may stand twice.
type Record struct {
	Format int `json:"format"`
	// Kits says what the output was made from.
	Kits []Kit `json:"kits"`
	// Homes says, in user scope, where the home was when these paths were written. It has one entry.
	Homes []workspace.Home `json:"homes,omitempty"`
	// Setups lists each setup that has been activated in user scope.
	Setups []Setup `json:"setups,omitempty"`
	// Existing are the setups' folders that were there without kit. One that is missing was deleted.
	Existing []Folder `json:"existing,omitempty"`
	// Roots are the folders that output may lie in, in user scope.
	Roots   []Folder `json:"roots,omitempty"`
	Folders []Folder `json:"folders"`
	Files   []File   `json:"files"`
	Shared  []Shared `json:"shared"`
	Parts   []Part   `json:"parts"`

	Conflicted bool `json:"-"`
	// Sum is the digest of the file as it is stored, or "" if there is none.
	Sum string `json:"-"`
}

// Kit is a digest of what one kit gave the adapters.
type Kit struct {
	ID   string `json:"id"`
	Hash string `json:"hash"`
}

// Folder is a folder that kit created.
type Folder struct {
	Path string `json:"path"`
}

// Origin says who wants an output, and what it is made from.
type Origin struct {
	Adapters []string `json:"adapters,omitempty"`
	Items    []string `json:"items,omitempty"`
}

// File is a file that kit owns whole.
type File struct {
	Path string `json:"path"`
	Hash string `json:"hash"`
	// Local means that this clone has written the file so, and that the committed record says otherwise.
	Local bool `json:"-"`
	Origin
}

// Shared is a file in which kit owns parts.
type Shared struct {
	Path   string        `json:"path"`
	Format splice.Format `json:"format"`
	// Created means that the file did not exist before.
	Created bool `json:"created,omitempty"`
	// Made notes the containers and separators that kit added.
	Made []string `json:"made,omitempty"`
}

// Part is a block or an entry in a shared file.
type Part struct {
	Path    string   `json:"path"`
	Key     []string `json:"key"`
	Element string   `json:"element,omitempty"`
	// ElementKey is the field that holds Element. Without it, any field may.
	ElementKey string `json:"element_key,omitempty"`
	Hash       string `json:"hash"`
	// Default and Header are as in the adapter's entry.
	Default bool `json:"default,omitempty"`
	Header  bool `json:"header,omitempty"`
	// Local means that the part is in this clone alone, and so is not in the committed record.
	Local bool `json:"-"`
	Origin
}

// Address is the part's place in its file.
func (p *Part) Address() splice.Address {
	return splice.Address{Key: p.Key, Element: p.Element, ElementKey: p.ElementKey}
}

// Place returns a key that two parts share if they are at the same address of the same file.
func (p *Part) Place() string {
	return fmt.Sprintf("%q %q %q %q", p.Path, p.Key, p.Element, p.ElementKey)
}

// Empty reports whether kit owns nothing.
func (r *Record) Empty() bool { return len(r.Kits)+len(r.Folders)+len(r.Files)+len(r.Parts) == 0 }

// Encode sorts the record and returns its text.
func (r *Record) Encode() ([]byte, error) {
	byPath := func(a, b Folder) int { return cmp.Compare(a.Path, b.Path) }
	slices.SortFunc(r.Kits, func(a, b Kit) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortFunc(r.Existing, byPath)
	slices.SortFunc(r.Roots, byPath)
	slices.SortFunc(r.Folders, byPath)
	slices.SortFunc(r.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortFunc(r.Shared, func(a, b Shared) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortFunc(r.Parts, func(a, b Part) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), slices.Compare(a.Key, b.Key),
			cmp.Compare(a.Element, b.Element), cmp.Compare(a.ElementKey, b.ElementKey))
	})
	w := linejson.NewWriter(format)
	w.Grow(256*(len(r.Files)+len(r.Parts)) + 64*len(r.Folders))
	linejson.List(w, "kits", r.Kits)
	if len(r.Homes) > 0 {
		linejson.List(w, "homes", r.Homes)
		linejson.List(w, "setups", r.Setups)
		linejson.List(w, "existing", r.Existing)
	}
	if len(r.Roots) > 0 {
		linejson.List(w, "roots", r.Roots)
	}
	linejson.List(w, "folders", r.Folders)
	linejson.List(w, "files", r.Files)
	linejson.List(w, "shared", r.Shared)
	linejson.List(w, "parts", r.Parts)
	return w.Bytes()
}

// HasCreated reports whether a shared file did not exist before kit put its parts there.
func (r *Record) HasCreated(name string) bool {
	return slices.ContainsFunc(r.Shared, func(f Shared) bool { return f.Path == name && f.Created })
}

// HasOutputOf reports whether the record has output of an adapter.
func (r *Record) HasOutputOf(adapter string) bool {
	return slices.ContainsFunc(r.Files, func(f File) bool { return slices.Contains(f.Adapters, adapter) }) ||
		slices.ContainsFunc(r.Parts, func(p Part) bool { return slices.Contains(p.Adapters, adapter) })
}

// Setup is one way in which the user runs the clients, such as a shell with a second CLAUDE_CONFIG_DIR.
type Setup struct {
	// Variables holds the folder of each variable that moves a root, or "" if it is not set.
	Variables map[string]string `json:"variables"`
}

// Paths lists the files that hold output.
func (r *Record) Paths() []string {
	files := make([]string, 0, len(r.Files)+len(r.Shared))
	for _, f := range r.Files {
		files = append(files, f.Path)
	}
	for _, f := range r.Shared {
		files = append(files, f.Path)
	}
	return files
}
