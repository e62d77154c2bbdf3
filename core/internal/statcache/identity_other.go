//go:build !linux && !darwin && !windows

package statcache

import "io/fs"

func identity(string, fs.FileInfo) (inode, changed int64) { return 0, 0 }
