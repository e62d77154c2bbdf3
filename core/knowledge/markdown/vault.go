package markdown

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"
	"golang.org/x/text/unicode/norm"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/knowledge"
)

// Vault is a folder of notes that name each other in wikilinks. A note's id is its path.
type Vault struct{ Folder *paths.Resolver }

// VaultName is the provider's name.
const VaultName = "vault"

// Read implements [knowledge.Provider].
func (v Vault) Read(ctx context.Context) (*knowledge.Graph, error) {
	g := &knowledge.Graph{Provider: VaultName}
	files := v.list(g, ".", nil)
	notes := slices.DeleteFunc(slices.Clone(files), func(name string) bool { return !isNote(name) })
	pages, err := readPages(ctx, v.Folder, notes)
	if err != nil {
		return nil, err
	}
	index := indexNames(files, pages)
	for _, p := range pages {
		at := knowledge.Provenance{Provider: VaultName, Source: p.path}
		g.Nodes = append(g.Nodes, knowledge.Node{
			ID: p.path, Type: cmp.Or(strings.ToLower(p.fields["type"]), knowledge.Note),
			Title: p.title("title"), Status: p.fields["status"], Provenance: at,
		})
		g.Unreadable.Add(p.faults...)
		for _, l := range p.links {
			if target, external := v.resolve(index, p.path, l); target != p.path {
				at.Line = l.line
				g.Edges = append(g.Edges, l.Edge(p.path, target, external, at))
			}
		}
	}
	return g, nil
}

func isNote(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// list adds the files under a folder, except hidden ones and installed packages.
// It does not follow a link to a folder.
func (v Vault) list(g *knowledge.Graph, dir string, files []string) []string {
	entries, err := fs.ReadDir(afero.NewIOFS(v.Folder.FS), dir)
	if err != nil {
		g.Unreadable.Add(diag.Errorf("cannot list this folder: %v", err).In(dir).WithFix("Check its permissions."))
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.' || name == "node_modules":
		case entry.IsDir():
			files = v.list(g, path.Join(dir, name), files)
		default:
			files = append(files, path.Join(dir, name))
		}
	}
	return files
}

// names finds a file by its whole path, or by an end of its path or an alias.
type names struct{ whole, short map[string]string }

// fold gives one spelling to a name whatever its case, its extension .md, and the way a file system stores accents.
func fold(name string) string {
	return strings.TrimSuffix(strings.ToLower(norm.NFC.String(name)), ".md")
}

func indexNames(files []string, pages []*page) names {
	index := names{whole: make(map[string]string, len(files)), short: make(map[string]string, 2*len(files))}
	for _, p := range pages {
		for _, alias := range p.aliases {
			index.short[fold(alias)] = p.path
		}
	}
	// Later entries win: a file's name over an alias, and the shortest path over the others.
	slices.SortFunc(files, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(b, a)) })
	for _, name := range files {
		index.whole[fold(name)] = name
		for end, more := fold(name), true; more; _, end, more = strings.Cut(end, "/") {
			index.short[end] = name
		}
	}
	return index
}

func (v Vault) resolve(index names, from string, l link) (target string, external bool) {
	if l.remote() {
		return l.target, true
	}
	name, _, _ := strings.Cut(l.target, "|")
	name, _, _ = strings.Cut(name, "#")
	name = strings.TrimSpace(strings.TrimSuffix(name, `\`)) // in a table, the bar is escaped
	near := path.Join(path.Dir(from), name)
	if l.url {
		name = unescape(name)
		near, _ = l.place(from)
	}
	if name == "" {
		return from, false
	}
	fromTop := strings.TrimPrefix(name, "/")
	places := []string{index.whole[fold(near)], index.whole[fold(fromTop)], index.short[fold(name)]}
	if !l.url && strings.Contains(name, "/") { // a path in a wikilink is from the top of the vault
		places[0], places[1] = places[1], places[0]
	}
	if found := cmp.Or(places...); found != "" {
		return found, !isNote(found)
	}
	if !l.url {
		return name, l.kind != "" && l.kind != "doc"
	}
	return near, strings.HasPrefix(near, "../") || exists(v.Folder, near)
}

func exists(folder *paths.Resolver, name string) bool {
	if name != "." && paths.Confined(name) != nil {
		return false
	}
	place, err := folder.Resolve(name)
	return place.Info != nil || err != nil // a link out of the folder is there, though it is not followed
}

// Render implements [knowledge.Provider].
func (v Vault) Render(draft knowledge.Draft) (*knowledge.Proposal, error) {
	isGap := func(r rune) bool { return r <= ' ' || strings.ContainsRune(`/\<>:"|?*#^[]`, r) }
	name := stem(strings.Join(strings.FieldsFunc(draft.Title, isGap), " ")) + ".md"
	if err := checkNewFile(v.Folder, name); err != nil {
		return nil, err
	}
	kind := cmp.Or(draft.Type, knowledge.Note)
	links := linkFields(draft.Links, func(l knowledge.Link) any {
		if (link{target: l.Target}).remote() {
			return l.Target
		}
		return "[[" + strings.TrimSuffix(l.Target, ".md") + "]]"
	})
	fields := append([]field{{"type", kind}, {"title", draft.Title}}, links...)
	text, err := compose(fields, draft.Body)
	return &knowledge.Proposal{Type: kind, Path: name, Content: text}, err
}

// OpenVault returns the vault in a folder, whose absolute path is top.
func OpenVault(fsys afero.Fs, top string) Vault {
	return Vault{Folder: &paths.Resolver{FS: fsys, Top: top}}
}
