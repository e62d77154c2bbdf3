package diskfs

import "github.com/spf13/afero"

// Sub opens a folder of fsys as a filesystem of its own, in which a path costs fewer system calls.
// It returns nil if fsys is not on the disk, or the folder cannot be opened.
func Sub(fsys afero.Fs, dir string) *FS {
	disk, ok := fsys.(*FS)
	if !ok {
		return nil
	}
	root, err := disk.root.OpenRoot(dir)
	if err != nil {
		return nil
	}
	return &FS{root}
}

// Close closes the folder.
func (f *FS) Close() error { return f.root.Close() }
