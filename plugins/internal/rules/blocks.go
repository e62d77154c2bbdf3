package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/internal/header"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/sdk"
)

const (
	// CodexBudget is how many bytes of a project's instructions Codex reads unless told otherwise.
	CodexBudget = 32 << 10
	// leastRoom is what rules may take even where the user's own text fills the budget.
	leastRoom = 8 << 10
	// markerSize allows for the comments around each block.
	markerSize = 256
)

type section struct {
	rule sdk.Rule
	text string
}

// blocks puts one block for each kit into an instruction file, or notes that another adapter does.
func blocks(site layout.Site, out *sdk.Output, place layout.Place) Written {
	readers := place.Serves & site.Clients
	own := len(site.Facts[place.Path].Text) + markerSize*len(site.Kits)
	var sections []section
	size := 0
	for _, rule := range site.Rules {
		var text string
		switch {
		case len(rule.Paths) == 0:
			text = Text(rule)
		case readers.Has(site.Globless()):
			text = Pointer(site, rule)
		default:
			continue
		}
		if len(rule.Paths) == 0 || site.Globless().Has(site.Self) {
			header.LoseSettings(out, rule.Item, site.Self.Name())
		}
		sections = append(sections, section{rule, text})
		size += len(text) + 2
	}
	if readers.Has(layout.Codex) && !site.User() {
		size = shrink(site, out, sections, size, max(CodexBudget-own, leastRoom))
	}

	written := Written{Place: place, Size: own + size}
	for start := 0; start < len(sections); {
		kit := sections[start].rule.Kit
		var texts []string
		var items []sdk.Item
		for ; start < len(sections) && sections[start].rule.Kit == kit; start++ {
			texts, items = append(texts, sections[start].text), append(items, sections[start].rule.Item)
		}
		text := strings.Join(texts, "\n\n") + "\n"
		if site.Writes(place) {
			out.Block(place.Path, kit, text, items...)
		} else {
			out.Share(items...)
		}
		// Codex reads one person's override in place of the team's file.
		if site.Self == layout.Codex && site.Facts[layout.OverrideFile].Ignored {
			out.LocalBlock(layout.OverrideFile, kit, text, items...)
		}
		written.Items = append(written.Items, items...)
	}
	return written
}

// shrink turns the longest rules into pointers until the rest fit the room, and returns their size.
func shrink(site layout.Site, out *sdk.Output, sections []section, size, room int) int {
	longest := make([]*section, len(sections))
	for i := range sections {
		longest[i] = &sections[i]
	}
	slices.SortStableFunc(longest, func(a, b *section) int { return cmp.Compare(len(b.text), len(a.text)) })
	for _, section := range longest {
		if size <= room {
			break
		}
		if pointer := Pointer(site, section.rule); len(pointer) < len(section.text) {
			size -= len(section.text) - len(pointer)
			section.text = pointer
			out.Lose(section.rule.Item, "the rule's text in every request", "Codex reads only 32 KiB of instructions, so the model is told to open the longest rules")
		}
	}
	return size
}
