//go:build !linux && !darwin

package statcache

import "io/fs"

func identity(fs.FileInfo) (inode, changed int64) { return 0, 0 }
