// Package source says where a kit comes from, and lists its files: a built-in
// kit, a folder or a git repository, or one plugin of a marketplace in either.
package source

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Sources are the places that one workspace can take kits from, during one command.
type Sources struct {
	Workspace *workspace.Workspace
	Folders   Folders
	// Catalog has a folder for each built-in kit.
	Catalog fs.FS
	Git     *git.Client

	// credentials holds the addresses that were typed with credentials, by their public form. They are never stored.
	credentials map[string]git.Remote
	// scanned holds the listing of each source, by its name, ref and commit.
	scanned map[string]*Opened
}

// CacheDir is where fetched commits are kept.
func CacheDir(m workspace.Machine) string {
	if dir := m.Getenv("KIT_CACHE"); dir != "" {
		return m.Abs(dir)
	}
	if dir, err := os.UserCacheDir(); err == nil && m.Getenv("KIT_HOME") == "" {
		return filepath.Join(dir, "kit")
	}
	return filepath.Join(m.Home, "cache")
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
	isRelative := source == "." || source == ".." || strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
	return isRelative || filepath.IsAbs(filepath.FromSlash(source))
}

// Spelled is a source as the workspace file holds it, and what else the typed text says.
type Spelled struct {
	Source, Ref string
	// File is the path in the source of the one file that an address from a browser shows, or "".
	File string
}

// Spell reads a source as it was typed. A relative folder is taken from dir, which is absolute.
func (s *Sources) Spell(typed, dir string) (Spelled, error) {
	if s.IsBuiltin(typed) {
		return Spelled{Source: typed}, nil
	}
	w := s.Workspace
	folder := filepath.FromSlash(s.orTested(typed))
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(dir, folder)
	}
	fsys, err := w.Machine.Open(folder)
	if err != nil {
		if IsFolder(filepath.ToSlash(typed)) {
			return Spelled{}, diag.Errorf("there is no folder %s", typed).
				WithFix("Name the folder that holds the kit.")
		}
		return s.spellGit(typed)
	}
	if _, err := fsys.Stat("HEAD"); err == nil && strings.HasSuffix(folder, ".git") {
		return s.spellGit("file://" + path.Join("/", filepath.ToSlash(folder)))
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return Spelled{Source: SpellFolder(w, folder)}, nil
}

// SpellFolder returns an absolute folder as the workspace file holds it: relative in a project, if it can be.
func SpellFolder(w *workspace.Workspace, folder string) string {
	rel, err := filepath.Rel(w.Top, folder) // This fails for a folder on another drive.
	if err != nil || w.Scope == sdk.ScopeUser {
		return filepath.ToSlash(folder)
	}
	rel = filepath.ToSlash(rel)
	if !IsFolder(rel) {
		rel = "./" + rel
	}
	return rel
}

func (s *Sources) spellGit(typed string) (Spelled, error) {
	at, err := s.locateAsking(typed)
	return Spelled{Source: at.String(), Ref: at.ref, File: at.file}, err
}

// IsGit reports whether a source, as the workspace file spells it, is a git repository.
func (s *Sources) IsGit(source string) bool {
	if IsFolder(source) || s.IsBuiltin(source) {
		return false
	}
	_, err := s.Workspace.Machine.Open(s.Folders.Locate(source))
	return err != nil && git.IsAddress(expand(source))
}

// Same reports whether two sources are one, however they are spelled.
func (s *Sources) Same(a, b string) bool {
	key := func(source string) string {
		if l, err := s.locate(source); err == nil && s.IsGit(source) {
			return strings.TrimSuffix(l.remote.String(), ".git") + "//" + l.dir
		}
		return filepath.Clean(s.Folders.Locate(source)) + " "
	}
	return a == b || !s.IsBuiltin(a) && !s.IsBuiltin(b) && key(a) == key(b)
}

// Folders reads the sources that are folders, which are named as the workspace file names them.
type Folders interface {
	// Locate returns a folder's absolute path.
	Locate(source string) string
	// Scan lists the files of the folder that belong to a kit. The user knows the folder as label.
	Scan(source, label string) (*tree.Tree, diag.List)
}
