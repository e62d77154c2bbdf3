// Package opstest is a machine for tests of package ops: a project, a home
// and adapters that run in the test's own process, in memory or on the disk.
package opstest

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/afero"

	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// T is the part of [testing.TB] that this package uses.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Skip(args ...any)
}

// World is one machine. Paths are relative to its project, so "../home" is the user's home.
type World struct {
	// Project is the workspace's absolute folder.
	Project  string
	Adapters Adapters
	Catalog  fstest.MapFS
	Env      map[string]string
	// Global makes commands work in user scope.
	Global bool
	// Program, if set to a file, lets an activation use what the last one saw.
	Program string
	// AdapterProgram, if set to a file, makes the adapters pass for a third party's.
	AdapterProgram string
	// Wrap, if set, stands between kit and each folder that it opens.
	Wrap func(afero.Fs) afero.Fs

	t  T
	fs afero.Fs
}

// InMemory returns a world on afero's memory filesystem, which has no links. Only consent is kept in dir.
func InMemory(t T, dir string, adapters ...sdk.Adapter) *World {
	return newWorld(t, afero.NewMemMapFs(), dir, adapters)
}

// OnDisk returns a world in an empty folder.
func OnDisk(t T, dir string, adapters ...sdk.Adapter) *World {
	return newWorld(t, afero.NewOsFs(), dir, adapters)
}

func newWorld(t T, fsys afero.Fs, dir string, adapters []sdk.Adapter) *World {
	w := &World{Adapters: Adapters{}, Catalog: fstest.MapFS{}, Env: map[string]string{}, t: t, fs: fsys}
	dir, err := filepath.EvalSymlinks(dir)
	w.check(err)
	w.Project = filepath.Join(dir, "project")
	for _, adapter := range adapters {
		w.Adapters[adapter.Describe().Name] = adapter
	}
	w.check(fsys.MkdirAll(w.Project, 0o755))
	w.check(fsys.MkdirAll(w.Abs("../home"), 0o755))
	return w
}

func (w *World) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("%v", err)
	}
}

// Abs returns a path's absolute form.
func (w *World) Abs(name string) string { return filepath.Join(w.Project, filepath.FromSlash(name)) }

func (w *World) open(dir string) (afero.Fs, error) {
	_, err := w.fs.Stat(dir)
	if err != nil {
		return nil, err
	}
	fsys := afero.NewBasePathFs(w.fs, dir)
	if _, onDisk := w.fs.(*afero.OsFs); onDisk {
		fsys, err = diskfs.Open(dir)
		if err != nil {
			return nil, err
		}
	}
	if w.Wrap != nil {
		fsys = w.Wrap(fsys)
	}
	return fsys, nil
}

func (w *World) lstat(name string) (fs.FileInfo, error) {
	info, _, err := w.fs.(afero.Lstater).LstatIfPossible(name)
	return info, err
}

// Kit returns the manager that one run of the program would have.
func (w *World) Kit() *ops.Manager {
	w.t.Helper()
	machine := workspace.Machine{
		Dir: w.Project, Home: w.Abs("../home/kit"), UserHome: w.Abs("../home"),
		Open: w.open, Lstat: w.lstat,
		Getenv: func(name string) string { return w.Env[name] },
		Lock:   func(context.Context, string, func()) (func(), error) { return func() {}, nil },
	}
	found, err := workspace.Find(machine, w.Project)
	if w.Global {
		found, err = workspace.Global(machine)
	}
	w.check(err)
	return &ops.Manager{
		Workspace: found, Adapters: served{w.Adapters, cmp.Or(w.AdapterProgram, w.Program)}, Program: w.Program,
		Catalog: w.Catalog, Notify: func(string) {},
	}
}

// Must ends the test if a command failed.
func (w *World) Must(report *ops.Report, err error) *ops.Report {
	w.t.Helper()
	w.check(err)
	return report
}

// Install installs a kit with no settings.
func (w *World) Install(source string) (*ops.Report, error) {
	return w.Kit().Install(context.Background(), resolve.Request{Source: source}, ops.Options{})
}

// Uninstall removes a kit.
func (w *World) Uninstall(id string) (*ops.Report, error) {
	return w.Kit().Uninstall(context.Background(), id, ops.Options{})
}

// Activate adds adapters, and brings all up to date.
func (w *World) Activate(adapters ...string) (*ops.Report, error) {
	return w.Kit().Activate(context.Background(), adapters, w.Adapters.Names()[0], ops.Options{})
}

