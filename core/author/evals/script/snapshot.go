package script

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/testscript"
)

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
	if len(args) != 1 {
		ts.Fatalf("usage: same NAME")
	}
	compare := ts.Value(snapshotsKey{}).(snapshots)[args[0]]
	if compare == nil {
		ts.Fatalf("there is no snapshot %q", args[0])
	}
	before, now := compare()
	switch {
	case negated && before == now:
		ts.Fatalf("nothing has changed since the snapshot")
	case !negated && before != now:
		ts.Fatalf("the folder has changed:\n%s", diff.Diff("before", []byte(before), "now", []byte(now)))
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
