package schema

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// The limits on what the checks of one kit do with the project's files.
const (
	mostBytesRead     = 256 << 20
	mostBytesSearched = 16 << 30
	// entryBytes is what one file of a listing, or one line of a split file, counts as.
	entryBytes = 16
)

// projectText answers checks' questions about the text of the workspace's files, and reads each file once.
// It gives only numbers and places, so that no check can quote a file such as .env.
type projectText struct {
	folder         *paths.Resolver
	files          map[string]*textFile
	listings       map[string][]paths.Place
	read, searched int64
}

// textFile is empty for what is no text file of the workspace.
type textFile struct {
	// lowered is the text in lower case. It is split into lines when a check first asks about one.
	lowered string
	lines   []string
}

func newProjectText(folder *paths.Resolver) *projectText {
	return &projectText{folder: folder, files: map[string]*textFile{}, listings: map[string][]paths.Place{}}
}

// locate returns a place without Info for a path that leads to nothing, or out of the workspace.
func (p *projectText) locate(name string) (place paths.Place) {
	name = path.Clean(name)
	if paths.Confined(name) == nil {
		place, _ = p.folder.Resolve(name) // what cannot be reached is not in the workspace
	}
	return place
}

func (p *projectText) spend(read, searched int64) error {
	p.read += read
	p.searched += searched
	if p.read > mostBytesRead || p.searched > mostBytesSearched {
		return fmt.Errorf("the checks of a kit may read %d MiB of the project's files and search %d GiB, "+
			"so name smaller folders or fewer words", mostBytesRead>>20, mostBytesSearched>>30)
	}
	return nil
}

func (p *projectText) file(place paths.Place) (*textFile, error) {
	if place.Info == nil || !place.Info.Mode().IsRegular() || place.Info.Size() > limit.RuntimeFile.Bytes {
		return &textFile{}, nil
	}
	if known := p.files[place.Path]; known != nil {
		return known, nil
	}
	if err := p.spend(place.Info.Size(), 0); err != nil {
		return nil, err
	}
	data, err := tree.ReadFile(p.folder.FS, place.Path, place.Info.Size())
	if err != nil {
		return nil, err
	}
	file := &textFile{}
	if text := textcodec.Decode(string(data)); !strings.Contains(text, "\x00") {
		file.lowered = strings.ToLower(text)
	}
	p.files[place.Path] = file
	return file, nil
}

func (p *projectText) lines(name string) ([]string, error) {
	file, err := p.file(p.locate(name))
	if err != nil || file.lowered == "" {
		return nil, err
	}
	if file.lines == nil {
		if err := p.spend(entryBytes*int64(strings.Count(file.lowered, "\n")), 0); err != nil {
			return nil, err
		}
		file.lines = strings.Split(strings.TrimSuffix(file.lowered, "\n"), "\n")
	}
	return file.lines, nil
}

// lineContains counts lines from 1.
func (p *projectText) lineContains(name string, number int, text string) (bool, error) {
	lines, err := p.lines(name)
	if err != nil || number < 1 || number > len(lines) {
		return false, err
	}
	line := lines[number-1]
	if err := p.spend(0, int64(len(line))); err != nil {
		return false, err
	}
	return strings.Contains(line, strings.ToLower(text)), nil
}

// find returns the first FILE:LINE that has the text, in a file or under a folder, or else "".
func (p *projectText) find(name, text string) (string, error) {
	places, err := p.filesAt(p.locate(name))
	if err != nil {
		return "", err
	}
	text = strings.ToLower(text)
	for _, place := range places {
		file, err := p.file(place)
		if err != nil {
			return "", err
		}
		// A small file counts as a larger one, since it takes time to come to it.
		const leastBytes = 1 << 10
		if err := p.spend(0, int64(max(len(file.lowered), leastBytes))); err != nil {
			return "", err
		}
		if before, _, found := strings.Cut(file.lowered, text); found {
			return fmt.Sprintf("%s:%d", place.Path, strings.Count(before, "\n")+1), nil
		}
	}
	return "", nil
}

// filesAt lists a file, or the files under a folder in order. Links in the folder are not followed.
func (p *projectText) filesAt(top paths.Place) ([]paths.Place, error) {
	if top.Info == nil {
		return nil, nil
	}
	if listed, known := p.listings[top.Path]; known {
		return listed, nil
	}
	var listed []paths.Place
	err := afero.Walk(p.folder.FS, top.Path, func(name string, info fs.FileInfo, err error) error {
		if err := cmp.Or(err, p.spend(entryBytes+int64(len(name)), 0)); err != nil {
			return err
		}
		isForeign := info.Name() == ".git" || info.Name() == "node_modules"
		if info.IsDir() && isForeign && name != top.Path {
			return fs.SkipDir
		}
		if info.Mode().IsRegular() {
			listed = append(listed, paths.Place{Path: filepath.ToSlash(name), Info: info})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	p.listings[top.Path] = listed
	return listed, nil
}
