package hook

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kit/kit/core/hook/launch"
	"github.com/kit/kit/core/internal/headtail"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/internal/toolmatch"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/plugins/profile/hookform"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// maxOutput is how much of each stream of a handler is kept: half from its start, and half from its end.
const maxOutput = 1 << 20

// handlers returns those of the event, whatever their filters. One that several worktrees have comes once.
func (r *run) handlers() (all []handler) {
	for _, s := range r.sites {
		if s.onlyRules {
			continue
		}
		for i := range s.lock.Kits {
			pin := &s.lock.Kits[i]
			for _, p := range pin.Processes {
				if p.Kind != sdk.KindHook || p.Event != r.Event || r.inBackground() && !p.Async {
					continue
				}
				if h := (handler{site: s, pin: pin, Process: p}); !slices.ContainsFunc(all, h.repeats) {
					all = append(all, h)
				}
			}
		}
	}
	return all
}

func (h handler) repeats(earlier handler) bool {
	if h.pin.ID != earlier.pin.ID || h.Name != earlier.Name {
		return false
	}
	// A lock with a merge conflict lists a kit twice.
	return h.site == earlier.site ||
		h.pin.Hash == earlier.pin.Hash && h.Action() == earlier.Action() && h.site.isTwinOf(earlier.site)
}

// toolName picks one reading of an ambiguous tool name. It prefers the one that most filters match, so that
// no guard is bypassed, and then one that belongs to a kit's MCP server.
func (r *run) toolName(call sdk.HookCall) string {
	if len(call.Readings) == 0 && !strings.HasPrefix(call.Tool, "mcp__") {
		return call.Tool
	}
	servers, handlers := r.servers(), r.handlers()
	best, most := call.Tool, 0
	for _, name := range call.Readings {
		score := 0
		if asInKit(name, servers) != "" {
			score++
		}
		for _, h := range handlers {
			if h.hasFilterFor(name) {
				score += 2
			}
		}
		if score > most {
			best, most = name, score
		}
	}
	return cmp.Or(asInKit(best, servers), best)
}

// servers names the kits' MCP servers, and those that their permissions are about.
func (r *run) servers() (names []string) {
	for _, s := range r.sites {
		for _, pin := range s.lock.Kits {
			for _, p := range pin.Processes {
				if p.Kind == sdk.KindServer {
					names = append(names, p.Name)
				}
			}
			for _, list := range pin.Permissions {
				for _, rule := range slices.Concat(list.Deny, list.Ask) {
					if server, _ := toolrule.Parse(rule).Server(); server != "" {
						names = append(names, server)
					}
				}
			}
		}
	}
	return names
}

// asInKit returns the name of a tool of one of some servers as the kits spell it, or "" for any other tool.
// Some clients put an underscore for each hyphen in a server's name, and some cut it short, in lower case.
func asInKit(tool string, servers []string) string {
	const shortened = 13
	for _, respell := range []func(string) string{
		func(server string) string { return server },
		toolmatch.WithUnderscores,
		func(server string) string { return strings.ToLower(server[:min(len(server), shortened)]) },
	} {
		for _, server := range servers {
			if rest, isServers := strings.CutPrefix(tool, "mcp__"+respell(server)+"__"); isServers {
				return "mcp__" + server + "__" + rest
			}
		}
	}
	return ""
}

// runHandlers runs the handlers that the call concerns. Those that nobody waits for are left to another process.
func (r *run) runHandlers(ctx context.Context, call sdk.HookCall) (verdict sdk.Verdict) {
	handlers := slices.DeleteFunc(r.handlers(), func(h handler) bool {
		return h.Async && !r.concerns(h, call) || h.pin.IsNative(h.Name, cmp.Or(call.Dialect, r.Adapter))
	})
	isAsync := func(h handler) bool { return h.Async }
	if !r.inBackground() && slices.ContainsFunc(handlers, isAsync) {
		r.note(r.startBackground())
		handlers = slices.DeleteFunc(handlers, isAsync)
	}
	if r.hasLate() {
		verdict = r.takeLate(call)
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

// withoutConsent answers for a handler that may not run.
func (r *run) withoutConsent(h handler, call sdk.HookCall, objection *consent.Objection) reply {
	verdict := r.warnOfSkipped(call, h.site, h.pin.ID, objection, h.IsGuard())
	if h.Required {
		verdict.Block, verdict.Context = true, ""
		const reason = "kit: the hook %s is required, and is off, because %s. Only the user may change that. %s"
		verdict.Reason = fmt.Sprintf(reason, h, objection.Why, adviceOn(objection, h.site))
	}
	return reply{Verdict: verdict}
}

func (r *run) runHandler(ctx context.Context, h handler, call sdk.HookCall) reply {
	failed := func(format string, args ...any) reply {
		notice := strings.TrimSpace("kit: the hook " + h.String() + " " + fmt.Sprintf(format, args...))
		if h.Required {
			return reply{Verdict: sdk.Verdict{Block: true, Reason: notice, Notice: notice}}
		}
		return reply{Verdict: sdk.Verdict{Notice: notice}}
	}
	if objection := h.site.keeper.Objection(h.pin, &h.Process); objection != nil {
		return r.withoutConsent(h, call, objection)
	}
	if r.OnStart != nil {
		r.OnStart()
	}
	command, err := launch.Command(h.site.w, h.pin, &h.Process, h.site.project.Top)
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

// textOf returns what a handler printed as valid UTF-8, since the adapter protocol carries nothing else.
func textOf(stream *headtail.Writer) string {
	return strings.TrimSpace(strings.ToValidUTF8(textcodec.Decode(stream.String()), "\uFFFD"))
}
