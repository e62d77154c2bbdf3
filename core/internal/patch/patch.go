// Package patch keeps changes to a kit's files as unified diffs in git's format. It makes, reads, applies and
// undoes them, and carries them over to another version of the files. As in a digest, line ends do not count.
package patch

import (
	"bytes"
	"compress/zlib"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/kit/kit/core/internal/tree"
)

// Suffix ends the name of a patch's file.
const Suffix = ".patch"

// Patch is the change to one file.
type Patch struct {
	// Path is that of the file which it changes.
	Path string
	// File is where the patch was read from, as the user knows it. It is "" for one that was just made.
	File string
	// Note is what someone has written above the diff.
	Note string

	diff *gitdiff.File
}

// Diff returns the patch without its note. It is "" for no patch.
func (p *Patch) Diff() string {
	if p == nil {
		return ""
	}
	return p.diff.String()
}

// Make returns the patch from one version of a file to another, or nil if they are the same.
// A version is nil where the file does not exist.
func Make(name string, from, to *tree.File) (*Patch, error) {
	old, err := read(from)
	if err != nil {
		return nil, err
	}
	now, err := read(to)
	if err != nil || old.equals(now) {
		return nil, err
	}
	diff := &gitdiff.File{OldName: name, NewName: name}
	switch {
	case from == nil:
		diff.OldName, diff.IsNew, diff.NewMode = "", true, modeOf(to)
	case to == nil:
		diff.NewName, diff.IsDelete, diff.OldMode = "", true, modeOf(from)
	}
	if old.isText && now.isText {
		diff.TextFragments, err = hunks(old.text, now.text)
	} else {
		diff.IsBinary, diff.BinaryFragment, diff.ReverseBinaryFragment = true, literal(now.data), literal(old.data)
	}
	return &Patch{Path: name, diff: diff}, err
}

// version is the content of a file, which may not exist.
type version struct {
	exists bool
	data   []byte
	// text has LF line ends. isText means that the lines of a diff can hold it.
	text   string
	isText bool
}

func read(f *tree.File) (version, error) {
	if f == nil {
		return version{isText: true}, nil
	}
	data, err := f.Read()
	return versionOf(data), err
}

func versionOf(data []byte) version {
	v := version{exists: true, data: data, text: string(data)}
	if bytes.IndexByte(data, 0) < 0 {
		v.text = strings.ReplaceAll(v.text, "\r\n", "\n")
		// A further carriage return would be taken for part of the patch's own line end.
		v.isText = utf8.Valid(data) && !strings.Contains(v.text+"\n", "\r\n")
	}
	return v
}

func (v version) equals(other version) bool { return v.exists == other.exists && v.text == other.text }

// The modes of files, as git writes them.
const (
	plainMode      fs.FileMode = 0o100644
	executableMode fs.FileMode = 0o100755
)

func modeOf(f *tree.File) fs.FileMode {
	if f.Executable {
		return executableMode
	}
	return plainMode
}

func literal(data []byte) *gitdiff.BinaryFragment {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(data) // A buffer takes all.
	_ = w.Close()
	return &gitdiff.BinaryFragment{Method: gitdiff.BinaryPatchLiteral, Size: int64(len(data)), RawData: packed.Bytes()}
}

func hunks(old, now string) ([]*gitdiff.TextFragment, error) {
	files, _, err := gitdiff.Parse(strings.NewReader(udiff.Unified("file", "file", old, now)))
	if len(files) == 0 {
		return nil, err // An empty file comes or goes.
	}
	return files[0].TextFragments, err
}
