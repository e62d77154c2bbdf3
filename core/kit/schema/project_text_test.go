package schema

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/e2e/platforms/system"
)

func kitWithCondition(t testing.TB, condition string) Kit {
	t.Helper()
	return kitOf(t, fmt.Sprintf(`schema "notes" {
		path = "notes.yaml"
		check "c" {
			for_each  = doc.lines
			condition = %s
			message   = "no"
		}
	}`, condition))
}

func TestChecksSeeTheProjectsText(t *testing.T) {
	fsys := folderOf(t, map[string]string{
		"notes.yaml":              "lines: [1]",
		"src/a.go":                "one\nTwo words\n",
		"src/unended.go":          "one\n\nthree",
		"src/windows.go":          "\ufeffone\r\nTwo words\r\n",
		"src/empty.go":            "",
		"src/image.png":           "pixels\x00",
		"src/node_modules/lib.js": "foreign",
		"src/z/deep.go":           "\n\ndeep",
		".git/config":             "private",
	})
	for _, condition := range []string{
		`linecount("src/a.go") == 2 && linecount("./src/windows.go") == 2 && linecount("src/unended.go") == 3`,
		`linecount("src/empty.go") + linecount("src/image.png") + linecount("src") + linecount("none") == 0`,
		`linecount(".git/config") + linecount("/src/a.go") + linecount("../src/a.go") == 0`,
		`linecontains("src/a.go", 2, "two W") && linecontains("src/windows.go", 2, "Two words")`,
		`!anytrue([for n in [-1, 0, 1, 3] : linecontains("src/a.go", n, "two")])`,
		`!can(linecontains("src/a.go", 1.5, "one"))`,
		`findtext("src", "TWO") == "src/a.go:2" && findtext("src/", "deep") == "src/z/deep.go:3"`,
		`findtext("src/windows.go", "two") == "src/windows.go:2"`,
		`findtext("src", "pixels") == "" && findtext("src", "foreign") == "" && findtext("none", "one") == ""`,
		`findtext("src/node_modules", "foreign") == "src/node_modules/lib.js:1"`,
	} {
		if found := violationsOf(t, kitWithCondition(t, condition), fsys); len(found) > 0 {
			t.Errorf("%s: %v", condition, found)
		}
	}
}

func TestChecksFollowNoLinkOutOfTheWorkspace(t *testing.T) {
	dir := t.TempDir()
	top := filepath.Join(dir, "project")
	for _, name := range []string{"outside/a.txt", "project/inside/a.txt"} {
		if err := afero.WriteReader(afero.NewOsFs(), filepath.Join(dir, name), strings.NewReader("text")); err != nil {
			t.Fatal(err)
		}
	}
	links := map[string]string{"near": "inside", "far": "../outside", "inside/0.txt": "../../outside/a.txt"}
	for link, target := range links {
		system.Symlink(t, target, filepath.Join(top, link))
	}
	project := newProjectText(&paths.Resolver{FS: afero.NewBasePathFs(afero.NewOsFs(), top), Top: top})
	wanted := map[string]string{"near": "inside/a.txt:1", "far": "", "far/a.txt": "", "inside/0.txt": ""}
	for name, want := range wanted {
		if got, err := project.find(name, "text"); got != want || err != nil {
			t.Errorf("in %s: got %q and %v, want %q", name, got, err, want)
		}
	}
}

func TestSearchPastTheLimitIsNoPass(t *testing.T) {
	project := newProjectText(&paths.Resolver{FS: folderOf(t, map[string]string{"src/a.go": "one"})})
	project.searched = mostBytesSearched
	if _, err := project.find("src", "two"); err == nil {
		t.Error("the search went on")
	}
}

func BenchmarkTenThousandCitations(b *testing.B) {
	fsys := folderOf(b, map[string]string{
		"notes.yaml": "lines: [" + strings.Repeat("99999, ", 10_000) + "]",
		"large.go":   strings.Repeat("a line of code\n", 100_000),
	})
	k := kitWithCondition(b, `linecontains("large.go", each.value, "code")`)
	for b.Loop() {
		if found := violationsOf(b, k, fsys); len(found) > 0 {
			b.Fatal(found)
		}
	}
}
