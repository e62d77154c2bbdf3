package projector

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// maxDescription is the length past which clients skip a skill.
const maxDescription = 1024

// commands gives the client every command, in its own syntax unless it shares a folder of skills with others.
func (j *Job) commands() error {
	b, places := j.Profile.Commands, j.Layout.Commands.Places
	if b == nil {
		j.loseAll(sdk.ItemsOf(j.Commands))
		return nil
	}
	if len(places) == 0 {
		for _, command := range j.Commands {
			j.Out.Lose(command.Item, sdk.WholeItem, "the client takes commands only as skills in "+b.Dir+
				", where other active clients would find them too")
		}
		return nil
	}
	place := places[max(0, slices.IndexFunc(places, func(place sdk.Place) bool { return place.Writes }))]
	syntax := prompt.SyntaxOf(b)
	if place.AsSkills {
		syntax = prompt.Syntax{}
	} else if j.adapter.Syntax != nil {
		syntax = *j.adapter.Syntax
	}
	syntax = syntax.Breaking(place.Triggers, syntax.Arguments)
	for _, command := range j.Commands {
		if command.Manual && !j.keepsManual(place) {
			j.Out.Lose(command.Item, sdk.WholeItem, whyWithheld)
			continue
		}
		j.loseReservedName(command.Item)
		if !place.Writes && slices.Contains(j.Layout.Commands.Misread, place.Path) {
			j.Out.Lose(command.Item, "a command in its own syntax",
				"the client shares "+place.Path+" with another, for which the file is written")
			continue
		}
		head := j.commandHeader(place, command)
		body := syntax.Body(j.Out, command)
		if !place.Writes {
			header.LoseSettings(j.Out, command.Item, j.Profile.Name)
			j.Out.Share(command.Item)
			continue
		}
		if err := j.WriteItem(b.Folder, command.Name, command.Item, head, body); err != nil {
			return err
		}
		if place.Metadata {
			const manual = true
			j.Out.Write(place.Path+"/"+command.Name+"/"+metadataFile, metadata(command.Item, manual), command.Item)
		}
	}
	return nil
}

// keepsManual reports whether only a person can start a manual command that lies in a place.
func (j *Job) keepsManual(place sdk.Place) bool {
	b := j.Profile.Commands
	return !place.IgnoresManual && (!b.OffersToModel || slices.Contains(b.Supports, profile.Manual))
}

func (j *Job) commandHeader(place sdk.Place, command sdk.Command) Header {
	b := j.Profile.Commands
	if b.Form == profile.Skill || place.AsSkills {
		return j.skillHeader(place, command)
	}
	var head Header
	head.Set("description", header.Describe(command.Item))
	if slices.Contains(b.Supports, profile.ArgumentHint) {
		head.Set(profile.ArgumentHint, command.ArgumentHint)
	}
	if !slices.Contains(b.Supports, profile.AllowedTools) {
		prompt.LoseApproval(j.Out, command.Item, command.AllowedTools)
	} else if len(command.AllowedTools) > 0 {
		head.Set(profile.AllowedTools, command.AllowedTools)
	}
	head.Set("model", prompt.Model(j.Out, command.Item, command.Model, b.Models...))
	if command.Manual && b.OffersToModel {
		head.Set(profile.Manual, true)
	}
	return head
}

// skillHeader returns the header of a skill that only a person invokes.
func (j *Job) skillHeader(place sdk.Place, command sdk.Command) Header {
	var head Header
	head.Set("name", command.Name)
	head.Set("description", header.Shorten(header.Describe(command.Item), maxDescription))
	head.Set(profile.ArgumentHint, command.ArgumentHint)
	head.Set(profile.Manual, true)
	for _, line := range place.HeaderKeys {
		key, value, _ := strings.Cut(line, ": ")
		head.Set(key, json.RawMessage(value))
	}
	prompt.LoseApproval(j.Out, command.Item, command.AllowedTools)
	prompt.Model(j.Out, command.Item, command.Model)
	skills := j.Profile.Skills
	isHonoured := skills != nil && slices.Contains(skills.Supports, profile.Manual)
	if !isHonoured && !slices.Contains(j.Profile.Commands.Supports, profile.Manual) {
		j.loseManual(command.Item)
	}
	return head
}
