package consent

import (
	"os"
	"path/filepath"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/statcache"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/workspace"
)

// worthRemembering is how many bytes take longer to read again than to look up. Each file counts as at least a page.
const worthRemembering = 64 << 10

// sumsInCopy returns the digests of those files of an installed copy that exist. It runs before each handler,
// so for a large copy it reads only the files that have changed since the last time.
func sumsInCopy(w *workspace.Workspace, id string, names []string) (map[string]string, error) {
	root := w.Path(workspace.KitsDir, id)
	cacheFile := filepath.Join(w.Machine.Home, "cache", "scripts", digest.Exact([]byte(w.Abs(root)))[:32])
	known := map[string]statcache.Entry{}
	if cache := statcache.Load(afero.NewOsFs(), cacheFile); cache != nil {
		for _, entry := range cache.Entries {
			known[entry.Path] = entry
		}
	}
	sums, next := map[string]string{}, &statcache.Cache{}
	var read int64
	for _, name := range names {
		info, err := w.FS.Stat(root + "/" + name)
		if paths.Missing(err) || err == nil && info.IsDir() {
			continue
		}
		if err != nil {
			return nil, err
		}
		signature := statcache.SignatureOf(w.Abs(root+"/"+name), info)
		entry := statcache.Entry{Path: name, Signature: signature, Sum: known[name].Sum}
		if entry != known[name] || entry.Changed == 0 {
			entry.Sum, err = tree.OnDisk(w.FS, root+"/"+name, info).Sum()
			if err != nil {
				return nil, err
			}
			read += max(info.Size(), 4<<10)
		}
		sums[name] = entry.Sum
		next.Entries = append(next.Entries, entry)
	}
	isRemembered := read >= worthRemembering && next.Entries[0].Changed != 0 && w.Machine.Home != ""
	if isRemembered && os.MkdirAll(filepath.Dir(cacheFile), 0o700) == nil {
		_ = next.Save(afero.NewOsFs(), cacheFile) // It is only a cache.
	}
	return sums, nil
}
