package packaging

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
)

// Exposure is how far a file is shared already.
type Exposure int

const (
	// Private files reach a commit only if kit takes them there.
	Private Exposure = iota
	// Committable files are not tracked yet, and the commit that takes kit's output would take them too.
	Committable
	// Tracked files are in a repository.
	Tracked
)

// Exposer tells the exposure of files. It may start git, so it is called only for files that matter.
type Exposer func(names []string) (map[string]Exposure, error)

// WithoutPrivate returns the part of a folder that a project may commit, and notes the rest in [tree.Tree.LeftOut].
//
// A kit or a plugin is written to be shared, so it loses only files that are plainly someone's own, and values that
// look like secrets. A project was not, so it gives its items and servers, and little else that is not shared yet.
func WithoutPrivate(files *tree.Tree, expose Exposer) (*tree.Tree, error) {
	s := sieve{layout: layoutOf(files), ownerOnly: ownerOnly(files)}
	switch s.layout {
	case projectLayout:
		s.places = BuiltInPlaces()
		files = withoutSecretRules(files, s.places.permissions)
	case pluginLayout:
		files = withoutSecretRules(files, pluginPermissionPlaces())
	}
	s.files = files
	var doubtful []string
	for _, f := range files.Files {
		if s.whyPrivate(f.Path) != "" || s.hasServers(f.Path) {
			doubtful = append(doubtful, f.Path)
		}
	}
	if doubtful == nil {
		return files, nil
	}
	exposures, err := expose(doubtful)
	if err != nil {
		return nil, err
	}
	leftOut, dropped := files.LeftOut, map[string]bool{}
	servers := serverScrubber{files: files, places: s.places}
	for _, name := range doubtful {
		exposure := exposures[name]
		switch {
		case s.hasServers(name) && s.layout != pluginLayout:
			private := exposure == Private
			servers.add(serverSource{name: name, private: private, onlyServers: private || s.looksSecret(name)})
		case s.hasServers(name) && exposure != Tracked:
			servers.add(serverSource{name: name})
		case exposure == Private:
			dropped[name] = true
			leftOut.Add(diag.Warnf("left out: %s", s.whyPrivate(name)).In(files.Show(name)).
				WithFix("If the kit needs it and it holds no secret, add it to git where it is."))
		case s.layout == projectLayout && isClientSettings(name) && s.looksSecret(name):
			dropped[name] = true
			leftOut.Add(diag.Warnf("left out: these settings set variables, or may hold a secret").In(files.Show(name)).
				WithDetail("kit takes no settings and no hooks from a project, so no item is lost."))
		}
	}
	shared := servers.scrub().Without(func(f *tree.File) bool { return dropped[f.Path] })
	shared.LeftOut = slices.Concat(leftOut, servers.notes)
	return shared, nil
}

// IsProjectsOwn reports whether a folder holds what a project or a person uses, and nothing that was made
// to be handed out. place is the folder's path in its repository.
func IsProjectsOwn(files *tree.Tree, place string) bool {
	return slices.ContainsFunc(strings.Split(place, "/"), isClientFolder) || layoutOf(files) == projectLayout
}

// layout is what a folder was made for.
type layout int

const (
	// kitLayout has a kit.hcl, so none of its JSON files is read.
	kitLayout layout = iota
	// pluginLayout has another tool's manifest.
	pluginLayout
	// collectionLayout has items and no manifest.
	collectionLayout
	// projectLayout has its items in the clients' folders, or is such a folder itself.
	projectLayout
)

func layoutOf(files *tree.Tree) layout {
	if files.File(manifest.FileName) != nil {
		return kitLayout
	}
	market, _ := ReadMarketplace(files) // Its reader reports a fault.
	hasManifest := pluginManifest(files) != "" || firstFile(files, extensionManifest(), flowKitManifest) != ""
	if market != nil || hasManifest || isAPMPackage(files) {
		return pluginLayout
	}
	r := newReader(files)
	_ = r.published() // It only looks for items here, and the real reading reports faults.
	if r.project || isClientFolder(files.Name) {
		return projectLayout
	}
	return collectionLayout
}

// sieve knows which files of a folder may be private.
type sieve struct {
	files     *tree.Tree
	layout    layout
	ownerOnly map[string]bool
	// places is nil unless the layout is a project's.
	places *Places
	// itemText is the Markdown of all items, which is read on first use.
	itemText []byte
}

