package sdk

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/afero"

	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Output collects what an adapter asks for. Nothing reaches a disk from here.
// A failure is kept and returned by [Output.Result], so callers need no checks.
type Output struct {
	result Result
	// files holds what Write was given. Once Fs has made disk, the content is read from there instead.
	files map[string]File
	disk  afero.Fs
	err   error
}

// NewOutput returns an empty output.
func NewOutput() *Output { return &Output{files: map[string]File{}} }

// Fs returns the whole files as a filesystem in memory, on which they can be
// added, changed and removed. It is made on demand, since it is slower than Write alone.
func (o *Output) Fs() afero.Fs {
	if o.disk == nil {
		o.disk = memory{afero.NewMemMapFs()}
		for _, file := range o.files {
			o.store(file)
		}
	}
	return o.disk
}

// memory mends afero's filesystem, whose Chmod takes no forward slashes on Windows.
type memory struct{ afero.Fs }

func (m memory) Chmod(name string, mode fs.FileMode) error {
	return m.Fs.Chmod(filepath.Clean(name), mode)
}

func (o *Output) store(file File) {
	o.err = errors.Join(o.err, afero.WriteFile(o.disk, file.Path, file.Data, 0o644))
}

// Write adds a whole file that is made from the given items.
func (o *Output) Write(name string, data []byte, from ...Item) {
	file := File{Path: path.Clean(name), Data: bytes.Clone(data), Items: ids(from)}
	if !fs.ValidPath(file.Path) {
		o.err = errors.Join(o.err, fmt.Errorf("%q is not a relative path that stays inside its folder", name))
		return
	}
	o.files[file.Path] = file
	if o.disk != nil {
		o.store(file)
	}
}

// Copy places a kit's file or folder at name.
func (o *Output) Copy(name string, source Ref, from ...Item) {
	o.result.Copies = append(o.result.Copies, Copy{Path: name, Source: source, Items: ids(from)})
}

// CopySkill is [Output.Copy] for a skill's folder. In its SKILL.md, kit replaces each old text by the new one after it.
func (o *Output) CopySkill(name string, skill Skill, oldAndNew ...string) {
	o.CopySkillWithNotes(name, skill, "", oldAndNew...)
}

// CopySkillWithNotes is [Output.CopySkill] with lines that kit adds at the end of SKILL.md.
func (o *Output) CopySkillWithNotes(name string, skill Skill, notes string, oldAndNew ...string) {
	copied := Copy{Path: name, Source: skill.Folder, Items: []string{skill.ID()}, Replace: oldAndNew, Notes: notes}
	o.result.Copies = append(o.result.Copies, copied)
}

// Block puts text into the marked block of that name in a shared text file.
func (o *Output) Block(file, name, text string, from ...Item) {
	o.result.Blocks = append(o.result.Blocks, Block{Path: file, Name: name, Text: text, Items: ids(from)})
}

// LocalBlock is [Output.Block] for a file whose [Fact] is Ignored, and which the client reads in place of
// the committed one. The block is written in this clone alone, and nothing that is committed tells of it.
func (o *Output) LocalBlock(file, name, text string, from ...Item) {
	o.result.Blocks = append(o.result.Blocks, Block{Path: file, Name: name, Text: text, Items: ids(from), Local: true})
}

// LinesBlock is [Output.Block] for a file that has "#" for comments, such as an ignore file.
func (o *Output) LinesBlock(file, name, text string, from ...Item) {
	o.result.Blocks = append(o.result.Blocks, Block{Path: file, Name: name, Text: text, Items: ids(from), Lines: true})
}

// Entry puts value, encoded as JSON, at the place in a shared file that at describes.
func (o *Output) Entry(at Entry, value any, from ...Item) {
	encoded, err := textcodec.JSON(value)
	o.err = errors.Join(o.err, err)
	at.Value = encoded
	at.Items = ids(from)
	o.result.Entries = append(o.result.Entries, at)
}

// Lose reports what the client cannot express of an item, and why.
func (o *Output) Lose(item Item, what, why string) {
	o.result.Losses = append(o.result.Losses, Loss{Item: item.ID(), What: what, Why: why})
}

// Share notes that the client gets these items from another active adapter's output.
func (o *Output) Share(items ...Item) {
	o.result.Shared = append(o.result.Shared, ids(items)...)
}

// Result returns all that was collected, with the files sorted by path.
func (o *Output) Result() (*Result, error) {
	result := o.result
	var err error
	if o.disk == nil {
		result.Files = slices.Collect(maps.Values(o.files))
	} else {
		result.Files, err = o.walk()
	}
	slices.SortFunc(result.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return &result, errors.Join(o.err, err)
}

// Named returns the id of each item that the result has output for, shares, or reports a loss of.
func (r *Result) Named() map[string]bool {
	lists := [][]string{r.Shared}
	for _, file := range r.Files {
		lists = append(lists, file.Items)
	}
	for _, copied := range r.Copies {
		lists = append(lists, copied.Items)
	}
	for _, block := range r.Blocks {
		lists = append(lists, block.Items)
	}
	for _, entry := range r.Entries {
		lists = append(lists, entry.Items)
	}
	named := map[string]bool{}
	for _, id := range slices.Concat(lists...) {
		named[id] = true
	}
	for _, loss := range r.Losses {
		named[loss.Item] = true
	}
	return named
}

func (o *Output) walk() (files []File, err error) {
	err = afero.Walk(o.disk, "", func(name string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		data, err := afero.ReadFile(o.disk, name)
		name = filepath.ToSlash(name)
		executable := info.Mode()&0o100 != 0
		files = append(files, File{Path: name, Data: data, Executable: executable, Items: o.files[name].Items})
		return err
	})
	return files, err
}

func ids(items []Item) []string {
	var list []string
	for _, item := range items {
		list = append(list, item.ID())
	}
	return list
}
