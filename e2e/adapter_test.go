package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/e2e/program"
	"github.com/kit/kit/plugins/clients"
)

func TestBuiltInAdaptersConform(t *testing.T) {
	for _, name := range clients.Names() {
		t.Run(name, func(t *testing.T) {
			system.SkipMost(t, name)
			t.Parallel()
			cmd := exec.Command(program.Path, "adapter", "test", name)
			cmd.Dir = t.TempDir()
			cmd.Env = []string{"KIT_HOME=" + t.TempDir()}
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

// TestThirdPartyAdapters runs the scripts that compile an adapter. They have Go's
// caches and no network, and the guide's code as files in $WORK/guide.
func TestThirdPartyAdapters(t *testing.T) {
	system.Need(t, "go")
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	dirs := strings.Split(strings.TrimSpace(string(caches)), "\n")
	params := scriptParams(filepath.Join("testdata", "compiled"))
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("PATH", filepath.Join(dirs[2], "bin")+string(os.PathListSeparator)+env.Getenv("PATH"))
		env.Vars = append(env.Vars, "GOCACHE="+dirs[0], "GOMODCACHE="+dirs[1],
			"GOPROXY=off", "GOSUMDB=off", "GOTOOLCHAIN=local", "CGO_ENABLED=0",
			"GOFLAGS=-buildvcs=false "+os.Getenv("GOFLAGS"))
		if err := extractGuide(filepath.Join(env.WorkDir, "guide")); err != nil {
			return err
		}
		return setup(env)
	}
	testscript.Run(t, params)
}

// extractGuide writes each Go block of the guide to the file that its first line names.
// Those for an adapter with a profile go into the subfolder "profiled".
func extractGuide(dir string) error {
	guide, err := os.ReadFile(filepath.Join(program.Root(), "docs", "writing-an-adapter.md"))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(dir, "profiled"), 0o755); err != nil {
		return err
	}
	for _, block := range regexp.MustCompile("(?s)```go\r?\n(?:// (\\S+))?(.*?)```").FindAllSubmatch(guide, -1) {
		name := string(block[1])
		if strings.Contains(string(block[2]), "projector.") {
			name = filepath.Join("profiled", name)
		}
		if err := os.WriteFile(filepath.Join(dir, name), block[2], 0o644); err != nil {
			return err
		}
	}
	return nil
}
