package projector

import (
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/servers"
	"github.com/kit/kit/plugins/profile/userfile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
)

// keepHiddenServers copies the user's servers into a new file that another client needs, if this client
// stops reading theirs once that file exists.
func (j *Job) keepHiddenServers() error {
	if len(j.Servers) == 0 {
		return nil
	}
	places := j.Layout.Servers.Places
	if len(j.Layout.Servers.Groups) > 0 {
		places = j.placesInUse()
	}
	for _, place := range places {
		j.loseIgnoredServers(place.Path)
		for _, name := range place.Hides {
			if err := j.repeatServers(j.Profile.RootPath(name), place.Path); err != nil {
				return err
			}
		}
	}
	return nil
}

// loseIgnoredServers reports the files that a new one hides, and that kit may not copy from.
func (j *Job) loseIgnoredServers(file string) {
	chain := j.Profile.MCP.ReadsFirst
	at := slices.Index(chain, file)
	if at < 0 || j.Exists(file) || j.Facts[file].Ignored {
		return
	}
	for _, name := range chain[at+1:] {
		if j.Facts[name].Ignored {
			j.Out.Lose(j.Servers[0].Item, "your own servers in "+name, j.Profile.ShortName+" reads "+file+
				" instead, and kit copies nothing that git ignores; move them to the client's file in your home")
		}
	}
}

func (j *Job) repeatServers(from, to string) error {
	key := j.Profile.MCP.Key
	hidden := userfile.ObjectAt(j.Facts[from].Text, key)
	for _, server := range j.Servers {
		delete(hidden, servers.Name(server))
	}
	var scrubber secret.Scrubber
	for _, name := range slices.Sorted(maps.Keys(hidden)) {
		settings, replaced, err := scrubber.Server(name, hidden[name], false)
		if err != nil {
			return err
		}
		for _, r := range replaced {
			j.Out.Lose(j.Servers[0].Item, r.Place+" of your server "+header.Quote(name),
				"it looks like a secret, so its copy in "+to+" takes it from the variable "+r.Variable)
		}
		j.Entry(sdk.Entry{Path: to, Key: append(slices.Clip(key), name), Default: true}, settings)
	}
	return nil
}

// placesInUse lists each place that some server is written to, once.
func (j *Job) placesInUse() (places []sdk.Place) {
	grouped := 0
	for _, group := range j.Layout.Servers.Groups {
		grouped += len(group.Items)
		places = append(places, group.Places...)
	}
	if grouped < len(j.Servers) {
		places = append(places, j.Layout.Servers.Places...)
	}
	places = slices.DeleteFunc(places, func(place sdk.Place) bool { return place.Filled })
	slices.SortStableFunc(places, func(a, b sdk.Place) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(places, func(a, b sdk.Place) bool { return a.Path == b.Path })
}
