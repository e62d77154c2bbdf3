package hook

import (
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/homefile"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file tells each conversation, once, of the guards and hooks that are not running.

// told is what one conversation has been told.
type told struct {
	Conversation string   `json:"conversation"`
	Topics       []string `json:"topics"`
}

func (r *run) toldFile() homefile.File[[]told] {
	return homefile.File[[]told]{Home: r.Machine.Home, Name: "cache/told.json", Format: 1, Cache: true}
}

// untold returns the topics that a conversation has not been told of, and notes that it is being told now.
// Where that cannot be noted, or the client does not name its conversations, it is told each time.
func (r *run) untold(call sdk.HookCall, topics ...string) (news []string) {
	mine := told{Conversation: r.conversation(call)}
	isMine := func(t told) bool { return t.Conversation == mine.Conversation }
	narrow := func(all []told) {
		if i := slices.IndexFunc(all, isMine); i >= 0 {
			mine = all[i]
		}
		isOld := func(topic string) bool { return slices.Contains(mine.Topics, topic) }
		news = slices.DeleteFunc(slices.Clone(topics), isOld)
	}
	all, _ := r.toldFile().Read() // A cache never fails.
	narrow(all)
	if len(news) == 0 || call.Session == "" {
		return news
	}
	r.note(r.toldFile().Update(func(all *[]told) {
		narrow(*all) // Another hook may have come between.
		const mostConversations = 128
		mine.Topics = append(mine.Topics, news...)
		*all = slices.DeleteFunc(*all, isMine)
		*all = append((*all)[max(0, len(*all)-mostConversations):], mine)
	}))
	return news
}

// forgetTold is for a conversation that has lost its context.
func (r *run) forgetTold(call sdk.HookCall) {
	isMine := func(t told) bool { return t.Conversation == r.conversation(call) }
	if all, _ := r.toldFile().Read(); slices.ContainsFunc(all, isMine) {
		r.note(r.toldFile().Update(func(all *[]told) { *all = slices.DeleteFunc(*all, isMine) }))
	}
}

// warn tells the person of something once a conversation, and again whenever that starts anew. Not every client shows
// a notice, so it goes to the log of hooks as well and, if it is about a guard, to the model.
func (r *run) warn(call sdk.HookCall, topic string, warning diag.Diagnostic, isOfGuard bool) sdk.Verdict {
	call.Agent = ""
	if len(r.untold(call, topic)) == 0 && call.Event != sdk.SessionStart {
		return sdk.Verdict{}
	}
	r.note(warning)
	verdict := sdk.Verdict{Notice: "kit: " + warning.Summary + ". " + warning.Fix}
	if isOfGuard {
		verdict.Context = "Tell the user this, and leave the fix to them. " + verdict.Notice
	}
	return verdict
}

func adviceOn(objection *consent.Objection, s *site) string {
	advice := "Run `" + objection.Remedy + "` in a terminal"
	if s.w.Scope == sdk.ScopeUser {
		return workspace.Advice(s.w.Scope, advice+".")
	}
	return advice + ", in " + s.w.Top + "."
}

// warnOfSkipped tells of the hooks of one kit that have no consent.
func (r *run) warnOfSkipped(
	call sdk.HookCall, s *site, id string, objection *consent.Objection, areGuards bool,
) sdk.Verdict {
	what := "hooks"
	if areGuards {
		what = "guards"
	}
	warning := diag.Warnf("the %s of kit %q are off, because %s", what, id, objection.Why).
		WithFix("%s", adviceOn(objection, s))
	// A kit that changes in the middle of a conversation is news again.
	topic := digest.Exact(textcodec.PlainJSON([]any{s.w.Top, s.lock.Pin(id), objection.Why, areGuards}))
	return r.warn(call, topic[:16], warning, areGuards)
}

// warnings tells of the locks that cannot be read and, when a conversation starts, of all hooks without consent.
func (r *run) warnings(call sdk.HookCall) (verdict sdk.Verdict) {
	for i, s := range r.sites {
		if s.unreadable != nil {
			fault := diag.From(s.unreadable)[0]
			const message = "all guards and hooks of %s are off, because of its lock: %s"
			warning := diag.Warnf(message, s.w.Name(), fault.Summary)
			verdict = join(verdict, r.warn(call, "lock "+s.w.Top, warning.WithFix("%s", fault.Fix), true))
		}
		if r.Event != sdk.SessionStart || slices.ContainsFunc(r.sites[:i], s.isTwinOf) {
			continue
		}
		for _, skip := range s.keeper.Skipped(s.lock) {
			if slices.ContainsFunc(skip.Processes, func(p kit.Process) bool { return p.Kind == sdk.KindHook }) {
				verdict = join(verdict, r.warnOfSkipped(call, s, skip.Kit, skip.Objection, skip.HasGuards()))
			}
		}
	}
	isGuest := clients.Named(call.Dialect) != nil
	if r.Event == sdk.SessionStart && !isGuest && state.IsOpenInSubfolders(r.home.w, r.Adapter) {
		verdict = join(verdict, r.warn(call, "subfolders", state.OpenInSubfoldersWarning(r.Machine, r.Adapter), false))
	}
	return verdict
}

// withoutCall answers an event whose input cannot be read. What no guard could judge does not go ahead.
func (r *run) withoutCall(cause error) (sdk.HookCall, sdk.Verdict) {
	call := sdk.HookCall{Event: r.Event}
	isRequired := slices.ContainsFunc(r.handlers(), func(h handler) bool { return h.Required })
	mustRefuse := isRequired || r.Event == sdk.PreTool && r.hasRules()
	notice := "kit: no guard or hook could judge this: " + diag.From(cause)[0].Summary + "."
	// A client that runs another's entries may give those no input.
	if guest := r.guestWithoutInput(); guest != nil {
		if slices.Contains(r.others(), guest.Name) {
			return call, sdk.Verdict{}
		}
		call.Dialect = guest.Name
		notice += " Run `kit activate --adapter " + guest.Name + "`."
	}
	if !r.Event.IsGuard() || !mustRefuse && len(r.handlers()) == 0 {
		return call, sdk.Verdict{}
	}
	return call, sdk.Verdict{Block: mustRefuse, Reason: notice, Notice: notice}
}

// others names the other active adapters. If they cannot be read, a handler may run twice, which is better than never.
func (r *run) others() (names []string) {
	for _, layer := range r.home.w.Layers() {
		config, err := state.ReadConfig(layer)
		r.note(err)
		if config != nil {
			names = append(names, config.Adapters...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == r.Adapter })
}
