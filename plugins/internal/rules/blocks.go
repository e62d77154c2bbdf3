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
func blocks(view layout.View, out *sdk.Output, place layout.Place) Written {
	readers := place.Serves & view.Clients
	own := len(view.Facts[place.Path].Text) + markerSize*len(view.Kits)
	var sections []section
	size := 0
	for _, rule := range view.Rules {
		var text string
		switch {
		case len(rule.Paths) == 0:
			text = Text(rule)
		case readers.Has(view.WithoutPathRules()):
			text = Pointer(view, rule)
		default:
			continue
		}
		if len(rule.Paths) == 0 || view.WithoutPathRules().Has(view.Self) {
			header.LoseSettings(out, rule.Item, view.Self.Name())
		}
		sections = append(sections, section{rule, text})
		size += len(text) + 2
	}
	if readers.Has(layout.Codex) && !view.User() {
		size = shrink(view, out, sections, size, max(CodexBudget-own, leastRoom))
	}

	written := Written{Place: place, Size: own + size}
	for start := 0; start < len(sections); {
		kit := sections[start].rule.Kit
		var texts []string
		var items []sdk.Item
		for ; start < len(sections) && sections[start].rule.Kit == kit; start++ {
			texts = append(texts, sections[start].text)
			items = append(items, sections[start].rule.Item)
		}
		text := strings.Join(texts, "\n\n") + "\n"
		if view.Writes(place) {
			out.Block(place.Path, kit, text, items...)
		} else {
			out.Share(items...)
		}
		// Codex reads one person's override in place of the team's file.
		if view.Self == layout.Codex && view.Facts[layout.OverrideFile].Ignored {
			out.LocalBlock(layout.OverrideFile, kit, text, items...)
		}
		written.Items = append(written.Items, items...)
	}
	return written
}

// shrink turns the longest rules into pointers until the rest fit the room, and returns their size.
func shrink(view layout.View, out *sdk.Output, sections []section, size, room int) int {
	longest := make([]*section, len(sections))
	for i := range sections {
		longest[i] = &sections[i]
	}
	slices.SortStableFunc(longest, func(a, b *section) int { return cmp.Compare(len(b.text), len(a.text)) })
	for _, section := range longest {
		if size <= room {
			break
		}
		if pointer := Pointer(view, section.rule); len(pointer) < len(section.text) {
			size -= len(section.text) - len(pointer)
			section.text = pointer
			out.Lose(section.rule.Item, "the rule's text in every request",
				"Codex reads only 32 KiB of instructions, so the model is told to open the longest rules")
		}
	}
	return size
}
