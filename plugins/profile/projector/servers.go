package projector

import (
	"errors"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/servers"
	"github.com/kit/kit/plugins/sdk"
)

func (j *Job) servers() error {
	b, places := j.Profile.MCP, j.Layout.Servers.Places
	if len(places) == 0 {
		j.loseAll(sdk.ItemsOf(j.Servers))
		return nil
	}
	write := j.adapter.Server
	if write == nil {
		write = (*Job).WriteServer
	}
	var faults []error
	for _, server := range j.Servers {
		for _, place := range places {
			if !place.Writes {
				continue
			}
			if fitted, fits := servers.Fit(j.Out, b, place, server); fits {
				faults = append(faults, write(j, place, fitted))
			}
		}
		if !writesAny(places) {
			j.shareServer(places[0], server)
		}
	}
	if file := j.SettingsFile(b.File); slices.Contains(j.edited, file) {
		j.Require(file, b.Requires)
	}
	return errors.Join(faults...)
}

// shareServer notes that the client gets a server from another's file, unless it cannot read it there.
func (j *Job) shareServer(place sdk.Place, server sdk.Server) {
	// The writer may know defaults where this client does not, so the entry is judged as the writer may spell it.
	const why = "the client shares the file with another, for which the entry is written"
	if j.Profile.MCP.VariableDefault == "" && servers.HasRemoteDefault(server) {
		j.Out.Lose(server.Item, "the default of a variable", why)
	}
	if server.Settings[j.Profile.Name] != "" {
		j.Out.Lose(server.Item, "settings for "+j.Profile.Name, why)
	}
	server, fits := servers.Fit(j.Out, j.Profile.MCP, place, server)
	if !fits {
		return
	}
	// Even in a plain file, a remote server has references, since its secret can come in no other way.
	if slices.Contains(j.Layout.Servers.Misread, place.Path) {
		withoutReferences := *j.Profile.MCP
		withoutReferences.Variable = ""
		if _, obstacle := servers.Entry(&withoutReferences, server, place.Plain); obstacle != "" {
			j.Out.Lose(server.Item, "the server", obstacle)
			return
		}
	}
	j.Out.Share(server.Item)
}

// WriteServer puts a server into a file, as the client's profile says.
func (j *Job) WriteServer(place sdk.Place, server sdk.Server) error {
	b := j.Profile.MCP
	entry, obstacle := servers.Entry(b, server, place.Plain)
	misread := j.Layout.Servers.Misread
	switch {
	case obstacle == "":
		j.serverEntry(place, server, append(entry, servers.Options(j.Out, j.Profile, server)...))
		return nil
	case len(misread) == 0 || !b.Merges:
	case b.Off != nil:
		j.serverEntry(place, server, b.Off.Fill(profile.Slots{profile.SlotName: servers.Name(server)}))
	default:
		obstacle += "; it may try the entry in " + strings.Join(misread, " or ") + ", and fail"
	}
	j.Out.Lose(server.Item, "the server", obstacle)
	return nil
}

func (j *Job) serverEntry(place sdk.Place, server sdk.Server, entry profile.Object) {
	b, name := j.Profile.MCP, servers.Name(server)
	at := sdk.Entry{Path: place.Path, Key: append(slices.Clip(b.Key), name)}
	if b.Listed {
		at.Key, at.Element, at.ElementKey = b.Key, name, b.NameKey()
	}
	j.Entry(at, entry, server.Item)
}

// SettingsFile returns the file to edit in place of one of the profile's. Where the client's servers
// are in that file, the user may have it under another name, such as one that ends in .jsonc.
func (j *Job) SettingsFile(name string) string {
	if b := j.Profile.MCP; b != nil && b.File == name {
		for _, other := range b.ReadsFirst {
			if other == name {
				break
			}
			if path := j.Profile.RootPath(other); j.Exists(path) {
				return path
			}
		}
	}
	return j.Profile.RootPath(name)
}
