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

// isRecord leaves out what lies among the records and is none: the index, a README, and ADRs with their template.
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
			return nil, diag.Errorf("cannot look for %s: %v", pattern, err).WithFix("Keep these files in a readable folder inside the workspace.")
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
			after, _ := slices.BinarySearchFunc(owners[i], l.line+1, func(n knowledge.Node, line int) int { return cmp.Compare(n.Provenance.Line, line) })
			if after == 0 { // above the first term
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
		return []knowledge.Node{{ID: p.path, Type: kind, Title: p.title("subject", "title"), Status: p.fields["status"], Provenance: at}}
	}
	repeats := map[string]int{}
	for _, h := range p.headings {
		id := p.path + "#" + anchor(h.Title)
		if repeats[id]++; repeats[id] > 1 {
			id += "-" + strconv.Itoa(repeats[id]-1)
		}
		if isNode[id], at.Line = h.Level == 2, h.Line; h.Level == 2 {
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
		// An issue, a commit, a description in words or a session's archive is not looked for.
		if name = path.Clean(name); l.kind != "" && l.kind != "doc" && l.kind != "adr" || strings.Contains(name, " ") && !isNote(name) || !strings.ContainsAny(name, "/.") || name == "." {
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

// evidencePath takes a path from the root, or else from the record's folder. A line number after it is dropped.
func (r Repository) evidencePath(from, name string) string {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "/"), ":")
	if near := path.Join(path.Dir(from), name); strings.HasPrefix(name, "../") || !exists(r.Folder, name) && exists(r.Folder, near) {
		return near
	}
	return name
}

// topicPath finds a bare name: beside the file that has it, or else as another kind of entry.
func topicPath(isNode map[string]bool, from, name string) string {
	places := []string{path.Join(path.Dir(from), name+".md"), path.Join(decisionsDir, name+".md"), path.Join(learningsDir, name+".md"), glossaryFile + "#" + anchor(name)}
	return places[max(0, slices.IndexFunc(places, func(id string) bool { return isNode[id] }))]
}

// Render implements [knowledge.Provider].
func (r Repository) Render(draft knowledge.Draft) (*knowledge.Proposal, error) {
	proposal := &knowledge.Proposal{Type: cmp.Or(draft.Type, knowledge.Decision)}
	slug := stem(strings.Join(strings.FieldsFunc(strings.ToLower(draft.Title), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }), "-"))
	var fields []field
	var body string
	switch proposal.Type {
	case knowledge.Decision:
		proposal.Path, fields = path.Join(decisionsDir, slug+".md"), decisionFields(draft)
		body = "# " + draft.Title + "\n\n" + withSections(draft.Body, "Decision", "Rationale")
	case learning:
		proposal.Path, body = path.Join(learningsDir, slug+".md"), withSections(draft.Body, "What happened", "What to do")
		fields = append([]field{{"title", draft.Title}, {"date", draft.Date}}, linkFields(draft.Links, spell)...)
	case term:
		if len(draft.Links) > 0 {
			return nil, diag.Errorf("a term takes no --link").WithFix("Put a Markdown link in its definition.")
		}
		proposal.Path, proposal.Append, proposal.Content = glossaryFile, true, "\n## "+draft.Title+"\n\n"+cmp.Or(draft.Body, placeholder)+"\n"
		return proposal, nil
	default:
		return nil, diag.Errorf("a repository holds no %q", proposal.Type).Suggest(proposal.Type, []string{knowledge.Decision, learning, term})
	}
	if !isRecord(proposal.Path) {
		return nil, diag.Errorf("%s would not be read as a record", proposal.Path).WithFix("Start the title with a word that names the subject.")
	}
	err := unused(r.Folder, proposal.Path)
	if err == nil {
		proposal.Content, err = compose(fields, body)
	}
	return proposal, err
}

// placeholder is what the knowledge kit's checks look for in a record that is not finished.
const placeholder = "(fill in)"

// withSections puts a body under the first of two headings, and adds those that it lacks.
func withSections(body, first, second string) string {
	if !strings.Contains(body+"\n", "## "+first+"\n") {
		body = "## " + first + "\n\n" + cmp.Or(body, placeholder)
	}
	if !strings.Contains(body+"\n", "## "+second+"\n") {
		body += "\n\n## " + second + "\n\n" + placeholder
	}
	return body
}

type evidence struct {
	Kind string `yaml:"kind"`
	Ref  string `yaml:"ref"`
}

func decisionFields(draft knowledge.Draft) []field {
	status, links := "current", linkFields(draft.Links, spell)
	has := func(key string) bool { return slices.ContainsFunc(links, func(f field) bool { return f.key == key }) }
	if has("superseded_by") {
		status = "superseded"
	} else if has("merged_into") {
		status = "merged"
	}
	if !has("evidence") {
		links = append(links, field{"evidence", []evidence{{"doc", placeholder}}})
	}
	return append([]field{{"status", status}, {"subject", draft.Title}, {"date", draft.Date}}, links...)
}

func spell(l knowledge.Link) any {
	switch {
	case l.Name != "evidence" && path.Dir(l.Target) == decisionsDir && (l.Type == knowledge.Supersedes || l.Type == knowledge.MergedInto):
		return strings.TrimSuffix(path.Base(l.Target), ".md")
	case l.Name != "evidence":
		return l.Target
	case (link{target: l.Target}).remote():
		return evidence{"url", l.Target}
	case l.Target[0] == '#':
		return evidence{"issue", l.Target}
	case len(l.Target) >= 7 && strings.Trim(l.Target, "0123456789abcdef") == "":
		return evidence{"commit", l.Target}
	}
	return evidence{"doc", l.Target}
}

// OpenRepository returns the repository in a folder, whose absolute path is top.
func OpenRepository(fsys afero.Fs, top string) Repository {
	return Repository{Folder: &paths.Resolver{FS: fsys, Top: top}}
}
