package knowledge_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/knowledge"
	"github.com/kit/kit/core/knowledge/github"
	"github.com/kit/kit/core/knowledge/markdown"
)

// store is a provider, with functions by which the test reads and changes its content directly.
type store struct {
	knowledge.Provider
	// put adds an entry that is written in the store's own form, and returns its id. An entry's name is its number.
	put func(title string, blockedBy ...int) string
	// enact does what a proposal asks of its reader, and returns the new id.
	enact func(*knowledge.Proposal) string
	state func() string
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileStore(t *testing.T, open func(*paths.Resolver) knowledge.Provider, dir, form, link string) store {
	fsys, count := afero.NewMemMapFs(), 0
	write := func(name, text string) string {
		must(t, afero.WriteFile(fsys, name, []byte(text), 0o644))
		return name
	}
	return store{
		Provider: fresh(func() knowledge.Provider { return open(&paths.Resolver{FS: afero.NewReadOnlyFs(fsys)}) }),
		put: func(title string, blockedBy ...int) string {
			var links []string
			for _, n := range blockedBy {
				links = append(links, fmt.Sprintf(link, n))
			}
			count++
			return write(fmt.Sprintf("%se%d.md", dir, count), fmt.Sprintf(form, title, strings.Join(links, ", ")))
		},
		enact: func(p *knowledge.Proposal) string { return write(p.Path, p.Content) },
		state: func() (listing string) {
			must(t, afero.Walk(fsys, ".", func(name string, info fs.FileInfo, err error) error {
				listing += fmt.Sprintln(name, info.Size())
				return err
			}))
			return listing
		},
	}
}

// fresh opens a provider for each call, as each command does.
type fresh func() knowledge.Provider

func (f fresh) Read(ctx context.Context) (*knowledge.Graph, error)    { return f().Read(ctx) }
func (f fresh) Render(d knowledge.Draft) (*knowledge.Proposal, error) { return f().Render(d) }

func issueStore(t *testing.T) store {
	var issues []map[string]any
	add := func(title, body string) string {
		n := len(issues) + 1
		issues = append(issues, map[string]any{
			"number": n, "title": title, "body": body, "state": "open",
			"html_url": fmt.Sprint("https://example.com/o/r/issues/", n),
		})
		return fmt.Sprint("#", n)
	}
	return store{
		Provider: github.Issues{Run: func(_ context.Context, c proc.Command) (proc.Result, error) {
			if !strings.HasPrefix(strings.Join(c.Argv, " "), "gh api --method GET ") {
				t.Errorf("ran %q, which may write", c.Argv)
			}
			for page := range slices.Chunk(issues, 2) {
				must(t, json.NewEncoder(c.Stdout).Encode(page))
			}
			_, err := fmt.Fprint(c.Stdout, "[]")
			return proc.Result{}, err
		}},
		put: func(title string, blockedBy ...int) string {
			body := ""
			for _, n := range blockedBy {
				body += fmt.Sprintf("Blocked by #%d.\r\n", n)
			}
			return add(title, body)
		},
		enact: func(p *knowledge.Proposal) string {
			return add(strings.TrimPrefix(p.Command[3], "--title="), p.Content)
		},
		state: func() string { return fmt.Sprint(issues) },
	}
}

func stores() map[string]func(*testing.T) store {
	return map[string]func(*testing.T) store{
		markdown.VaultName: func(t *testing.T) store {
			return fileStore(t, func(r *paths.Resolver) knowledge.Provider { return markdown.Vault{Folder: r} },
				"notes/", "---\ntitle: %q\nblocked_by: [%s]\n---\n", `"[[e%d]]"`)
		},
		markdown.RepositoryName: func(t *testing.T) store {
			return fileStore(t, func(r *paths.Resolver) knowledge.Provider { return markdown.Repository{Folder: r} },
				"docs/decisions/", "---\nstatus: current\nsubject: %q\nblocked_by: [%s]\n---\n", "e%d")
		},
		github.Name: issueStore,
	}
}

func read(t testing.TB, p knowledge.Provider) *knowledge.Graph {
	t.Helper()
	g, err := knowledge.Read(t.Context(), p)
	must(t, err)
	return g
}

func TestConformance(t *testing.T) {
	promises := map[string]func(t *testing.T, name string, s store){
		"an empty store is healthy": emptyIsHealthy,
		"reads all with provenance": readsAll,
		"finds broken links":        findsBrokenLinks,
		"finds duplicates":          findsDuplicates,
		"proposes without writing":  proposes,
		"refuses a bad draft":       refusesBadDrafts,
	}
	for name, open := range stores() {
		for promise, test := range promises {
			t.Run(name+"/"+promise, func(t *testing.T) { test(t, name, open(t)) })
		}
	}
}

func emptyIsHealthy(t *testing.T, name string, s store) {
	g := read(t, s)
	text, _ := json.Marshal(g)
	if string(text) != `{"provider":"`+name+`","nodes":[],"edges":[]}` || len(g.Health().Findings) > 0 {
		t.Errorf("got %s and %v", text, g.Health())
	}
}

func readsAll(t *testing.T, name string, s store) {
	first, second, third := s.put("Storage"), s.put("Backups", 1, 1), s.put("Restore drills", 2)
	g := read(t, s)
	var got []string
	placed := func(p knowledge.Provenance) bool { return p.Provider == name && p.Source != "" }
	for _, n := range g.Nodes {
		got = append(got, fmt.Sprint(n.ID, " ", n.Title, " ", n.Type != "" && placed(n.Provenance)))
	}
	for _, e := range g.Edges {
		hasLine := placed(e.Provenance) && e.Provenance.Line > 0
		got = append(got, fmt.Sprint(e.From, " ", e.Type, " ", e.To, " ", hasLine))
	}
	want := []string{
		first + " Storage true", second + " Backups true", third + " Restore drills true",
		first + " blocks " + second + " true", second + " blocks " + third + " true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !reflect.DeepEqual(g, read(t, s)) || len(g.Health().Findings) > 0 {
		t.Errorf("a second reading differs, or there are findings: %v", g.Health())
	}
}

func findsBrokenLinks(t *testing.T, _ string, s store) {
	id := s.put("Backups", 99)
	h := read(t, s).Health()
	if len(h.Findings) != 1 || !h.Refused() {
		t.Fatalf("got %+v", h)
	}
	if f := h.Findings[0]; f.Kind != knowledge.BrokenLink || f.Nodes[1] != id || f.Line == 0 {
		t.Errorf("got %+v", h)
	}
}

func findsDuplicates(t *testing.T, _ string, s store) {
	want := []string{s.put("データベースの接続設定"), s.put("データベースの接続設定値")}
	s.put("ログの保存期間")
	h := read(t, s).Health()
	if len(h.Findings) != 1 || !slices.Equal(h.Findings[0].Nodes, want) || h.Refused() {
		t.Errorf("got %+v", h)
	}
}

func proposes(t *testing.T, _ string, s store) {
	const title = `--- "Keys": #1 & $(more)`
	other, before := s.put("Storage"), s.state()
	for _, relation := range knowledge.Relations() {
		draft := knowledge.Draft{
			Title: title + " " + relation.Name, Body: "Some text.", Date: "2026-01-31",
			Links: []knowledge.Link{{Relation: relation, Target: other}},
		}
		p, err := knowledge.Propose(t.Context(), s, draft)
		must(t, err)
		if p.Status != "proposed" || !strings.Contains(p.Content, draft.Body) || s.state() != before {
			t.Fatalf("%s: got %+v, or the store changed", relation.Name, p)
		}
		id := s.enact(p)
		g := read(t, s)
		want := relation.Edge(id, other, false, knowledge.Provenance{})
		hasEdge := slices.ContainsFunc(g.Edges, func(e knowledge.Edge) bool {
			e.Provenance = want.Provenance
			return e == want
		})
		hasNode := slices.ContainsFunc(g.Nodes, func(n knowledge.Node) bool {
			return n.ID == id && n.Title == draft.Title && n.Type == p.Type
		})
		if !hasEdge || !hasNode || g.Health().Refused() {
			t.Errorf("%s does not read back:\n%s\n%s", relation.Name, p.Content, g.Text())
		}
		before = s.state()
	}
}

func refusesBadDrafts(t *testing.T, _ string, s store) {
	id := s.put("Session storage")
	for want, draft := range map[string]knowledge.Draft{
		"no title": {Title: " \n"},
		"no entry": {Title: "Cache", Links: []knowledge.Link{{Relation: knowledge.Mention(), Target: "nothing"}}},
	} {
		if _, err := knowledge.Propose(t.Context(), s, draft); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	p, err := knowledge.Propose(t.Context(), s, knowledge.Draft{Title: "STORAGE, session"})
	if err != nil || !slices.Equal(p.Similar, []string{id}) {
		t.Errorf("got %+v and %v, want a hint at %s", p, err, id)
	}
}
