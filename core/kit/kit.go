// Package kit joins a manifest and its files. It reads, renders and checks
// every item, and knows nothing of workspaces or clients.
package kit

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/internal/render"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/plugins/sdk"
)

// Kit is a decoded manifest with its files. Its items have not been opened yet.
type Kit struct {
	*manifest.Manifest
	// Source holds the files that are installed and hashed.
	Source *tree.Tree
	// Files holds the files that items are read from.
	Files *tree.Tree
	// Notes names what was skipped or changed in reading content that has no
	// manifest. They are for the one who installs it, and not for each load.
	Notes diag.List
}

// Load decodes the kit in a tree. The kit is nil if it has no usable manifest.
func Load(source *tree.Tree) (*Kit, diag.List) {
	files, notes := source, diag.List(nil)
	if source.File(manifest.FileName) == nil {
		overlay, err := packaging.Read(source)
		if err != nil {
			return nil, source.Quote(diag.From(err))
		}
		SkipFaultyFlows(overlay)
		files, notes = overlay.Files, overlay.Notes
	}
	m, diags := manifest.Load(files)
	if m == nil {
		return nil, files.Quote(diags)
	}
	k := &Kit{Manifest: m, Source: source, Files: files, Notes: notes}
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

// Yield returns the path that a file has once it is rendered.
func (k *Kit) Yield(name string) string {
	if k.IsTemplate(name) {
		return strings.TrimSuffix(name, render.Suffix)
	}
	return name
}

// discover declares what lies in the usual folders and is not declared yet.
func (k *Kit) discover() (diags diag.List) {
	taken := map[string]bool{}
	for _, item := range k.Items {
		taken[k.Yield(item.Path)], taken[string(item.Kind)+"."+item.Name] = true, true
	}
	for _, kind := range []sdk.Kind{sdk.KindSkill, sdk.KindCommand, sdk.KindAgent, sdk.KindRule} {
		folder := string(kind) + "s/"
		found := map[string]string{}
		for _, f := range k.Files.Under(path.Clean(folder)) {
			place, ok := k.itemPlace(kind, f.Path)
			if !ok || taken[place] {
				continue
			}
			taken[place] = true
			name := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(place, folder), ".md"), "/", "-")
			if kind == sdk.KindSkill {
				name = path.Base(place)
			}
			at := diag.Position{File: k.Files.Show(f.Path)}
			diags.Add(manifest.CheckName(string(kind), name, at)...)
			if other, clash := found[name]; clash || taken[string(kind)+"."+name] {
				diags.Add(diag.Errorf("another %s is called %q too", kind, name).At(at).WithDetail("%s", other).
					WithFix("Rename one, or declare it in a %s block with its path.", kind))
				continue
			}
			found[name] = "It is in " + k.Files.Show(place) + "."
			k.Items = append(k.Items, manifest.Item{Kind: kind, Name: name, Path: place, At: at})
		}
	}
	return diags
}

// itemPlace returns the path of the item that a file in the usual folder stands for.
func (k *Kit) itemPlace(kind sdk.Kind, file string) (string, bool) {
	file = k.Yield(file)
	if kind != sdk.KindSkill {
		base := path.Base(file)
		return file, path.Ext(file) == ".md" && base != "README.md" && base[0] != '.'
	}
	if path.Base(file) != SkillFile || path.Dir(file) == "skills" {
		return "", false
	}
	// A SKILL.md inside another skill is that skill's own file.
	for dir := path.Dir(path.Dir(file)); dir != "skills"; dir = path.Dir(dir) {
		if k.find(path.Join(dir, SkillFile)) != nil {
			return "", false
		}
	}
	return path.Dir(file), true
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
	case slices.ContainsFunc(c.Items, func(item *Item) bool { return item.Kind == manifest.KindEval }):
		return "K2"
	}
	return "K1"
}

// ForAgents reports whether anything in the kit reaches a client.
func (c *Content) ForAgents() bool {
	return len(c.Processes)+len(c.Flows) > 0 || slices.ContainsFunc(c.Items, func(item *Item) bool { return item.Doc != nil })
}
