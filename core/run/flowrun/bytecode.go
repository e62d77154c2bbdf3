package flowrun

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/kit/kit/core/run/internal/treehash"
)

// dropStaleBytecode removes what Python has compiled from an earlier version of a file. Python compares only the size
// and the whole second, so after two quick edits it would test the old code.
func dropStaleBytecode(tree *treehash.Snapshot) {
	recently := time.Now().Add(-time.Hour).UnixNano()
	modified, folders := map[string]int64{}, map[string]bool{}
	for _, f := range tree.Files {
		if module, isPython := strings.CutSuffix(f.Path, ".py"); isPython && f.Modified > recently {
			modified[module], folders[path.Dir(module)] = f.Modified, true
		}
	}
	for folder := range folders {
		cache := filepath.Join(tree.Top, folder, "__pycache__")
		entries, _ := os.ReadDir(cache) // Many folders have none.
		for _, entry := range entries {
			module, _, _ := strings.Cut(entry.Name(), ".")
			info, err := entry.Info()
			if err == nil && info.ModTime().UnixNano() < modified[path.Join(folder, module)] {
				_ = os.Remove(filepath.Join(cache, entry.Name())) // The command may run well without this.
			}
		}
	}
}
