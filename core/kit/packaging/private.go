package packaging

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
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
	s := sieve{files: files, layout: layoutOf(files), ownerOnly: ownerOnly(files)}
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
	servers := serverScrubber{files: files}
	for _, name := range doubtful {
		exposure := exposures[name]
		switch {
		case s.hasServers(name) && s.layout != pluginLayout:
			servers.add(serverSource{name: name, private: exposure == Private, onlyServers: true})
		case s.hasServers(name) && exposure != Tracked:
			servers.add(serverSource{name: name})
		case exposure == Private || s.layout == projectLayout && isClientSettings(name):
			dropped[name] = true
			leftOut.Add(diag.Warnf("left out: %s", s.whyPrivate(name)).In(files.Show(name)).
				WithFix("If the kit needs it and it holds no secret, add it to git where it is."))
		}
	}
	shared := servers.scrub().Without(func(f *tree.File) bool { return dropped[f.Path] })
	shared.LeftOut = append(leftOut, servers.notes...)
	return shared, nil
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
	if market != nil || pluginManifest(files) != "" || firstFile(files, extensionManifest, flowKitManifest) != "" {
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
}

// whyPrivate returns the reason to keep a file out unless it is shared already, or "".
func (s *sieve) whyPrivate(name string) string {
	switch {
	case secret.IsPersonalFile(name):
		return "a file of this name usually holds one person's keys or settings"
	case s.ownerOnly[name]:
		return "only you may read it"
	case isClientSettings(name) && !s.hasServers(name):
		return "it holds a client's settings for that folder"
	case s.layout == projectLayout && !s.isItemFile(name):
		return "it belongs to no item, and git does not track it"
	}
	return ""
}

// isItemFile reports whether a file of a project lies among its items, or is a document that they may link to.
func (s *sieve) isItemFile(name string) bool {
	if isClientFolder(s.files.Name) {
		top, _, _ := strings.Cut(name, "/")
		return top == "hooks" || slices.Contains(itemPlaces(), top)
	}
	_, isItem := ReaderOf(name)
	return isItem || name[0] != '.' && path.Ext(name) == ".md"
}

// hasServers reports whether servers are read from a file.
func (s *sieve) hasServers(name string) bool {
	base := path.Base(name)
	switch s.layout {
	case pluginLayout:
		names := []string{".mcp.json", "mcp.json", "plugin.json", extensionManifest}
		return slices.Contains(names, base) && (name == ".mcp.json" || !isClientSettings(name))
	case collectionLayout:
		return name == ".mcp.json"
	case projectLayout:
		return slices.Contains(ServerFiles(), name)
	}
	return false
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

// serverSource is a file that may hold servers.
type serverSource struct {
	name string
	// private means that only harmless values pass, and not all that do not look like secrets.
	private bool
	// onlyServers drops all else that the file holds, its comments too.
	onlyServers bool
}

// serverScrubber rewrites a tree's files of servers so that they hold references in place of secrets.
type serverScrubber struct {
	files    *tree.Tree
	sources  []serverSource
	scrubber secret.Scrubber
	notes    diag.List
}

func (s *serverScrubber) add(source serverSource) { s.sources = append(s.sources, source) }

func (s *serverScrubber) scrub() *tree.Tree {
	var rewritten []*tree.File
	dropped := map[string]bool{}
	// Shared files come first, because a value that one of them holds is no secret in the others.
	for _, private := range []bool{false, true} {
		for _, source := range s.sources {
			if source.private != private {
				continue
			}
			text, err := s.rewrite(source)
			if err != nil && source.onlyServers {
				// The snippet could be the very line with the secret.
				note := skipped("the MCP servers", s.files.Show(source.name), err)
				note.Snippet = ""
				s.notes.Add(note)
				dropped[source.name] = true
			} else if text != nil {
				rewritten = append(rewritten, s.files.File(source.name).WithContent(text))
			}
		}
	}
	return s.files.With(rewritten...).Without(func(f *tree.File) bool { return dropped[f.Path] })
}

// rewrite returns a file's new text, or nil if it stays as it is.
func (s *serverScrubber) rewrite(source serverSource) ([]byte, error) {
	top, err := readObject(s.files, source.name)
	if err != nil {
		return nil, err
	}
	wrapper, listed := serversIn(source.name, top)
	servers := map[string]json.RawMessage{}
	if listed != nil && json.Unmarshal(listed, &servers) != nil {
		return nil, diag.Errorf("they are not listed by name")
	}
	changed := false
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		settings, replaced, err := s.scrubber.Server(name, servers[name], source.private)
		if err != nil {
			return nil, err
		}
		servers[name], changed = settings, changed || replaced != nil
		s.notes.Add(replacementNotes(s.files.Show(source.name), name, replaced)...)
	}
	if !changed && !source.onlyServers {
		return nil, nil
	}
	if source.onlyServers && top["hooks"] != nil && wrapper != "" {
		s.notes.Add(diag.Warnf("skipped the hooks: they are that project's own").In(s.files.Show(source.name)))
	}
	if source.onlyServers || wrapper == "" {
		top = map[string]json.RawMessage{}
	}
	top[cmp.Or(wrapper, "mcpServers")], _ = json.Marshal(servers) // It holds JSON that was just read.
	text, err := json.MarshalIndent(top, "", "  ")
	return append(text, '\n'), err
}

// replacementNotes tells the user which variables to set for one server.
func replacementNotes(file, server string, replaced []secret.Replacement) (notes diag.List) {
	for _, r := range replaced {
		why := "is not known to be harmless"
		if r.LooksSecret {
			why = "looks like a secret"
		}
		if r.StartsServer {
			notes.Add(diag.Warnf("%s of MCP server %q %s, so the kit takes it from the variable %s",
				r.Place, server, why, r.Variable).In(file))
		}
	}
	return notes
}
