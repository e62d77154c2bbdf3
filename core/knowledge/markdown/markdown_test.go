package markdown

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/knowledge"
)

func folderOf(t testing.TB, files []txtar.File) *paths.Resolver {
	t.Helper()
	dir := t.TempDir()
	for _, f := range files {
		name := filepath.Join(dir, f.Name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, f.Data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	fsys, err := diskfs.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return &paths.Resolver{FS: fsys, Top: dir}
}

// TestStores reads each archive, also as Windows saves it. The archive's comment is the graph that is wanted.
func TestStores(t *testing.T) {
	for name, open := range map[string]func(*paths.Resolver) knowledge.Provider{
		VaultName:      func(r *paths.Resolver) knowledge.Provider { return Vault{r} },
		RepositoryName: func(r *paths.Resolver) knowledge.Provider { return Repository{r} },
	} {
		archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			g, err := knowledge.Read(t.Context(), open(folderOf(t, archive.Files)))
			if err != nil {
				t.Fatal(err)
			}
			got := g.Text()
			for _, f := range g.Health().Findings {
				got += fmt.Sprintf("%s: %s\n", f.Position, f.Summary)
			}
			if changes := diff.Diff("want", archive.Comment, name, []byte(got)); changes != nil {
				t.Fatalf("%s", changes)
			}
			for i, f := range archive.Files {
				archive.Files[i].Data = []byte("\ufeff" + strings.ReplaceAll(string(f.Data), "\n", "\r\n"))
			}
		}
	}
}

// BenchmarkVault reads notes of 1 KB with four links each from the disk, and checks their health.
func BenchmarkVault(b *testing.B) {
	word := func(n int) string { return strings.Map(func(r rune) rune { return r - '0' + 'a' }, fmt.Sprint(n)) }
	for _, count := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			files := make([]txtar.File, count)
			const form = "---\ntitle: About %s %s and %s\nrelates: \"[[n%d]]\"\n---\n" +
				"%sSee [[n%d]], [[n%d|this]] and [[n%d#part]].\n"
			filler := strings.Repeat("A line of plain text in a note.\n", 30)
			for i := range files {
				text := fmt.Appendf(nil, form, word(i%97), word(i%1009), word(i), i/2, filler, i/3, i/5, i+1)
				files[i] = txtar.File{Name: fmt.Sprintf("%d/n%d.md", i%100, i), Data: text}
			}
			folder := folderOf(b, files)
			for b.Loop() {
				g, err := knowledge.Read(b.Context(), Vault{&paths.Resolver{FS: folder.FS, Top: folder.Top}})
				if err != nil || len(g.Nodes) != count || !g.Health().Refused() { // the last note links to none
					b.Fatal(err, len(g.Nodes))
				}
			}
		})
	}
}
