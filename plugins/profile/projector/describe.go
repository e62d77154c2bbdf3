package projector

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/checkup"
	"github.com/kit/kit/plugins/sdk"
)

// Describe implements [sdk.Adapter].
func (a *Adapter) Describe() sdk.Description {
	p := a.Profile
	d := sdk.Description{
		Name: p.Name, Client: p.Client, Version: p.Version, Proof: p.Proof, Usage: p.Usage, Install: a.Install,
		Profile: p.Source, Markers: p.Markers, Roots: p.Roots(), HookSample: sample(p),
		Facts: slices.Clone(a.Facts), SkillText: p.Skills != nil && len(p.Skills.Fills) > 0,
		// The projector itself reports the events that the profile lacks.
		HookEvents: sdk.FurtherEvents(),
	}
	inProject, inHome := p.In(sdk.ScopeProject), p.In(sdk.ScopeUser)
	for _, query := range slices.Concat(
		checkup.SkillFolders(p), firstChoices(inProject, sdk.ScopeProject), firstChoices(inHome, sdk.ScopeUser),
	) {
		// A second query for a path would replace the first one's answer, which may have the text.
		isSame := func(other sdk.FactQuery) bool { return other.Scope == query.Scope && other.Path == query.Path }
		if !slices.ContainsFunc(d.Facts, isSame) {
			d.Facts = append(d.Facts, query)
		}
	}
	for _, kind := range []sdk.Kind{
		sdk.KindSkill, sdk.KindCommand, sdk.KindAgent, sdk.KindRule, sdk.KindHook, sdk.KindServer, sdk.KindPermissions,
	} {
		support, scoped, limits := sdk.Support{Kind: kind, Where: whereIs(inProject, kind)}, inProject, []string(nil)
		if support.Where == "" {
			support.Where, scoped, limits = whereIs(inHome, kind), inHome, []string{"only with --global"}
		}
		if support.Where != "" {
			support.Limits = sentence(append(limits, limitsOf(scoped, &support)...))
			d.Support = append(d.Support, support)
		}
	}
	return d
}

// firstChoices asks about the files of which a client reads only the first.
func firstChoices(p *profile.Profile, scope sdk.Scope) (queries []sdk.FactQuery) {
	ask := func(name string, withText bool) {
		if path := p.RootPath(name); path != "" {
			queries = append(queries, sdk.FactQuery{Scope: scope, Path: path, Text: withText})
		}
	}
	if p.Instructions != nil {
		for _, name := range p.Instructions.ReadsFirst {
			ask(name, false)
		}
	}
	if b := p.MCP; b != nil {
		// Only a file after the client's usual one can be hidden, and need repeating.
		for i, name := range b.ReadsFirst {
			ask(name, slices.Contains(b.ReadsFirst[:i], b.File))
		}
	}
	if b := p.Hooks; b != nil && b.Fallback != nil {
		ask(b.File, false)
		ask(b.Fallback.File, true)
	}
	return queries
}

// sample returns the profile's sample of a hook's input, or one in Claude Code's form with the client's own tool.
func sample(p *profile.Profile) string {
	if p.Hooks == nil {
		return ""
	}
	if p.Hooks.Sample != "" {
		return p.Hooks.Sample
	}
	for _, tool := range slices.Concat(p.Hooks.Tools, p.Tools) {
		if tool.Claude == "Bash" {
			return `{"session_id":"sample","cwd":".","tool_name":` + string(asJSON(tool.Native)) +
				`,"tool_input":{"command":"echo sample"}}`
		}
	}
	return ""
}

// whereIs returns the place of a kind of item when the client is alone, or "" if it has none in the profile's scope.
func whereIs(p *profile.Profile, kind sdk.Kind) string {
	switch {
	case kind == sdk.KindSkill && len(p.SkillFolders()) > 0:
		return p.SkillFolders()[0]
	case kind == sdk.KindCommand && p.Commands != nil:
		return p.Commands.Dir
	case kind == sdk.KindAgent && p.Agents != nil:
		return p.Agents.Dir
	case kind == sdk.KindRule && p.Rules != nil:
		return p.Rules.Dir
	case kind == sdk.KindRule && p.Instructions != nil:
		return p.Instructions.Own
	case kind == sdk.KindHook && p.Hooks != nil:
		return p.Hooks.File
	case kind == sdk.KindServer && p.MCP != nil:
		return p.MCP.File
	case kind == sdk.KindPermissions:
		return p.PermissionFile()
	}
	return ""
}

// sentence joins phrases with semicolons, and leaves out the empty ones.
func sentence(phrases []string) string {
	text := strings.Join(slices.DeleteFunc(phrases, func(phrase string) bool { return phrase == "" }), "; ")
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
