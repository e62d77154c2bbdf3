package markdown

import (
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/kit/kit/core/knowledge"
)

// link is a target as it is written.
type link struct {
	knowledge.Relation
	target string
	line   int
	// url means that the target is that of a Markdown link, and not a name.
	url bool
	// kind is that of an entry {kind, ref}.
	kind string
}

var linkPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		wiki        = `\[\[([^\[\]]+)\]\]`
		destination = `(?:<([^<>]+)>|((?:[^\s()]|\([^\s()]*\))+))`
		// A title ends at any parenthesis, or each one that is not closed would be read to the end of its line.
		end        = `(?:\s+["'(][^()]*[()]|\s*\))`
		definition = `^ {0,3}\[[^\[\]^]+\]:\s+(\S*[./]\S+)\s*$`
	)
	return regexp.MustCompile(wiki + `|\[[^\[\]]*\]\(\s*` + destination + end + `|` + definition)
})

// remote reports whether a link's target is a URL with a scheme or a host.
func (l link) remote() bool {
	scheme, rest, found := strings.Cut(l.target, ":")
	hasScheme := found && !strings.ContainsAny(scheme, "/#. ") && (l.url || strings.HasPrefix(rest, "//"))
	return hasScheme || strings.HasPrefix(l.target, "//")
}

// place returns the path and the fragment of a Markdown link in the given file.
func (l link) place(from string) (name, fragment string) {
	name, fragment, _ = strings.Cut(l.target, "#")
	name, _, _ = strings.Cut(name, "?")
	name, fragment = unescape(name), unescape(fragment)
	switch {
	case name == "":
		return from, fragment
	case name[0] == '/':
		return path.Clean(name[1:]), fragment
	}
	return path.Join(path.Dir(from), name), fragment
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
