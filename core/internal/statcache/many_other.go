//go:build !linux

package statcache

import (
	"os"
	"path/filepath"
)

func sign(top string, entries []Entry, signatures []Signature) {
	for i := range entries {
		info, _ := os.Lstat(filepath.Join(top, entries[i].Path)) // A file that is gone has no signature.
		signatures[i] = SignatureOf(info)
	}
}
