package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/kit/kit/e2e/program"
)

func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/kit/kit/"
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./core/...", "./plugins/...", "./internal/...", "./kits")
	list.Dir = program.Root()
	out, err := list.Output()
	if err != nil || !strings.Contains(string(out), module+"core/plan ") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		packages := strings.Fields(line)
		from := strings.TrimPrefix(packages[0], module)
		for _, imported := range packages[1:] {
			to, ours := strings.CutPrefix(imported, module)
			fromCore, toAdapter := strings.HasPrefix(from, "core/"), strings.HasPrefix(to, "plugins/") && !strings.HasPrefix(to, "plugins/sdk")
			if ours && (fromCore && toAdapter || !fromCore && strings.HasPrefix(to, "core/") || strings.HasPrefix(to, "e2e")) {
				t.Errorf("%s imports %s", from, to)
			}
		}
	}
}
