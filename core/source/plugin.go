package source

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/packaging"
)

// WholeRepository stands in place of a plugin's name, and takes the items at the top of a marketplace.
const WholeRepository = "."

// AllPlugins stands in place of a plugin's name, and takes each plugin of a marketplace.
const AllPlugins = "all"

// Holds reports whether a plugin of this marketplace can be opened, or refused, without fetching anything more.
func (o *Opened) Holds(plugin *packaging.Plugin) bool {
	isHere := plugin.Source.URL == "" || plugin.Source.IsPackage()
	return plugin.Source.Kind != packaging.ArchiveSource && (isHere || namesItself(o, plugin, nil))
}

// openPlugin narrows a marketplace to one plugin, which may lie in another repository.
func (s *Sources) openPlugin(o *Opened, locked *Origin, form copyForm) error {
	if o.Market == nil {
		return diag.Errorf("%s is no marketplace, so it has no plugin %q", o.Origin.Source, o.Origin.Plugin).
			WithFix("Install it without naming a plugin.")
	}
	plugin, err := o.Market.Plugin(o.Origin.Plugin)
	if err != nil {
		return err
	}
	repository, dir := o.Files, "."
	isHere := plugin.Source.URL == "" || plugin.Source.IsPackage()
	switch {
	case plugin.Source.Kind == packaging.ArchiveSource:
		isHere = false
		repository, err = s.fetchArchive(o, plugin, locked)
	case isHere:
		dir, err = o.Market.Folder(plugin)
	case namesItself(o, plugin, locked):
		dir, isHere = folderOf(plugin), true
	default:
		repository, err = s.fetchPlugin(o, plugin, locked)
	}
	if err != nil {
		return err
	}
	o.Diagnostics = slices.DeleteFunc(slices.Clone(o.Diagnostics), func(d diag.Diagnostic) bool {
		return dir != "." && !strings.HasPrefix(d.File, repository.Show(dir)+"/")
	})
	o.Diagnostics.Add(o.Market.UnknownKeys(plugin)...)
	o.Dir = dir
	if form == asFirstPinned {
		o.Files, err = plugin.CutAsFirstPinned(repository, dir)
	} else {
		o.Files, err = plugin.Cut(repository, dir, isHere && dir == ".")
	}
	return err
}

// namesItself reports whether an entry gives the address of the very repository that holds the marketplace.
// The user has then asked for this copy of it, at this ref, and it may be a clone or a mirror with another address.
func namesItself(o *Opened, plugin *packaging.Plugin, locked *Origin) bool {
	wasFetched := locked != nil && locked.PluginSource != ""
	if wasFetched || plugin.Source.Commit+plugin.Source.Ref != "" {
		return false
	}
	return packaging.PluginName(o.Files.Sub(folderOf(plugin))) == plugin.Name
}

// folderOf returns a plugin's folder in the repository that its entry names.
func folderOf(plugin *packaging.Plugin) string {
	return path.Clean(strings.TrimLeft(packaging.PluginFolder(path.Clean(plugin.Source.Path)), "/"))
}

func (s *Sources) fetchPlugin(o *Opened, plugin *packaging.Plugin, locked *Origin) (*tree.Tree, error) {
	place := plugin.Source
	at, err := s.locate(place.URL + "//" + folderOf(plugin))
	if err == nil {
		err = s.checkReach(o.Origin, at)
	}
	if err != nil {
		return nil, err
	}
	var revision git.Revision
	if locked != nil && locked.PluginSource == at.String() {
		revision.Commit = locked.PluginCommit
	} else {
		revision, err = s.Git.Resolve(at.remote, cmp.Or(place.Commit, place.Ref))
		if err != nil {
			return nil, err
		}
	}
	o.Origin.PluginSource, o.Origin.PluginCommit = at.String(), revision.Commit
	files, diags := s.gitTree(at, revision.Commit)
	o.Diagnostics = diags
	if files == nil {
		return nil, diags
	}
	return files, nil
}
