package history

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
)

// Export writes a commit's files into an empty folder, as a repository of its own that borrows this one's objects.
// Tests need some of what git ignores too, so the folder gets links to the installed packages and to the submodules,
// and copies of the small files. It gets no build's output, which would be that of other code.
func (r Repository) Export(commit, dir string) error {
	for _, args := range [][]string{
		{"clone", "--quiet", "--shared", "--no-checkout", "--template=", r.Top, "."},
		{"-c", "core.hooksPath=" + os.DevNull, "checkout", "--quiet", "--detach", commit},
	} {
		if _, err := git.Run(r.Context, dir, "", args...); err != nil {
			return fmt.Errorf("cannot check out the commit %.12s: %w", commit, err)
		}
	}
	// What cannot be lent shows as tests that fail there for another reason, and those excuse nothing.
	if err := r.Lend(dir); err != nil {
		return err
	}
	entries, err := r.Files(commit)
	for _, entry := range entries {
		if entry.IsSubmodule {
			_ = os.Remove(filepath.Join(dir, entry.Path)) // Git has left an empty folder.
			_ = os.Symlink(filepath.Join(r.Top, entry.Path), filepath.Join(dir, entry.Path))
		}
	}
	return err
}

// Lend gives another checkout the links and the copies that [Repository.Export] describes. It replaces nothing there.
func (r Repository) Lend(dir string) error {
	ignored, err := r.ignored()
	for _, name := range ignored {
		if _, err := os.Lstat(filepath.Join(dir, name)); err != nil {
			r.lend(name, dir)
		}
	}
	return err
}

// TakeBack removes the links that [Repository.Lend] has made, and nothing else.
func (r Repository) TakeBack(dir string) error {
	ignored, err := r.ignored()
	for _, name := range ignored {
		if isPackages(name) {
			removeLinks(filepath.Join(dir, name), 2)
		}
	}
	return err
}

// IgnoredButPackages lists the files and folders that git ignores here, but for installed packages.
func (r Repository) IgnoredButPackages() ([]string, error) {
	ignored, err := r.ignored()
	return slices.DeleteFunc(ignored, isPackages), err
}

func removeLinks(dir string, depth int) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		switch name := filepath.Join(dir, entry.Name()); {
		case entry.Type()&fs.ModeSymlink != 0:
			_ = os.Remove(name)
		case entry.IsDir() && depth > 1:
			removeLinks(name, depth-1)
		}
	}
	_ = os.Remove(dir) // A folder that holds anything else stays.
}

func (r Repository) ignored() (names []string, err error) {
	listed, err := r.ask("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for name := range strings.SplitSeq(listed, "\x00") {
		if name != "" {
			names = append(names, strings.TrimSuffix(name, "/"))
		}
	}
	return names, err
}

func isPackages(name string) bool {
	return slices.Contains([]string{"node_modules", ".venv", "venv", "vendor", ".yarn", ".bundle"}, path.Base(name))
}

func (r Repository) lend(name, dir string) {
	const largestCopy = 1 << 20
	from, to := filepath.Join(r.Top, name), filepath.Join(dir, name)
	info, err := os.Stat(from)
	if err != nil {
		return
	}
	// uv would point the environment at the other folder, and makes its own there anyway.
	_, noUV := os.Stat(filepath.Join(filepath.Dir(from), "uv.lock"))
	switch {
	case strings.HasSuffix(name, "venv") && noUV == nil:
	case isPackages(name) && info.IsDir():
		r.lendPackages(from, to, dir)
	case info.Mode().IsRegular() && info.Size() <= largestCopy:
		if content, err := os.ReadFile(from); err == nil {
			_ = os.WriteFile(to, content, info.Mode().Perm())
		}
	}
}

// lendPackages links each package by itself, since one of the project's own must lead to the other checkout's code.
// Besides, git would not ignore a link in the place of the folder.
func (r Repository) lendPackages(from, to, dir string) {
	entries, _ := os.ReadDir(from)
	if os.Mkdir(to, 0o777) != nil {
		return
	}
	for _, entry := range entries {
		target, link := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		own := paths.Inside(paths.Real(target), r.Top)
		switch {
		case strings.HasPrefix(entry.Name(), "@") && entry.IsDir():
			r.lendPackages(target, link, dir)
		case entry.Type()&fs.ModeSymlink != 0 && own != "" && !strings.Contains(own, "node_modules"):
			_ = os.Symlink(filepath.Join(dir, own), link)
		case entry.Name() != ".cache" && entry.Name() != ".vite":
			_ = os.Symlink(target, link)
		}
	}
}
