package apply

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/paths"
)

// Rename gives a file or folder another spelling of its name, on a disk that takes both for the same.
// Either spelling leads to it before and after, so the changes of a transaction do not depend on its renames.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Spelling finds the files and folders that are wanted under another spelling of their names, on a disk that ignores
// case or Unicode normalisation. There, to write the new name and remove the old one would leave nothing.
type Spelling struct {
	// Renames has what [Spelling.Of] has found so far, each folder before what is in it.
	Renames []Rename

	fsys   afero.Fs
	wanted map[string]bool
	// folded holds the wanted paths by their [fold]. Only a path that is not wanted needs it.
	folded   map[string]string
	known    map[string]string
	listings map[string][]string
}

// NewSpelling takes the paths of the files that are wanted, which have no links in them.
func NewSpelling(fsys afero.Fs, files []string) *Spelling {
	wanted := make(map[string]bool, len(files))
	wanted["."] = true
	for _, name := range files {
		for ; !wanted[name]; name = path.Dir(name) {
			wanted[name] = true
		}
	}
	return &Spelling{fsys: fsys, wanted: wanted, known: map[string]string{}, listings: map[string][]string{}}
}

// fold is the same for all names that some disk might take for one. Upper case joins the two small sigmas.
func fold(name string) string { return paths.Fold(strings.ToUpper(name)) }

// Of returns a path in the spelling that is wanted for it, or for the folders above it.
func (s *Spelling) Of(old string) (string, error) {
	// A record may hold any path. One that is not confined is for the plan to refuse.
	if s.wanted[old] || len(s.wanted) == 1 || !fs.ValidPath(old) {
		return old, nil
	}
	if name, ok := s.known[old]; ok {
		return name, nil
	}
	dir, err := s.Of(path.Dir(old))
	if err != nil {
		return "", err
	}
	name := path.Join(dir, path.Base(old))
	if twin := s.twin(name); twin != "" {
		same, err := s.sameEntry(name, twin)
		if err != nil {
			return "", err
		}
		if same && path.Base(twin) != path.Base(name) {
			s.Renames = append(s.Renames, Rename{From: path.Join(path.Dir(twin), path.Base(name)), To: twin})
		}
		if same {
			name = twin
		}
	}
	s.known[old] = name
	return name, nil
}

// twin returns the wanted path that differs from name only in spelling, or "".
func (s *Spelling) twin(name string) string {
	if s.wanted[name] {
		return ""
	}
	if s.folded == nil {
		s.folded = make(map[string]string, len(s.wanted))
		for wanted := range s.wanted {
			key := fold(wanted)
			s.folded[key] = max(s.folded[key], wanted) // the same choice each time
		}
	}
	return s.folded[fold(name)]
}

// sameEntry asks the disk whether two spellings are one name. Two hard links to a file are not.
func (s *Spelling) sameEntry(a, b string) (bool, error) {
	for _, name := range []string{a, b} {
		if info, err := paths.Lstat(s.fsys, name); err != nil || info == nil {
			return false, err
		}
	}
	for ; a != b; a, b = path.Dir(a), path.Dir(b) {
		if path.Base(a) == path.Base(b) {
			continue
		}
		names, listed := s.listings[path.Dir(a)]
		if !listed {
			var err error
			names, err = list(s.fsys, path.Dir(a))
			if err != nil {
				return false, err
			}
			s.listings[path.Dir(a)] = names
		}
		if slices.Contains(names, path.Base(a)) && slices.Contains(names, path.Base(b)) {
			return false, nil
		}
	}
	return true, nil
}

func (r Rename) check() error {
	if paths.Confined(r.From) != nil || paths.Confined(r.To) != nil ||
		path.Dir(r.From) != path.Dir(r.To) || fold(r.From) != fold(r.To) {
		return fmt.Errorf("%s and %s are not two spellings of a name in the workspace", r.From, r.To)
	}
	return nil
}

func (c *committer) applyRenames(ctx context.Context) error {
	for i, rename := range c.j.Renames {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := respell(c.w.FS, rename.To, c.j.beside(rename.To, "r", i)); err != nil {
			return raced(err, rename.To)
		}
	}
	return nil
}

// respell makes the disk spell a name as given. It goes by way of a slot, since some disks ignore a direct rename.
func respell(fsys afero.Fs, name, slot string) error {
	if info, err := paths.Lstat(fsys, name); err != nil || info == nil {
		return err
	}
	names, err := list(fsys, path.Dir(name))
	if err != nil || slices.Contains(names, path.Base(name)) {
		return err
	}
	if err := makeScratch(fsys, path.Dir(slot)); err != nil {
		return err
	}
	if err := fsys.Rename(name, slot); err != nil {
		return err
	}
	if err := diskfs.RenameNew(fsys, slot, name); err != nil {
		return err
	}
	// All changes are done by now, so the scratch folder holds no file of theirs.
	return clearScratch(fsys, path.Dir(slot))
}
