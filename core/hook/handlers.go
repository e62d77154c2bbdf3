package hook

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/hook/launch"
	"github.com/kit/kit/core/internal/headtail"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/profile/hookform"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// maxOutput is how much of each stream of a handler is kept: half from its start, and half from its end.
const maxOutput = 1 << 20

// selection holds the handlers that an event may concern, and what else the lock says about it.
type selection struct {
	handlers []handler
	// servers names the kits' MCP servers.
	servers []string
	// unmentioned holds the kits whose hooks are skipped for lack of consent, if the user has not been told yet.
	unmentioned []consent.Kit
	// hasLate means that a handler in the background may have left something for this event to deliver.
	hasLate bool
}

func (s selection) idle() bool { return len(s.handlers)+len(s.unmentioned) == 0 && !s.hasLate }

func (r *run) selectHandlers() (s selection, err error) {
	lock, err := state.ReadLock(r.w)
	if err != nil {
		return s, err
	}
	s, err = r.selectFor(lock, r.seen.ToolInput)
	if err != nil || r.Event != sdk.PreTool || len(s.handlers) == 0 {
		return s, err
	}
	// One of these may change the input to one that concerns further handlers.
	return r.selectFor(lock, nil)
}

// selectFor takes the tool's input as the client sent it, or nil for any.
func (r *run) selectFor(lock *state.Lock, input []byte) (s selection, err error) {
	record := sync.OnceValues(func() (consent.Record, error) { return consent.Read(r.w) })
	knownTool := sync.OnceValue(func() string { return r.knownTool(lock) })
	var refused, anyAsync bool
	// A lock with a merge conflict lists a kit twice.
	taken := map[string]bool{}
	for i := range lock.Kits {
		pin := &lock.Kits[i]
		for _, p := range pin.Processes {
			h := handler{pin: pin, Process: p}
			if p.Kind == sdk.KindServer {
				s.servers = append(s.servers, p.Name)
			}
			anyAsync = anyAsync || p.Async
			if p.Kind != sdk.KindHook || p.Event != r.Event || taken[h.String()] || r.inBackground() && !p.Async {
				continue
			}
			if r.Event.HasTool() && (len(p.Tools) > 0 || p.Matcher != "") && !r.mayTake(h, knownTool(), input) {
				continue
			}
			answers, err := record()
			if err != nil {
				return s, err
			}
			if !answers.Allows(pin, &p) {
				refused = true
				continue
			}
			s.handlers = append(s.handlers, h)
			taken[h.String()] = true
		}
	}
	if r.inBackground() {
		return s, nil
	}
	s.hasLate = anyAsync && r.hasLate()
	if refused {
		answers, _ := record()
		s.unmentioned = answers.Unmentioned(answers.Lacking(consent.Pinned(lock)...)...)
	}
	return s, nil
}

// toolName picks one reading of an ambiguous tool name. It prefers the one that most filters match, so that
// no guard is bypassed, and then one that belongs to a kit's MCP server.
func (s selection) toolName(call sdk.HookCall) string {
	best, most := call.Tool, 0
	for _, name := range call.Readings {
		score := 0
		serves := func(server string) bool { return strings.HasPrefix(name, "mcp__"+server+"__") }
		if slices.ContainsFunc(s.servers, serves) {
			score++
		}
		for _, h := range s.handlers {
			if h.mayMatch(name, nil) {
				score += 2
			}
		}
		if score > most {
			best, most = name, score
		}
	}
	for _, server := range s.servers {
		tool, isRespelled := strings.CutPrefix(best, "mcp__"+withUnderscores(server)+"__")
		if isRespelled {
			return "mcp__" + server + "__" + tool
		}
	}
	return best
}

// runHandlers runs the handlers that the call concerns. Those that nobody waits for are left to another process.
func (r *run) runHandlers(ctx context.Context, s selection, call sdk.HookCall) sdk.Verdict {
	call.Tool = s.toolName(call)
	r.sentInput = call.ToolInput
	handlers := slices.DeleteFunc(s.handlers, func(h handler) bool { return h.Async && !r.concerns(h, call) })
	isAsync := func(h handler) bool { return h.Async }
	if !r.inBackground() && slices.ContainsFunc(handlers, isAsync) {
		r.note(r.startBackground())
		handlers = slices.DeleteFunc(handlers, isAsync)
	}
	verdict := sdk.Verdict{Notice: r.mention(s.unmentioned)}
	if s.hasLate {
		verdict = join(verdict, r.takeLate(call))
	}
	if len(handlers) == 0 {
		return verdict
	}
	said := r.runAll(ctx, handlers, call)
	verdict = join(verdict, said.Verdict)
	switch {
	case r.inBackground():
	case r.Event.IsStop():
		verdict.Block = verdict.Block && !said.halt
		verdict = r.capStops(call, verdict)
	case verdict.UpdatedInput != "" && !call.Rewritable:
		verdict = hooks.RefuseRewrite(verdict)
	}
	return verdict
}

