package sdk

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/afero"
)

// Output collects what an adapter asks for. Nothing reaches a disk from here.
// A failure is kept and returned by [Output.Result], so callers need no checks.
type Output struct {
	// Fs holds the whole files, in memory. [Output.Write] also notes where a file comes from.
	Fs afero.Fs

	result  Result
	origins map[string][]string
	err     error
}

// NewOutput returns an empty output.
func NewOutput() *Output {
	return &Output{Fs: afero.NewMemMapFs(), origins: map[string][]string{}}
}

// Write adds a whole file that is made from the given items.
func (o *Output) Write(name string, data []byte, from ...Item) {
	if !fs.ValidPath(path.Clean(name)) {
		o.err = errors.Join(o.err, fmt.Errorf("%q is not a relative path that stays inside its folder", name))
		return
	}
	o.origins[path.Clean(name)] = ids(from)
	o.err = errors.Join(o.err, afero.WriteFile(o.Fs, name, data, 0o644))
}

// Copy places a kit's file or folder at name.
func (o *Output) Copy(name string, source Ref, from ...Item) {
	o.result.Copies = append(o.result.Copies, Copy{Path: name, Source: source, Items: ids(from)})
}

// Block puts text into the marked block of that name in a shared text file.
func (o *Output) Block(file, name, text string, from ...Item) {
	o.result.Blocks = append(o.result.Blocks, Block{Path: file, Name: name, Text: text, Items: ids(from)})
}

// Entry puts value, encoded as JSON, at the place in a shared file that at describes.
func (o *Output) Entry(at Entry, value any, from ...Item) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	o.err = errors.Join(o.err, encoder.Encode(value))
	at.Value, at.Items = bytes.TrimSpace(encoded.Bytes()), ids(from)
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
	err := afero.Walk(o.Fs, "", func(name string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		data, err := o.read(name, info.Size())
		name = filepath.ToSlash(name)
		result.Files = append(result.Files, File{Path: name, Data: data, Executable: info.Mode()&0o100 != 0, Items: o.origins[name]})
		return err
	})
	slices.SortFunc(result.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return &result, errors.Join(o.err, err)
}

// read allocates only the file's size. afero.ReadFile takes about twice that, which a large bundle feels.
func (o *Output) read(name string, size int64) ([]byte, error) {
	file, err := o.Fs.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, size)
	_, err = io.ReadFull(file, data)
	return data, err
}

func ids(items []Item) []string {
	var list []string
	for _, item := range items {
		list = append(list, item.ID())
	}
	return list
}
