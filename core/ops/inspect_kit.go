package ops

import (
	"cmp"
	"slices"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/audit"
	"github.com/kit/kit/core/kit/hidden"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/plugins/sdk"
)

// InspectedKit is one kit of an inspection.
type InspectedKit struct {
	kit.Summary
	// Items takes the place of the summary's.
	Items  []InspectedItem `json:"items"`
	Source string          `json:"source"`
	Ref    string          `json:"ref,omitempty"`
	Commit string          `json:"commit,omitempty"`
	// Installed means that this is the workspace's copy, with the workspace's settings.
	Installed bool     `json:"installed"`
	Context   *Context `json:"context"`

	// Executes is what needs consent, and Scripts lists the files that those commands or an agent can run.
	Executes []kit.Action `json:"executes"`
	Scripts  []string     `json:"scripts"`
	// Environment lists the variables that the kit's servers need.
	Environment []string `json:"environment"`

	// LeftOut is what no_exec takes out, Withheld what has hidden text, and Skipped what kit cannot use.
	LeftOut  []kit.Action `json:"left_out"`
	Withheld diag.List    `json:"withheld"`
	Skipped  diag.List    `json:"skipped"`
	// Notes has the other warnings of reading the kit.
	Notes diag.List `json:"notes"`
	// Trimmed lists the files and folders that no item needs. TrimmedFiles counts the files, if the source was read.
	Trimmed      []string `json:"trimmed"`
	TrimmedFiles int      `json:"trimmed_files,omitempty"`
	Losses       []Loss   `json:"losses"`

	// Findings are the places that deserve a look.
	Findings []audit.Finding `json:"findings"`
}

// InspectedItem is an item with what it costs in the model's context.
type InspectedItem struct {
	kit.ItemSummary
	// Tokens is the estimate for every conversation, and TokensInUse that for the text which loads when it is used.
	Tokens      int `json:"tokens"`
	TokensInUse int `json:"tokens_in_use"`
}

func (i *inspector) describe(m *bundle.Member, hiddenText []hidden.Finding, losses []Loss) InspectedKit {
	k := InspectedKit{
		Summary: *m.Summary(), Source: m.Spec.Source, Context: contextOf(m), Scripts: audit.Scripts(m.Content),
		Environment: append([]string{}, environmentOf(m.Content)...), Trimmed: []string{}, Losses: losses,
		Skipped: m.Skipped, Notes: slices.Concat(m.Warnings(), changesOf(m.Kit)), Findings: []audit.Finding{},
	}
	k.Items = itemsWithCosts(m, k.Summary.Items)
	var origin source.Origin
	if arrival := i.arrivals[m.ID]; arrival != nil {
		origin, k.TrimmedFiles = arrival.Origin, arrival.TrimmedFiles
		k.Notes = slices.Concat(arrival.Notes, k.Notes)
	} else if pin := i.current.Lock.Pin(m.ID); pin != nil {
		origin, k.Installed = pin.Origin, true
	}
	k.Ref, k.Commit, k.Trimmed = origin.Ref, origin.Commit, append(k.Trimmed, origin.Trimmed...)
	k.Executes, k.LeftOut = m.ActionsNeedingConsent(origin.Fetched()), m.LeftOut
	k.addHiddenText(m.Spec.Withheld, hiddenText)
	audited := audit.Kit(m.Content)
	k.Findings = append(k.Findings, audited.Findings...)
	k.mask(audited.Secrets)
	return k
}

// addHiddenText tells of each withheld item. Any other hidden text is accepted, or in no item, and deserves a look.
func (k *InspectedKit) addHiddenText(withheld []string, found []hidden.Finding) {
	for _, f := range found {
		if slices.Contains(withheld, f.Address) {
			k.Withheld.Add(f.Warning())
		} else {
			k.Findings = append(k.Findings,
				audit.Finding{Kind: audit.HiddenText, Summary: f.Fault.Summary, Position: f.Fault.Position})
		}
	}
	for _, address := range withheld {
		if !slices.Contains(hidden.Addresses(found), address) {
			k.Withheld.Add(diag.Warnf("%s is withheld for hidden text that it no longer has", address).
				WithFix("Run `kit update %s`.", k.ID))
		}
	}
}

// mask takes the secrets out of all that quotes the kit. It leaves no list nil.
func (k *InspectedKit) mask(secrets []string) {
	k.Description = audit.Mask(k.Description, secrets...)
	for i, item := range k.Items {
		k.Items[i].Description = audit.Mask(item.Description, secrets...)
	}
	for i, v := range k.Variables {
		if value, isText := v.Default.(string); isText {
			k.Variables[i].Default = audit.Mask(value, secrets...)
		}
	}
	for _, actions := range []*[]kit.Action{&k.Executes, &k.LeftOut} {
		*actions = append([]kit.Action{}, *actions...)
		for i, action := range *actions {
			(*actions)[i].Shown = audit.Mask(action.Shown, secrets...)
		}
	}
	k.Withheld, k.Skipped = maskAll(k.Withheld, secrets), maskAll(k.Skipped, secrets)
	k.Notes = maskAll(k.Notes.Sorted(), secrets)
}

func maskAll(list diag.List, secrets []string) diag.List {
	masked := diag.List{}
	for _, d := range list {
		for _, text := range []*string{&d.Summary, &d.Detail, &d.Snippet} {
			*text = audit.Mask(*text, secrets...)
		}
		masked.Add(d)
	}
	return masked
}

func itemsWithCosts(m *bundle.Member, summaries []kit.ItemSummary) []InspectedItem {
	costs := map[string]InspectedItem{}
	for _, item := range m.Items {
		cost := InspectedItem{Tokens: contextOfItem(item).Tokens()}
		if item.Doc != nil && item.AlwaysLoaded() != manifest.LoadsBody {
			cost.TokensInUse = tokens(bodyLength(item))
		}
		costs[item.Address()] = cost
	}
	for _, f := range m.Flows {
		costs[manifest.Address(sdk.KindFlow, f.Name())] = InspectedItem{Tokens: contextOfFlow(f).Tokens()}
	}
	items := []InspectedItem{}
	for _, summary := range summaries {
		address := manifest.Address(summary.Kind, summary.Name)
		if m.Chosen(address) || !manifest.KindOf(summary.Kind).Selectable {
			item := costs[address]
			item.ItemSummary = summary
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b InspectedItem) int { return cmp.Compare(a.Kind, b.Kind) })
	return items
}
