//go:build !linux && !darwin

package treehash

import (
	"io/fs"
	"time"
)

// changeTime has nothing to tell here, so every file is read each time.
func changeTime(fs.FileInfo) (changed time.Time, inode uint64, told bool) {
	return time.Time{}, 0, false
}
