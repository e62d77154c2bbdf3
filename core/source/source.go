// Package source says where a kit comes from, and lists its files.
package source

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/tree"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Sources are the places that one workspace can take kits from.
type Sources struct {
	Workspace *workspace.Workspace
	// Catalog has a folder for each built-in kit.
	Catalog fs.FS
}

// Builtins lists the ids of the built-in kits.
func (s *Sources) Builtins() (ids []string) {
	entries, _ := fs.ReadDir(s.Catalog, ".") // an embedded folder is always readable
	for _, entry := range entries {
		ids = append(ids, entry.Name())
	}
	return ids
}

// IsBuiltin reports whether a source is a built-in kit.
func (s *Sources) IsBuiltin(source string) bool { return slices.Contains(s.Builtins(), source) }

// IsFolder reports whether a source, as the workspace file spells it, is a folder.
func IsFolder(source string) bool {
	return source == "." || source == ".." || strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") || filepath.IsAbs(filepath.FromSlash(source))
}

// Spell returns a source as the workspace file holds it. A relative folder is taken from dir, which is absolute.
func (s *Sources) Spell(typed, dir string) (string, error) {
	if s.IsBuiltin(typed) {
		return typed, nil
	}
	w, folder := s.Workspace, filepath.FromSlash(typed)
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(dir, folder)
	}
	if _, err := w.Machine.Open(folder); err != nil {
		if IsFolder(filepath.ToSlash(typed)) {
			return "", diag.Errorf("there is no folder %s", typed).WithFix("Name the folder that holds the kit.")
		}
		return "", diag.Errorf("%q is neither a built-in kit nor a folder", typed).Suggest(typed, s.Builtins())
	}
	if real, err := filepath.EvalSymlinks(folder); err == nil {
		folder = real
	}
	rel, err := filepath.Rel(w.Top, folder)
	if err != nil || w.Scope == sdk.ScopeUser {
		return filepath.ToSlash(folder), nil //nolint:nilerr // a folder on another drive has no relative path
	}
	if rel = filepath.ToSlash(rel); !IsFolder(rel) {
		rel = "./" + rel
	}
	return rel, nil
}

// Open lists the files of a source, as the workspace file spells it.
func (s *Sources) Open(source string) (*tree.Tree, diag.List) {
	if s.IsBuiltin(source) {
		return tree.Scan(afero.FromIOFS{FS: s.Catalog}, source, source)
	}
	return s.Workspace.Machine.Scan(s.Workspace.Folder(source), strings.TrimPrefix(source, "./"))
}
