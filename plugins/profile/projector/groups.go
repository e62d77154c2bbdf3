package projector

import (
	"errors"
	"slices"

	"github.com/kit/kit/plugins/sdk"
)

// This file writes the items that have places of their own apart from the others. See [sdk.Group].

func (j *Job) allSkills() error {
	return inGroups(j, &j.Skills, sdk.ItemsOf(j.Skills), &j.Layout.Skills, j.skills)
}

func (j *Job) allCommands() error {
	return inGroups(j, &j.Commands, sdk.ItemsOf(j.Commands), &j.Layout.Commands, j.commands)
}

func (j *Job) allRules() error {
	return inGroups(j, &j.Rules, sdk.ItemsOf(j.Rules), &j.Layout.Rules, j.rules)
}

func (j *Job) allServers() error {
	return inGroups(j, &j.Servers, sdk.ItemsOf(j.Servers), &j.Layout.Servers, j.servers)
}

// inGroups calls write for the items in no group, and then for each group. During each call, the job has just
// those items and their places. list and placement point into the job, and items is what the list holds.
func inGroups[T any](j *Job, list *[]T, items []sdk.Item, placement *sdk.Placement, write func() error) error {
	if len(placement.Groups) == 0 {
		return write()
	}
	all, usual := *list, *placement
	defer func() { *list, *placement, j.group = all, usual, "" }()
	groupOf := map[string]string{}
	for _, group := range usual.Groups {
		for _, id := range group.Items {
			groupOf[id] = group.Name
		}
	}
	var faults []error
	for _, group := range slices.Concat([]sdk.Group{{Places: usual.Places, Misread: usual.Misread}}, usual.Groups) {
		var members []sdk.Item
		*list, j.group = nil, group.Name
		for i, item := range items {
			if groupOf[item.ID()] == group.Name {
				*list, members = append(*list, all[i]), append(members, item)
			}
		}
		open := slices.DeleteFunc(slices.Clone(group.Places), func(place sdk.Place) bool { return place.Filled })
		*placement = sdk.Placement{Places: open, Misread: group.Misread}
		isFilled := len(open) < len(group.Places)
		if isFilled {
			j.useFilled(group, members)
			j.reportCopies(open, members)
		}
		if len(members) > 0 && (!isFilled || writesAny(open)) {
			faults = append(faults, write())
		}
	}
	return errors.Join(faults...)
}

// useFilled gives the client a group's items from the place that has them already.
func (j *Job) useFilled(group sdk.Group, items []sdk.Item) {
	j.Out.Share(items...)
	for _, place := range group.Places {
		switch {
		case !place.Filled || !place.Unlisted || len(items) == 0:
		case place.Blocks:
			j.addToList(j.Profile.Instructions.List, place.Path, items...)
		default:
			for _, item := range items {
				j.addToList(j.Profile.Instructions.List, item.Source, item)
			}
		}
	}
}

// reportCopies tells of the rules that a client has already, and gets again from a file that others need them in.
func (j *Job) reportCopies(open []sdk.Place, items []sdk.Item) {
	for _, place := range open {
		for i, item := range items {
			if place.Blocks && !place.NamesRules && len(j.Rules[i].Paths) == 0 {
				j.Out.Lose(item, "getting a rule only once",
					"the client has the rule, and also reads "+place.Path+", which has a copy for other clients")
			}
		}
	}
}