// Deactivate removes the output of some adapters, or of all.
func (w *World) Deactivate(adapters ...string) (*ops.Report, error) {
	return w.Kit().Deactivate(context.Background(), adapters, ops.Options{})
}

// Write saves files, given as names and texts in turn.
func (w *World) Write(namesAndTexts ...string) {
	w.t.Helper()
	for pair := range slices.Chunk(namesAndTexts, 2) {
		w.check(w.fs.MkdirAll(filepath.Dir(w.Abs(pair[0])), 0o755))
		w.check(afero.WriteFile(w.fs, w.Abs(pair[0]), []byte(pair[1]), 0o644))
	}
}

// Absent is what [World.Read] returns for a file that does not exist.
const Absent = "(absent)"

// Read returns a file's text.
func (w *World) Read(name string) string {
	w.t.Helper()
	data, err := afero.ReadFile(w.fs, w.Abs(name))
	if os.IsNotExist(err) {
		return Absent
	}
	w.check(err)
	return string(data)
}

// Edit replaces text that a file must hold.
func (w *World) Edit(name, old, text string) {
	w.t.Helper()
	if !strings.Contains(w.Read(name), old) {
		w.t.Fatalf("%s lacks %q:\n%s", name, old, w.Read(name))
	}
	w.Write(name, strings.Replace(w.Read(name), old, text, 1))
}

// Remove deletes a file or a folder.
func (w *World) Remove(name string) { w.check(w.fs.RemoveAll(w.Abs(name))) }

// Chmod sets a file's mode.
func (w *World) Chmod(name string, mode fs.FileMode) { w.check(w.fs.Chmod(w.Abs(name), mode)) }

// Link makes a symbolic link on the disk.
func (w *World) Link(name, target string) {
	w.t.Helper()
	w.check(os.MkdirAll(filepath.Dir(w.Abs(name)), 0o755))
	w.check(os.Symlink(target, w.Abs(name)))
	// Wine says that it has made a link, and does nothing.
	if _, err := os.Lstat(w.Abs(name)); err != nil {
		w.t.Skip("Wine has no symbolic links")
	}
}

// Entry is a file, a folder or a link. Text holds a file's bytes or a link's target.
type Entry struct {
	Mode fs.FileMode
	Text string
}

// Tree is all that is under a folder, by path.
type Tree map[string]Entry

// Tree lists the folder dir, less the skipped paths in it and what git and kit keep for one machine.
func (w *World) Tree(dir string, skip ...string) Tree {
	w.t.Helper()
	tree, top := Tree{}, w.Abs(dir)
	w.check(afero.Walk(w.fs, top, func(abs string, info fs.FileInfo, err error) error {
		name := filepath.ToSlash(strings.TrimPrefix(abs[len(top):], string(filepath.Separator)))
		if err != nil {
			return err
		}
		var text string
		switch {
		case slices.Contains(skip, name) || name == ".git" || name == ".kit/local":
			if info.IsDir() {
				return filepath.SkipDir
			}
			return nil
		case name == "" || name == workspace.StateDir:
			return nil
		case info.Mode()&fs.ModeSymlink != 0:
			text, err = os.Readlink(abs)
		case !info.IsDir():
			var data []byte
			data, err = afero.ReadFile(w.fs, abs)
			text = string(data)
		}
		tree[name] = Entry{info.Mode(), text}
		return err
	}))
	return tree
}

// Restore makes the project on the disk hold a tree, and nothing else.
func (w *World) Restore(tree Tree) {
	w.t.Helper()
	w.Remove(".")
	w.check(os.Mkdir(w.Project, 0o755))
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		switch entry := tree[name]; {
		case entry.Mode&fs.ModeSymlink != 0:
			w.Link(name, entry.Text)
			continue
		case entry.Mode.IsDir():
			w.check(os.MkdirAll(w.Abs(name), 0o755))
		default:
			w.Write(name, entry.Text)
		}
		w.Chmod(name, tree[name].Mode.Perm())
	}
}

func (t Tree) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(&text, "== %s %s\n%s\n", name, t[name].Mode, t[name].Text)
	}
	return text.String()
}

// Diff shows how got differs from the tree, or is "".
func (t Tree) Diff(got Tree) string {
	if maps.Equal(t, got) {
		return ""
	}
	return udiff.Unified("want", "got", t.String(), got.String())
}
