package layout

import (
	"slices"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// A skill that only a person may start must lie in no folder whose readers let their model start every skill.
// The clients that get their skills from such a folder get a manual one as a command.

func honoursManual(client *profile.Profile) bool {
	return client.Skills != nil && slices.Contains(client.Skills.Supports, profile.Manual)
}

// isFoundUnguarded reports whether a client that takes the skills in a site lets its model start a manual one.
func (u use) isFoundUnguarded(isCommands bool) bool {
	return slices.ContainsFunc(u.readers, func(r *reader) bool {
		finds := slices.Contains(u.served, r) || slices.Contains(slices.Concat(r.serves, r.sees), u.site)
		// A client may honour the key in its own commands, and in no other skill.
		asCommand := r == u.writer && r.Commands != nil && r.Commands.Form == profile.Skill && isCommands &&
			slices.Contains(r.Commands.Supports, profile.Manual)
		return finds && r.Skills != nil && !honoursManual(r.Profile) && !asCommand
	})
}

// TakesManualAsCommands reports whether a client has no folder of skills in which a manual one may lie.
func TakesManualAsCommands(l *sdk.Layout) bool {
	isGuarded := func(place sdk.Place) bool { return !place.IgnoresManual }
	return len(l.Skills.Places) > 0 && !slices.ContainsFunc(l.Skills.Places, isGuarded)
}

// keepManualSkillsTogether makes clients that share a folder of commands agree on the form of a manual skill.
// Otherwise one of them would wait for a command that the other never writes.
func (c *Clients) keepManualSkillsTogether(solution *Solution) {
	asCommands, withheld := map[string]bool{}, map[string]bool{}
	// A folder that is closed in one round may close others in the next.
	for range 2 * len(c.all) {
		for _, client := range c.all {
			l := solution.For[client.Name]
			getsThem := func(place sdk.Place) bool { return asCommands[place.Path] }
			mustAgree := slices.ContainsFunc(l.Commands.Places, getsThem)
			for i, place := range l.Skills.Places {
				withheld[place.Path] = withheld[place.Path] || place.IgnoresManual || mustAgree
				l.Skills.Places[i].IgnoresManual = withheld[place.Path]
			}
			for _, place := range l.Commands.Places {
				asCommands[place.Path] = asCommands[place.Path] || TakesManualAsCommands(l)
			}
		}
	}
}
