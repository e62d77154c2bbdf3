package catalog

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/statcache"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

const (
	// freshFor is how long a repository is not asked again.
	freshFor = time.Hour
	// patience is how long a search waits for a repository whose index it has.
	patience = 5 * time.Second
)

// Place is a catalog as the user has named it.
type Place struct {
	// Name is "" for one that no workspace file lists.
	Name, Source, Ref string
	// Dir is the absolute folder that a relative source is taken from.
	Dir string
	At  diag.Position
}

// Freshness says when a catalog's source is asked.
type Freshness int

const (
	// Hourly asks a repository whose index is older than an hour.
	Hourly Freshness = iota
	// Current always asks.
	Current
	// Offline asks no repository.
	Offline
)

// Loaded is an index, and how far it can be relied on.
type Loaded struct {
	*Index
	// Checked is when the source was last seen to be as the index has it.
	Checked time.Time
	// Stale is why the source could not be asked now, or nil.
	Stale error
}

// stored is the content of an index's file, whose time of modification is [Loaded.Checked].
type stored struct {
	// Reader is the version of kit that has read the catalog. Another may find other items.
	Reader string `json:"reader"`
	Index  *Index `json:"index"`
}

// Origin returns where the catalog was when it was read.
func (x *Index) Origin() source.Origin {
	if source.IsFolder(x.Source) {
		return source.Origin{}
	}
	return source.Origin{Ref: x.Tag, Commit: x.State}
}

// Load returns a catalog's index. It fails only if the source cannot be read and the cache has no index either.
func Load(ctx context.Context, sources *source.Sources, place Place, freshness Freshness) (*Loaded, error) {
	identity, err := sources.Identify(place.Source, place.Dir)
	if err != nil {
		return nil, err
	}
	key := digest.Exact([]byte(identity + "\x00" + place.Ref))[:32]
	file := filepath.Join(sources.Git.Cache, "catalogs", key+".json")
	known, checked := readStored(file)
	// A folder is looked at each time, since that needs no network.
	isRemote := !source.IsFolder(identity)
	age := time.Since(checked)
	isFresh := known.Reader == version.Current() && age >= 0 && age < freshFor
	switch {
	case isRemote && freshness == Offline && known.Index == nil:
		return nil, diag.Errorf("it is not in the cache").WithFix("Search it once without --offline.")
	case isRemote && (freshness == Offline || freshness == Hourly && isFresh):
		return &Loaded{Index: known.Index, Checked: checked}, nil
	}
	var index *Index
	if known.Index != nil && freshness == Hourly {
		index, err = locateBriefly(ctx, sources, place)
	} else {
		index, err = locate(sources, place)
	}
	if err == nil && known.Reader == version.Current() && known.Index.State == index.State {
		_ = os.Chtimes(file, time.Time{}, time.Now()) // Without this, the source is only asked again sooner.
		return &Loaded{Index: known.Index, Checked: time.Now()}, nil
	}
	if err == nil {
		err = read(ctx, sources, index)
	}
	switch {
	case err == nil:
		_ = writeStored(file, index) // A cache that cannot be written costs only time.
		return &Loaded{Index: index, Checked: time.Now()}, nil
	case known.Index == nil || ctx.Err() != nil:
		return nil, cmp.Or(ctx.Err(), err)
	}
	return &Loaded{Index: known.Index, Checked: checked, Stale: err}, nil
}

// locate returns an index without entries, which says where the catalog is now.
func locate(sources *source.Sources, place Place) (*Index, error) {
	spelled, err := sources.Spell(place.Source, place.Dir)
	if err != nil {
		return nil, err
	}
	index := &Index{Source: spelled.Source, Ref: cmp.Or(place.Ref, spelled.Ref)}
	switch {
	case spelled.Ref != "" && spelled.Ref != index.Ref:
		return nil, diag.Errorf("its address names the ref %s, and its block %s", spelled.Ref, place.Ref).
			WithFix("Remove one of them.")
	case sources.IsBuiltin(index.Source):
		return nil, diag.Errorf("%s is a built-in kit", index.Source).
			WithFix("See what it holds with `kit inspect %s`.", index.Source)
	case sources.IsGit(index.Source):
		revision, err := sources.Newest(source.Request{Source: index.Source, Ref: index.Ref})
		index.Tag, index.State = revision.Ref, revision.Commit
		return index, err
	case index.Ref != "":
		return nil, diag.Errorf("only a git source has refs, and %s is a folder", place.Source).
			WithFix("Leave the ref out, or name the repository by an address such as file:///path/to/it.")
	}
	folder := sources.Folders.Locate(index.Source)
	index.Source = filepath.ToSlash(folder)
	index.State, err = stateOf(folder)
	return index, err
}

// locateBriefly is locate with a git that asks for no password, and that is not waited for long.
func locateBriefly(ctx context.Context, sources *source.Sources, place Place) (*Index, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	brief := *sources
	brief.Git = &git.Client{Cache: sources.Git.Cache, Project: sources.Git.Project, Interrupt: ctx.Done()}
	index, err := locate(&brief, place)
	if err != nil && ctx.Err() != nil {
		return nil, diag.Errorf("it gave no answer within %v", patience)
	}
	return index, err
}

// stateOf returns a digest that changes whenever a file in a folder does.
func stateOf(folder string) (string, error) {
	var listing []byte
	err := filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && name == folder:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir():
			info, _ := os.Stat(name) // A file that cannot be seen counts as absent.
			signature := statcache.SignatureOf(name, info)
			listing = fmt.Appendln(listing, name, signature.Size, signature.Modified, signature.Changed)
		}
		return nil
	})
	return digest.Exact(listing), err
}

// readStored returns nothing for a file that is missing or damaged, since it is only a cache.
func readStored(file string) (stored, time.Time) {
	info, err := os.Stat(file)
	if err != nil {
		return stored{}, time.Time{}
	}
	data, _ := os.ReadFile(file)
	known, isSound := textcodec.As[stored](data)
	if !isSound || known.Index == nil {
		return stored{}, time.Time{}
	}
	return known, info.ModTime()
}

func writeStored(file string, index *Index) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return diskfs.Replace(afero.NewOsFs(), file, 0o666, func(out afero.File) error {
		return textcodec.NewJSONEncoder(out).Encode(stored{Reader: version.Current(), Index: index})
	})
}
