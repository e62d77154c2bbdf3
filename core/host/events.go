package host

import (
	"slices"

	"github.com/kit/kit/plugins/sdk"
)

// withKnownEvents returns a request without the hooks of events that the adapter does not know, and a loss for each.
// The adapter might write an entry for such a hook that its client never runs, or refuses.
func withKnownEvents(adapter sdk.Description, request *sdk.Request) (*sdk.Request, []sdk.Loss) {
	known := append(sdk.BasicEvents(), adapter.HookEvents...)
	narrowed := *request
	narrowed.Hooks = nil
	var losses []sdk.Loss
	for _, hook := range request.Hooks {
		if slices.Contains(known, hook.Event) {
			narrowed.Hooks = append(narrowed.Hooks, hook)
			continue
		}
		losses = append(losses, sdk.Loss{
			Item: hook.ID(), What: "the " + string(hook.Event) + " hook", Why: "the adapter has no such event",
		})
	}
	return &narrowed, losses
}
