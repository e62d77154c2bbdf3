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
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
)

// WholeRepository stands in place of a plugin's name, and takes the items at the top of a marketplace.
const WholeRepository = "."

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
}

// Open lists the files that a spec names. A git source is taken at the pin's
// commit if there is a pin, and otherwise at the newest that lies in all ranges.
func (s *Sources) Open(spec Request, pin *Origin, ranges ...string) (*Opened, error) {
	whole, err := s.openWhole(spec, pin, ranges)
	if err != nil {
		return nil, err
	}
	o := *whole
	if o.Origin.Plugin = spec.Plugin; spec.Plugin != "" && spec.Plugin != WholeRepository {
		if err := s.openPlugin(&o, pin); err != nil {
			return nil, err
		}
	}
	o.Files = &tree.Tree{Label: o.Files.Label, Name: cmp.Or(spec.ID, o.Files.Name), Files: o.Files.Files}
	o.leaveOut()
	return &o, nil
}

// leaveOut drops the files that some system cannot store. An author who writes for kit is told to rename them instead.
func (o *Opened) leaveOut() {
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

func (s *Sources) openWhole(spec Request, pin *Origin, ranges []string) (*Opened, error) {
	o := &Opened{Origin: Origin{Source: spec.Source}}
	var at location
	if s.IsGit(spec.Source) {
		var err error
		if at, err = s.locate(spec.Source); err != nil {
			return nil, err
		}
		revision, err := s.revision(at, spec, pin, ranges)
		if err != nil {
			return nil, err
		}
		o.Origin.Ref, o.Origin.Commit = revision.Ref, revision.Commit
	} else if spec.Ref != "" {
		return nil, diag.Errorf("only a git source has refs, and %s is none", spec.Source).At(spec.At).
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
	case s.IsBuiltin(spec.Source):
		o.Files, o.Diagnostics = Builtin(s.Catalog, spec.Source)
	default:
		if o.Files, o.Diagnostics = s.Folders.Scan(spec.Source, strings.TrimPrefix(spec.Source, "./")); o.Files != nil {
			o.Files.Name = nameOf(filepath.ToSlash(s.Folders.Locate(spec.Source)))
			o.Diagnostics.Add(o.Files.LeftOut...)
		}
	}
	if o.Files == nil {
		return nil, o.Diagnostics
	}
	var err error
	if o.Market, err = packaging.ReadMarketplace(o.Files); err != nil {
		return nil, err
	}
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

// Rescan forgets the listings, so that the next look sees files that were saved meanwhile.
func (s *Sources) Rescan() { s.scanned = nil }

func (s *Sources) gitTree(at location, commit string) (*tree.Tree, diag.List) {
	owner, name := at.remote.Names()
	files, diags := s.Git.Tree(at.remote, commit, at.dir, path.Join(name, at.dir))
	if files != nil {
		files.Name = nameOf(path.Join(owner, name, at.dir))
	}
	return files, diags
}

// nameOf names content by its folder, and by the one above too if many folders have that name.
func nameOf(dir string) string {
	name := path.Base(dir)
	common := []string{"skills", "agent-skills", "agents", "commands", "rules", "prompts", "instructions", "plugin", "plugins", "kit", "kits"}
	if above := path.Dir(dir); above != "." && above != "/" && (slices.Contains(common, name) || name[0] == '.') {
		return nameOf(above) + "-" + name
	}
	return name
}

func (s *Sources) revision(at location, spec Request, pin *Origin, ranges []string) (git.Revision, error) {
	if pin != nil && pin.Commit != "" {
		return git.Revision{Ref: pin.Ref, Commit: pin.Commit}, nil
	}
	if spec.Version != "" {
		ranges = append(slices.Clone(ranges), spec.Version)
	}
	if ref := cmp.Or(spec.Ref, at.ref); ref != "" || len(ranges) == 0 {
		return s.Git.Resolve(at.remote, ref)
	}
	tags, err := s.Git.Versions(at.remote, path.Base(at.dir), spec.ID, spec.Plugin)
	if err != nil {
		return git.Revision{}, err
	}
	// What another kit asks for may also be met by the version that an untagged kit declares.
	if len(tags) == 0 && spec.Version == "" {
		return s.Git.Resolve(at.remote, "")
	}
	if i := slices.IndexFunc(tags, func(tag git.Tag) bool { return tag.In(ranges...) }); i >= 0 {
		return tags[i].Revision, nil
	}
	return git.Revision{}, &NoVersionError{at.String(), ranges, tags}
}

// NoVersionError says that no tag of a repository lies in all of some ranges.
type NoVersionError struct {
	source string
	ranges []string
	tags   []git.Tag
}

// Offered words the versions that there are.
func (e *NoVersionError) Offered() string {
	const shown = 8
	var names []string
	for _, tag := range e.tags[:min(shown, len(e.tags))] {
		names = append(names, tag.Ref)
	}
	if names == nil {
		return e.source + " has no tag that is a version."
	}
	return "The newest tags of " + e.source + " are " + strings.Join(names, ", ") + "."
}

func (e *NoVersionError) Unwrap() error {
	return diag.Errorf("no version is in the range %s", strings.Join(e.ranges, " and ")).WithDetail("%s", e.Offered()).
		WithFix("Change the range, or name a tag, branch or commit with --ref.")
}

func (e *NoVersionError) Error() string { return e.Unwrap().Error() }

// openPlugin narrows a marketplace to one plugin, which may lie in another repository.
func (s *Sources) openPlugin(o *Opened, pin *Origin) error {
	if o.Market == nil {
		return diag.Errorf("%s is no marketplace, so it has no plugin %q", o.Origin.Source, o.Origin.Plugin).WithFix("Install it without naming a plugin.")
	}
	plugin, err := o.Market.Plugin(o.Origin.Plugin)
	if err != nil {
		return err
	}
	repository, dir := o.Files, "."
	if plugin.Source.URL == "" {
		dir, err = o.Market.Folder(plugin)
	} else {
		repository, err = s.fetchPlugin(o, plugin, pin)
	}
	if err != nil {
		return err
	}
	o.Diagnostics = slices.DeleteFunc(slices.Clone(o.Diagnostics), func(d diag.Diagnostic) bool {
		return dir != "." && !strings.HasPrefix(d.File, repository.Show(dir)+"/")
	})
	o.Dir = dir
	o.Files, err = plugin.Cut(repository, dir)
	return err
}

func (s *Sources) fetchPlugin(o *Opened, plugin *packaging.Plugin, pin *Origin) (*tree.Tree, error) {
	place := plugin.Source
	// A listed manifest's folder stands for the plugin that it describes.
	dir := strings.TrimSuffix(strings.TrimSuffix(path.Clean(place.Path), ".github/plugin"), ".claude-plugin")
	at, err := s.locate(place.URL + "//" + strings.TrimLeft(dir, "/"))
	if err == nil {
		err = s.checkReach(o.Origin, at)
	}
	if err != nil {
		return nil, err
	}
	revision := git.Revision{}
	if pin != nil && pin.PluginSource == at.String() {
		revision.Commit = pin.PluginCommit
	} else if revision, err = s.Git.Resolve(at.remote, cmp.Or(place.Commit, place.Ref)); err != nil {
		return nil, err
	}
	o.Origin.PluginSource, o.Origin.PluginCommit = at.String(), revision.Commit
	var files *tree.Tree
	if files, o.Diagnostics = s.gitTree(at, revision.Commit); files == nil {
		return nil, o.Diagnostics
	}
	return files, nil
}

// checkReach keeps what came from a server from drawing in this machine's own files.
func (s *Sources) checkReach(from Origin, to location) error {
	origin := cmp.Or(from.PluginSource, from.Source)
	if at, err := s.locate(origin); to.remote.IsLocal() && s.IsGit(origin) && (err != nil || !at.remote.IsLocal()) {
		return diag.Errorf("%s names %s, which is on your machine", origin, to).WithFix("If you want that, install it yourself.")
	}
	return nil
}

// Dependency returns where to get a kit that another names by source, and the pin to take it at, if that is settled.
// The kit that names it lies in dir of its own source.
func (s *Sources) Dependency(id, source, dir string, of Request, from Origin) (Request, *Origin, error) {
	spec, origin := Request{ID: id}, cmp.Or(from.PluginSource, from.Source)
	var err error
	switch {
	case s.IsBuiltin(source):
		spec.Source = source
	case !s.IsGit(origin):
		spec.Source, spec.Ref, err = s.Spell(source, filepath.Join(s.Folders.Locate(origin), dir))
		spec.Link = of.Link && IsFolder(spec.Source)
	case IsFolder(source):
		// A neighbour in the same repository comes from the same commit.
		at, _ := s.locate(origin)
		if at.dir = path.Join(at.dir, dir, source); !filepath.IsLocal(at.dir) || path.IsAbs(source) {
			return spec, nil, diag.Errorf("%s is outside the repository", source)
		}
		if spec.Source = at.String(); from.PluginSource != "" {
			spec.Ref = from.PluginCommit
			return spec, nil, nil
		}
		spec.Ref, spec.Version = of.Ref, of.Version
		return spec, &Origin{Ref: from.Ref, Commit: from.Commit}, nil
	default:
		var at location
		if at, err = s.locate(source); err == nil {
			spec.Source, spec.Ref, err = at.String(), at.ref, s.checkReach(from, at)
		}
	}
	return spec, nil, err
}

// Forget drops what a pin names from the cache, and reports whether it was there.
func (s *Sources) Forget(pin *Origin) bool {
	at, err := s.locate(cmp.Or(pin.PluginSource, pin.Source))
	s.Rescan()
	return err == nil && s.Git.Forget(cmp.Or(pin.PluginCommit, pin.Commit), at.dir)
}
