package source

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/kit/trim"
)

// Opened is a source's files.
type Opened struct {
	Files *tree.Tree
	// Origin says where they came from.
	Origin Origin
	// Diagnostics has the faults among the files. If one is an error, the files are not all there.
	Diagnostics diag.List
	// Dir is a plugin's folder in its marketplace.
	Dir string
	// Market is set if the source is a marketplace.
	Market *packaging.Marketplace
	// TrimmedFiles counts the files in [Origin.Trimmed].
	TrimmedFiles int

	// kit is what Files hold, if they have been read already, and warnings is what reading them has found.
	kit      *kit.Kit
	warnings diag.List

	// IsPacked means that `kit pack` has written the source, and that Files are those of the kit inside it.
	IsPacked bool
}

// Load returns the kit in the files, as [kit.Load] does.
func (o *Opened) Load() (*kit.Kit, diag.List) {
	if o.kit != nil {
		return o.kit, o.warnings
	}
	return kit.Load(o.Files)
}

// trim narrows the files to those that the items need. Files that hold no sound kit stay as they are.
func (o *Opened) trim(keepsAll bool) {
	// These count as trimmed, so that the lock lists them, and one that does not still gives the copy that it pins.
	files, warnings := git.WithoutConversions(o.Files)
	whole, faults := kit.Load(files)
	if len(files.Files) < len(o.Files.Files) && (faults.HasErrors() || whole.CheckFiles().HasErrors()) {
		// The manifest may name such a file.
		whole, faults = kit.Load(o.Files)
		warnings = nil
	}
	if faults.HasErrors() {
		return
	}
	o.Diagnostics = slices.Concat(o.Diagnostics, warnings)
	o.kit, o.warnings = whole, faults
	if !keepsAll {
		o.kit = trim.Evals(trim.Kit(whole))
	}
	o.narrow(o.kit.Source, trim.Missing(o.Files, o.kit.Source))
}

func (o *Opened) narrow(files *tree.Tree, trimmed []string) {
	o.TrimmedFiles = len(o.Files.Files) - len(files.Files)
	o.Files, o.Origin.Trimmed = files, trimmed
}

// Open lists the files that a request names, less those that no item needs. A git source is taken at
// the commit of locked, or if that is nil, at the newest version that lies in all ranges.
func (s *Sources) Open(request Request, locked *Origin, ranges ...string) (*Opened, error) {
	return s.open(request, locked, ranges, asNow)
}

// OpenPinned lists just the files that an origin in the lock stands for.
func (s *Sources) OpenPinned(request Request, locked *Origin) (*Opened, error) {
	return s.open(request, locked, nil, asPinned)
}

// OpenAsFirstPinned is [Sources.OpenPinned] for a lock from the first release, whose hash covers other files.
func (s *Sources) OpenAsFirstPinned(request Request, locked *Origin) (*Opened, error) {
	return s.open(request, locked, nil, asFirstPinned)
}

// copyForm says which files of a source make the installed copy.
type copyForm int

const (
	// asNow leaves out the files that no item needs.
	asNow copyForm = iota
	asPinned
	asFirstPinned
	asItIs
)

func (s *Sources) open(request Request, locked *Origin, ranges []string, form copyForm) (*Opened, error) {
	whole, err := s.openWhole(request, locked, ranges)
	if err != nil {
		return nil, err
	}
	o := *whole
	o.Origin.Plugin = request.Plugin
	if request.Plugin != "" && request.Plugin != WholeRepository {
		if err := s.openPlugin(&o, locked, form); err != nil {
			return nil, err
		}
	}
	if packaging.IsGeneratorFolder(o.Files) && form != asFirstPinned && !request.Link {
		o.Files = packaging.InGeneratorFolder(o.Files)
	}
	o.Files = &tree.Tree{Label: o.Files.Label, Name: cmp.Or(request.ID, o.Files.Name), Files: o.Files.Files}
	o.dropUnportableFiles()
	isOneKit := o.Market == nil || request.Plugin != ""
	switch {
	case form == asPinned:
		o.narrow(trim.Without(o.Files, locked.Trimmed), locked.Trimmed)
	case form == asNow && isOneKit && !request.Link:
		o.trim(request.Whole)
	}
	return &o, nil
}

// dropUnportableFiles leaves out the files whose names some system cannot store.
// A source with a manifest keeps them, so that its author is told to rename them.
func (o *Opened) dropUnportableFiles() {
	if o.Files.File(manifest.FileName) != nil {
		return
	}
	o.Diagnostics = slices.Clone(o.Diagnostics)
	o.Files = o.Files.Without(func(f *tree.File) bool {
		err := paths.Check(f.Path)
		if err != nil {
			o.Diagnostics.Add(diag.Warnf("left out: %v", err).In(o.Files.Show(f.Path)))
		}
		return err != nil
	})
}

