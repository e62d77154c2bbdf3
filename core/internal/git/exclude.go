package git

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/splice"
)

// A repository has one info/exclude for all its worktrees, and each may hold several workspaces.
// So kit's one block there has a section for each folder.

const (
	excludeBlock = "personal"
	// sectionLine starts a section, with the worktree and the folder in it.
	sectionLine = "# In %q, for %q:"
	// noteLine keeps what it takes to give the file back as it was, since no record is common to all worktrees.
	noteLine = "# Added with this block: %q"
	madeFile = "the file"
)

// Exclusions is one folder's section of kit's block in info/exclude.
type Exclusions struct {
	// File is the absolute path of info/exclude.
	File   string
	common string
	own    section
}

// section names a folder: its worktree's place in the repository's own folder, and its path in that worktree.
type section struct{ worktree, folder string }

// Exclusions returns the folder's section, or nil outside a repository.
func (f Folder) Exclusions() *Exclusions {
	repository := f.Repository()
	if repository == nil {
		return nil
	}
	common := paths.Real(repository.commonDir())
	// Each pair is a folder and one within it.
	worktree, _ := filepath.Rel(common, paths.Real(repository.GitDir))
	folder, _ := filepath.Rel(repository.Top, f.Dir)
	return &Exclusions{
		File: paths.Real(filepath.Join(common, "info", "exclude")), common: common,
		own: section{filepath.ToSlash(worktree), filepath.ToSlash(folder)},
	}
}

// Exists reports whether the file has a section for the folder.
func (e *Exclusions) Exists() bool {
	data, _ := os.ReadFile(e.File) // A file that cannot be read has none.
	return bytes.Contains(data, fmt.Appendf(nil, sectionLine, e.own.worktree, e.own.folder))
}

// Covers returns the test of whether the block covers one of the folder's paths, whichever worktree it does so for.
// It is nil if the file has no block.
func (e *Exclusions) Covers() func(name string) bool {
	data, _ := os.ReadFile(e.File) // A file that cannot be read lists nothing.
	_, block, hasBlock := strings.Cut(string(data), "kit:begin "+excludeBlock)
	if !hasBlock {
		return nil
	}
	block, _, _ = strings.Cut(block, "kit:end "+excludeBlock)
	lines := map[string]bool{}
	for line := range strings.Lines(block) {
		lines[strings.TrimRight(line, "/\r\n")] = true
	}
	return func(name string) bool {
		for at := path.Join(e.own.folder, name); at != "."; at = path.Dir(at) {
			if lines[IgnorePattern(at)] {
				return true
			}
		}
		return false
	}
}

// Set makes the section list just these paths of the folder. Without any the section goes, and with the last
// section the block. The caller keeps other kits from changing the file meanwhile.
func (e *Exclusions) Set(names []string) error {
	old, err := os.ReadFile(e.File)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return e.cannotWrite(err)
	}
	isNew := err != nil
	at := splice.Address{Key: []string{excludeBlock}}
	doc, err := splice.Open(splice.Lines, e.File, old, nil)
	if err != nil {
		return err
	}
	body, _, err := doc.Get(at)
	if err != nil {
		return err
	}
	sections, notes := e.parse(string(body))
	isMade := isNew || slices.Contains(notes, madeFile)
	delete(sections, e.own)
	for _, name := range names {
		inRepository := path.Join(e.own.folder, name) + name[len(strings.TrimSuffix(name, "/")):]
		sections[e.own] = append(sections[e.own], IgnorePattern(inRepository))
	}
	text, err := e.render(old, sections, notes, isMade)
	switch {
	case err != nil || bytes.Equal(text, old):
		return err
	case len(text) == 0 && isMade:
		return e.cannotWrite(os.Remove(e.File))
	}
	return e.cannotWrite(e.replace(text))
}

// parse reads the block. It leaves out the sections of the worktrees that are gone.
func (e *Exclusions) parse(body string) (sections map[section][]string, notes []string) {
	sections = map[section][]string{}
	var current section
	for line := range strings.Lines(body) {
		line = strings.TrimSuffix(line, "\n")
		var note string
		if _, err := fmt.Sscanf(line, noteLine, &note); err == nil {
			notes = append(notes, note)
		} else if _, err := fmt.Sscanf(line, sectionLine, &current.worktree, &current.folder); err != nil {
			sections[current] = append(sections[current], line)
		}
	}
	maps.DeleteFunc(sections, func(s section, _ []string) bool {
		_, err := os.Stat(filepath.Join(e.common, s.worktree))
		return s.worktree == "" || errors.Is(err, fs.ErrNotExist)
	})
	return sections, notes
}

// render returns the file with a block of these sections, or without a block if there are none.
func (e *Exclusions) render(old []byte, sections map[section][]string, notes []string, isMade bool) ([]byte, error) {
	at := splice.Address{Key: []string{excludeBlock}}
	notes = slices.DeleteFunc(notes, func(note string) bool { return note == madeFile })
	doc, err := splice.Open(splice.Lines, e.File, old, notes)
	if err != nil {
		return nil, err
	}
	if len(sections) == 0 {
		if err := doc.Remove(at); err != nil {
			return nil, err
		}
		return doc.Bytes()
	}
	// What the block adds around itself is known only once it is there.
	if err := doc.Set(at, []byte("#")); err != nil {
		return nil, err
	}
	notes = doc.Made()
	if isMade {
		notes = append(notes, madeFile)
	}
	var lines []string
	byName := func(a, b section) int {
		return cmp.Or(cmp.Compare(a.worktree, b.worktree), cmp.Compare(a.folder, b.folder))
	}
	for _, s := range slices.SortedFunc(maps.Keys(sections), byName) {
		lines = append(lines, fmt.Sprintf(sectionLine, s.worktree, s.folder))
		lines = append(lines, slices.Compact(slices.Sorted(slices.Values(sections[s])))...)
	}
	for _, note := range notes {
		lines = append(lines, fmt.Sprintf(noteLine, note))
	}
	if err := doc.Set(at, []byte(strings.Join(lines, "\n"))); err != nil {
		return nil, err
	}
	return doc.Bytes()
}

func (e *Exclusions) replace(text []byte) error {
	if err := os.MkdirAll(filepath.Dir(e.File), 0o777); err != nil {
		return err
	}
	old, _ := os.Stat(e.File) // A new file gets the usual mode.
	err := diskfs.Replace(afero.NewOsFs(), e.File, 0o666, func(file afero.File) error {
		_, err := file.Write(text)
		return errors.Join(err, file.Sync())
	})
	if err == nil && old != nil {
		err = os.Chmod(e.File, old.Mode())
	}
	return err
}

func (e *Exclusions) cannotWrite(cause error) error {
	if cause == nil {
		return nil
	}
	return diag.Errorf("cannot list your personal output here, for git to ignore: %v", cause).In(e.File).
		WithFix("Check the permissions there. In an agent's sandbox, run the command outside it.")
}
