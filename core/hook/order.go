package hook

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
)

// This file runs the handlers of one event, at once or in order, and makes one reply of theirs.

// queues puts the handlers of each kit that have an order into one queue, and each other handler into its own.
func queues(handlers []handler) (all [][]handler) {
	ofKit := map[string]int{}
	for _, h := range handlers {
		if i, ok := ofKit[h.pin.ID]; ok && h.Order > 0 {
			all[i] = append(all[i], h)
			continue
		}
		if h.Order > 0 {
			ofKit[h.pin.ID] = len(all)
		}
		all = append(all, []handler{h})
	}
	for _, queue := range all {
		slices.SortStableFunc(queue, func(a, b handler) int { return a.Order - b.Order })
	}
	return all
}

// runAll runs all queues at once. Where several change the tool's input, each later one runs again on the result of
// the one before it, so that no change is lost.
func (r *run) runAll(ctx context.Context, handlers []handler, call sdk.HookCall) (all reply) {
	queues := queues(handlers)
	replies := make([]reply, len(queues))
	var running sync.WaitGroup
	for i, queue := range queues {
		running.Go(func() { replies[i] = r.runQueue(ctx, queue, call) })
	}
	running.Wait()
	for i, next := range replies {
		if all.UpdatedInput != "" && next.UpdatedInput != "" {
			call.ToolInput = []byte(all.UpdatedInput)
			next = r.runQueue(ctx, queues[i], call)
		}
		all = all.and(next)
	}
	return all
}

// runQueue runs handlers one after another. Each sees the input as those before it have left it.
func (r *run) runQueue(ctx context.Context, queue []handler, call sdk.HookCall) (all reply) {
	for _, h := range queue {
		next := r.runHandler(ctx, h, r.withServer(h, call))
		if next.UpdatedInput != "" {
			next.UpdatedInput = h.asInstalled(call.Tool, next.UpdatedInput)
		}
		// Some handlers return each input, whether they have changed it or not.
		if next.UpdatedInput != "" && hooks.ObjectOf([]byte(next.UpdatedInput)).Equal(hooks.ObjectOf(call.ToolInput)) {
			next.UpdatedInput = ""
		}
		all = all.and(next)
		call.ToolInput = []byte(cmp.Or(all.UpdatedInput, string(call.ToolInput)))
	}
	return all
}

func (r reply) and(next reply) reply {
	return reply{join(r.Verdict, next.Verdict), r.halt || next.halt}
}
