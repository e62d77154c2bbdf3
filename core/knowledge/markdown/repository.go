package markdown

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/knowledge"
)

// Repository is a project's decision records, glossary and learnings, laid out as the
// knowledge kit does. A record's id is its path, and a term's is the glossary's with a fragment.
type Repository struct{ Folder *paths.Resolver }

// RepositoryName is the provider's name.
const RepositoryName = "repository"

const (
	decisionsDir = "docs/decisions"
	learningsDir = "docs/learnings"
	glossaryFile = "docs/glossary.md"

	learning = "learning"
	term     = "term"
)

// isRecord is false for the other files in the records' folders: the index, a README, and ADRs with their template.
func isRecord(name string) bool {
	const others = decisionsDir + "/{index,template,[0-9][0-9][0-9]*-*,{adr,ADR}[-_0-9]*}.md"
	return path.Base(name) != "README.md" && !doublestar.MatchUnvalidated(others, name)
}

// Read implements [knowledge.Provider].
func (r Repository) Read(ctx context.Context) (*knowledge.Graph, error) {
	var files []string
	for _, pattern := range []paths.Pattern{decisionsDir + "/{topic}.md", learningsDir + "/{slug}.md", glossaryFile} {
		found, err := r.Folder.Find(pattern)
		if err != nil {
			return nil, diag.Errorf("cannot look for %s: %v", pattern, err).
				WithFix("Keep these files in a readable folder inside the workspace.")
		}
		files = append(files, slices.DeleteFunc(found, func(name string) bool { return !isRecord(name) })...)
	}
	pages, err := readPages(ctx, r.Folder, files)
	if err != nil {
		return nil, err
	}
	g := &knowledge.Graph{Provider: RepositoryName}
	// isNode is false for the glossary's other headings, which a link may name too.
	isNode := map[string]bool{}
	owners := make([][]knowledge.Node, len(pages))
	for i, p := range pages {
		owners[i] = nodesOf(p, isNode)
		g.Nodes = append(g.Nodes, owners[i]...)
		g.Unreadable.Add(p.faults...)
	}
	for i, p := range pages {
		for _, l := range p.links {
			after, _ := slices.BinarySearchFunc(owners[i], l.line+1, func(n knowledge.Node, line int) int {
				return cmp.Compare(n.Provenance.Line, line)
			})
			if after == 0 { // The link stands above the glossary's first term.
				continue
			}
			owner := owners[i][after-1]
			if target, external := r.resolve(isNode, p.path, l); target != owner.ID || l.Type != knowledge.Mentions {
				owner.Provenance.Line = l.line
				g.Edges = append(g.Edges, l.Edge(owner.ID, target, external, owner.Provenance))
			}
		}
	}
	return g, nil
}

func nodesOf(p *page, isNode map[string]bool) (nodes []knowledge.Node) {
	at := knowledge.Provenance{Provider: RepositoryName, Source: p.path}
	if p.path != glossaryFile {
		kind := knowledge.Decision
		if path.Dir(p.path) == learningsDir {
			kind = learning
		}
		isNode[p.path] = true
		title := p.title("subject", "title")
		return []knowledge.Node{{ID: p.path, Type: kind, Title: title, Status: p.fields["status"], Provenance: at}}
	}
	repeats := map[string]int{}
	for _, h := range p.headings {
		id := p.path + "#" + anchor(h.Title)
		repeats[id]++
		if repeats[id] > 1 {
			id += "-" + strconv.Itoa(repeats[id]-1)
		}
		isNode[id] = h.Level == 2
		if isNode[id] {
			at.Line = h.Line
			nodes = append(nodes, knowledge.Node{ID: id, Type: term, Title: h.Title, Provenance: at})
		}
	}
	return nodes
}

// anchor is the fragment that code hosts give a heading.
func anchor(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

func (r Repository) resolve(isNode map[string]bool, from string, l link) (target string, external bool) {
	name, fragment, _ := strings.Cut(l.target, "#")
	switch {
	case l.remote():
		return l.target, true
	case l.url:
		name, fragment = l.place(from)
	case l.Name == "evidence":
		name = path.Clean(name)
		if !namesFile(l.kind, name) {
			return l.target, true
		}
		name = r.evidencePath(from, name)
	case !strings.Contains(name, "/"):
		name, _, _ = strings.Cut(name, "|")
		name = topicPath(isNode, from, strings.TrimSuffix(name, ".md"))
	}
	if file, termFragment, _ := strings.Cut(name, "#"); file == glossaryFile && fragment+termFragment != "" {
		id := file + "#" + cmp.Or(termFragment, strings.ToLower(fragment))
		node, known := isNode[id]
		return id, known && !node
	}
	return name, !isNode[name] && (strings.HasPrefix(name, "../") || exists(r.Folder, name))
}

// namesFile reports whether evidence is a file to look for.
// An issue, a commit, a description in words and a session's archive are not.
func namesFile(kind, name string) bool {
	if kind != "" && kind != "doc" && kind != "adr" {
		return false
	}
	isWords := strings.Contains(name, " ") && !isNote(name)
	return !isWords && name != "." && strings.ContainsAny(name, "/.")
}

// evidencePath takes a path from the root, or else from the record's folder. A line number after it is dropped.
func (r Repository) evidencePath(from, name string) string {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "/"), ":")
	near := path.Join(path.Dir(from), name)
	if strings.HasPrefix(name, "../") || !exists(r.Folder, name) && exists(r.Folder, near) {
		return near
	}
	return name
}

// topicPath finds a bare name: beside the file that has it, or else as another kind of entry.
func topicPath(isNode map[string]bool, from, name string) string {
	places := []string{
		path.Join(path.Dir(from), name+".md"),
		path.Join(decisionsDir, name+".md"),
		path.Join(learningsDir, name+".md"),
		glossaryFile + "#" + anchor(name),
	}
	return places[max(0, slices.IndexFunc(places, func(id string) bool { return isNode[id] }))]
}

// OpenRepository returns the repository in a folder, whose absolute path is top.
func OpenRepository(fsys afero.Fs, top string) Repository {
	return Repository{Folder: &paths.Resolver{FS: fsys, Top: top}}
}
