// Package e2e runs the built program as its users do.
package e2e

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kit/kit/e2e/program"
)

var update = flag.Bool("update", false, "rewrite the expected files in the scripts")

func TestMain(m *testing.M) { program.Main(m) }

func TestScripts(t *testing.T) { testscript.Run(t, scriptParams("testdata")) }

// scriptParams sets up the scripts of a folder. Each has kit on its PATH, a home
// of its own in $WORK/home, the module in $REPO, and more commands:
//
//	exits N PROGRAM ARG...      runs a program, which must exit with status N
//	snapshot NAME DIR [SKIP]... saves all that is under DIR; "same NAME" compares with it
//	conforms N COMMAND ARG...   is exits for "kit COMMAND", whose JSON output must fit its schema
//	stored SCHEMA GLOB          checks files that kit wrote against their schema
func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		UpdateScripts:       *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "snapshot": snapshot, "same": same, "conforms": conforms, "stored": stored,
		},
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Values[snapshotsKey{}] = snapshots{}
			env.Vars = append(env.Vars,
				"PATH="+filepath.Dir(program.Path)+string(os.PathListSeparator)+env.Getenv("PATH"),
				"HOME="+home, "KIT_HOME="+filepath.Join(home, "kit"), "REPO="+program.Root(),
				"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir),
				"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
				"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
			)
			return os.MkdirAll(home, 0o755)
		},
	}
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits N PROGRAM ARG...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// snapshots holds, by name, a function that lists a folder as it was at the snapshot and as it is now.
type snapshots map[string]func() (before, now string)

// snapshotsKey finds a script's snapshots among its values.
type snapshotsKey struct{}

func snapshot(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: snapshot NAME DIR [SKIP]...")
	}
	dir := ts.MkAbs(args[1])
	take := func() string {
		listing, err := listTree(dir, args[2:]...)
		ts.Check(err)
		return listing
	}
	before := take()
	ts.Value(snapshotsKey{}).(snapshots)[args[0]] = func() (string, string) { return before, take() }
}

func same(ts *testscript.TestScript, negated bool, args []string) {
	before, now := ts.Value(snapshotsKey{}).(snapshots)[args[0]]()
	if (before == now) == negated {
		ts.Fatalf("want same = %t:\n%s", !negated, diff.Diff("before", []byte(before), "now", []byte(now)))
	}
}

// listTree spells out each path, mode, link and byte under dir, but for .git and the skipped paths.
func listTree(dir string, skip ...string) (string, error) {
	var listing strings.Builder
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		for _, skipped := range append(skip, ".git") {
			if name == skipped && entry.IsDir() {
				return fs.SkipDir
			} else if name == skipped {
				return nil
			}
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var data []byte
		var target string
		if entry.Type().IsRegular() {
			data, err = os.ReadFile(filepath.Join(dir, name))
		} else if !entry.IsDir() {
			target, err = os.Readlink(filepath.Join(dir, name))
		}
		fmt.Fprintf(&listing, "== %s %s %s\n%s\n", name, info.Mode(), target, data)
		return err
	})
	return listing.String(), err
}
