package ops

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// ContextCosts is what a workspace's kits put before the model in every conversation.
type ContextCosts struct {
	// Items has the dearest first.
	Items   []ItemCost   `json:"items"`
	Clients []ClientCost `json:"clients"`
	// Servers lists the MCP servers, whose tools are not counted, since only a running server tells them.
	Servers []string `json:"uncounted_servers"`

	Diagnostics diag.List `json:"-"`
}

// ItemCost is the estimate for one item, under the name that clients know it by.
type ItemCost struct {
	Kit  string   `json:"kit"`
	Kind sdk.Kind `json:"kind"`
	Name string   `json:"name"`
	// Tokens is the most that it costs in an active client. Without one, it is what it costs in most clients.
	Tokens int `json:"tokens"`
	// ByAdapter has its cost in each active client that gets it.
	ByAdapter map[string]int `json:"by_adapter"`
}

// ClientCost is the total for one active client.
type ClientCost struct {
	Adapter string `json:"adapter"`
	Context
	Tokens int `json:"tokens"`
	// Items counts those that cost anything in this client.
	Items int `json:"items"`
}

// ContextCosts asks the active adapters what their clients get. It writes nothing.
func (m *Manager) ContextCosts(ctx context.Context) (*ContextCosts, error) {
	costs := &ContextCosts{Items: []ItemCost{}, Clients: []ClientCost{}, Servers: []string{}}
	err := m.look(ctx, func(current *plan.Snapshot) error {
		loaded := load.UsableKits(current)
		costs.Diagnostics = loaded.Warnings
		m.Adapters.Define(loaded.Bundle.Profiles)
		projected, err := project.Output(ctx, m.projectInput(current, loaded))
		if err == nil {
			costs.count(loaded.Bundle, projected.Answers)
		}
		return err
	})
	return costs, err
}

func (costs *ContextCosts) count(b *bundle.Bundle, answers []*project.Answer) {
	var ids []string
	byID := map[string]*ItemCost{}
	for _, load := range (&client{request: &sdk.Request{Bundle: b.Bundle}}).loads() {
		ids = append(ids, load.ID())
		byID[load.ID()] = &ItemCost{Kit: load.Kit, Kind: load.Kind, Name: load.Name, ByAdapter: map[string]int{}}
		if len(answers) == 0 {
			byID[load.ID()].Tokens = load.Tokens()
		}
	}
	for _, answer := range answers {
		if answer.Failure != nil {
			cause := diag.From(answer.Failure)[0].Summary
			costs.Diagnostics.Add(diag.Warnf("the total for %s is not known: %s", answer.Name, cause))
			continue
		}
		total, withheld := ClientCost{Adapter: answer.Name}, answer.Withheld()
		c := &client{request: &answer.Request, profile: answer.Description.Profile, losses: answer.Losses}
		for _, load := range c.loads() {
			item := byID[load.ID()]
			if item == nil || withheld[load.ID()] {
				continue
			}
			item.ByAdapter[answer.Name], item.Tokens = load.Tokens(), max(item.Tokens, load.Tokens())
			total.add(load.Context)
			total.Items += min(load.Tokens(), 1)
		}
		total.Tokens = total.Context.Tokens()
		costs.Clients = append(costs.Clients, total)
	}
	for _, id := range ids {
		costs.Items = append(costs.Items, *byID[id])
	}
	slices.SortStableFunc(costs.Items, func(a, b ItemCost) int { return cmp.Compare(b.Tokens, a.Tokens) })
	for _, server := range b.Servers {
		costs.Servers = append(costs.Servers, server.Name)
	}
}

// client is what decides how much of each item one client loads. Without a profile, it stands for most clients.
type client struct {
	request *sdk.Request
	profile *profile.Profile
	losses  []sdk.Loss
}

// itemLoad is the text of one item that a client loads unasked.
type itemLoad struct {
	sdk.Item
	Context
}

func (c *client) loads() (loads []itemLoad) {
	describe := func(item sdk.Item, isOffered bool) {
		load := itemLoad{Item: item}
		if isOffered {
			load.Descriptions = len(item.Name) + utf8.RuneCountInString(header.Describe(item))
		}
		loads = append(loads, load)
	}
	for _, skill := range c.request.Skills {
		describe(skill.Item, !skill.Manual)
	}
	offersCommands := c.profile != nil && c.profile.Commands != nil && c.profile.Commands.OffersToModel &&
		!slices.ContainsFunc(c.request.Layout.Commands.Places, func(place sdk.Place) bool { return place.AsSkills })
	for _, command := range c.request.Commands {
		describe(command.Item, offersCommands && !command.Manual)
	}
	for _, agent := range c.request.Agents {
		describe(agent.Item, true)
	}
	for _, rule := range c.request.Rules {
		loads = append(loads, itemLoad{Item: rule.Item, Context: Context{Rules: c.ruleLength(rule)}})
	}
	return loads
}

// ruleLength adds up a rule's text, or the sentence that points to it, in each place that the client reads.
func (c *client) ruleLength(rule sdk.Rule) (length int) {
	text := utf8.RuneCountInString(header.Trim(rule.Body))
	isAlwaysOn := len(rule.Paths) == 0
	coversAll := slices.Contains(rule.Paths, "**") || slices.Contains(rule.Paths, "**/*")
	if c.profile == nil && (isAlwaysOn || coversAll) {
		return text
	}
	if c.profile == nil {
		return 0
	}
	pointer := utf8.RuneCountInString(prompt.Pointer(c.request, rule))
	isShortened := slices.ContainsFunc(c.losses, func(loss sdk.Loss) bool {
		return loss.Item == rule.ID() && loss.What == prompt.RuleTextLost
	})
	hasPointers := false
	places := c.request.Layout.Rules.Places
	for _, group := range c.request.Layout.Rules.Groups {
		if slices.Contains(group.Items, rule.ID()) {
			places = group.Places
		}
	}
	for _, place := range places {
		hasPointers = hasPointers || place.Blocks && place.Pointers
		switch {
		case place.Blocks && (isShortened || place.Pointers && !isAlwaysOn):
			length += pointer
		case isAlwaysOn:
			length += text
		}
	}
	switch {
	case coversAll && c.profile.AttachesRules():
		length += text
	case !isAlwaysOn && !hasPointers && !c.profile.AttachesRules():
		length += pointer
	}
	return length
}
