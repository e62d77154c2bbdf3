package packaging

import (
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk/secret"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// serverSource is a file that may hold servers.
type serverSource struct {
	name string
	// private means that only harmless values pass, and not all that do not look like secrets.
	private bool
	// onlyServers drops all else that the file holds, its comments too. A shared file keeps its permission rules.
	onlyServers bool
}

// serverScrubber rewrites a tree's files of servers so that they hold references in place of secrets.
type serverScrubber struct {
	files *tree.Tree
	// places is nil unless the files are a project's.
	places   *Places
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
	var dialect *profile.MCP
	if s.places != nil {
		dialect = s.places.serverDialect(source.name)
	}
	keys, listed := serversIn(dialect, source.name, top)
	servers, err := serversByName(dialect, listed)
	if err != nil {
		return nil, err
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
	if source.onlyServers && top["hooks"] != nil && len(keys) > 0 {
		s.notes.Add(diag.Warnf("skipped the hooks: they are that project's own").In(s.files.Show(source.name)))
	}
	// A client's file of settings has much else, which is that project's own. A file of servers should not.
	if source.onlyServers && len(keys) == 1 && strings.HasSuffix(source.name, clients.UsualServerFile) {
		for _, key := range keysBesideServers(top, keys[0]) {
			s.notes.Add(unknownKey(s.files.Show(source.name), key))
		}
	}
	if source.onlyServers || len(keys) != 1 {
		top = s.places.onlyPermissions(source.name, top)
	}
	if source.private && len(s.places.onlyPermissions(source.name, top)) > 0 {
		top = object{}
		s.notes.Add(diag.Warnf("skipped the permission rules: git does not track their file").
			In(s.files.Show(source.name)).WithFix("To share them, add the file to git."))
	}
	if keys == nil {
		keys = []string{usualServersKey}
	}
	if len(keys) == 0 {
		return encodeObject(source.name, servers)
	}
	top[keys[0]] = nested(keys[1:], textcodec.PlainJSON(servers))
	return encodeObject(source.name, top)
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
	if notes != nil {
		notes[len(notes)-1].Fix = "Set each variable to the whole value that it stands for. " +
			"To share a value, write it in the kit, or add its file to git first."
	}
	return notes
}
