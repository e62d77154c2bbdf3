package source

import (
	"io/fs"
	"path"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
)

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
		text = expand(text)
	}
	if !git.IsAddress(text) {
		return location{}, diag.Errorf("%q is neither a built-in kit, a folder nor a git address", text).
			Suggest(text, s.Builtins())
	}
	address, dir, ref := splitAddress(text)
	l := location{ref: ref}
	remote, err := git.ParseRemote(address)
	if err != nil {
		return l, err
	}
	l.dir = path.Clean(dir)
	if !fs.ValidPath(l.dir) || strings.Contains(dir, "?") {
		return l, diag.Errorf("the part after // must be a folder inside the repository").
			WithFix("Write it as in URL//kits/review, and name a ref with --ref.")
	}
	l.remote = s.withCredentials(remote)
	return l, nil
}

// splitAddress cuts ADDRESS[//FOLDER][#REF] into its parts.
func splitAddress(text string) (address, dir, ref string) {
	// A "#" before an "@" is part of a password, unless it comes after the host.
	hash := strings.LastIndexByte(text, '#')
	if hash > strings.IndexByte(text, '@') || hash >= 0 && strings.Count(text[:hash], "/") > 2 {
		text, ref = text[:hash], text[hash+1:]
	}
	// The slashes of a scheme do not start a folder.
	afterScheme := min(strings.Index(text, "://")+len("://"), len(text))
	address, dir, _ = strings.Cut(text[afterScheme:], "//")
	address = strings.TrimRight(text[:afterScheme]+address, "/")
	// A browser shows a folder as https://github.com/OWNER/NAME/tree/REF/FOLDER.
	parts := strings.SplitN(address, "/", 8)
	if len(parts) > 6 && parts[2] == "github.com" && parts[5] == "tree" {
		address = strings.Join(parts[:5], "/")
		ref = parts[6]
		dir = strings.Join(parts[7:], "")
	}
	return address, dir, ref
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
		const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_."
		return word != "" && word[0] != '-' && strings.Trim(strings.ToLower(word), allowed) == ""
	}
	switch {
	case !isName(owner) || !isName(name) || owner[0] == '.':
		return text
	case strings.Contains(owner, "."):
		return "https://" + text
	}
	return "https://github.com/" + owner + "/" + name + "//" + strings.TrimLeft(dir, "/") + "#" + ref
}

// withCredentials remembers the credentials of a remote that has them, and gives them to one that does not.
func (s *Sources) withCredentials(remote git.Remote) git.Remote {
	if s.credentials == nil {
		s.credentials = map[string]git.Remote{}
	}
	if remote.HasCredentials() {
		s.credentials[remote.String()] = remote
	} else if known, ok := s.credentials[remote.String()]; ok {
		return known
	}
	return remote
}

// UsedCredentials reports whether an address held credentials.
func (s *Sources) UsedCredentials() bool { return len(s.credentials) > 0 }
