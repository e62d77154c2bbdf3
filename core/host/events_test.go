package host

import (
	"testing"

	"github.com/kit/kit/plugins/sdk"
)

func TestAnAdapterGetsOnlyTheEventsThatItKnows(t *testing.T) {
	request := &sdk.Request{}
	for _, event := range []sdk.Event{sdk.Stop, sdk.SessionEnd, sdk.PreCompact} {
		item := sdk.Item{Kit: "a", Kind: sdk.KindHook, Name: string(event)}
		request.Hooks = append(request.Hooks, sdk.Hook{Item: item, Event: event})
	}
	sent, losses := withKnownEvents(sdk.Description{HookEvents: []sdk.Event{sdk.PreCompact}}, request)
	if len(sent.Hooks) != 2 || len(losses) != 1 || losses[0].Item != request.Hooks[1].ID() {
		t.Errorf("it is sent %+v, with the losses %+v", sent.Hooks, losses)
	}
}
