package paths

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/afero"
)

const maxLinks = 40

// LinkError is a symbolic link that leads where kit may not go.
type LinkError struct{ Link, Target string }

func (e *LinkError) Error() string {
	return fmt.Sprintf("the link %s leads to %s", e.Link, e.Target)
}

// Resolver follows symbolic links without leaving a folder. It remembers the
// folders that it has seen, so it must not be used after they change. It is safe for concurrent use.
type Resolver struct {
	FS afero.Fs
	// Top is the absolute path of the root of FS, by which absolute links are judged.
	Top string
	// Allowed says where a link may lead. If nil, anywhere in FS but .git.
	Allowed func(target string) bool

	dirs sync.Map
}

// Place is where a path really is. Info is nil if nothing is there.
type Place struct {
	Path string
	Info fs.FileInfo
}

// Resolve returns the place of rel, with no link left in its path.
func (r *Resolver) Resolve(rel string) (Place, error) { return r.resolve(rel, 0) }

func (r *Resolver) resolve(rel string, links int) (Place, error) {
	if rel == "." {
		info, err := r.FS.Stat(".")
		return Place{Path: ".", Info: info}, err
	}
	parent, err := r.dir(path.Dir(rel), links)
	if err != nil {
		return Place{}, err
	}
	if parent.Path != path.Dir(rel) {
		rel = path.Join(parent.Path, path.Base(rel))
	}
	if parent.Info == nil || !parent.Info.IsDir() {
		return Place{Path: rel}, nil
	}
	info, err := Lstat(r.FS, rel)
	if err != nil || info == nil || info.Mode()&fs.ModeSymlink == 0 {
		return Place{Path: rel, Info: info}, err
	}
	if links == maxLinks {
		return Place{}, &LinkError{Link: rel, Target: "itself"}
	}
	target, err := r.target(rel, links+1)
	if err != nil {
		return Place{}, err
	}
	return r.resolve(target, links+1)
}

func (r *Resolver) dir(rel string, links int) (Place, error) {
	if place, ok := r.dirs.Load(rel); ok {
		return place.(Place), nil
	}
	place, err := r.resolve(rel, links)
	if err == nil {
		r.dirs.Store(rel, place)
	}
	return place, err
}

// Linked reports whether rel is a link, or lies behind one.
func (r *Resolver) Linked(rel string) (bool, error) {
	place, err := r.Resolve(rel)
	if _, isLink := errors.AsType[*LinkError](err); isLink {
		return true, nil
	}
	return err == nil && place.Path != rel, err
}

// Dir is Resolve for a folder, which is looked at only once.
func (r *Resolver) Dir(rel string) (Place, error) { return r.dir(rel, 0) }

func (r *Resolver) target(link string, links int) (string, error) {
	reader, ok := r.FS.(afero.LinkReader)
	if !ok {
		return "", afero.ErrNoReadlink
	}
	written, err := reader.ReadlinkIfPossible(link)
	if err != nil {
		return "", err
	}
	target := path.Dir(link)
	for segment := range strings.SplitSeq(filepath.ToSlash(written), "/") {
		// The system takes ".." from where a link leads, and not from where it stands.
		if segment == ".." && !filepath.IsAbs(written) && fs.ValidPath(target) {
			place, err := r.dir(target, links)
			if err != nil {
				return "", err
			}
			target = place.Path
		}
		target = path.Join(target, segment)
	}
	if filepath.IsAbs(written) {
		target, err = filepath.Rel(r.Top, written)
		if err != nil {
			return "", &LinkError{Link: link, Target: written}
		}
		target = filepath.ToSlash(target)
	}
	if target != "." && Confined(target) != nil || r.Allowed != nil && !r.Allowed(target) {
		return "", &LinkError{Link: link, Target: written}
	}
	return target, nil
}

// Lstat describes name without following a link. It returns nil if nothing is there.
func Lstat(fsys afero.Fs, name string) (info fs.FileInfo, err error) {
	if lstater, ok := fsys.(afero.Lstater); ok {
		info, _, err = lstater.LstatIfPossible(name)
	} else {
		info, err = fsys.Stat(name)
	}
	if Missing(err) {
		return nil, nil
	}
	return info, err
}

// Missing reports whether err means that a path does not exist.
func Missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
