package projector

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// metadataFile is the file in a skill from which Codex takes what its picker shows, and who may invoke the skill.
const metadataFile = profile.SkillMetadata

// skills gives the client every skill.
func (j *Job) skills() error {
	places := j.Layout.Skills.Places
	if len(places) == 0 {
		j.loseAll(sdk.ItemsOf(j.Skills))
		return nil
	}
	spellings := j.spellingsByPlace(places)
	for _, skill := range j.Skills {
		places := places
		if skill.Manual {
			places = slices.DeleteFunc(slices.Clone(places), func(place sdk.Place) bool { return place.IgnoresManual })
		}
		if len(places) == 0 {
			j.giveAsCommand(skill)
			continue
		}
		for _, place := range j.placeUnfilled(places, skill) {
			if place.Writes {
				j.copySkill(place, skill, spellings[place.Path])
			}
		}
		if !writesAny(places) {
			j.Out.Share(skill.Item)
		}
		j.loseExtras(skill)
		j.loseFeatures(places, skill)
		j.loseSpellings(places, skill)
		j.loseReservedName(skill.Item)
		header.LoseSettings(j.Out, skill.Item, j.Profile.Name)
	}
	return nil
}

func writesAny(places []sdk.Place) bool {
	return slices.ContainsFunc(places, func(place sdk.Place) bool { return place.Writes })
}

func (j *Job) copySkill(place sdk.Place, skill sdk.Skill, readers []prompt.Spellings) {
	folder := place.Path + "/" + skill.Name
	var oldAndNew []string
	if j.namesItsFolder(skill) && !j.IsUser() {
		oldAndNew = []string{skillFolderVariable(), folder}
	}
	notes := ""
	for _, spellings := range readers {
		notes += spellings.Notes(skill.Item, skill.Mentions)
	}
	j.Out.CopySkillWithNotes(folder, skill, notes, oldAndNew...)
	// The project's own skills get no file that they can do without.
	if place.Metadata && !slices.Contains(skill.Files, metadataFile) && (j.group == "" || skill.Manual) {
		j.Out.Write(folder+"/"+metadataFile, metadata(skill.Item, skill.Manual), skill.Item)
	}
}

func (j *Job) loseExtras(skill sdk.Skill) {
	b := j.Profile.Skills
	if !slices.Contains(b.Supports, profile.AllowedTools) {
		prompt.LoseApproval(j.Out, skill.Item, skill.AllowedTools)
	}
	if skill.InlineShell && !slices.Contains(b.Supports, profile.InlineShell) {
		j.Out.Lose(skill.Item, "running inline shell", "the client shows a skill to its model as it is written")
	}
	if b.Nested && slices.ContainsFunc(skill.Files, isNestedSkill) {
		j.Out.Lose(skill.Item, "a SKILL.md in a subfolder as a plain file", "the client takes it for one more skill")
	}
	// Such text cannot be escaped here, as all clients get one copy.
	if b.EndsAtDashes && strings.Contains(skill.Description, "---") {
		j.Out.Lose(skill.Item, "a skill with --- in its description",
			"the client ends the header there, and may skip the skill; reword the description")
	}
	const what = "a $ and a digit as text in a skill"
	isBare := func(word string) bool { return strings.Trim(word[1:], "0123456789") == "" }
	switch {
	case b.Dollars == profile.DollarsFilled && len(skill.Numbered) > 0:
		j.Out.Lose(skill.Item, what,
			j.Profile.ShortName+" puts an argument there when a person invokes the skill, and has no escape")
	case b.Dollars == profile.DollarsFilledUnlessEscaped && slices.ContainsFunc(skill.Numbered, isBare):
		j.Out.Lose(skill.Item, what, `the client puts an argument there, counting from zero, unless the skill says \$1`)
	}
}

// giveAsCommand gives the client a manual skill as a command, since some model could start it as a skill.
func (j *Job) giveAsCommand(skill sdk.Skill) {
	if j.Profile.Commands == nil {
		j.Out.Lose(skill.Item, sdk.WholeItem, whyWithheld)
		return
	}
	j.Commands = append(j.Commands, sdk.Command{
		Item: skill.Item, Body: skill.AsCommand, AllowedTools: skill.AllowedTools, Manual: true,
	})
	for _, feature := range skill.Features {
		if feature != skillFolderVariable() {
			j.Out.Lose(skill.Item, featureName(feature),
				"the skill is given as a command, so that no client's model can start it")
		}
	}
}

const whyWithheld = "only a person may start it, and the model of some client could start it from there"

// skillFolderVariable is how a skill names its own folder.
func skillFolderVariable() string { return clients.Reference().Skills.Variables[0] }

// namesItsFolder reports whether a skill has a variable for its folder that the client does not fill in.
func (j *Job) namesItsFolder(skill sdk.Skill) bool {
	variable := skillFolderVariable()
	return slices.Contains(skill.Features, variable) && !slices.Contains(j.Profile.Skills.Variables, variable)
}

// loseFeatures reports what a skill asks of the client that it was written for, and this one does not do.
func (j *Job) loseFeatures(places []sdk.Place, skill sdk.Skill) {
	reference := clients.Reference()
	isReferences := func(place sdk.Place) bool {
		return j.Active(reference.Name) && slices.Contains(reference.Skills.Reads, place.Path)
	}
	for _, feature := range skill.Features {
		switch b := j.Profile.Skills; {
		case slices.Contains(b.Features, feature) || slices.Contains(b.Variables, feature):
		case feature == skillFolderVariable() && !j.IsUser() && !slices.ContainsFunc(places, isReferences):
			// The copy has the folder in the variable's place.
		default:
			j.Out.Lose(skill.Item, featureName(feature), "the client does not act on it in a skill")
		}
	}
}

func featureName(feature string) string {
	if strings.HasPrefix(feature, "$") {
		return "the variable " + feature
	}
	return "the key " + strconv.Quote(feature)
}

func isNestedSkill(file string) bool { return strings.HasSuffix(file, "/SKILL.md") }

func (j *Job) loseManual(item sdk.Item) {
	j.Out.Lose(item, profile.Manual, "the client offers every skill to its model")
}

// loseReservedName reports a clash and keeps the item's name, since texts refer to it by that.
func (j *Job) loseReservedName(item sdk.Item) {
	if j.Profile.Commands != nil && slices.Contains(j.Profile.Commands.Reserved, item.Name) {
		j.Out.Lose(item, "a name of its own",
			"the client has a built-in command of that name, and offers only one of the two; "+
				"rename the item to keep both")
	}
}

// metadata returns the content of [metadataFile].
func metadata(item sdk.Item, manual bool) []byte {
	summary := header.Shorten(strings.Join(strings.Fields(header.Describe(item)), " "), 64)
	text := "interface:\n"
	text += "  display_name: " + header.Quote(item.Name) + "\n"
	text += "  short_description: " + header.Quote(summary) + "\n"
	if manual {
		text += "policy:\n  allow_implicit_invocation: false\n"
	}
	return []byte(text)
}
