package tree

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/paths"
)

// Excluded reports whether a file or folder of this name is never part of a kit.
func Excluded(name string) bool {
	return name == ".git" || name == ".kit" || name == "__pycache__" || name == ".DS_Store"
}

// Scan lists the folder dir of fsys, which the user knows as label. A link counts
// as what it leads to, which must be inside dir. The tree is nil if the folder
// cannot be read or is past a limit; otherwise it holds all that is usable.
func Scan(fsys afero.Fs, dir, label string) (*Tree, diag.List) {
	return ScanWith(fsys, dir, label, Filter{})
}

// Filter narrows a scan. Any of its functions may be nil.
type Filter struct {
	// Enter sees each folder before the other functions are asked about its entries.
	Enter func(dir string, entries []fs.FileInfo) error
	// Wants picks files and folders by their paths.
	Wants func(name string) bool
	// Hides picks those that must not be in the tree, not even through a link.
	Hides func(name string) bool
}

func (f Filter) hides(name string) bool { return f.Hides != nil && f.Hides(name) }

func (f Filter) takes(name string) bool { return (f.Wants == nil || f.Wants(name)) && !f.hides(name) }

// ScanWith is Scan for a part of a folder.
func ScanWith(fsys afero.Fs, dir, label string, filter Filter) (*Tree, diag.List) {
	s := scanner{fsys: fsys, filter: filter, tree: &Tree{Label: label, Name: path.Base(dir)}}
	s.links = paths.Resolver{FS: fsys, Top: fsys.Name(), Allowed: func(target string) bool {
		segments := strings.Split(strings.TrimPrefix(target, dir+"/"), "/")
		return paths.Within(target, dir) && !slices.ContainsFunc(segments, Excluded)
	}}
	level := []folder{{path: ".", source: dir}}
	for depth := 0; len(level) > 0; depth++ {
		if depth > limit.Nesting {
			return nil, diag.List{limit.TooDeep(diag.Position{File: s.tree.Show(level[0].path)})}
		}
		var next []folder
		// Small batches keep a refusal quick however large the folder is.
		for batch := range slices.Chunk(level, 256) {
			found, err := s.read(batch)
			if err != nil {
				return nil, diag.From(err)
			}
			next = append(next, found...)
		}
		level = next
	}
	// A link can lead into a folder that the filter saw only later.
	s.tree.Files = slices.DeleteFunc(s.tree.Files, func(f *File) bool {
		return f.source != f.Path && filter.hides(f.source)
	})
	slices.SortFunc(s.tree.Files, comparePaths)
	return s.tree, s.diags
}

type folder struct{ path, source string }

type scanner struct {
	fsys    afero.Fs
	filter  Filter
	links   paths.Resolver
	tree    *Tree
	diags   diag.List
	bytes   int64
	folders int
}

func (s *scanner) list(dir folder) ([]fs.FileInfo, error) {
	f, err := s.fsys.Open(dir.source)
	if err != nil {
		return nil, diag.Errorf("cannot read the folder: %v", errors.Unwrap(err)).In(s.tree.Show(dir.path))
	}
	defer f.Close()
	var all []fs.FileInfo
	for len(all) <= limit.KitFiles {
		infos, err := f.Readdir(1024)
		all = append(all, infos...)
		if err != nil || len(infos) < 1024 {
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return all, err
		}
	}
	return all, nil
}

// read adds the files of some folders to the tree, and returns their subfolders.
func (s *scanner) read(dirs []folder) ([]folder, error) {
	listings, err := parallel.Map(dirs, s.list)
	if err != nil {
		return nil, err
	}
	var found []folder
	for i, dir := range dirs {
		if s.filter.Enter != nil {
			if err := s.filter.Enter(dir.source, listings[i]); err != nil {
				return nil, err
			}
		}
		for _, info := range listings[i] {
			name, source := path.Join(dir.path, info.Name()), path.Join(dir.source, info.Name())
			if Excluded(info.Name()) || !s.filter.takes(name) {
				continue
			}
			if info.Mode()&fs.ModeSymlink != 0 {
				source, info = s.follow(name, source)
				if info == nil {
					continue
				}
			}
			if info.IsDir() {
				s.folders++
				found = append(found, folder{path: name, source: source})
			} else if err := s.add(name, source, info); err != nil {
				return nil, err
			}
		}
	}
	if max(len(s.tree.Files), s.folders) > limit.KitFiles {
		return nil, diag.Errorf("too many files: the limit for a kit is 50,000").In(s.tree.Label).
			WithFix("Keep the kit in a folder of its own.")
	}
	return found, nil
}

func (s *scanner) add(name, source string, info fs.FileInfo) error {
	if !info.Mode().IsRegular() {
		s.diags.Add(diag.Warnf("left out: it is neither a file nor a folder").In(s.tree.Show(name)))
		return nil
	}
	if info.Size() > limit.File.Bytes {
		return limit.File.Check(s.tree.Show(name), info.Size())
	}
	s.bytes += info.Size()
	f := OnDisk(s.fsys, source, info)
	f.Path = name
	s.tree.Files = append(s.tree.Files, f)
	return limit.Kit.Check(s.tree.Label, s.bytes)
}

func (s *scanner) follow(name, link string) (string, fs.FileInfo) {
	place, err := s.links.Resolve(link)
	switch outside, isLink := errors.AsType[*paths.LinkError](err); {
	case isLink:
		s.diags.Add(diag.Errorf("this link leaves the kit: it leads to %s", outside.Target).In(s.tree.Show(name)).
			WithFix("Put the file itself in the kit, or link to it by a relative path inside the kit."))
	case err != nil:
		s.diags.Add(diag.Errorf("cannot follow this link: %v", err).In(s.tree.Show(name)))
	case place.Info == nil:
		s.diags.Add(diag.Warnf("left out: this link leads to nothing").In(s.tree.Show(name)))
	case paths.Within(link, place.Path):
		s.diags.Add(diag.Warnf("left out: this link leads to a folder that holds it").In(s.tree.Show(name)))
	default:
		return place.Path, place.Info
	}
	return "", nil
}
