package hook

import (
	"os"
	"slices"
	"strings"

	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file gives the model the project's own always-on rules, in a client whose file of instructions only names them.

func (r *run) givesNamedRules() bool {
	p := r.profile()
	return r.Event == sdk.SessionStart && r.Scope == sdk.ScopeProject && p != nil && p.NeedsNamedRulesFromHook()
}

func (r *run) namedRules(call sdk.HookCall) (verdict sdk.Verdict) {
	instructions := r.rootInstructions()
	if !prompt.HasReminder(instructions) {
		return verdict
	}
	config, err := state.ReadConfig(r.home.w)
	if err != nil {
		r.note(err)
		return verdict
	}
	at := slices.IndexFunc(config.Kits, func(spec state.Spec) bool { return spec.InPlace })
	if at < 0 {
		return verdict
	}
	rules, err := installed.RuleTexts(r.home.w, r.home.lock, config.Kits[at].ID)
	r.note(err)
	for _, rule := range rules {
		if strings.Contains(instructions, prompt.Reminder(rule.File)) && len(r.untold(call, "rule "+rule.File)) > 0 {
			verdict.Context = paragraphs(verdict.Context, "This is the text of "+rule.File+". Follow it:", rule.Body)
		}
	}
	return verdict
}

// rootInstructions returns the text of the one file that the client reads at the project's root.
func (r *run) rootInstructions() string {
	b := r.profile().Instructions
	for _, name := range slices.Concat(b.All(), b.IfNamed) {
		if text, err := os.ReadFile(r.home.project.Abs(name)); err == nil {
			return string(textcodec.Decode(text))
		}
	}
	return ""
}
