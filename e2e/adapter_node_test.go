//go:build clients && unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kit/kit/e2e/program"
)

// TestAdapterInNode shows that the protocol's page and its .proto file are all that an author needs.
// It needs node and npm.
func TestAdapterInNode(t *testing.T) {
	dir := t.TempDir()
	for _, source := range []string{"e2e/testdata/node-adapter", "schemas/adapter/v1"} {
		if err := os.CopyFS(dir, os.DirFS(filepath.Join(program.Root(), source))); err != nil {
			t.Fatal(err)
		}
	}
	npm := exec.Command("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund")
	npm.Dir = dir
	if output, err := npm.CombinedOutput(); err != nil {
		t.Fatalf("npm install: %v\n%s", err, output)
	}
	params := scriptParams(filepath.Join("testdata", "node"))
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("PATH", dir+string(os.PathListSeparator)+env.Getenv("PATH"))
		return setup(env)
	}
	testscript.Run(t, params)
}
