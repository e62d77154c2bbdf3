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

	// credentials holds the addresses that were typed with some, by their public form. They are never stored.
	credentials map[string]git.Remote
	scanned     map[string]*Opened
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
	return source == "." || source == ".." || strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") || filepath.IsAbs(filepath.FromSlash(source))
}

// Spell returns a source as the workspace file holds it, and the ref that it names, if any.
// A relative folder is taken from dir, which is absolute.
func (s *Sources) Spell(typed, dir string) (source, ref string, err error) {
	if s.IsBuiltin(typed) {
		return typed, "", nil
	}
	w, folder := s.Workspace, filepath.FromSlash(typed)
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(dir, folder)
	}
	fsys, err := w.Machine.Open(folder)
	if err != nil {
		if IsFolder(filepath.ToSlash(typed)) {
			return "", "", diag.Errorf("there is no folder %s", typed).WithFix("Name the folder that holds the kit.")
		}
		return s.spellGit(typed)
	}
	if _, err := fsys.Stat("HEAD"); err == nil && strings.HasSuffix(folder, ".git") {
		return s.spellGit("file://" + path.Join("/", filepath.ToSlash(folder)))
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	rel, err := filepath.Rel(w.Top, folder)
	if err != nil || w.Scope == sdk.ScopeUser {
		return filepath.ToSlash(folder), "", nil //nolint:nilerr // a folder on another drive has no relative path
	}
	if rel = filepath.ToSlash(rel); !IsFolder(rel) {
		rel = "./" + rel
	}
	return rel, "", nil
}

func (s *Sources) spellGit(typed string) (source, ref string, err error) {
	at, err := s.locate(typed)
	if err != nil {
		return "", "", err
	}
	return at.String(), at.ref, nil
}

// location is a folder of a git repository.
type location struct {
	remote   git.Remote
	dir, ref string
}

func (l location) String() string {
	if l.dir == "." {
		return l.remote.String()
	}
	return l.remote.String() + "//" + l.dir
}

// locate reads ADDRESS[//FOLDER][#REF], where ADDRESS may be owner/repo.
func (s *Sources) locate(text string) (location, error) {
	if !git.IsAddress(text) {
		if text = expand(text); !git.IsAddress(text) {
			return location{}, diag.Errorf("%q is neither a built-in kit, a folder nor a git address", text).Suggest(text, s.Builtins())
		}
	}
	var l location
	// A "#" before an "@" is part of a password.
	if at := strings.LastIndexByte(text, '#'); at > strings.IndexByte(text, '@') || at >= 0 && strings.Count(text[:at], "/") > 2 {
		text, l.ref = text[:at], text[at+1:]
	}
	start := max(0, strings.Index(text, "://")+len("://"))
	address, dir, _ := strings.Cut(text[min(start, len(text)):], "//")
	address = strings.TrimRight(text[:min(start, len(text))]+address, "/")
	// The address that a browser shows for a folder.
	if parts := strings.SplitN(address, "/", 8); len(parts) > 6 && parts[2] == "github.com" && parts[5] == "tree" {
		address, l.ref, dir = strings.Join(parts[:5], "/"), parts[6], strings.Join(parts[7:], "")
	}
	remote, err := git.ParseRemote(address)
	if err != nil {
		return l, err
	}
	if l.dir = path.Clean(dir); !fs.ValidPath(l.dir) || strings.ContainsAny(dir, "?") {
		return l, diag.Errorf("the part after // must be a folder inside the repository").WithFix("Write it as in URL//kits/review, and name a ref with --ref.")
	}
	if s.credentials == nil {
		s.credentials = map[string]git.Remote{}
	}
	if remote.HasCredentials() {
		s.credentials[remote.String()] = remote
	} else if known, ok := s.credentials[remote.String()]; ok {
		remote = known
	}
	l.remote = remote
	return l, nil
}

// expand turns owner/repo[/FOLDER][@REF], or host/owner/repo, into an address. Other text stays as it is.
func expand(text string) string {
	place, ref, _ := strings.Cut(strings.Replace(text, "@", "#", 1), "#")
	owner, rest, _ := strings.Cut(place, "/")
	if owner == "github.com" {
		owner, rest, _ = strings.Cut(rest, "/")
	}
	name, dir, _ := strings.Cut(rest, "/")
	isName := func(word string) bool {
		return word != "" && word[0] != '-' && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
	}
	switch {
	case !isName(owner) || !isName(name) || owner[0] == '.':
		return text
	case strings.Contains(owner, "."):
		return "https://" + text
	}
	return "https://github.com/" + owner + "/" + name + "//" + strings.TrimLeft(dir, "/") + "#" + ref
}

// UsedCredentials reports whether an address held credentials.
func (s *Sources) UsedCredentials() bool { return len(s.credentials) > 0 }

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