// whyPrivate returns the reason to keep a file out unless it is shared already, or "".
func (s *sieve) whyPrivate(name string) string {
	switch {
	case secret.IsPersonalFile(name):
		// With the name in it, the note is not folded into a count.
		return "a file named " + path.Base(name) + " usually holds one person's keys or settings"
	case secret.MayHoldKey(name) && secret.HoldsKey(s.read(name)):
		return path.Base(name) + " holds a private key"
	case s.ownerOnly[name]:
		return "only you may read " + path.Base(name)
	case s.isSettings(name) && !s.hasServers(name):
		return "it holds a client's settings for that folder"
	case s.layout == projectLayout && s.isAgentWithSecrets(name):
		return "the agent has servers of its own, whose settings may hold a secret"
	case s.layout == projectLayout && !s.isItemFile(name):
		return "it belongs to no item, and git does not track it"
	}
	return ""
}

// isSettings is [isClientSettings] that also knows the clients of the workspace.
func (s *sieve) isSettings(name string) bool {
	return isClientSettings(name) || s.places != nil && s.places.find(sdk.KindServer, name) != nil
}

func (s *sieve) read(name string) []byte {
	data, _ := s.files.File(name).Read() // A file that cannot be read fails when it is hashed.
	return data
}

// looksSecret reports whether a file of settings looks as if it holds a secret, or sets variables, which often are.
func (s *sieve) looksSecret(name string) bool {
	text := string(s.read(name))
	isServersOnly := s.hasServers(name) && isEstablished(name)
	return secret.Suspect(text) || !isServersOnly && strings.Contains(text, "env")
}

// isAgentWithSecrets reports whether a file is an agent that gives variables or keys to servers of its own.
func (s *sieve) isAgentWithSecrets(name string) bool {
	if at := s.places.itemPlace(s.inProject(name)); at == nil || at.kind != sdk.KindAgent {
		return false
	}
	for _, key := range []string{"mcpServers", "mcp_servers", "mcp-servers"} {
		if _, settings, has := strings.Cut(string(s.read(name)), key); has {
			settings, _, _ = strings.Cut(settings, "\n---")
			return IsData(name) || secret.Suspect(settings) || strings.Contains(settings, "env")
		}
	}
	return false
}

// inProject returns the path that a file has in its project, also if the files are those of a client's folder.
func (s *sieve) inProject(name string) string {
	if isClientFolder(s.files.Name) {
		return s.files.Name + "/" + name
	}
	return name
}

// isItemFile reports whether a file of a project lies among its items, or is a document that one of them names.
func (s *sieve) isItemFile(name string) bool {
	if isClientFolder(s.files.Name) {
		top, _, _ := strings.Cut(name, "/")
		_, isItem := s.places.ReaderOf(s.inProject(name))
		return isItem || top == "hooks" || IsUsualFolder(top) || isInstructionsName(name)
	}
	if _, isItem := s.places.ReaderOf(name); isItem || path.Ext(name) != ".md" {
		return isItem
	}
	if s.itemText == nil {
		s.itemText = []byte{}
		for _, f := range s.files.Files {
			if _, isItem := s.places.ReaderOf(f.Path); isItem && path.Ext(f.Path) == ".md" {
				s.itemText = append(s.itemText, s.read(f.Path)...)
			}
		}
	}
	return bytes.Contains(s.itemText, []byte("../"+name+")"))
}

// hasServers reports whether servers are read from a file.
func (s *sieve) hasServers(name string) bool {
	base := path.Base(name)
	switch s.layout {
	case pluginLayout:
		names := []string{referenceServers(), clients.UsualServerFile, plainManifest, extensionManifest()}
		isOneFolders := isClientSettings(name) && strings.Count(name, "/") < 2
		return slices.Contains(names, base) && (slices.Contains(clients.PluginServerFiles(), name) || !isOneFolders)
	case collectionLayout:
		return name == referenceServers()
	case projectLayout:
		return s.places.find(sdk.KindServer, name) != nil && (isEstablished(name) || s.mayListServers(name))
	}
	return false
}

// mayListServers is false for a file of settings that plainly has no servers.
func (s *sieve) mayListServers(name string) bool {
	top, err := readObject(s.files, name)
	_, listed := serversIn(s.places.serverDialect(name), name, top)
	return err != nil || listed != nil
}

// ownerOnly returns the data files that their owner has closed to others, in a folder where other files are open.
// Texts and programs do not count, since some editors save every file that way.
func ownerOnly(files *tree.Tree) map[string]bool {
	if !slices.ContainsFunc(files.Files, func(f *tree.File) bool { return !f.OwnerOnly }) {
		return nil
	}
	closed := map[string]bool{}
	for _, f := range files.Files {
		isText := slices.Contains([]string{".md", ".mdc", ".hcl", ".tmpl"}, path.Ext(f.Path))
		if f.OwnerOnly && !f.Executable && !isText {
			closed[f.Path] = true
		}
	}
	return closed
}
