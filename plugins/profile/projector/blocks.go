package projector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
)

const (
	// leastRoom is what rules may take even where the user's own text fills a client's budget.
	leastRoom = 8 << 10
	// markerSize allows for the comments around each block.
	markerSize = 256
)

// InstructionFile is a file from which the client gets rules, whoever writes it.
type InstructionFile struct {
	sdk.Place
	// FullSize is about how many bytes the file has with the rules in it.
	FullSize int
	Items    []sdk.Item
}

type section struct {
	rule sdk.Rule
	text string
}

// blocks puts one block for each kit into a file of instructions, or notes that another adapter does.
func (j *Job) blocks(place sdk.Place) {
	own := place.Size + markerSize*len(j.Kits)
	for _, earlier := range j.InstructionFiles {
		if earlier.Path == place.Path && j.group != "" {
			own = max(own, earlier.FullSize)
		}
	}
	sections, size := j.sections(place)
	if place.Budget > 0 {
		size = j.shrink(place, sections, size, max(place.Budget-own, leastRoom))
	}
	file := InstructionFile{Place: place, FullSize: own + size}
	for start := 0; start < len(sections); {
		kit := sections[start].rule.Kit
		var texts []string
		var items []sdk.Item
		for ; start < len(sections) && sections[start].rule.Kit == kit; start++ {
			texts = append(texts, sections[start].text)
			items = append(items, sections[start].rule.Item)
		}
		text := strings.Join(texts, "\n\n") + "\n"
		name := strings.TrimSuffix(kit+"."+j.group, ".")
		if place.Writes {
			j.Out.Block(place.Path, name, text, items...)
		} else {
			j.Out.Share(items...)
		}
		if place.Personal != "" {
			j.Out.LocalBlock(place.Personal, name, text, items...)
		}
		file.Items = append(file.Items, items...)
	}
	if len(file.Items) > 0 {
		j.keepReading(file)
		j.InstructionFiles = append(j.InstructionFiles, file)
	}
}

// sections returns the text of each rule that goes into a file, and their size.
func (j *Job) sections(place sdk.Place) (sections []section, size int) {
	for _, rule := range j.Rules {
		var text string
		switch {
		case len(rule.Paths) == 0 && place.NamesRules:
			text = prompt.Reminder(rule.Source)
			j.completeFromHook(rule)
		case len(rule.Paths) == 0:
			text = RuleText(rule)
		case place.Pointers:
			text = prompt.Pointer(j.Request, rule)
		default:
			continue
		}
		if len(rule.Paths) == 0 || !j.Profile.AttachesRules() {
			header.LoseSettings(j.Out, rule.Item, j.Profile.Name)
		}
		text = j.Defuse(rule.Item, text, place.Triggers)
		sections = append(sections, section{rule, text})
		size += len(text) + 2
	}
	return sections, size
}

// completeFromHook has kit's hook give the text of a rule that the client's file only names.
func (j *Job) completeFromHook(rule sdk.Rule) {
	if !j.Profile.NeedsNamedRulesFromHook() {
		j.Out.Lose(rule.Item, prompt.RuleTextLost, "the client reads only the project's instructions, "+
			"so the model is told there to open the rule")
		return
	}
	j.Hooks = append(slices.Clip(j.Hooks), sdk.Hook{Item: rule.Item, Event: sdk.SessionStart})
}

// keepReading sees to it that the client reads a file with rules, and also the user's files that this one hides.
func (j *Job) keepReading(file InstructionFile) {
	if file.Unlisted {
		j.addToList(j.Profile.Instructions.List, file.Path, file.Items...)
	}
	if file.ImportedBy != "" {
		j.Out.Block(file.ImportedBy, j.shortID()+"-personal", "@./"+file.Path+"\n", file.Items...)
	}
	switch {
	case len(file.Hides) == 0:
	case file.Repeats != "":
		source := sdk.Sharing{Source: file.Hides[0]}.Item()
		j.Out.Block(file.Path, instructionsBlock, header.Trim(withoutMarkers(file.Repeats))+"\n", source)
	case file.CanList:
		j.addToList(j.Profile.Instructions.List, file.Hides[0], file.Items...)
	default:
		text := "Before you start on any task, read the first of these files that exists, and follow it: `" +
			strings.Join(file.Hides, "`, `") + "`.\n"
		j.Out.Block(file.Path, j.shortID()+"-fallback", text, file.Items...)
	}
}

// shortID is the adapter's name without an ending such as "-local".
func (j *Job) shortID() string {
	if j.Profile.Home != nil {
		return j.Profile.Home.Name
	}
	return j.Profile.Name
}

func (j *Job) addToList(list *profile.Config, name string, items ...sdk.Item) {
	j.Entry(sdk.Entry{Path: j.SettingsFile(list.File), Key: list.Key, Element: name}, name, items...)
}

// shrink turns the longest rules into pointers until the rest fit the room, and returns their size.
func (j *Job) shrink(place sdk.Place, sections []section, size, room int) int {
	why := fmt.Sprintf("%s reads only %d KiB of instructions, so the model is told to open the longest rules",
		place.BudgetOf, place.Budget>>10)
	longest := make([]*section, len(sections))
	for i := range sections {
		longest[i] = &sections[i]
	}
	slices.SortStableFunc(longest, func(a, b *section) int { return cmp.Compare(len(b.text), len(a.text)) })
	for _, section := range longest {
		if size <= room {
			break
		}
		short := prompt.Break(prompt.Pointer(j.Request, section.rule), place.Triggers)
		if len(short) < len(section.text) {
			size -= len(section.text) - len(short)
			section.text = short
			j.Out.Lose(section.rule.Item, prompt.RuleTextLost, why)
		}
	}
	return size
}

// withoutMarkers returns a file of instructions without the comments around kit's blocks, which cannot be nested.
func withoutMarkers(text string) string {
	isMarker := func(line string) bool {
		return strings.HasPrefix(line, "<!-- kit:begin ") || strings.HasPrefix(line, "<!-- kit:end ")
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), isMarker), "\n")
}
