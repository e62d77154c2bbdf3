package statcache

import (
	"io/fs"
	"syscall"
)

func identity(_ string, info fs.FileInfo) (inode, changed int64) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int64(stat.Ino), stat.Ctim.Nano()
	}
	return 0, 0
}
