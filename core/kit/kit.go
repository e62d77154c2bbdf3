// Package kit joins a manifest and its files. It reads, renders and checks
// every item, and knows nothing of workspaces or clients.
package kit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/internal/render"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/profile"
)

// Kit is a decoded manifest with its files. Its items have not been opened yet.
type Kit struct {
	*manifest.Manifest
	// Source holds the files that are installed and hashed.
	Source *tree.Tree
	// Files holds the files that items are read from.
	Files *tree.Tree
	// Notes names what was skipped or changed in reading content that has no
	// manifest. They are shown when the kit is installed, and not at each load.
	Notes diag.List
	// Skipped holds those of the notes that name something which the kit does not have.
	Skipped diag.List
	// IsPlugin means that the kit is made of a plugin or an extension.
	IsPlugin bool
	// KeptFor names what has made trimming keep most of Source. It is set only as a kit arrives from its source.
	KeptFor string
	// Data is the folder for the kit's files that outlast an update, as texts name it. It is set in a workspace.
	Data string
	// Holders is set for the project's own content. It lists the files that have each item, by its address.
	Holders map[string][]profile.Holder
	// Patching is nil unless a workspace has patches for the kit, or its installed copy has some.
	Patching *Patching
	// respell gives a text of converted content the names that its items have here. It is nil for any other kit.
	respell func(string) string
}

// IsConverted reports whether the kit is made of content that has no manifest.
func (k *Kit) IsConverted() bool { return k.respell != nil }

// DataFolder returns [Kit.Data], or what that would be in a project.
func (k *Kit) DataFolder() string {
	return cmp.Or(k.Data, path.Join(workspace.StateDir, workspace.LocalDir, workspace.DataDir, k.ID))
}

// Load decodes the kit in a tree. The kit is nil if it has no usable manifest.
func Load(source *tree.Tree) (*Kit, diag.List) {
	source, err := packaging.Unpack(source)
	if err != nil {
		return nil, diag.From(err)
	}
	source = packaging.WithoutPacked(source)
	files := source
	var notes, skipped diag.List
	var respell func(string) string
	isPlugin := false
	if source.File(manifest.FileName) == nil {
		overlay, err := packaging.Read(source)
		if err != nil {
			return nil, source.Quote(diag.From(err))
		}
		SkipFaultyFlows(overlay)
		files, notes, skipped = overlay.Files, overlay.Notes, overlay.Skipped
		respell, isPlugin = overlay.Respell, overlay.IsPlugin
	}
	m, diags := manifest.Load(files)
	if m == nil {
		return nil, files.Quote(diags)
	}
	k := &Kit{Manifest: m, Source: source, Files: files, Notes: notes, Skipped: skipped, respell: respell}
	k.IsPlugin = isPlugin
	if len(m.Executable) > 0 {
		for _, f := range files.Files {
			f.Executable = f.Executable || matches(m.Executable, f.Path)
		}
	}
	if m.Discover {
		diags.Add(k.discover()...)
	}
	return k, files.Quote(diags)
}

func matches(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// IsTemplate reports whether a file of the kit is rendered.
func (k *Kit) IsTemplate(name string) bool {
	return strings.HasSuffix(name, render.Suffix) && !matches(k.Verbatim, name)
}

// RenderedPath returns the path that a file has once it is rendered.
func (k *Kit) RenderedPath(name string) string {
	if k.IsTemplate(name) {
		return strings.TrimSuffix(name, render.Suffix)
	}
	return name
}

// UnrenderedPath undoes [Kit.RenderedPath].
func (k *Kit) UnrenderedPath(name string) string {
	if f := k.find(name); f != nil {
		return f.Path
	}
	return name
}

// find returns the template that yields name, or else the file of that name, or nil.
func (k *Kit) find(name string) *tree.File {
	if f := k.Files.File(name + render.Suffix); f != nil && k.IsTemplate(f.Path) {
		return f
	}
	return k.Files.File(name)
}

// Level is how complete a kit is: K0 valid, K1 with items for agents, K2 also with evals.
func (c *Content) Level() string {
	switch {
	case !c.ForAgents():
		return "K0"
	case len(c.Declared(manifest.KindOf(manifest.KindEval))) > 0:
		return "K2"
	}
	return "K1"
}

// ForAgents reports whether anything in the kit reaches a client.
func (c *Content) ForAgents() bool {
	for _, kind := range manifest.Kinds() {
		if kind.Form == manifest.BlockOnly && kind.ReachesAdapters && len(c.Declared(kind)) > 0 {
			return true
		}
	}
	return len(c.Processes) > 0 || slices.ContainsFunc(c.Items, func(item *Item) bool { return item.Doc != nil })
}

// OriginalOf returns the path in [Kit.Source] of the file that an item's text was read from.
func (k *Kit) OriginalOf(item *Item) string {
	if k.Source.File(item.Main.Path) == nil {
		if original := packaging.OriginalOf(k.Source, item.Main.Path); original != "" {
			return original
		}
	}
	return item.Main.Path
}
