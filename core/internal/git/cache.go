package git

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/tree"
)

// The cache has one uncompressed archive for each commit. It appears whole or not at all,
// keeps modes and links on every system, and adds nothing to the length of a path.

func (c *Client) archivePath(commit, dir string) string {
	name := commit[:16]
	if dir != "." {
		name += "-" + digest.Exact([]byte(dir))[:8]
	}
	return filepath.Join(c.Cache, name+".zip")
}

func (c *Client) makeCache() error {
	if err := os.MkdirAll(c.Cache, 0o700); err != nil {
		return unwritable(err)
	}
	return nil
}

func unwritable(err error) error {
	return diag.Errorf("cannot write kit's cache: %v", err).
		WithFix("Run this outside the sandbox, or set KIT_CACHE to a folder that you can write.")
}

func (c *Client) cached(commit, dir string) *zip.Reader {
	for _, part := range []string{".", dir} {
		if archive, err := zip.OpenReader(c.archivePath(commit, part)); err == nil {
			c.open = append(c.open, archive)
			if archive.Comment == commit {
				return &archive.Reader
			}
		}
	}
	return nil
}

// Forget drops a commit from the cache, and reports whether it was there.
func (c *Client) Forget(commit, dir string) bool {
	if !IsCommit(commit) {
		return false
	}
	if err := os.Remove(c.archivePath(commit, ".")); err == nil {
		return true
	}
	return os.Remove(c.archivePath(commit, dir)) == nil
}

// Tree lists a folder of a commit, which the user knows as label. It needs no network if the commit is in the cache.
func (c *Client) Tree(remote Remote, commit, dir, label string) (*tree.Tree, diag.List) {
	if !IsCommit(commit) {
		return nil, diag.List{diag.Errorf("%q is not the name of a commit", commit).WithFix("Run `kit update`.")}
	}
	archive := c.cached(commit, dir)
	if archive == nil {
		if err := c.download(remote, commit, dir); err != nil {
			return nil, diag.From(err)
		}
		archive = c.cached(commit, dir)
		if archive == nil {
			fault := diag.Errorf("cannot read back what was stored in kit's cache").In(c.Cache)
			return nil, diag.List{fault.WithFix("Remove this folder.")}
		}
	}
	if info, err := fs.Stat(archive, dir); err != nil || !info.IsDir() {
		fault := diag.Errorf("%s has no folder %s at commit %.12s", remote, dir, commit)
		return nil, diag.List{fault.WithFix("Correct the folder in the address.")}
	}
	return ArchiveTree(archive, dir, label)
}

// ArchiveTree lists a folder of a zip file as that of a kit, without what would keep git from committing it whole.
func ArchiveTree(archive *zip.Reader, dir, label string) (*tree.Tree, diag.List) {
	files, diags := tree.Scan(archiveFS{afero.FromIOFS{FS: archive}}, dir, label)
	if files == nil {
		return nil, diags
	}
	files, dropped := Committable(files)
	return files, append(diags, dropped...)
}

// archiveFS shows an archive's links as links: each is a file whose content is its target.
type archiveFS struct{ afero.FromIOFS }

func (a archiveFS) ReadlinkIfPossible(name string) (string, error) {
	target, err := fs.ReadFile(a.FS, name)
	return string(target), err
}
