package ops

import (
	"cmp"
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

// KitsWith lists the kits whose items some losses concern.
func KitsWith(losses []Loss) (ids []string) {
	for _, loss := range losses {
		for _, item := range loss.Items {
			// The project's own instructions are in no kit.
			if kitOf(item) != "." {
				ids = append(ids, kitOf(item))
			}
		}
	}
	return distinct(ids)
}

// kitOf returns the kit in an item's id, such as "demo/skill.review".
func kitOf(item string) string {
	id, _, _ := strings.Cut(item, "/")
	return id
}

// RankLosses makes one loss of all that lose the same thing, whatever the reason. Whole items come first, then
// restrictions, and then what concerns most items. A loss may count an item that only some of its adapters lose.
func RankLosses(losses []Loss) (ranked []Loss) {
	for _, loss := range losses {
		at := slices.IndexFunc(ranked, func(other Loss) bool { return other.What == loss.What })
		if at < 0 {
			ranked = append(ranked, Loss{Adapter: loss.Adapter, What: loss.What, Items: distinct(loss.Items)})
			continue
		}
		adapters := append(strings.Split(ranked[at].Adapter, ", "), loss.Adapter)
		ranked[at].Adapter = strings.Join(distinct(adapters), ", ")
		ranked[at].Items = distinct(slices.Concat(ranked[at].Items, loss.Items))
	}
	slices.SortStableFunc(ranked, func(a, b Loss) int {
		return cmp.Or(a.rank()-b.rank(), len(b.Items)-len(a.Items))
	})
	return ranked
}

// rank is lowest for the losses that matter most. It goes by their words, which are all that an adapter gives.
func (l Loss) rank() int {
	says := func(word string) bool { return strings.Contains(l.What, word) }
	switch {
	case l.What == sdk.WholeItem:
		return 0
	case slices.ContainsFunc([]string{"limit", "the tool", "hook", "server", "permission", profile.Manual}, says):
		return 1
	}
	return 2
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
