package packaging

import (
	"path"
	"slices"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
)

// This file knows where projects and plugins keep permission rules.

// kit reads these dialects, and no adapter writes them as its file of rules.
const (
	ignoreRules    profile.PermissionDialect = "ignore"
	generatorRules profile.PermissionDialect = "generator"
	excludedTools  profile.PermissionDialect = "excluded"
)

// permissionPlace is a file of rules, or a folder of such files.
type permissionPlace struct {
	*profile.Permissions
	path string
	// extension is set if the place is a folder.
	extension string
	// client is nil for a tool that has no adapter.
	client   *profile.Profile
	inPlugin bool
}

func ignorePlace(client *profile.Profile, file string) *permissionPlace {
	return &permissionPlace{Permissions: &profile.Permissions{Dialect: ignoreRules}, path: file, client: client}
}

func (at *permissionPlace) holds(file string) bool {
	if at.extension == "" {
		return file == at.path
	}
	// The profile's own file in such a folder is kit's output.
	return path.Dir(file) == at.path && path.Ext(file) == at.extension && file != at.File
}

func (at *permissionPlace) filesIn(files *tree.Tree) (names []string) {
	for _, f := range filesAt(files, at.path) {
		if at.holds(f.Path) {
			names = append(names, f.Path)
		}
	}
	return names
}

// isInSettings reports whether the rules stand under a key, in a file that may hold much else.
func (at *permissionPlace) isInSettings() bool {
	return at.extension == "" && at.Dialect != ignoreRules
}

func (ps *Places) addPermissions(p *profile.Profile) {
	b := p.Permissions
	if b == nil {
		return
	}
	files := []string{b.File}
	switch b.Dialect {
	case profile.PrefixRules, profile.PolicyRules:
		files = nil
		ps.putPermissions(
			&permissionPlace{Permissions: b, path: path.Dir(b.File), extension: path.Ext(b.File), client: p})
	case profile.PatternRules:
		files = slices.Concat(files, p.ServerFiles(), importOf(p).Servers)
	}
	for _, file := range files {
		ps.putPermissions(&permissionPlace{Permissions: b, path: file, client: p})
	}
	ps.putPermissions(ignorePlace(p, b.IgnoreFile))
}

func (ps *Places) addGeneratorPermissions() {
	b := &profile.Permissions{Dialect: generatorRules}
	b.Key = []string{clients.GeneratorPermissionKey}
	for _, file := range clients.GeneratorPermissionFiles() {
		ps.putPermissions(&permissionPlace{Permissions: b, path: file})
	}
	for _, file := range clients.GeneratorIgnoreFiles() {
		ps.putPermissions(ignorePlace(nil, file))
	}
}

func (ps *Places) putPermissions(at *permissionPlace) {
	isKnown := slices.ContainsFunc(ps.permissions, func(other *permissionPlace) bool { return other.path == at.path })
	if at.path != "" && at.path != "." && !isKnown {
		ps.permissions = append(ps.permissions, at)
	}
}

// permissionPlaceOf returns the place that holds a file, or nil.
func permissionPlaceOf(places []*permissionPlace, file string) *permissionPlace {
	if i := slices.IndexFunc(places, func(at *permissionPlace) bool { return at.holds(file) }); i >= 0 {
		return places[i]
	}
	return nil
}

func (ps *Places) holdsPermissions(file string) bool {
	return permissionPlaceOf(ps.permissions, file) != nil
}

// findProjectPermissions takes a project's places of rules, and names the other files in the folders among them.
func (r *reader) findProjectPermissions() {
	r.permissionPlaces = slices.Clone(r.places().permissions)
	// The generator reads only the first of each that exists.
	for _, files := range [][]string{clients.GeneratorPermissionFiles(), clients.GeneratorIgnoreFiles()} {
		first := firstFile(r.source, files...)
		for _, file := range files {
			if file != first {
				r.skipUnclaimed(file, first+" takes its place")
			}
		}
	}
	r.permissionPlaces = slices.DeleteFunc(r.permissionPlaces, func(at *permissionPlace) bool {
		return r.claimed[at.path]
	})
	for _, at := range r.permissionPlaces {
		for _, f := range r.source.Under(at.path) {
			// In a folder of items, their reader names it.
			if r.places().itemPlace(f.Path) == nil {
				r.noteUnread(f.Path)
			}
		}
	}
}

// pluginPermissionPlaces lists the components that are called as their client's place of rules is in a project.
func pluginPermissionPlaces() (places []*permissionPlace) {
	for _, at := range BuiltInPlaces().permissions {
		name := path.Base(at.path)
		if at.client != nil && at.client.Plugin != nil && slices.Contains(at.client.Plugin.Components, name) {
			own := *at
			own.path, own.inPlugin = name, true
			places = append(places, &own)
		}
	}
	return places
}

// findPluginPermissions takes the rules that the plugin has for its own client.
func (r *reader) findPluginPermissions() {
	for _, at := range pluginPermissionPlaces() {
		if r.client == nil || at.client.Name != r.client.Name {
			continue
		}
		if at.isInSettings() {
			// Settings without rules are reported as any other component is.
			if top, _ := readObject(r.source, at.path); top.at(at.Key...) == nil {
				continue
			}
		}
		r.permissionPlaces = append(r.permissionPlaces, at)
		for _, file := range at.filesIn(r.source) {
			r.claimFile(file)
		}
		for _, f := range r.source.Under(at.path) {
			if !isAside(f.Path) {
				r.skipUnclaimed(f.Path, "kit cannot make an item of this")
			}
		}
		r.claimFile(at.path)
	}
}

// PermissionFiles lists the files of a source from which permission rules may be read.
func PermissionFiles(files *tree.Tree) (names []string) {
	for _, at := range slices.Concat(BuiltInPlaces().permissions, pluginPermissionPlaces()) {
		names = append(names, at.filesIn(files)...)
	}
	return names
}
