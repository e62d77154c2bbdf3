// Package sdktest tests an adapter without kit, a process or a disk: [Sample]
// makes a request, [Project] runs the adapter, and [Golden] compares the result
// with a tree of files. The checks that hold for all adapters are not here, but
// in "kit adapter test".
package sdktest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kit/kit/plugins/sdk"
)

// T is the part of [testing.TB] that this package uses.
type T interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Project runs the adapter on a memory filesystem, and returns what it asked
// for. As under kit, it sees the text of skills only if its description asks.
func Project(t T, adapter sdk.Adapter, request *sdk.Request) *sdk.Result {
	t.Helper()
	given := *request
	if !adapter.Describe().SkillText {
		given.Skills = slices.Clone(given.Skills)
		for i := range given.Skills {
			given.Skills[i].Body = ""
		}
	}
	out := sdk.NewOutput()
	projectErr := adapter.Project(&given, out)
	result, err := out.Result()
	if err := errors.Join(projectErr, err); err != nil {
		t.Fatalf("Project: %v", err)
	}
	return result
}

// Tree shows a result as files, by path. A whole file is there as it is. What
// kit would complete is listed in PATH.copy, PATH.blocks and PATH.entries, and
// the rest in EXECUTABLE, LOSSES and SHARED.
func Tree(result *sdk.Result) map[string]string {
	tree := map[string]string{}
	for _, file := range result.Files {
		tree[file.Path] = string(file.Data)
		if file.Executable {
			tree["EXECUTABLE"] += file.Path + "\n"
		}
	}
	for _, copied := range result.Copies {
		tree[copied.Path+".copy"] += string(copied.Source) + "\n"
		for pair := range slices.Chunk(copied.Replace, 2) {
			tree[copied.Path+".copy"] += strings.Join(pair, " -> ") + "\n"
		}
		tree[copied.Path+".copy"] += copied.Notes
	}
	for _, block := range result.Blocks {
		tree[block.Path+".blocks"] += fmt.Sprintf("--- %s\n%s\n", block.Name, strings.TrimSuffix(block.Text, "\n"))
	}
	for _, entry := range result.Entries {
		tree[entry.Path+".entries"] += entryLine(entry)
	}
	for _, loss := range result.Losses {
		tree["LOSSES"] += fmt.Sprintf("%s: %s: %s\n", loss.Item, loss.What, loss.Why)
	}
	for _, item := range result.Shared {
		tree["SHARED"] += item + "\n"
	}
	return tree
}

func entryLine(entry sdk.Entry) string {
	line := string(entry.Format) + " " + strings.Join(entry.Key, ".")
	if entry.ElementKey != "" {
		line += "[" + entry.ElementKey + "=" + entry.Element + "]"
	} else if entry.Element != "" {
		line += "[" + entry.Element + "]"
	}
	if entry.Default {
		line += " (default)"
	}
	if entry.Header {
		line += " (header)"
	}
	return line + " = " + string(entry.Value) + "\n"
}

// Golden fails the test unless the folder holds exactly the result's [Tree].
// With UPDATE_GOLDEN=1 in the environment it replaces the folder's files instead.
func Golden(t T, dir string, result *sdk.Result) {
	t.Helper()
	got := Tree(result)
	want, err := readTree(dir)
	if err != nil {
		t.Fatalf("%v", err)
	}
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := replaceTree(dir, want, got); err != nil {
			t.Fatalf("%v", err)
		}
		return
	}
	const fix = "If that is right, run the test with UPDATE_GOLDEN=1."
	for _, name := range slices.Sorted(maps.Keys(got)) {
		golden, ok := want[name]
		if text := strings.ReplaceAll(got[name], "\r\n", "\n"); !ok || text != golden {
			diff := udiff.Unified(filepath.Join(dir, name), "output", golden, text)
			t.Errorf("%s is new or has changed:\n%s%s", name, diff, fix)
		}
		delete(want, name)
	}
	for _, name := range slices.Sorted(maps.Keys(want)) {
		t.Errorf("%s is no longer in the output. %s", name, fix)
	}
}

// readTree reads a golden folder. It turns CRLF into LF, since git may have changed the line ends.
func readTree(dir string) (map[string]string, error) {
	tree, folder := map[string]string{}, os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		tree[name] = string(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return tree, nil
	}
	return tree, err
}

func replaceTree(dir string, old, tree map[string]string) error {
	if !strings.Contains("/"+filepath.ToSlash(filepath.Clean(dir)), "/testdata/") {
		return fmt.Errorf("%s is not inside a testdata folder, so its files are not replaced", dir)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name := range old {
		err = errors.Join(err, root.Remove(name))
	}
	for name, text := range tree {
		err = errors.Join(err, root.MkdirAll(filepath.Dir(name), 0o755), root.WriteFile(name, []byte(text), 0o644))
	}
	return err
}
