// Package treehash hashes the content of a working tree: git's tracked and
// unignored files, or all files where git does not apply. Staging or committing
// leaves the hash as it is, and hashing changes nothing in the repository.
package treehash

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/workspace"
)

// local is kit's own state, which changes with every verb.
const local = workspace.StateDir + "/" + workspace.LocalDir

// Tree is a folder to hash.
type Tree struct {
	Dir string
	// Cache is a file that spares reading unchanged files where there is no git. It may be "".
	Cache string
}

// file is a path with a sum of its content and kind.
type file struct{ path, sum string }

// Sum hashes the files that the globs match, or with no globs all. A glob that
// matches none of git's files is tried on ignored ones. If the globs match
// nothing at all they count as none, so that a slip in one cannot keep a pass fresh for ever.
func (t Tree) Sum(ctx context.Context, watch []string) (string, error) {
	var files []file
	var err error
	if git.Find(t.Dir, os.Lstat) != nil {
		files, err = gitFiles(ctx, t.Dir)
		if err != nil {
			return "", err
		}
	}
	inGit := len(files) > 0 // git lists nothing in a folder that it ignores as a whole
	if !inGit {
		files, err = t.diskFiles(ctx)
		if err != nil {
			return "", err
		}
	}
	var watched []file
	for _, glob := range watch {
		found := matching(files, glob)
		if len(found) == 0 && inGit {
			base, _ := doublestar.SplitPattern(glob + "/")
			names := slices.DeleteFunc(walk(t.Dir, base), func(name string) bool { return !matches(glob, name) })
			found, err = hashAll(ctx, t.Dir, names, nil)
			if err != nil {
				return "", err
			}
		}
		watched = append(watched, found...)
	}
	if len(watched) > 0 {
		files = watched
	}
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.path, b.path) })
	sum := sha256.New()
	var line []byte
	for _, f := range files {
		line = append(append(append(append(line[:0], f.path...), 0), f.sum...), 0)
		sum.Write(line)
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

// Files hashes the named files of a folder, whether or not git knows them.
func Files(ctx context.Context, dir string, names []string) (string, error) {
	sum := sha256.New()
	for _, name := range slices.Sorted(slices.Values(names)) {
		content, err := hashContent(filepath.Join(dir, name))
		if err != nil {
			return "", err
		}
		_, _ = io.WriteString(sum, name+"\x00"+content)
	}
	return hex.EncodeToString(sum.Sum(nil)), ctx.Err()
}

// matches takes a glob that names a folder for all in it.
func matches(glob, name string) bool {
	return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
}

func matching(files []file, glob string) (found []file) {
	for _, f := range files {
		if matches(glob, f.path) {
			found = append(found, f)
		}
	}
	return found
}

func isLocal(name string) bool {
	return paths.Within(name, local) || strings.HasSuffix(name, "/"+local)
}

func hashContent(name string) (string, error) {
	content, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer content.Close()
	sum, buffer := sha256.New(), buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buffer)
	_, err = io.CopyBuffer(sum, struct{ io.Reader }{content}, buffer[:]) // a bare file would bring a buffer of its own
	return string(sum.Sum(nil)), err
}
