package hook

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/state"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
)

// This file runs the handlers of one event, at once or in order, and makes one reply of theirs.

// turn is a handler's part in one call.
type turn struct {
	handler
	// lastInput is the tool's input as the handler has last seen or made it.
	lastInput  string
	hasChanged bool
}

// queues puts the handlers of each kit that have an order into one queue, and each other handler into its own.
func queues(handlers []handler) (all [][]*turn) {
	ofKit := map[*state.Pin]int{}
	for _, h := range handlers {
		if i, ok := ofKit[h.pin]; ok && h.Order > 0 {
			all[i] = append(all[i], &turn{handler: h})
			continue
		}
		if h.Order > 0 {
			ofKit[h.pin] = len(all)
		}
		all = append(all, []*turn{{handler: h}})
	}
	for _, queue := range all {
		slices.SortStableFunc(queue, func(a, b *turn) int { return a.Order - b.Order })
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
	return r.settle(ctx, slices.Concat(queues...), call, all)
}

// runQueue runs handlers one after another. Each sees the input as those before it have left it.
func (r *run) runQueue(ctx context.Context, queue []*turn, call sdk.HookCall) (all reply) {
	original := call
	original.ToolInput = r.sentInput
	for _, t := range queue {
		if r.concerns(t.handler, original) || r.concerns(t.handler, call) {
			t.hasChanged = false // What an earlier run of this queue has changed is dropped.
			all = all.and(r.runTurn(ctx, t, call))
			call.ToolInput = []byte(cmp.Or(all.UpdatedInput, string(call.ToolInput)))
		}
	}
	return all
}

// settle shows a changed input to each handler that it concerns, so that no guard misses what really runs.
func (r *run) settle(ctx context.Context, turns []*turn, call sdk.HookCall, all reply) reply {
	for all.UpdatedInput != "" {
		call.ToolInput = []byte(all.UpdatedInput)
		i := slices.IndexFunc(turns, func(t *turn) bool {
			return t.lastInput != all.UpdatedInput && r.concerns(t.handler, call)
		})
		if i < 0 {
			break
		}
		all = all.and(r.runTurn(ctx, turns[i], call).withoutTextsOf(all))
	}
	return all
}

// runTurn takes only one change from a handler, so that handlers cannot change an input for ever.
func (r *run) runTurn(ctx context.Context, t *turn, call sdk.HookCall) reply {
	said := r.runHandler(ctx, t.handler, r.withFile(t.handler, r.withServer(t.handler, call)))
	if said.UpdatedInput != "" {
		said.UpdatedInput = t.asInstalled(call.Tool, withoutFile(call, said.UpdatedInput))
		// Some handlers return each input, whether they have changed it or not.
		if t.hasChanged || hooks.ObjectOf([]byte(said.UpdatedInput)).Equal(hooks.ObjectOf(call.ToolInput)) {
			said.UpdatedInput = ""
		}
	}
	t.hasChanged = t.hasChanged || said.UpdatedInput != ""
	t.lastInput = cmp.Or(said.UpdatedInput, string(call.ToolInput))
	return said
}

func (r *run) concerns(h handler, call sdk.HookCall) bool { return r.takes(h, r.withServer(h, call)) }

// withoutTextsOf keeps a handler that runs again from saying the same thing twice.
func (r reply) withoutTextsOf(earlier reply) reply {
	if strings.Contains(earlier.Context, r.Context) {
		r.Context = ""
	}
	if strings.Contains(earlier.Notice, r.Notice) {
		r.Notice = ""
	}
	if r.Ask && strings.Contains(earlier.Reason, r.Reason) {
		r.Reason = ""
	}
	return r
}

func (r reply) and(next reply) reply {
	return reply{join(r.Verdict, next.Verdict), r.halt || next.halt}
}
