package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/e2e/program"
)

// layers lists the folders of core from the top down. A package imports only from its own layer and those below it.
var layers = strings.Fields("ops hook run knowledge author activate host state source kit flow workspace internal diag")

func layerOf(name string) int {
	folder, _, _ := strings.Cut(strings.TrimPrefix(name, "core/"), "/")
	return slices.Index(layers, folder)
}

// wrongImport says why one of the module's packages may not import another, or returns "".
func wrongImport(from, to string) string {
	fromCore, toCore := strings.HasPrefix(from, "core/"), strings.HasPrefix(to, "core/")
	// The model for new adapters is an adapter, which lies in core only to be embedded there.
	fromCore = fromCore && from != "core/author/starter/acme"
	// The projector is an adapter. The profiles, the layout and the other helpers are for kit as well.
	isShared := to != "plugins/profile/projector" &&
		slices.Contains([]string{"clients", "profile", "sdk", "wire"}, strings.Split(to+"/", "/")[1])
	switch {
	case strings.HasPrefix(to, "e2e"):
		return "only tests use e2e"
	case fromCore && toCore && layerOf(to) < layerOf(from):
		return "imports point only downward"
	case fromCore && strings.HasPrefix(to, "plugins/") && !isShared:
		return "core knows no adapter"
	case !fromCore && toCore:
		return "adapters and kits know nothing of core"
	case from == "core/activate/apply" && toCore && layerOf(to) < layerOf("core/workspace"):
		return "apply knows only files"
	}
	return ""
}

func TestImportsPointDownward(t *testing.T) {
	system.Need(t, "go")
	const module = "github.com/kit/kit/"
	const format = `{{.ImportPath}} {{join .Deps " "}}`
	list := exec.Command("go", "list", "-f", format, "./core/...", "./plugins/...", "./kits")
	list.Dir = program.Root()
	out, err := list.Output()
	if err != nil || !strings.Contains(string(out), module+"core/activate/apply ") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		packages := strings.Fields(line)
		from := strings.TrimPrefix(packages[0], module)
		for _, imported := range packages[1:] {
			to, ours := strings.CutPrefix(imported, module)
			if why := wrongImport(from, to); ours && why != "" {
				t.Errorf("%s imports %s, but %s", from, to, why)
			}
		}
	}
}

func TestEachFolderOfCoreIsALayer(t *testing.T) {
	entries, err := os.ReadDir(filepath.Join(program.Root(), "core"))
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if entry.IsDir() && layerOf(entry.Name()) < 0 {
			t.Errorf("core/%s is not among the layers", entry.Name())
		}
	}
}
