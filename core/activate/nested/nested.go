// Package nested finds the subfolders of a project that have files of instructions, or workspaces of their own.
package nested

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk/shell"
)

const (
	// manyFolders is how many take about as long to list as it takes to ask git which of them it ignores.
	manyFolders = 400
	mostFolders = 100_000
	gitIgnore   = ".gitignore"
)

// Outliner is a filesystem that wants to know when a folder is outlined, and of nothing else in it.
type Outliner interface {
	Outline(dir string) ([]string, error)
}

// IsSkipped reports whether a folder of this name holds something other than the project's own work.
// A file of instructions there is a sample, or another project's.
func IsSkipped(name string) bool {
	others := []string{
		"__fixtures__", "__pycache__", "fixtures", "node_modules", "site-packages", "template", "templates", "testdata",
		"third_party", "vendor",
	}
	return strings.HasPrefix(name, ".") || slices.Contains(others, name)
}

// endsSearch reports whether a subfolder with this entry is a skill, or a repository or a workspace of its own.
func endsSearch(name string) bool {
	return name == ".git" || name == workspace.StateDir || name == manifest.SkillFile
}

// Outline lists the entries of a folder that matter to the search, sorted. A subfolder's name ends in a slash.
// A folder that cannot be read has none.
func Outline(fsys afero.Fs, dir string) (names []string) {
	entries, _ := afero.NewIOFS(fsys).ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); dir != "." && endsSearch(name) || name == gitIgnore || isInstructions(entry) {
			names = append(names, name)
		} else if entry.IsDir() && !IsSkipped(name) {
			names = append(names, name+"/")
		}
	}
	return names
}

func isInstructions(entry fs.DirEntry) bool {
	return !entry.IsDir() && slices.Contains(clients.NestedInstructions(), entry.Name())
}

// Folders lists the subfolders that have a file of instructions, sorted. Git may ignore some of those files.
func Folders(w *workspace.Workspace) ([]string, error) {
	return search(w, func(names []string) bool {
		isShared := func(name string) bool { return slices.Contains(clients.NestedInstructions(), name) }
		return slices.ContainsFunc(names, isShared) && !slices.ContainsFunc(names, endsSearch)
	})
}

// Workspaces lists the workspaces within a project at any depth. Another repository's are not among them.
func Workspaces(w *workspace.Workspace) (all []string, err error) {
	found, err := search(w, func(names []string) bool {
		return slices.Contains(names, workspace.StateDir) && !slices.Contains(names, ".git")
	})
	if err != nil {
		return nil, err
	}
	for _, dir := range found {
		inner, err := workspace.Find(w.Machine, w.Abs(dir))
		if err != nil {
			return nil, err
		}
		if workspace.Is(inner.Top) {
			all = append(all, dir)
		}
		deeper, err := Workspaces(inner)
		if err != nil {
			return nil, err
		}
		for _, sub := range deeper {
			all = append(all, path.Join(dir, sub))
		}
	}
	return all, nil
}

// search lists the subfolders whose outline a function picks.
func search(w *workspace.Workspace, picks func(outline []string) bool) (found []string, err error) {
	outline := func(dir string) ([]string, error) { return Outline(w.FS, dir), nil }
	if outliner, isOne := w.FS.(Outliner); isOne {
		outline = outliner.Outline
	}
	seen := 0
	for level := []string{"."}; len(level) > 0; {
		if len(level) > manyFolders {
			ignored, err := w.Machine.GitFolder(w.Top).Ignores(level...)
			if err != nil {
				return nil, err
			}
			level = slices.DeleteFunc(level, func(dir string) bool { return ignored[dir] })
		}
		seen += len(level)
		if seen > mostFolders {
			return nil, diag.Errorf("the project has over %d folders to search for instructions", mostFolders).
				WithFix("Have git ignore those that are not yours, or set share_instructions = false in %s.",
					w.Path(workspace.ConfigFile))
		}
		outlines, err := parallel.Map(level, outline)
		if err != nil {
			return nil, err
		}
		var next []string
		for i, dir := range level {
			next = append(next, subfolders(w, dir, outlines[i])...)
			if picks(outlines[i]) && dir != "." {
				found = append(found, dir)
			}
		}
		level = next
	}
	slices.Sort(found)
	return found, nil
}

// subfolders lists those to search next, given a folder's outline.
func subfolders(w *workspace.Workspace, dir string, names []string) (next []string) {
	if slices.ContainsFunc(names, endsSearch) {
		return nil
	}
	for _, name := range names {
		if strings.HasSuffix(name, "/") {
			next = append(next, path.Join(dir, name))
		} else if name == gitIgnore {
			_, _ = w.Machine.Lstat(w.Abs(path.Join(dir, name))) // This puts its rules under watch.
		}
	}
	return next
}

// Unsearched warns of each workspace that git has in a project, and that is not among those which were found.
func Unsearched(w *workspace.Workspace, found []string) (warnings diag.List) {
	const file = "/" + workspace.StateDir + "/" + workspace.ConfigFile
	// Outside a repository git fails, and has nothing to add.
	listed, _ := git.Run(context.Background(), w.Top, "", "ls-files", "-z", "--", "*"+file)
	for name := range strings.SplitSeq(listed, "\x00") {
		if dir, isOne := strings.CutSuffix(name, file); isOne && !slices.Contains(found, dir) {
			warnings.Add(diag.Warnf("this workspace is passed over, since such a folder often holds samples").In(dir).
				WithFix("Run the command for it with --dest %s.", shell.Quote(dir)))
		}
	}
	return warnings
}
