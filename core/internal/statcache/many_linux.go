package statcache

import (
	"io/fs"
	"path"

	"golang.org/x/sys/unix"
)

// sign asks for each file from its own folder, which spares the system most of its work on the path.
func sign(top string, entries []Entry, signatures []Signature) {
	folder, handle := "/", -1
	for i := range entries {
		dir, name := path.Split(entries[i].Path)
		if dir != folder {
			_ = unix.Close(handle) // Closing no folder does no harm.
			folder = dir
			handle, _ = unix.Open(top+"/"+dir, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		}
		var stat unix.Stat_t
		if unix.Fstatat(handle, name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil {
			continue
		}
		mode := fs.FileMode(stat.Mode & 0o777)
		if stat.Mode&unix.S_IFMT == unix.S_IFLNK {
			mode |= fs.ModeSymlink
		}
		signatures[i] = Signature{
			Mode: mode, Inode: int64(stat.Ino), Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano(),
		}
	}
	_ = unix.Close(handle)
}
