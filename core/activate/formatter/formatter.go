// Package formatter keeps a project's formatters off kit's files. A formatted copy no longer matches
// the lock, and formatted output counts as edited by hand. The package finds the formatters by their
// configuration, and says which entries exclude kit's files there. It writes nothing.
package formatter

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/internal/tree"
)

// Project holds the text of each of [ConfigFiles] that exists, as it would be without kit.
type Project map[string]string

// first returns the first of the files that exists, or "".
func (p Project) first(names ...string) string {
	for _, name := range names {
		if _, exists := p[name]; exists {
			return name
		}
	}
	return ""
}

// dependsOn reports whether package.json names a tool, as a dependency or as the key of its settings.
func (p Project) dependsOn(tool string) bool {
	return strings.Contains(p[packageFile], `"`+tool+`"`)
}

// Owned is a file or a whole folder of kit's.
type Owned struct {
	Path   string
	Folder bool
	// Kit is the id of the kit that it comes from, or "" if it serves all.
	Kit   string
	Files []*tree.File
}

// formatter is one tool.
type formatter struct {
	// configs lists the files that tell whether and how a project uses the tool.
	configs []string
	inUse   func(Project) bool
	// touches reports whether the tool may change a file. If it is nil, the tool may change any.
	touches func(name string, read func() ([]byte, error)) bool
	// exclude returns the entries that keep the tool off these paths.
	exclude func(Project, []Owned) []plan.Part
	// off and on are the comments that keep the tool off a part of a Markdown file.
	off, on string
}

// ConfigFiles lists the files of a project that [Protect] needs to know of.
func ConfigFiles() []string {
	names := []string{packageFile}
	for _, f := range formatters() {
		names = append(names, f.configs...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Protect returns the parts with their Markdown blocks closed to the project's formatters, and with
// the entries that exclude what kit owns whole. owned is called only if there is a formatter.
func Protect(project Project, parts []plan.Part, owned func() []Owned) []plan.Part {
	var all []Owned
	var exclusions []plan.Part
	for _, f := range formatters() {
		if !f.inUse(project) {
			continue
		}
		if all == nil {
			all, parts = owned(), slices.Clone(parts)
		}
		excluded := slices.DeleteFunc(slices.Clone(all), func(o Owned) bool {
			return f.touches != nil &&
				!slices.ContainsFunc(o.Files, func(file *tree.File) bool { return f.touches(file.Path, file.Read) })
		})
		for i, part := range parts {
			read := func() ([]byte, error) { return part.Value, nil }
			isMarkdown := part.Format.HasBlocks() && path.Ext(part.Path) == ".md"
			if !isMarkdown || f.touches != nil && !f.touches(part.Path, read) {
				continue
			}
			if f.off != "" {
				parts[i].Value = fence(part.Value, f.off, f.on)
			} else if !slices.ContainsFunc(excluded, func(o Owned) bool { return o.Path == part.Path }) {
				excluded = append(excluded, Owned{Path: part.Path})
			}
		}
		if len(excluded) > 0 {
			slices.SortFunc(excluded, func(a, b Owned) int { return strings.Compare(a.Path, b.Path) })
			exclusions = append(exclusions, f.exclude(project, excluded)...)
		}
	}
	return append(parts, exclusions...)
}

// fence puts a block's text between two comments. The blank lines keep a list or a table from taking them in.
func fence(text []byte, off, on string) []byte {
	return []byte("<!-- " + off + " -->\n\n" + strings.Trim(string(text), "\n") + "\n\n<!-- " + on + " -->\n")
}

// Unfence returns a block's text without the comments that keep formatters off it.
func Unfence(text string) string {
	for _, f := range slices.Backward(formatters()) {
		if inner, isFenced := strings.CutPrefix(text, "<!-- "+f.off+" -->\n"); isFenced {
			text = strings.Trim(strings.Replace(inner, "<!-- "+f.on+" -->\n", "", 1), "\n") + "\n"
		}
	}
	return text
}
