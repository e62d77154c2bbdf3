package packaging

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// This file tells, from the built-in profiles, for which client a package or a single file was written.

// extensionClient returns the client whose plugins are extensions.
var extensionClient = sync.OnceValue(func() *profile.Profile {
	all := clients.All()
	return all[slices.IndexFunc(all, func(p *profile.Profile) bool {
		return p.Plugin != nil && p.Plugin.Extensions != ""
	})]
})

func extensionManifest() string { return extensionClient().Plugin.Manifest }

// referenceManifest is the manifest that wins over all others.
func referenceManifest() string { return clients.Reference().Plugin.Manifest }

// referenceServers is where a plugin or a collection lists its servers.
func referenceServers() string { return clients.Reference().MCP.File }

// referenceRoot is how a plugin's texts name its folder.
func referenceRoot() string { return braced(clients.Reference().Plugin.RootVariable) }

func braced(variable string) string { return "${" + variable + "}" }

// ofPlugins lists one attribute of each client's plugin block, in the order in which they are tried.
func ofPlugins(attribute func(*profile.Plugin) string) (values []string) {
	for _, name := range clients.PluginOrder() {
		if value := attribute(clients.Named(name).Plugin); value != "" {
			values = append(values, value)
		}
	}
	return values
}

func manifestOf(p *profile.Plugin) string { return p.Manifest }

// clientManifests lists the manifests whose place says that they are for a client.
var clientManifests = sync.OnceValue(func() []string { return append(ofPlugins(manifestOf), extensionManifest()) })

// rootVariables lists the variables that stand for the folder of a plugin or an extension.
func rootVariables() []string {
	variables := ofPlugins(func(p *profile.Plugin) string { return p.RootVariable })
	return append(variables, extensionClient().Plugin.RootVariable)
}

// dataVariables lists the variables that stand for the folder in which a plugin keeps its own files.
func dataVariables() []string {
	return ofPlugins(func(p *profile.Plugin) string { return p.DataVariable })
}

// clientOfNamespace returns the client that has a key in a plugin of the Agent Plugins standard, or nil.
func clientOfNamespace(namespace string) *profile.Profile {
	for _, name := range clients.PluginOrder() {
		if client := clients.Named(name); client.Plugin.Namespace == namespace && namespace != "" {
			return client
		}
	}
	return nil
}

// PluginFolder returns the plugin that a marketplace means by a folder, which may be that of the plugin's manifest.
func PluginFolder(listed string) string {
	for _, manifest := range ofPlugins(manifestOf) {
		listed = strings.TrimSuffix(listed, path.Dir(manifest))
	}
	return listed
}

// isDouble reports whether a suffix has two parts, as ".agent.md" has.
func isDouble(suffix string) bool { return strings.Count(suffix, ".") > 1 }

// tellingPlaces lists the places whose suffix, wherever a file has it, tells the kind of item and its client.
var tellingPlaces = sync.OnceValue(func() []*place {
	return slices.DeleteFunc(slices.Clone(BuiltInPlaces().all), func(at *place) bool {
		return at.suffix == "" || at.suffix == ".md" || IsData(at.suffix)
	})
})

// placeBySuffix returns the place whose files are named as this one is, or nil.
func placeBySuffix(file string) *place {
	for _, at := range tellingPlaces() {
		if strings.HasSuffix(file, at.suffix) {
			return at
		}
	}
	return nil
}

func kindBySuffix(file string) sdk.Kind {
	if at := placeBySuffix(file); at != nil {
		return at.kind
	}
	return ""
}

// suffix returns a file's extension, which for some clients has two parts.
func suffix(file string) string {
	if at := placeBySuffix(file); at != nil {
		return at.suffix
	}
	return path.Ext(file)
}

// isReadable reports whether a file in any folder for a kind of item can be such an item.
func isReadable(kind sdk.Kind, file string) bool {
	extension := path.Ext(file)
	return extension == ".md" || extension == ".toml" && kind == sdk.KindCommand || kindBySuffix(file) == kind
}

// isAside reports whether a file among items is plainly none.
func isAside(file string) bool {
	base := path.Base(file)
	return base[0] == '.' || strings.EqualFold(base, "README.md")
}

// isExtension reports whether the source is read as an extension, and not as a plugin.
func (r *reader) isExtension() bool {
	return r.hasFile(extensionManifest()) && !r.hasFile(EntryFile, referenceManifest())
}

// writtenFor returns the client whose conventions an item follows, or nil if nothing tells.
func (r *reader) writtenFor(it *item) *profile.Profile {
	if at := placeBySuffix(it.file); at != nil && (at.kind == it.kind || it.kind == sdk.KindAgent) {
		return at.client
	}
	if it.home != nil {
		return it.home.client
	}
	if r.isExtension() {
		return extensionClient()
	}
	return nil
}

// isNative reports whether an item lies in a place that its client's profile names, in the form that it gives.
func (it *item) isNative() bool {
	if it.home == nil || it.home.guessed || it.home.client == nil || it.home.kind != it.kind {
		return false
	}
	if it.home.suffix == "" {
		return path.Ext(it.file) == ".md"
	}
	return strings.HasSuffix(it.file, it.home.suffix)
}