func (r *run) runHandler(ctx context.Context, h handler, call sdk.HookCall) reply {
	failed := func(format string, args ...any) reply {
		notice := strings.TrimSpace("kit: the hook " + h.String() + " " + fmt.Sprintf(format, args...))
		if h.Required {
			return reply{Verdict: sdk.Verdict{Block: true, Reason: notice, Notice: notice}}
		}
		return reply{Verdict: sdk.Verdict{Notice: notice}}
	}
	command, err := launch.Command(r.w, h.pin, &h.Process, r.project.Top)
	if err != nil {
		return failed("did not run: %v", err)
	}
	input, err := r.input(h, call)
	if err != nil {
		return failed("did not run: %v", err)
	}
	stdout, stderr := headtail.New(maxOutput/2), headtail.New(maxOutput/2)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(input), stdout, stderr
	command.Timeout = time.Duration(cmp.Or(h.Timeout, manifest.DefaultHookTimeout)) * time.Second
	command.Unset = append(otherClients(), backgroundEnv)
	result, err := proc.Run(ctx, command)
	ended := hookform.Outcome{Status: result.Status, Stdout: textOf(stdout), Stderr: textOf(stderr)}
	switch {
	case err != nil:
		return failed("did not run: %v", err)
	case result.TimedOut:
		return failed("was ended after %s.", command.Timeout)
	case ended.Status == 0 && stdout.IsCut() && strings.HasPrefix(ended.Stdout, "{"):
		return failed("gave a reply that is too large: the limit is %d MiB.", maxOutput>>20)
	}
	// Some clients let their handlers print several objects.
	isUnread := ended.Status == 0 && isGarbled(r.Event, ended.Stdout) && (h.form() == nil || !isAllJSON(ended.Stdout))
	if h.form() != nil {
		ended = h.form().Answer(r.view(h, call), ended)
	}
	switch {
	case ended.Status == 0 && isUnread:
		return failed("gave an answer that cannot be read: it must print one JSON object, and nothing else.")
	case ended.Status == 0 && h.contextProlongs():
		return readReply(r.Event, ended.Stdout).goingOnForContext()
	case ended.Status == 0 && h.Async:
		// All that such a handler says is for the model, and only its failure for the person.
		said := readReply(r.Event, ended.Stdout)
		said.Context, said.Notice = paragraphs(said.Context, said.Notice), ""
		return said
	case ended.Status == 0:
		return readReply(r.Event, ended.Stdout)
	case ended.Status == hookform.Blocking && r.Event.CanBlock():
		reason := cmp.Or(ended.Stderr, readReply(r.Event, ended.Stdout).Reason)
		return reply{Verdict: sdk.Verdict{Block: true, Reason: reason}}
	default:
		lastLine := ended.Stderr[strings.LastIndexByte(ended.Stderr, '\n')+1:]
		return failed("failed with status %d. %.300s", result.Status, lastLine)
	}
}

// mention returns the advice to give consent. If several hooks run at once, only the first of them gives it.
func (r *run) mention(kits []consent.Kit) string {
	if len(kits) == 0 {
		return ""
	}
	first, err := consent.Mention(r.w, kits...)
	r.note(err)
	if !first && err == nil {
		return ""
	}
	var ids []string
	for _, k := range kits {
		ids = append(ids, k.ID)
	}
	// Not every client shows a notice, so it goes to the log of hooks as well.
	names := strings.Join(ids, ", ")
	advice := diag.Warnf("hooks of %s are skipped, because you have not accepted what they run", names).
		WithFix("%s", workspace.Advice(r.Scope, "Run `kit trust` in a terminal."))
	r.faults.Add(advice)
	return "kit: " + advice.Summary + ". " + advice.Fix
}

// textOf returns what a handler printed as valid UTF-8, since the adapter protocol carries nothing else.
func textOf(stream *headtail.Writer) string {
	return strings.TrimSpace(strings.ToValidUTF8(textcodec.Decode(stream.String()), "\uFFFD"))
}
