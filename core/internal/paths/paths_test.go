package paths_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/internal/paths"
)

func TestCheck(t *testing.T) {
	for _, name := range []string{"a", "a b/it's é 日本.md", ".github/x", ".gitignore", "console", "com0", "a..b"} {
		if err := paths.Check(name); err != nil {
			t.Errorf("%q: %v", name, err)
		}
	}
	for _, name := range []string{
		"", ".", "..", "/a", "a/../b", "a//b", "a/", `a\b`, "a\x00",
		".git", "a/.GIT/b", ".git./a", "git~1/a", ".g\u200cit/a", ".git::$INDEX_ALLOCATION/a",
		"c:a", "a?", "a\tb", "a.", "a /b", "nul", "Aux.md", "a/COM1.txt",
	} {
		if paths.Check(name) == nil {
			t.Errorf("%q is allowed", name)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("a/../.git/b")
	f.Fuzz(func(t *testing.T, name string) {
		entersGit := slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
		if paths.Check(name) == nil && (!filepath.IsLocal(name) || entersGit) {
			t.Errorf("%q is allowed", name)
		}
	})
}
