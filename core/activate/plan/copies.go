package plan

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// installedCopy makes a kit's installed copy hold exactly these files. A copy that was
// edited by hand is replaced only by force, and is backed up whenever it goes.
func (b *builder) installedCopy(id string, files *tree.Tree) error {
	dir := b.Path(workspace.KitsDir, id)
	old, err := b.readCopy(id, dir)
	if err != nil {
		return err
	}
	pin, err := b.PinOf(id, old)
	if err != nil {
		return err
	}
	changes, err := b.copyChanges(dir, b.WithoutRendered(id, old), files)
	if err != nil {
		return err
	}
	// What a merge has mixed is nobody's edit.
	mixed := b.mixed[id] || pin == nil && hasMarkers(old)
	isEdited := pin == nil && !b.IsAsLastInstalled(id, old)
	for _, change := range changes {
		change.Backup = isEdited && change.Old != ""
		if change.Backup && change.New != nil {
			sum, _ := change.New.Sum() // The digest is known from the comparison.
			change.Backup = sum != change.Old
		}
		if change.Backup && len(files.Files) > 0 && !b.force && !mixed {
			return diag.Errorf("the installed copy of kit %q was edited by hand", id).In(b.Show(change.Path)).
				WithFix("Run `kit adopt` to keep the edits as patches, and then this command again. %s",
					workspace.RepairAdvice)
		}
		b.plan.Changes = append(b.plan.Changes, change)
		for parent := path.Dir(change.Path); change.New == nil && parent != b.State; parent = path.Dir(parent) {
			b.plan.Prune = append(b.plan.Prune, parent)
		}
	}
	return nil
}

// readCopy lists an installed copy, which is empty if there is none.
func (b *builder) readCopy(id, dir string) (*tree.Tree, error) {
	linked, err := b.Linked(dir)
	if err != nil {
		return nil, err
	}
	if linked {
		return nil, diag.Errorf("kit keeps an installed copy here, so this cannot be a link or lie behind one").
			In(b.Show(dir)).WithFix("Remove the link. To use a kit's folder in place, install it with --link.")
	}
	old, diags := installed.ScanCopy(b.Workspace, id)
	if diags.HasErrors() {
		return nil, diags
	}
	return cmp.Or(old, &tree.Tree{}), nil
}

// copyChanges returns the changes that turn the files in dir from old into files.
func (b *builder) copyChanges(dir string, old, files *tree.Tree) (changes []apply.Change, err error) {
	old, renamed, err := b.respellCopy(dir, old, files)
	if err != nil {
		return nil, err
	}
	names := files.Paths()
	for _, f := range old.Files {
		if files.File(f.Path) == nil {
			names = append(names, f.Path)
		}
	}
	for _, name := range names {
		change := apply.Change{Path: dir + "/" + name, New: files.File(name)}
		if was := old.File(name); was != nil {
			change.Old, err = was.Sum()
			if err != nil {
				return nil, err
			}
			same, err := sameFile(was, change.New)
			if err != nil {
				return nil, err
			}
			if same && !renamed[name] {
				continue
			}
		}
		linked, err := b.Linked(change.Path)
		if err != nil {
			return nil, err
		}
		if linked {
			return nil, diag.Errorf("an installed copy holds no links").In(b.Show(change.Path)).
				WithFix("Remove the link.")
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// sameFile reports whether a file is as it is wanted. Windows has no execute bit to compare.
func sameFile(was, wanted *tree.File) (bool, error) {
	if wanted == nil {
		return false, nil
	}
	before, beforeErr := was.Sum()
	after, afterErr := wanted.Sum()
	sameMode := was.Executable == wanted.Executable || runtime.GOOS == "windows"
	return before == after && sameMode, cmp.Or(beforeErr, afterErr)
}

// It also returns the paths that this has changed.
func (b *builder) respellCopy(dir string, old, files *tree.Tree) (*tree.Tree, map[string]bool, error) {
	if !slices.ContainsFunc(old.Files, func(f *tree.File) bool { return files.File(f.Path) == nil }) {
		return old, nil, nil
	}
	wanted := files.Paths()
	for i, name := range wanted {
		wanted[i] = dir + "/" + name
	}
	spelling := apply.NewSpelling(b.FS, wanted)
	respelled, renamed := slices.Clone(old.Files), map[string]bool{}
	for i, f := range old.Files {
		name, err := spelling.Of(dir + "/" + f.Path)
		if err != nil {
			return nil, nil, err
		}
		name = strings.TrimPrefix(name, dir+"/")
		if name != f.Path {
			respelled[i], renamed[name] = f.At(name), true
		}
	}
	b.plan.Renames = append(b.plan.Renames, spelling.Renames...)
	return tree.New(old.Label, respelled...), renamed, nil
}
