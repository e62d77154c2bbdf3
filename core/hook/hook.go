// Package hook answers a client's event. It takes the permissions and the handlers from the lock, checks the former,
// runs the latter, and joins their verdicts with that of the open flow runs. It leaves each client's protocol to its
// adapter, which it opens only when there may be something to do.
package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/toolmatch"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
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
	Dest    string
	Scope   sdk.Scope
	Event   sdk.Event
	Adapter string
	Payload []byte
	// FromSubfolder means that the entry stands in for the usual one, which the client does not read from a subfolder.
	FromSubfolder bool
	// Unread is why the payload could not be read, if it could not.
	Unread   error
	EnvNames []string
	// Open returns the adapter, whose program must not come from the project. inKit is the profile of an adapter
	// that a kit has brought, or nil.
	Open func(project *workspace.Workspace, inKit *profile.Profile) (Translator, error)
	// OnStart, if set, is called before each handler starts.
	OnStart func()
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
	// sites has the innermost workspace first. home is the one in which the conversation started, at startTop.
	sites    []*site
	home     *site
	startTop string

	// mutex guards the fields below, since handlers run at once.
	mutex    sync.Mutex
	meanings map[[2]string]*toolmatch.Call
	faults   diag.List
}

// Run returns what to print for the client. A fault blocks only where it keeps a rule or a required hook from
// judging a call. Otherwise whatever it touches is left out, and the person is told.
func Run(ctx context.Context, request Request) ([]byte, diag.List) {
	r := &run{Request: request, meanings: map[[2]string]*toolmatch.Call{}}
	output, err := r.answer(ctx)
	r.note(err)
	for _, s := range r.sites {
		s.keeper.Settle()
	}
	return output, r.faults
}

func (r *run) note(err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.faults.Add(diag.From(err)...)
}

func (r *run) answer(ctx context.Context) ([]byte, error) {
	r.note(r.Unread)
	_ = json.Unmarshal(textcodec.Decode(r.Payload), &r.seen) // The adapter judges the payload.
	if r.FromSubfolder && !r.standsIn() {
		return nil, nil
	}
	if err := r.locate(r.seen.Dir); err != nil {
		return nil, err
	}
	if r.isIdle() {
		return nil, nil
	}
	adapter, err := r.Open(r.home.project, r.profileInKit())
	if err != nil {
		return nil, err
	}
	call, verdict, err := r.decide(ctx, adapter)
	if err != nil || verdict == (sdk.Verdict{}) {
		return nil, err
	}
	return adapter.EncodeVerdict(ctx, call, verdict)
}

// isIdle reports whether the event concerns nothing, as far as that can be told without the adapter.
func (r *run) isIdle() bool {
	hasWork := func(s *site) bool {
		hasHooks := func(pin state.Pin) bool { return len(pin.Processes) > 0 }
		mayWarn := s.unreadable != nil || r.Event == sdk.SessionStart &&
			(slices.ContainsFunc(s.lock.Kits, hasHooks) || state.IsOpenInSubfolders(s.w, r.Adapter))
		return mayWarn || len(r.runsAt(s).concerned()) > 0
	}
	// A call may lead into a nested workspace. To find out costs little, unless the adapter is a program of its own.
	mayEnter := r.Event == sdk.PreTool && r.Scope != sdk.ScopeUser && r.isProfileOnly()
	isJudged := r.Event == sdk.PreTool && r.hasRules()
	return !mayEnter && !isJudged && len(r.handlers()) == 0 && !r.hasLate() &&
		!r.hasPathRules() && !r.givesInstructions() && !r.givesNamedRules() && !slices.ContainsFunc(r.sites, hasWork)
}

func (r *run) decide(ctx context.Context, adapter Translator) (sdk.HookCall, sdk.Verdict, error) {
	call, err := r.decode(ctx, adapter)
	if err != nil {
		call, verdict := r.withoutCall(err)
		return call, verdict, nil
	}
	// A guest reads the usual entry from any folder.
	if call.Skip || r.FromSubfolder && clients.Named(call.Dialect) != nil {
		return call, sdk.Verdict{}, nil
	}
	if call.Dir != r.seen.Dir {
		if err := r.locate(call.Dir); err != nil {
			return call, sdk.Verdict{}, err
		}
	}
	call.AgentType = cmp.Or(call.AgentType, string(r.seen.AgentType))
	call.Tool = r.toolName(call)
	r.sentInput = call.ToolInput
	if r.Event == sdk.PreTool {
		r.addEntered(call)
	}
	if r.inBackground() {
		r.keepForLater(call, r.runHandlers(ctx, call))
		return call, sdk.Verdict{}, nil
	}
	return call, r.judge(ctx, call), nil
}

func (r *run) decode(ctx context.Context, adapter Translator) (sdk.HookCall, error) {
	switch {
	case r.Unread != nil:
		return sdk.HookCall{}, r.Unread
	case len(bytes.TrimSpace(r.Payload)) == 0:
		r.Unread = diag.Errorf("the client gave kit no input")
		r.note(r.Unread)
		return sdk.HookCall{}, r.Unread
	}
	input := sdk.HookInput{Event: r.Event, Scope: r.Scope, Payload: r.Payload, EnvNames: r.EnvNames}
	// To read the workspace file takes longer than to judge a call, and a plain call needs nothing from there.
	if !r.isProfileOnly() || r.mayBeGuests() {
		input.Others = r.others()
	}
	call, err := adapter.DecodeHook(ctx, input)
	r.note(err)
	return call, err
}

// judge gathers all that the workspaces have to say to a call.
func (r *run) judge(ctx context.Context, call sdk.HookCall) sdk.Verdict {
	if r.Event == sdk.SessionStart && call.Source != "startup" && call.Source != "resume" {
		r.forgetTold(call)
	}
	verdict := r.warnings(call)
	if r.Event == sdk.PreTool {
		// No handler sees a call that is denied, so none can act on it.
		if denied := r.denial(call); denied.Block {
			return join(verdict, denied)
		}
	}
	if r.hasPathRules() {
		verdict = join(verdict, r.pathRules(call))
	}
	if r.givesInstructions() {
		verdict = join(verdict, r.nestedInstructions(call))
	}
	if r.givesNamedRules() {
		verdict = join(verdict, r.namedRules(call))
	}
	verdict = r.steer(ctx, call, join(verdict, r.runHandlers(ctx, call)))
	if verdict.UpdatedInput != "" {
		// The rules and the guard of flows must see the input that really runs too.
		call.ToolInput = []byte(verdict.UpdatedInput)
		r.seen.ToolInput = call.ToolInput
		verdict = r.steer(ctx, call, join(verdict, r.denial(call)))
	}
	if r.Event == sdk.PreTool && !verdict.Block {
		verdict = join(verdict, r.question(call))
	}
	return verdict
}

// meaningOf works out each form of a call once, for all rules and filters.
func (r *run) meaningOf(call sdk.HookCall) *toolmatch.Call {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	key := [2]string{call.Tool, string(call.ToolInput)}
	if r.meanings[key] == nil {
		known := toolmatch.Circumstances{
			Home: r.Machine.UserHome, Dir: r.sites[0].project.Top, ClientsName: r.seen.Tool,
		}
		r.meanings[key] = toolmatch.New(call, known)
	}
	return r.meanings[key]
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
