package opencode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/profile/userfile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// This file writes the kits' permissions. In opencode the last match wins, and a project's value for a tool replaces
// a plain one of the user's. So kit's rules stand under keys of their own, such as "bash*", and only deny rules are in
// the settings. The plugin, which sees all of the user's rules, adds those that ask where they undo no deny rule.

// nativeRule is a rule in opencode's terms.
type nativeRule struct {
	Tool     string       `json:"tool"`
	Patterns []string     `json:"patterns"`
	Action   sdk.Decision `json:"action"`
}

// settingsQueries asks for the files in which "permission" may be a plain word, which takes no further key.
func settingsQueries(p *profile.Profile) (queries []sdk.FactQuery) {
	for _, scope := range []sdk.Scope{sdk.ScopeProject, sdk.ScopeUser} {
		for _, name := range p.In(scope).MCP.ReadsFirst {
			queries = append(queries, sdk.FactQuery{Scope: scope, Path: p.RootPath(name), Text: true})
		}
	}
	return queries
}

func writePermissions(j *projector.Job, rules []projector.Permission) error {
	b := j.Profile.Permissions
	file := j.SettingsFile(b.File)
	var settings struct{ Permission string }
	isPlainWord := userfile.ReadJSON(j.Facts[file].Text, &settings) && settings.Permission != ""
	for _, rule := range rules {
		natives := nativeRules(j.Profile, rule)
		switch {
		case rule.Decision == sdk.Allow:
			// opencode allows all that the user has not restricted, and that must stay so.
			j.Out.Share(rule.From.Item)
		case natives == nil:
			j.LoseUnspellable(rule)
		case rule.Decision == sdk.Deny && !isPlainWord:
			j.Require(file, b.Requires)
			for _, native := range natives {
				for _, pattern := range native.Patterns {
					key := append(slices.Clip(b.Key), native.Tool, pattern)
					j.Entry(sdk.Entry{Path: file, Key: key, Default: true}, native.Action, rule.From.Item)
				}
			}
		}
	}
	return nil
}

// writePlugin gives the plugin the deny and ask rules, which it enforces without kit.
func writePlugin(j *projector.Job, uses []hooks.Use) error {
	rules := projector.SplitPermissions(j.Permissions)
	var list strings.Builder
	isSpelled := func(rule projector.Permission) bool { return nativeRules(j.Profile, rule) != nil }
	for _, mark := range projector.AskMarks(rules, isSpelled) {
		list.WriteString("  // " + mark + "\n")
	}
	for _, rule := range rules {
		for _, native := range nativeRules(j.Profile, rule) {
			fmt.Fprintf(&list, "  %s,\n", textcodec.PlainJSON(native))
		}
	}
	source := string(hooks.Script(plugin, uses))
	if list.Len() > 0 {
		source = strings.Replace(source, "const rules = []", "const rules = [\n"+list.String()+"]", 1)
	}
	j.Out.Write(j.HookFile(), []byte(source), hooks.Items(uses)...)
	return nil
}

// nativeRules returns nil for an allow rule, and for one that opencode cannot say.
func nativeRules(p *profile.Profile, rule projector.Permission) (natives []nativeRule) {
	patterns := patternsOf(rule)
	// opencode would fill these in when it reads its settings.
	isFilled := strings.Contains(rule.Pattern, "{env:") || strings.Contains(rule.Pattern, "{file:")
	if rule.Decision == sdk.Allow || patterns == nil || isFilled {
		return nil
	}
	if server, tool := rule.Server(); server != "" {
		return []nativeRule{{Tool: fmt.Sprintf(p.ServerTool, server, tool), Patterns: patterns, Action: rule.Decision}}
	}
	for _, tool := range p.Tools {
		isCovered := rule.Tool == "Read" && tool.Claude == "Edit" && rule.Pattern != "" && rule.Decision == sdk.Deny
		if tool.Claude == rule.Tool || isCovered {
			natives = append(natives, nativeRule{Tool: tool.Native + "*", Patterns: patterns, Action: rule.Decision})
		}
	}
	return natives
}

// patternsOf spells a rule's pattern for opencode, in which "*" matches slashes too.
func patternsOf(rule projector.Permission) (patterns []string) {
	switch {
	case rule.Pattern == "":
		return []string{"*"}
	case rule.Tool == "Bash" && !strings.ContainsAny(rule.Pattern, "|;&"), rule.Tool == "Task", rule.Tool == "Skill":
		return []string{rule.Pattern}
	case rule.Tool != "Read" && rule.Tool != "Edit":
		return nil
	}
	base, glob := rule.Path()
	if base > toolrule.Project || strings.ContainsAny(glob, `[\`) {
		return nil
	}
	for _, name := range toolrule.Alternatives(strings.TrimSuffix(glob, "/**")) {
		rest, isAnywhere := strings.CutPrefix(name, "**/")
		for _, spelling := range []string{strings.ReplaceAll(rest, "**/", "*"), strings.ReplaceAll(rest, "**", "*")} {
			patterns = append(patterns, spelling, spelling+"/*")
			// Paths start at the top of the repository, which may lie above the project.
			if isAnywhere || base == toolrule.AnyFolder || rule.Decision == sdk.Ask {
				patterns = append(patterns, "*/"+spelling, "*/"+spelling+"/*")
			}
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}
