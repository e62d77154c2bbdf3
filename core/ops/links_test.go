package ops_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/sdk"
)

func diskWorld(t *testing.T) *opstest.World {
	w := opstest.OnDisk(t, t.TempDir(), plain())
	w.Write("../outside/secret.md", "secret", ".git/config", "secret")
	w.Must(w.Install(writeDemo(w)))
	return w
}

func TestLinksStayLinks(t *testing.T) {
	for name, target := range map[string]func(*opstest.World) string{
		"relative": func(*opstest.World) string { return "docs/real.md" },
		"absolute": func(w *opstest.World) string { return w.Abs("docs/real.md") },
		"a chain": func(w *opstest.World) string {
			w.Link("middle", "docs/real.md")
			return "middle"
		},
		// The system takes ".." from where a link leads, not from where it stands.
		"up from a linked folder": func(w *opstest.World) string {
			w.Link("deep", "docs/skills")
			return "deep/../real.md"
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := diskWorld(t)
			w.Adapters["two"] = fixed("two", func(out *sdk.Output) {
				out.Block("docs/real.md", "demo.brief", "Be brief.")
			})
			w.Write("docs/real.md", "Mine.\n", "docs/skills/.keep", "")
			w.Link("NOTES.md", target(w))
			w.Link("skills", "docs/skills")
			before := w.Tree(".", ".kit")
			w.Must(w.Activate("one", "two"))
			const block = "<!-- kit:begin demo.brief -->\nBe brief.\n<!-- kit:end demo.brief -->\n"
			wantFile(t, w, "docs/real.md", "Mine.\n\n"+block)
			wantFile(t, w, "real.md", opstest.Absent)
			wantPhrases(t, w.Read("docs/skills/plan/SKILL.md"), "Plan.")
			if got := w.Tree(".")["NOTES.md"]; got != before["NOTES.md"] {
				t.Errorf("the link is now %v", got)
			}
			w.Must(w.Deactivate())
			wantTree(t, before, w.Tree(".", ".kit"))
		})
	}
}

func TestLinksDoNotLeadOutputAstray(t *testing.T) {
	for _, link := range [][2]string{
		{"NOTES.md", "../outside/secret.md"}, {"NOTES.md", "../outside/new.md"}, {"NOTES.md", ".git/config"},
		{"NOTES.md", "NOTES.md"},
		{"NOTES.md", ".kit/workspace.hcl"}, {"skills", "../outside"}, {"skills", ".git"}, {".one", ".kit/kits/demo"},
		{".kit/activation.json", "../../outside/new.json"}, {".kit/activation.json", "../.git/new.json"},
		{".kit/local", "../../outside"}, {".kit/local", "../.git"},
	} {
		t.Run(link[0]+" to "+link[1], func(t *testing.T) {
			w := diskWorld(t)
			w.Remove(link[0])
			w.Link(link[0], link[1])
			activate := func() (*ops.Report, error) { return w.Kit().Activate(t.Context(), nil, "one", forced) }
			refused(t, w, activate, link[0])
		})
	}
}

func TestLinksDoNotLeadOutOfAKit(t *testing.T) {
	for _, target := range []string{"../../../outside/secret.md", "../../../outside", "../../.git/config", "/"} {
		w := diskWorld(t)
		w.Write("../demo/.git/config", "secret")
		w.Link("../demo/skills/plan/leak", target)
		refused(t, w, func() (*ops.Report, error) { return w.Install("../demo") }, "skills/plan/leak", "leaves the kit")
	}
}

func TestLinksInAKitBecomeFiles(t *testing.T) {
	w := diskWorld(t)
	w.Write("../demo/text.md", described("Linked."))
	w.Link("../demo/skills/linked/SKILL.md", "../../text.md")
	w.Must(w.Install("../demo"))
	w.Must(w.Activate())
	if got := w.Tree(".")["skills/linked/SKILL.md"]; !got.Mode.IsRegular() || got.Text == "" {
		t.Errorf("the skill is %v", got)
	}
}

func TestLinkInThePlaceOfOutputSparesItsTarget(t *testing.T) {
	w := diskWorld(t)
	w.Must(w.Activate())
	w.Write("mine.md", "Help.\n")
	w.Remove(".one/agents/helper.md")
	w.Link(".one/agents/helper.md", "../../mine.md")
	w.Must(w.Deactivate())
	wantFile(t, w, ".one/agents/helper.md", "Help.\n")
}

// strayPaths are places that neither an adapter nor a stored file may name.
func strayPaths(w *opstest.World) []string {
	names := []string{
		".kit/lock.json", "../outside/secret.md", w.Abs("../outside/secret.md"), ".git/config", ".GIT/config",
		"a/../.git/config",
	}
	if runtime.GOOS == "windows" {
		names = append(names, `..\outside\secret.md`, `.git\config`, ".git./config", "GIT~1/config")
	}
	if system.IsWine() {
		return names
	}
	w.Link("out", "../outside")
	return append(names, "out/secret.md")
}

func TestAdaptersStayInTheWorkspace(t *testing.T) {
	w := diskWorld(t)
	for _, name := range strayPaths(w) {
		w.Adapters["one"] = fixed("one", func(out *sdk.Output) { out.Block(name, "demo", "x") })
		refused(t, w, func() (*ops.Report, error) { return w.Activate() })
	}
}

func TestEditedRecordStaysInTheWorkspace(t *testing.T) {
	w := diskWorld(t)
	for _, name := range strayPaths(w) {
		for _, lists := range []string{
			`"files": [{"path": %[1]q, "hash": %[2]q}]`,
			`"shared": [{"path": %[1]q, "format": "text", "created": true}], ` +
				`"parts": [{"path": %[1]q, "key": ["a"], "hash": %[2]q}]`,
		} {
			w.Write(".kit/activation.json", fmt.Sprintf(`{"format": 1, `+lists+"}", name, digest.Of([]byte("secret"))))
			refused(t, w, func() (*ops.Report, error) { return w.Kit().Deactivate(t.Context(), nil, forced) })
		}
	}
}

func TestJournalFromARepositoryStaysInTheWorkspace(t *testing.T) {
	w := diskWorld(t)
	for _, name := range strayPaths(w)[1:] {
		const journal = `{"format": 1, "token": "0", "steps": [{"path": %q, "new": %q}]}` + "\n"
		w.Write(".kit/local/journal", fmt.Sprintf(journal, name, digest.Of([]byte("secret"))))
		refused(t, w, func() (*ops.Report, error) { return w.Activate() }, "journal is damaged")
	}
}
