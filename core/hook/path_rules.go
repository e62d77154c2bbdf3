package hook

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/plugins/sdk"
)

// This file gives the model a rule for some paths when it first touches such a file, in a client that cannot do that.

func (r *run) hasPathRules() bool {
	p := r.profile()
	hasSome := func(pin state.Pin) bool { return len(pin.PathRules) > 0 }
	return r.Event == sdk.PostTool && p != nil && p.In(r.Scope).NeedsRulesFromHook() &&
		slices.ContainsFunc(r.sites, func(s *site) bool { return slices.ContainsFunc(s.lock.Kits, hasSome) })
}

func (r *run) pathRules(call sdk.HookCall) (verdict sdk.Verdict) {
	touched := r.meaningOf(call).Touched()
	for _, s := range r.sites {
		var files []string
		for _, file := range touched {
			if name := paths.Inside(file, s.project.Top); name != "" {
				files = append(files, name)
			}
		}
		for i := range s.lock.Kits {
			verdict.Context = paragraphs(verdict.Context, r.newRules(call, s, &s.lock.Kits[i], files))
		}
	}
	return verdict
}

// newRules returns the text of a kit's rules that are for some files, unless the conversation has had it.
func (r *run) newRules(call sdk.HookCall, s *site, pin *state.Pin, files []string) string {
	var topics []string
	prefix := "rule " + pin.ID + " " + pin.Source + " "
	for _, rule := range pin.PathRules {
		if slices.ContainsFunc(files, func(file string) bool { return isRuleFor(rule, file) }) {
			topics = append(topics, prefix+rule.Name)
		}
	}
	if len(topics) == 0 {
		return ""
	}
	topics = r.untold(call, topics...)
	if len(topics) == 0 {
		return ""
	}
	bodies, err := installed.RuleTexts(s.w, s.lock, pin.ID)
	r.note(err)
	var texts []string
	for _, rule := range pin.PathRules {
		at := slices.IndexFunc(bodies, func(text installed.RuleText) bool { return text.Name == rule.Name })
		if slices.Contains(topics, prefix+rule.Name) && at >= 0 && bodies[at].Body != "" {
			heading := "Follow this rule for the files that match " + strings.Join(rule.Paths, " or ") + ":"
			texts = append(texts, heading, bodies[at].Body)
		}
	}
	return paragraphs(texts...)
}

// isRuleFor reads a glob as the clients that have such rules do: one without a slash holds in every folder.
func isRuleFor(rule state.PathRule, file string) bool {
	return slices.ContainsFunc(rule.Paths, func(glob string) bool {
		if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
			glob = "**/" + glob
		}
		glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}
