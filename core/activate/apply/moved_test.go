package apply

import (
	"testing"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

func TestJournalOfACopiedHomeUndoesTheCopy(t *testing.T) {
	steps := `"token":"ab","steps":[{"path":"old/.a/rule.md","new":"` + digest.Of([]byte("text")) + `"}]}` + "\n"
	for name, journal := range map[string]string{
		"it names the home": `{"format":1,"home":{"path":"old","state":"old/kit"},` + steps,
		"it does not":       `{"format":1,` + steps,
	} {
		w := &workspace.Workspace{
			Scope: sdk.ScopeUser, FS: afero.NewMemMapFs(), Top: "/", UserHome: "new", State: "new/kit",
		}
		for file, text := range map[string]string{
			"old/.a/rule.md": "text", "new/.a/rule.md": "text", "new/kit/local/journal": journal,
			"new/kit/activation.json": `{"format":1,"files":[{"path":"old/.a/other.md","adapters":["a"]}]}`,
		} {
			if err := afero.WriteFile(w.FS, file, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		_, err := recoverJournal(w)
		inOld, _ := afero.Exists(w.FS, "old/.a/rule.md")
		inNew, _ := afero.Exists(w.FS, "new/.a/rule.md")
		if err != nil || !inOld || inNew {
			t.Errorf("%s: got %v; the file is in the old home: %t, and in the new: %t", name, err, inOld, inNew)
		}
	}
}
