//go:build !linux

package statcache

import (
	"os"
	"path/filepath"
)

func sign(top string, entries []Entry, signatures []Signature) {
	for i := range entries {
		file := filepath.Join(top, entries[i].Path)
		info, _ := os.Lstat(file) // A file that is gone has no signature.
		signatures[i] = SignatureOf(file, info)
	}
}
