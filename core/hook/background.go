package hook

import (
	"cmp"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/homefile"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/plugins/sdk"
)

// This file runs handlers that the client is not to wait for. A second kit does that, since something must still be
// there to end a handler at its time limit, and to keep what it says.

// backgroundEnv tells that second kit what it is.
const backgroundEnv = "KIT_HOOK_IN_BACKGROUND"

// maxLate bounds the list of texts that wait for their conversation.
const maxLate = 64

func (r *run) inBackground() bool { return r.Machine.Getenv(backgroundEnv) != "" }

// startBackground gives the event to a kit that outlives this one.
func (r *run) startBackground() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := strings.Fields(sdk.BareHookCommand(r.Event, r.Adapter, r.Scope))[1:]
	if r.Dest != "" {
		args = append(args, "--dest", r.Dest)
	}
	command := exec.Command(self, args...)
	command.Env = append(os.Environ(), backgroundEnv+"=1")
	command.SysProcAttr = detached()
	input, err := command.StdinPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	_, err = input.Write(r.Payload)
	closing := input.Close()
	return cmp.Or(err, closing)
}

// late is what a handler in the background had for the model, and what kit has to say of it to the person.
type late struct {
	Conversation string `json:"conversation"`
	Text         string `json:"text"`
	Notice       string `json:"notice,omitempty"`
}

func (r *run) lateFile() homefile.File[[]late] {
	return homefile.File[[]late]{Home: r.Machine.Home, Name: "cache/late.json", Format: 1, Cache: true}
}

// keepForLater stores the texts of a verdict that came after the client had gone on.
func (r *run) keepForLater(call sdk.HookCall, verdict sdk.Verdict) {
	if verdict.Context == "" && verdict.Notice == "" {
		return
	}
	call.Agent = "" // A subagent may have ended by now.
	r.note(r.lateFile().Update(func(kept *[]late) {
		said := late{r.conversation(call), verdict.Context, verdict.Notice}
		*kept = append((*kept)[max(0, len(*kept)-maxLate):], said)
	}))
}

// hasLate reports whether a text waits for some conversation in this workspace.
func (r *run) hasLate() bool {
	hasAsync := func(s *site) bool {
		return slices.ContainsFunc(s.lock.Kits, func(pin state.Pin) bool {
			return slices.ContainsFunc(pin.Processes, func(p kit.Process) bool { return p.Async })
		})
	}
	if r.Event != sdk.Prompt && r.Event != sdk.PostTool || r.inBackground() || !slices.ContainsFunc(r.sites, hasAsync) {
		return false
	}
	kept, _ := r.lateFile().Read() // A cache never fails.
	// Without the adapter, the session is known only if the client spells it in the usual way.
	start := r.home.w.Abs(r.home.w.State) + " " + string(r.seen.Session)
	return slices.ContainsFunc(kept, func(l late) bool { return strings.HasPrefix(l.Conversation, start) })
}

// takeLate returns the texts that wait for this conversation, once.
func (r *run) takeLate(call sdk.HookCall) (verdict sdk.Verdict) {
	isMine := func(l late) bool { return l.Conversation == r.conversation(call) }
	r.note(r.lateFile().Update(func(kept *[]late) {
		for _, l := range *kept {
			if isMine(l) {
				verdict = join(verdict, sdk.Verdict{Context: l.Text, Notice: l.Notice})
			}
		}
		*kept = slices.DeleteFunc(*kept, isMine)
	}))
	return verdict
}
