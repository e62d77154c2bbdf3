package treehash

import (
	"io/fs"
	"syscall"
	"time"
)

func changeTime(info fs.FileInfo) (changed time.Time, inode uint64, told bool) {
	stat := info.Sys().(*syscall.Stat_t)
	return time.Unix(stat.Ctimespec.Unix()), stat.Ino, true
}
