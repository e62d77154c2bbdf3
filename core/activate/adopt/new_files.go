package adopt

import (
	"path"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
)

// takeNewFiles adds to each skill the files that someone has put into its folder in a client.
func (a *Adoption) takeNewFiles() error {
	current := a.in.Current
	owned := make(map[string]bool, len(current.Record.Files))
	for _, f := range current.Record.Files {
		owned[f.Path] = true
	}
	for _, f := range current.Record.Files {
		if path.Base(f.Path) != manifest.SkillFile || len(f.Items) != 1 {
			continue
		}
		m, item := a.in.Bundle.Item(f.Items[0])
		if item == nil || item.Kind != sdk.KindSkill || a.in.Bundle.IsBeneath(m.ID) {
			continue
		}
		added, err := a.newFiles(path.Dir(f.Path), owned)
		if err != nil {
			return err
		}
		for _, file := range added {
			if err := a.takeNewFile(m, item, path.Dir(f.Path), file); err != nil {
				return err
			}
		}
	}
	return nil
}

// newFiles lists the chosen files in a folder that are not kit's. As in any source, ignored files do not count.
func (a *Adoption) newFiles(dir string, owned map[string]bool) ([]*tree.File, error) {
	w := a.in.Current.Workspace
	isOld := func(f *tree.File) bool {
		name := path.Join(dir, f.Path)
		return owned[name] || !a.in.IsChosen(name)
	}
	// Most folders have no new file, and to learn which files are ignored takes a call of git.
	all, _ := tree.Scan(w.FS, dir, dir)
	if all == nil || len(all.Without(isOld).Files) == 0 {
		return nil, nil
	}
	files, faults := installed.Scan(w.Machine, w.Abs(dir), w.Show(dir))
	if faults.HasErrors() {
		return nil, faults
	}
	return files.Without(isOld).Files, nil
}

func (a *Adoption) takeNewFile(m *bundle.Member, skill *kit.Item, dir string, file *tree.File) error {
	name, edited := path.Join(skill.Path, file.Path), path.Join(dir, file.Path)
	if m.Source.File(name) != nil {
		return nil // The user's file stands in the place of the kit's, and is no addition.
	}
	data, err := file.Read()
	if err != nil {
		return err
	}
	if secret.IsPersonalFile(name) || secret.MayHoldKey(name) && secret.HoldsKey(data) {
		a.Warnings.Add(diag.Warnf("left out: such a file usually holds one person's keys or settings").
			In(a.in.Current.Show(edited)))
		return nil
	}
	a.Adopted[edited] = digest.Of(data)
	return a.change(m, tree.NewFile(name, data, file.Executable), edited)
}
