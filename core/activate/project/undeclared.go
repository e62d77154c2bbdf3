package project

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/servers"
	"github.com/kit/kit/plugins/sdk"
)

// undeclared returns a loss for each item of a kind that the adapter does not declare, unless its result names the
// item. An adapter that is older than a kind of item would otherwise drop it in silence.
func undeclared(answer *Answer, result *sdk.Result) (losses []sdk.Loss) {
	var named map[string]bool
	for _, item := range answer.Request.Items() {
		isKind := func(support sdk.Support) bool { return support.Kind == item.Kind }
		// A doc may stay in its kit, and a flow arrives as its skill.
		needsNoPlace := item.Kind == sdk.KindDoc || item.Kind == sdk.KindFlow
		if needsNoPlace || slices.ContainsFunc(answer.Description.Support, isKind) {
			continue
		}
		if named == nil {
			named = result.Named()
		}
		if !named[item.ID()] {
			losses = append(losses, sdk.Loss{
				Item: item.ID(), What: sdk.WholeItem, Why: "the adapter does not handle this kind of item",
			})
		}
	}
	return losses
}

// fitServers gives an adapter that knows no options of servers only such servers as need none, and returns the losses.
func fitServers(answer *Answer) []sdk.Loss {
	knowsOptions := func(support sdk.Support) bool { return support.ServerOptions }
	if len(answer.Request.Servers) == 0 || slices.ContainsFunc(answer.Description.Support, knowsOptions) {
		return nil
	}
	out := sdk.NewOutput()
	var fitted []sdk.Server
	for _, server := range answer.Request.Servers {
		if server, fits := servers.Fit(out, &profile.MCP{}, sdk.Place{}, server); fits {
			fitted = append(fitted, server)
		}
	}
	answer.Request.Servers = fitted
	result, _ := out.Result() // Nothing was written that could fail.
	return result.Losses
}

// othersKeys returns a loss for each key of an item that only another client gets.
func othersKeys(answer *Answer, all []bundle.OwnKeys) (losses []sdk.Loss) {
	withheld := answer.Withheld()
	for _, own := range all {
		// A server's author who has given this client settings too has seen to it.
		isSeenTo := own.Item.Kind == sdk.KindServer && own.Item.Settings[answer.Name] != ""
		if own.Adapter == answer.Name || isSeenTo || withheld[own.Item.ID()] {
			continue
		}
		var settings map[string]json.RawMessage
		_ = json.Unmarshal([]byte(own.Item.Settings[answer.Name]), &settings) // Most items have none.
		for _, key := range own.Keys {
			if settings[key] != nil {
				continue
			}
			losses = append(losses, sdk.Loss{
				Item: own.Item.ID(), What: "the key " + strconv.Quote(key), Why: "it is written for " + own.Adapter,
			})
		}
	}
	return losses
}
