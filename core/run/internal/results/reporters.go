package results

import (
	"context"
	"embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kit/kit/core/run/internal/treehash"
	"github.com/kit/kit/plugins/sdk/shell"
)

// The test runners are asked for their results through the environment, so that the command stays as the user wrote it.
// Each way is one that does no harm where a command overrides it, or runs something other than tests.

//go:embed reporters
var reporters embed.FS

// Languages says which runners a project may have.
type Languages struct{ Go, Python, Node bool }

// Reporters is where the runners of a command are to report.
type Reporters struct {
	Languages
	// Scripts is a folder for kit's own reporters, and Root the one in which the names of files start.
	Scripts, Root string
	// IsCopy means that Root is a copy of the project, whose code must come before an installed one.
	IsCopy bool
	Getenv func(string) string
}

// Env writes the reporters, and returns the variables by which a command reports to a collector.
func (r Reporters) Env(ctx context.Context, to *Collector) ([]string, error) {
	var env []string
	extend := func(name, joint, more string) {
		env = append(env, name+"="+strings.TrimSuffix(more+joint+r.Getenv(name), joint))
	}
	if r.Go {
		env = append(env, goFlags(ctx, r.Root)...)
	}
	if !r.Python && !r.Node {
		return env, nil
	}
	env = append(env, "KIT_RESULTS="+to.Dir, "KIT_RESULTS_ROOT="+r.Root)
	if r.Python {
		folders, joint := []string{r.Scripts}, string(os.PathListSeparator)
		if r.IsCopy {
			folders = append(folders, filepath.Join(r.Root, "src"), r.Root)
		}
		extend("PYTHONPATH", joint, strings.Join(folders, joint))
		extend("PYTEST_ADDOPTS", " ", shell.Quote("--junitxml="+filepath.Join(to.Dir, "pytest.xml")))
	}
	if r.Node {
		preload := filepath.ToSlash(filepath.Join(r.Scripts, "node.cjs"))
		extend("NODE_OPTIONS", " ", `--require "`+strings.ReplaceAll(preload, `"`, `\"`)+`"`)
	}
	return env, r.write()
}

// goFlags has "go test" name its tests. -json would also change "go list" and "go vet", which makefiles call.
func goFlags(ctx context.Context, dir string) []string {
	// The variable takes the place of what "go env -w" has stored, so it must repeat that.
	ask := exec.CommandContext(ctx, "go", "env", "GOFLAGS")
	ask.Dir = dir
	flags, err := ask.Output()
	if err != nil {
		return nil
	}
	return []string{"GOFLAGS=" + strings.TrimSpace(strings.TrimSpace(string(flags))+" -test.v=true")}
}

func (r Reporters) write() error {
	// pytest can be set to import each module under the project, but never enters a virtual environment.
	// Its versions know one by either of these files.
	err := errors.Join(os.MkdirAll(filepath.Join(r.Scripts, "bin"), 0o777),
		os.WriteFile(filepath.Join(r.Scripts, "bin", "activate"), nil, 0o666),
		os.WriteFile(filepath.Join(r.Scripts, "pyvenv.cfg"), nil, 0o666))
	if err != nil {
		return err
	}
	entries, _ := reporters.ReadDir("reporters") // They are part of the program.
	for _, entry := range entries {
		text, _ := reporters.ReadFile("reporters/" + entry.Name())
		if err := os.WriteFile(filepath.Join(r.Scripts, entry.Name()), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// LanguagesOf tells a project's languages by the names of its files.
func LanguagesOf(files []treehash.File) (l Languages) {
	for i := range files {
		name := files[i].Path
		l.Go = l.Go || strings.HasSuffix(name, "go.mod")
		l.Python = l.Python || strings.HasSuffix(name, ".py")
		l.Node = l.Node || strings.HasSuffix(name, "js") || strings.HasSuffix(name, ".ts") ||
			strings.HasSuffix(name, "package.json")
	}
	return l
}
