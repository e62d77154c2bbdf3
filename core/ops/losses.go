package ops

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/wording"
)

// groupLosses joins an adapter's losses that differ only in their item.
func groupLosses(answer *project.Answer) (losses []Loss) {
	type cause struct{ what, why string }
	groups := map[cause]int{}
	for _, loss := range answer.Losses {
		i, known := groups[cause{loss.What, loss.Why}]
		if !known {
			i = len(losses)
			groups[cause{loss.What, loss.Why}] = i
			losses = append(losses, Loss{Adapter: answer.Name, What: loss.What, Why: loss.Why})
		}
		if items := losses[i].Items; len(items) == 0 || items[len(items)-1] != loss.Item {
			losses[i].Items = append(losses[i].Items, loss.Item)
		}
	}
	return losses
}

// JoinLosses makes one loss of those that several adapters share, and puts the losses of whole items first.
func JoinLosses(losses []Loss) []Loss {
	var whole, others []Loss
	for _, loss := range losses {
		list := &others
		if loss.What == sdk.WholeItem {
			list = &whole
		}
		isSame := func(other Loss) bool {
			return other.What == loss.What && other.Why == loss.Why && slices.Equal(other.Items, loss.Items)
		}
		if at := slices.IndexFunc(*list, isSame); at >= 0 {
			(*list)[at].Adapter += ", " + loss.Adapter
		} else {
			*list = append(*list, loss)
		}
	}
	return append(whole, others...)
}

// Concerns names a loss's first few items, and counts the rest.
func (l Loss) Concerns() string {
	const shown = 3
	// One more name takes no more room than "and 1 more".
	if len(l.Items) == shown+1 {
		return strings.Join(l.Items, ", ")
	}
	return wording.Some(l.Items, shown)
}

// Weight says how much a loss matters. The lowest matters most.
type Weight int

// The weights.
const (
	// LosesItem is for an item that a client does not get.
	LosesItem Weight = iota
	// LosesRestriction is for a limit that does not hold as written, and for something that the user must set.
	LosesRestriction
	LosesFeature
	LosesSpelling
)

// Weight judges a loss by its words, which are all that an adapter gives.
func (l Loss) Weight() Weight {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(l.What, word) })
	}
	switch {
	case l.What == sdk.WholeItem || l.What == "the server" || l.What == "the agent":
		return LosesItem
	case has("limit", "the tool", "MCP tools", "max-turns", "hook", "variable", "unset", "permission", "disallowed",
		profile.Manual) || strings.Contains(l.Why, "withheld"):
		return LosesRestriction
	case has("spelling", "as text", "name", "invoking it as", "own syntax", "the key"):
		return LosesSpelling
	}
	return LosesFeature
}

// keyPrefix starts the loss of a key that only another client gets.
const keyPrefix = "the key "

// FoldLosses makes few rows of many losses, with those that matter most first. A row may name an
// item that only some of its adapters lose, except where that item is lost as a whole.
func FoldLosses(losses []Loss) []Loss {
	type row struct{ adapters, whats, items []string }
	type key struct {
		weight            Weight
		what, why, detail string
	}
	fold := func(losses []Loss, keyOf func(Loss) key) []Loss {
		rows, order := map[key]*row{}, []key{}
		for _, loss := range losses {
			k := keyOf(loss)
			if rows[k] == nil {
				rows[k] = &row{}
				order = append(order, k)
			}
			r := rows[k]
			r.adapters = append(r.adapters, strings.Split(loss.Adapter, ", ")...)
			r.whats, r.items = append(r.whats, loss.What), append(r.items, loss.Items...)
		}
		slices.SortStableFunc(order, func(a, b key) int { return int(a.weight - b.weight) })
		folded := make([]Loss, len(order))
		for i, k := range order {
			r := rows[k]
			folded[i] = Loss{
				Adapter: strings.Join(distinct(r.adapters), ", "), What: joinWhats(distinct(r.whats)),
				Why: k.why, Items: distinct(r.items),
			}
		}
		return folded
	}
	acrossAdapters := fold(losses, func(l Loss) key {
		if l.Weight() == LosesItem {
			return key{l.Weight(), l.What, l.Why, strings.Join(l.Items, " ")}
		}
		return key{weight: l.Weight(), what: l.What, why: l.Why}
	})
	return fold(acrossAdapters, func(l Loss) key {
		switch {
		case l.Weight() == LosesItem:
			return key{l.Weight(), l.What, l.Why, l.Adapter}
		case strings.HasPrefix(l.What, keyPrefix):
			return key{weight: l.Weight(), what: keyPrefix, why: l.Why}
		}
		return key{weight: l.Weight(), why: l.Why, detail: l.Adapter}
	})
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// joinWhats lists several things, and says once what they all start with: "the keys a, b".
func joinWhats(whats []string) string {
	const shown = 5
	for _, prefix := range []string{keyPrefix, "the tool ", "the setting "} {
		isOther := func(what string) bool { return !strings.HasPrefix(what, prefix) }
		if len(whats) > 1 && !slices.ContainsFunc(whats, isOther) {
			for i, what := range whats {
				whats[i] = what[len(prefix):]
			}
			return strings.TrimSpace(prefix) + "s " + wording.Some(whats, shown)
		}
	}
	return wording.Some(whats, shown)
}
