package projector

import (
	"slices"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// A skill may tell a person to run "/build", which some clients spell in another way. Its copy then ends with
// a note for each such client that reads the copy.

// spellingsByPlace returns, for each folder of skills, the spellings of the clients whose notes go into it.
func (j *Job) spellingsByPlace(places []sdk.Place) map[string][]prompt.Spellings {
	spellings := map[string][]prompt.Spellings{}
	for _, place := range places {
		if !place.Writes {
			continue
		}
		spellings[place.Path] = []prompt.Spellings{prompt.SpellingsIn(j.Profile, j.Request)}
		for _, other := range clients.All() {
			if other.Name != j.Profile.Name && j.Active(other.Name) && getsNotes(other, place) {
				spellings[place.Path] = append(spellings[place.Path], prompt.SpellingsIn(other, j.Request))
			}
		}
	}
	return spellings
}

// getsNotes reports whether a client gets its notes in a folder that another adapter writes. client may be nil.
func getsNotes(client *profile.Profile, place sdk.Place) bool {
	return client != nil && client.Skills != nil && slices.Contains(client.Skills.Reads, place.Path)
}

func (j *Job) loseSpellings(places []sdk.Place, skill sdk.Skill) {
	hasNotes := func(place sdk.Place) bool { return place.Writes || getsNotes(clients.Named(j.Profile.Name), place) }
	if len(skill.Mentions) == 0 || slices.ContainsFunc(places, hasNotes) {
		return
	}
	if prompt.SpellingsIn(j.Profile, j.Request).Notes(skill.Item, skill.Mentions) != "" {
		j.Out.Lose(skill.Item, "the spelling of the commands that it names",
			"the client starts them in another way, and shares another client's copy")
	}
}
