package launch

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/workspace"
)

// plainPath returns a way to a folder that a shell takes for one word, even without quotes.
// A client keeps its plugins in the user's home, so their authors never meet a project called "My App".
// It returns the folder itself if that will do, or if no link to it can be made.
func plainPath(m workspace.Machine, folder string) string {
	const special = " \t*?[]()'\"&;|<>$`#!{}"
	if !strings.ContainsAny(folder, special) {
		return folder
	}
	if short := shortPath(folder); !strings.ContainsAny(short, special) {
		return short
	}
	link := filepath.Join(m.Home, "cache", "links", digest.Exact([]byte(folder))[:16])
	// Another hook may make the link at the same time, so only the result counts.
	_ = os.MkdirAll(filepath.Dir(link), 0o700)
	_ = os.Symlink(folder, link)
	if target, _ := os.Readlink(link); target != folder {
		return folder
	}
	return link
}
