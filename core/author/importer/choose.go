package importer

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
)

// projectAround returns the project in whose clients' folders a named folder lies, and its path there.
// The project is nil for any other folder, and for one in the user's home, where clients keep no project's items.
func projectAround(named *workspace.Workspace) (project *workspace.Workspace, part string) {
	m := named.Machine
	home, _ := filepath.EvalSymlinks(m.UserHome) // Without a home, no folder is it.
	for dir := named.Top; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		part = path.Join(filepath.Base(dir), part)
		if !strings.HasPrefix(part, ".") || filepath.Dir(dir) == home {
			continue
		}
		w, err := workspace.Find(m, filepath.Dir(dir))
		if err == nil && packaging.PlacesOf(state.Profiles(w)).HoldsItemsAt(part) {
			return w, part
		}
	}
	return nil, ""
}

// applicationFile returns a file of source code that lies where no kit keeps its scripts, or "".
// A folder that has one is a project first, whatever it publishes besides.
func applicationFile(w *workspace.Workspace) (found string) {
	code := strings.Fields(".c .cc .cpp .cs .dart .ex .go .java .js .jsx .kt .php .py .rb .rs .scala .svelte .swift " +
		".ts .tsx .vue")
	ofKits := strings.Fields("assets bin docs evals examples hooks kits mcp node_modules plugins references scripts " +
		"servers templates test tests")
	// A folder that cannot be listed shows nothing.
	_ = fs.WalkDir(afero.NewIOFS(w.FS), ".", func(name string, entry fs.DirEntry, _ error) error {
		switch base := path.Base(name); {
		case name == ".":
		case entry.IsDir() && (base[0] == '.' || base == "node_modules" || isSkill(w, name)):
			return fs.SkipDir
		case entry.IsDir() && (slices.Contains(ofKits, name) || packaging.IsUsualFolder(name)):
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains(code, path.Ext(name)):
			found = name
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func isSkill(w *workspace.Workspace, dir string) bool {
	_, err := w.FS.Stat(path.Join(dir, manifest.SkillFile))
	return err == nil
}
