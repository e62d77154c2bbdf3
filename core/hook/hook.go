// Package hook answers a client's event: it picks the handlers from the lock, runs
// them, and joins their verdicts with that of the open flow runs. It loads no kit, and leaves
// each client's protocol to its adapter, which it starts only when there may be something to do.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Translator is a running adapter.
type Translator interface {
	DecodeHook(context.Context, sdk.HookInput) (sdk.HookCall, error)
	EncodeVerdict(context.Context, sdk.HookCall, sdk.Verdict) ([]byte, error)
}

// Request is one run of a hook.
type Request struct {
	Machine workspace.Machine
	// Dest names the project, in place of the event's folder.
	Dest     string
	Scope    sdk.Scope
	Event    sdk.Event
	Adapter  string
	Payload  []byte
	EnvNames []string
	// Open starts the adapter, which must not come from the project.
	Open func(project *workspace.Workspace) (Translator, error)
}

// commonFields is what kit reads of a payload without the adapter. It uses them only to avoid needless work and to
// pass extras on, so hooks still work for a client that spells these fields otherwise.
type commonFields struct {
	Session   hooks.Text      `json:"session_id"`
	AgentType hooks.Text      `json:"agent_type"`
	Dir       string          `json:"cwd"`
	Roots     []string        `json:"workspace_roots"`
	Tool      string          `json:"tool_name"`
	ToolInput json.RawMessage `json:"tool_input"`
	Prompt    *string         `json:"prompt"`
	extras
}

// run is a request under way.
type run struct {
	Request
	seen commonFields
	// sentInput is the tool's input before any handler has changed it.
	sentInput []byte
	// w holds the kits. In user scope, project is where the agent works; otherwise the two are one.
	w, project *workspace.Workspace
	faults     diag.List
}

// Run returns what to print for the client. A fault never blocks: whatever it touches is left out.
func Run(ctx context.Context, request Request) ([]byte, diag.List) {
	r := &run{Request: request}
	output, err := r.answer(ctx)
	r.note(err)
	return output, r.faults
}

func (r *run) note(err error) { r.faults.Add(diag.From(err)...) }

func (r *run) answer(ctx context.Context) ([]byte, error) {
	_ = json.Unmarshal(textcodec.Decode(r.Payload), &r.seen) // The adapter judges the payload.
	if r.seen.Dir == "" && len(r.seen.Roots) > 0 {
		r.seen.Dir = r.seen.Roots[0]
	}
	if err := r.locate(r.seen.Dir); err != nil {
		return nil, err
	}
	kits, err := r.selectHandlers()
	r.note(err)
	runs := r.concernedRuns()
	if kits.idle() && len(runs) == 0 {
		return nil, nil
	}
	adapter, err := r.Open(r.project)
	if err != nil {
		return nil, err
	}
	input := sdk.HookInput{Event: r.Event, Scope: r.Scope, Payload: r.Payload, Others: r.others(), EnvNames: r.EnvNames}
	call, err := adapter.DecodeHook(ctx, input)
	if err != nil {
		return nil, err
	}
	if call.Skip {
		return nil, nil
	}
	call.AgentType = cmp.Or(call.AgentType, string(r.seen.AgentType))
	if r.Scope == sdk.ScopeUser && call.Dir != r.seen.Dir {
		if err := r.locate(call.Dir); err != nil {
			return nil, err
		}
		runs = r.concernedRuns()
	}
	said := r.runHandlers(ctx, kits, call)
	if r.inBackground() {
		r.keepForLater(call, said)
		return nil, nil
	}
	verdict := r.steer(ctx, runs, call, said)
	if verdict.UpdatedInput != "" {
		// The guard of flows must see the input that really runs too.
		changed := call
		changed.ToolInput = []byte(verdict.UpdatedInput)
		r.seen.ToolInput = changed.ToolInput
		verdict = r.steer(ctx, r.concernedRuns(), changed, verdict)
	}
	if verdict == (sdk.Verdict{}) {
		return nil, nil
	}
	return adapter.EncodeVerdict(ctx, call, verdict)
}

// locate opens the project of the event's folder. An agent that has left its
// project with cd is still under the hooks of the one that its client started in.
func (r *run) locate(dir string) (err error) {
	r.project = nil
	for _, start := range []string{dir, r.projectOfClient(), r.Machine.Dir} {
		if start == "" {
			continue
		}
		from := r.Machine
		from.Dir = r.Machine.Abs(start)
		var found *workspace.Workspace
		found, err = workspace.Find(from, r.Dest)
		if err != nil {
			continue
		}
		_, missing := found.FS.Stat(found.Path(workspace.ConfigFile))
		if missing == nil || r.project == nil {
			r.project = found
		}
		if missing == nil {
			break
		}
	}
	if r.project == nil {
		return err
	}
	if r.Scope != sdk.ScopeUser {
		r.w = r.project
		return nil
	}
	r.w, err = workspace.Global(r.Machine)
	return err
}

// others names the other active adapters. If they cannot be read, a handler may run twice, which is better than never.
func (r *run) others() []string {
	config, err := state.ReadConfig(r.w)
	r.note(err)
	if config == nil {
		return nil
	}
	return slices.DeleteFunc(config.Adapters, func(name string) bool { return name == r.Adapter })
}

// join makes one verdict of two. A block outweighs a question, and takes only the reasons of blocks.
// If both change the tool's input, the second must have seen the first one's change.
func join(a, b sdk.Verdict) sdk.Verdict {
	both := sdk.Verdict{
		Block:    a.Block || b.Block,
		Context:  paragraphs(a.Context, b.Context),
		Notice:   paragraphs(a.Notice, b.Notice),
		Terminal: a.Terminal + b.Terminal,
	}
	if !both.Block {
		both.UpdatedInput = cmp.Or(b.UpdatedInput, a.UpdatedInput)
	}
	both.Ask = !both.Block && (a.Ask || b.Ask)
	for _, v := range []sdk.Verdict{a, b} {
		if v.Block == both.Block {
			both.Reason = paragraphs(both.Reason, v.Reason)
		}
	}
	return both
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// ReadPayload reads what a client sends to a hook, and refuses it as soon as it passes the limit.
func ReadPayload(input io.Reader) ([]byte, error) {
	return limit.HookInput.ReadAll("standard input", input)
}
