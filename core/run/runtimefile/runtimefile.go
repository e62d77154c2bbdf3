// Package runtimefile scaffolds, checks and generates the runtime files of a
// workspace, by the schemas of its installed kits. It starts no plugin.
package runtimefile

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/schema"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

func folderOf(w *workspace.Workspace) *paths.Resolver { return &paths.Resolver{FS: w.FS, Top: w.Top} }

func open(w *workspace.Workspace, k *installed.Kit) *schema.Set {
	return schema.Open((&kit.Content{Kit: k.Kit, Vars: k.Vars, Root: k.Root}).Runtime(), folderOf(w))
}

func installedKits(w *workspace.Workspace) ([]*installed.Kit, error) {
	if w.Scope == sdk.ScopeUser {
		return nil, diag.Errorf("runtime files belong to a project").WithFix("Run this in the project, without --global.")
	}
	kits, err := installed.LoadAll(w)
	if err == nil && len(kits) == 0 {
		return nil, diag.Errorf("no kit is installed in %s", w.Top).
			WithFix("Run `kit install SOURCE` first, or name the workspace with --dest.")
	}
	return kits, err
}

// openAll starts a look at the files of each installed kit.
func openAll(w *workspace.Workspace) (sets []*schema.Set, err error) {
	kits, err := installedKits(w)
	if err != nil {
		return nil, err
	}
	for _, k := range kits {
		sets = append(sets, open(w, k))
	}
	return sets, nil
}

func ofRun(run string) map[string]string {
	if run == "" {
		return nil
	}
	return map[string]string{manifest.RunCapture: run}
}

// Artifact checks a schema's files for a flow's gate: those of the run, if the path has {run}.
// Checks that are marked final bind here, so every violation is an error. Having no file is not a violation.
func Artifact(w *workspace.Workspace, k *installed.Kit, name, run string) (files []string, violations diag.List, err error) {
	set := open(w, k)
	declared, err := set.Lookup(name)
	if err != nil {
		return nil, nil, err
	}
	documents, violations, err := set.CheckAll(declared, ofRun(run))
	for _, d := range documents {
		files = append(files, d.Path)
	}
	for i := range violations {
		violations[i].Severity = diag.Error
	}
	return files, violations, err
}

// Checked is the result of [Check].
type Checked struct {
	Files []CheckedFile `json:"files"`
	// Violations has errors, and a warning for each final check that is not met yet.
	Violations diag.List `json:"-"`
}

// CheckedFile is a file and a schema that it was checked against.
type CheckedFile struct {
	Path   string `json:"path"`
	Schema string `json:"schema"`
	Valid  bool   `json:"valid"`
}

// Refused reports whether a file is invalid.
func (c *Checked) Refused() bool { return c.Violations.HasErrors() }

// Check checks the files and folders that the user named, or else all runtime files. A run narrows {run}.
func Check(w *workspace.Workspace, named []string, run string) (*Checked, error) {
	sets, err := openAll(w)
	if err != nil {
		return nil, err
	}
	choice, err := choose(w, named)
	if err != nil {
		return nil, err
	}
	checked := &Checked{Files: []CheckedFile{}}
	for _, set := range sets {
		for i, declared := range set.Schemas {
			documents, err := set.Documents(&set.Schemas[i], ofRun(run))
			if err != nil {
				return nil, err
			}
			documents = slices.DeleteFunc(documents, func(d *schema.Document) bool { return !choice.takes(d.Path) })
			violations, err := set.Check(documents)
			if err != nil {
				return nil, err
			}
			invalid := map[string]bool{}
			for _, v := range violations.Only(diag.Error) {
				invalid[v.File] = true
			}
			for _, d := range documents {
				checked.Files = append(checked.Files, CheckedFile{d.Path, set.ID + "." + declared.Name, !invalid[d.Path]})
			}
			checked.Violations.Add(violations...)
		}
	}
	checked.Violations = schema.Unique(checked.Violations)
	return checked, choice.unmatched(sets)
}

// choice is the files and folders that a user named, by their places in the workspace. None means all.
type choice struct {
	folder *paths.Resolver
	named  map[string]*named
}

type named struct {
	typed          string
	isDir, matched bool
}

func choose(w *workspace.Workspace, typed []string) (*choice, error) {
	c := &choice{folderOf(w), map[string]*named{}}
	for _, name := range typed {
		resolved, err := filepath.EvalSymlinks(w.Machine.Abs(name))
		if err != nil { // with --dest, a path may be meant from there
			resolved, err = filepath.EvalSymlinks(w.Folder(name))
		}
		if err != nil {
			return nil, diag.Errorf("%s does not exist", name).WithFix("Name a runtime file, or make one with `kit runtime new`.")
		}
		rel, err := filepath.Rel(w.Top, resolved)
		if rel = filepath.ToSlash(rel); err != nil || rel != "." && paths.Confined(rel) != nil {
			return nil, diag.Errorf("%s is not among the files of the workspace %s", name, w.Top).WithFix("Name its workspace with --dest.")
		}
		place, err := c.folder.Resolve(rel)
		if err != nil {
			return nil, err
		}
		c.named[rel] = &named{typed: name, isDir: place.Info != nil && place.Info.IsDir()}
	}
	return c, nil
}

func (c *choice) takes(name string) (taken bool) {
	if len(c.named) == 0 {
		return true
	}
	place, _ := c.folder.Resolve(name) // a link that leads nowhere counts by its own path
	for _, at := range []string{name, place.Path} {
		for ; at != "" && at != "."; at = path.Dir(at) {
			if n := c.named[at]; n != nil {
				n.matched, taken = true, true
			}
		}
	}
	return taken || c.named["."] != nil
}

// unmatched refuses a file that no schema describes, since silence would read as a pass.
func (c *choice) unmatched(sets []*schema.Set) error {
	var patterns []string
	for _, set := range sets {
		for _, declared := range set.Schemas {
			patterns = append(patterns, string(declared.Path))
		}
	}
	var faults diag.List
	for place, n := range c.named {
		if !n.matched && !n.isDir {
			faults.Add(diag.Errorf("no schema of an installed kit describes this file").In(n.typed).
				WithFix("Move it to a schema's path; `kit runtime new` puts a file in its place.").Suggest(place, patterns))
		}
	}
	return faults.Err()
}