// openWhole lists a whole source, before any plugin is picked from it.
func (s *Sources) openWhole(request Request, locked *Origin, ranges []string) (*Opened, error) {
	o := &Opened{Origin: Origin{Source: request.Source}}
	var at location
	if s.IsGit(request.Source) {
		var err error
		if locked != nil && locked.Commit != "" {
			at, err = s.locate(request.Source, locked.Ref)
		} else {
			at, err = s.locateAsking(request.Source)
		}
		if err != nil {
			return nil, err
		}
		if at.file != "" {
			return nil, diag.Errorf("the source is the address of the file %s, and not of a kit", at.file).
				At(request.At).WithFix("Write %s, and pick the item with `only`.", at)
		}
		revision, err := s.revision(at, request, locked, ranges)
		if err != nil {
			return nil, err
		}
		o.Origin.Ref, o.Origin.Commit = revision.Ref, revision.Commit
	} else if request.Ref != "" {
		return nil, diag.Errorf("only a git source has refs, and %s is none", request.Source).At(request.At).
			WithFix("Leave the ref out, or name the repository by an address such as file:///path/to/it.")
	}
	// All plugins of a marketplace are cut from one listing.
	key := o.Origin.Source + "\x00" + o.Origin.Ref + "\x00" + o.Origin.Commit
	if known := s.scanned[key]; known != nil {
		return known, nil
	}
	switch {
	case o.Origin.Commit != "":
		o.Files, o.Diagnostics = s.gitTree(at, o.Origin.Commit)
	case s.orTested(request.Source) != request.Source:
		o.Files, o.Diagnostics = s.Folders.Scan(s.orTested(request.Source), request.Source)
	case s.IsBuiltin(request.Source):
		o.Files, o.Diagnostics = Builtin(s.Catalog, request.Source)
	default:
		o.Files, o.Diagnostics = s.Folders.Scan(request.Source, strings.TrimPrefix(request.Source, "./"))
		if o.Files != nil {
			o.Files.Name = nameOf(filepath.ToSlash(s.Folders.Locate(request.Source)))
			o.Diagnostics.Add(o.Files.LeftOut...)
		}
	}
	if o.Files == nil {
		return nil, o.Diagnostics
	}
	o.IsPacked = packaging.IsPacked(o.Files)
	unpacked, err := packaging.Unpack(o.Files)
	if err != nil {
		return nil, err
	}
	o.Files = unpacked
	market, err := packaging.ReadMarketplace(o.Files)
	if err != nil {
		return nil, err
	}
	o.Market = market
	if s.scanned == nil {
		s.scanned = map[string]*Opened{}
	}
	s.scanned[key] = o
	return o, nil
}

// Builtin lists the files of a kit in a catalog, which has a folder for each.
func Builtin(catalog fs.FS, id string) (*tree.Tree, diag.List) {
	return tree.Scan(afero.FromIOFS{FS: catalog}, id, id)
}

// Rescan forgets the listings, so that the next [Sources.Open] sees files that were saved meanwhile.
func (s *Sources) Rescan() { s.scanned = nil }

func (s *Sources) gitTree(at location, commit string) (*tree.Tree, diag.List) {
	owner, name := at.remote.Names()
	files, diags := s.Git.Tree(at.remote, commit, at.dir, path.Join(name, at.dir))
	if files != nil {
		files.Name = nameOf(path.Join(owner, name, at.dir))
	}
	return files, diags
}

// nameOf names a kit after its folder. If that name is common or hidden, the name of the folder above comes first.
func nameOf(dir string) string {
	name := path.Base(dir)
	common := append([]string{"skills", "agent-skills", "plugin", "plugins", "kit", "kits"}, itemFolders...)
	if above := path.Dir(dir); above != "." && above != "/" && (slices.Contains(common, name) || name[0] == '.') {
		return nameOf(above) + "-" + name
	}
	return name
}

// Forget drops the files of an origin from the cache, and reports whether they were there.
func (s *Sources) Forget(origin *Origin) bool {
	at, err := s.locate(cmp.Or(origin.PluginSource, origin.Source), origin.Ref)
	s.Rescan()
	return err == nil && s.Git.Forget(cmp.Or(origin.PluginCommit, origin.Commit), at.dir)
}
