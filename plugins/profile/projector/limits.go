package projector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// limitsOf says, in phrases for people, what a client cannot do with one kind of item. It sets the kind's flags too.
func limitsOf(p *profile.Profile, support *sdk.Support) []string {
	switch support.Kind {
	case sdk.KindSkill:
		b := p.Skills
		return []string{listing("no %s", "or",
			unless(slices.Contains(b.Supports, profile.Manual), "manual-only skills"),
			unless(slices.Contains(b.Supports, profile.InlineShell), "inline shell"),
			unless(slices.Contains(b.Supports, profile.AllowedTools), profile.AllowedTools)), b.Note}
	case sdk.KindCommand:
		support.Verbatim = p.Commands.Verbatim
		return commandLimits(p.Commands)
	case sdk.KindAgent:
		b := p.Agents
		support.LineHeader, support.EmptyMeansNone = b.Form == profile.Lines, b.EmptyTools == profile.NoTools
		return []string{
			unless(b.ToolsKey != "", "a limit on tools is requested, not enforced"),
			unless(b.TurnsKey != "", "no max-turns"), b.Note,
		}
	case sdk.KindRule:
		support.LineHeader = p.Rules != nil && p.Rules.Form == profile.Lines
		return ruleLimits(p)
	case sdk.KindHook:
		return hookLimits(p.Hooks)
	case sdk.KindPermissions:
		return permissionLimits(p)
	}
	b := p.MCP
	support.ServerOptions = true
	return []string{
		unless(len(*b.SSE) > 0, "no SSE"),
		unless(b.Variable != "" || slices.Contains(profile.Texts(*b.HTTP), profile.SlotBearer),
			"no secret in a remote server"), b.Note,
	}
}

func unless(condition bool, phrase string) string {
	if condition {
		return ""
	}
	return phrase
}

// listing puts the words that are not empty into a phrase, in place of its "%s". With no word, it is empty too.
func listing(phrase, conjunction string, words ...string) string {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "" })
	if len(words) == 0 {
		return ""
	}
	list, last := strings.Join(words[:len(words)-1], ", "), words[len(words)-1]
	if list != "" {
		last = list + " " + conjunction + " " + last
	}
	return fmt.Sprintf(phrase, last)
}

func commandLimits(b *profile.Commands) []string {
	isFull := b.Dialect != "" && b.Dialect != "copilot"
	hasArguments := b.Dialect != "" || b.Arguments != ""
	hasPositions := b.Dialect != "" && b.Dialect != "gemini" || b.Argument != ""
	return []string{
		listing("the model is told in words of %s", "and", unless(hasArguments, "arguments"),
			unless(hasPositions || !hasArguments, "arguments by position"),
			unless(isFull || b.File != "", "files"), unless(isFull || b.Shell != "", "shell")),
		listing("no %s", "or", unless(len(b.Models) > 0, "model"),
			unless(slices.Contains(b.Supports, profile.AllowedTools), profile.AllowedTools)),
		unless(!profile.IsShared(b.Dir), "left out if another active client would find them there too"), b.Note,
	}
}

func ruleLimits(p *profile.Profile) []string {
	limits := []string{unless(p.AttachesRules(), "rules for some paths become pointers")}
	if p.NeedsRulesFromHook() {
		limits = []string{"rules for some paths come from kit's hook, and are pointers without kit"}
	}
	if p.Instructions != nil {
		limits = append(limits, p.Instructions.Note)
	}
	if p.Rules != nil {
		limits = append(limits, p.Rules.Note)
	}
	return limits
}

func hookLimits(b *profile.Hooks) []string {
	var missing []string
	for _, event := range sdk.Events() {
		missing = append(missing, unless(b.Event(event) != "", string(event)))
	}
	hasFurther := slices.ContainsFunc(sdk.FurtherEvents(), func(event sdk.Event) bool { return b.Event(event) != "" })
	if !hasFurther {
		missing = missing[:len(sdk.BasicEvents())]
	}
	return []string{
		listing("no %s event", "or", missing...), unless(hasFurther, "none of the further events"),
		unless(b.Rewrite != "" || slices.Contains(b.Unheeded, string(sdk.PreTool)), "updatedInput is deny"),
		listing("the answer is ignored at %s", "and", b.Unheeded...),
		listing("no context from %s", "or", b.NoContext...),
		unless(b.Asks || slices.Contains(b.Unheeded, string(sdk.PreTool)), "ask is deny"),
		unless(!b.RootOnly, "only guards when started in a subfolder"), b.Note,
	}
}

func permissionLimits(p *profile.Profile) []string {
	b := cmp.Or(p.Permissions, &profile.Permissions{})
	return []string{
		unless(b.Dialect != "" && !b.Replaces, "no rules of its own"),
		unless(p.RunsGuards(), "kit's hook cannot check them"),
		unless(!p.RunsGuards() || p.Hooks.Asks || b.AsksIn != "", "ask is deny"), b.Note,
	}
}
