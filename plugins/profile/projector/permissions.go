package projector

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// Permission is one permission rule, for one tool.
type Permission struct {
	toolrule.Rule
	// Written is the rule as its author wrote it, which may name further tools.
	Written  string
	Decision sdk.Decision
	From     sdk.Permissions
}

// Reason is what to tell the model when the rule stops a call.
func (p Permission) Reason() string {
	if p.From.Reason != "" {
		return p.From.Reason
	}
	return fmt.Sprintf("Kit %q has the rule %s.", p.From.Kit, p.Written)
}

// SplitPermissions returns all rules of some permissions, those with the strongest decision first.
func SplitPermissions(lists []sdk.Permissions) (rules []Permission) {
	for _, decision := range sdk.Decisions() {
		for _, list := range lists {
			for _, text := range list.Rules(decision) {
				for _, rule := range toolrule.Split(text) {
					rules = append(rules, Permission{Rule: rule, Written: text, Decision: decision, From: list})
				}
			}
		}
	}
	return rules
}

// permissions writes the client's own rules, which hold where kit is not installed.
func (j *Job) permissions() error {
	rules := SplitPermissions(j.Permissions)
	rest := j.writeIgnoreFile(rules)
	switch b := j.Profile.Permissions; {
	case len(rules) == 0:
	case j.adapter.Permissions != nil && b != nil:
		return j.adapter.Permissions(j, rules)
	case b != nil && b.Dialect == profile.ListRules && !b.Replaces:
		j.writeLists(rules)
	default:
		why := "the client takes no such rules from a file of this scope"
		if b != nil && b.Replaces {
			why = "the client's own rules in a project would replace all of the user's"
		}
		for _, rule := range rest {
			j.LosePermission(rule, "", why)
		}
	}
	return nil
}

// LosePermission reports a rule that the client's own files lack. kind completes "deny rules", as "for hosts" does.
func (j *Job) LosePermission(rule Permission, kind, why string) {
	what := strings.TrimSpace(string(rule.Decision) + " rules " + kind)
	switch {
	case rule.Decision == sdk.Allow:
	case j.Profile.RunsGuards():
		what += ", where kit is not installed"
	default:
		why += ", and no hook can refuse a call"
	}
	if loss := (sdk.Loss{Item: rule.From.ID(), What: what, Why: why}); !slices.Contains(j.lostRules, loss) {
		j.lostRules = append(j.lostRules, loss)
		j.Out.Lose(rule.From.Item, what, why)
	}
}

// LoseUnspellable is [Job.LosePermission] for a rule that the client's syntax has no form for.
func (j *Job) LoseUnspellable(rule Permission) {
	kind := "for " + rule.Tool
	switch server, _ := rule.Server(); {
	case server != "":
		kind = "for MCP tools"
	case rule.Names() == nil:
		kind = "with a regular expression"
	case rule.IsForCommands() && rule.Pattern != "":
		kind = "for commands that are more than plain words and a last *"
	}
	j.LosePermission(rule, kind, "the client's own rules cannot say this")
}

// AskMarks returns a line for each ask rule that the client's own files have in full. See [profile.Permissions.AsksIn].
func AskMarks(rules []Permission, isWritten func(Permission) bool) (marks []string) {
	lacking := map[string]bool{}
	for _, rule := range rules {
		lacking[rule.Written] = lacking[rule.Written] || rule.Decision == sdk.Ask && !isWritten(rule)
	}
	for _, rule := range rules {
		mark := profile.AskMark(rule.Written)
		if rule.Decision == sdk.Ask && !lacking[rule.Written] && !slices.Contains(marks, mark) {
			marks = append(marks, mark)
		}
	}
	return marks
}

// writeIgnoreFile lists the files that may not be read, and returns the rules that it does not see to in full.
func (j *Job) writeIgnoreFile(rules []Permission) (rest []Permission) {
	b := j.Profile.Permissions
	if b == nil || b.IgnoreFile == "" {
		return rules
	}
	for _, kit := range j.Kits {
		var lines []string
		var items []sdk.Item
		for _, rule := range rules {
			if rule.From.Kit == kit.ID && ignoreLines(rule) != nil {
				lines, items = append(lines, ignoreLines(rule)...), append(items, rule.From.Item)
			}
		}
		if lines != nil {
			j.Out.LinesBlock(b.IgnoreFile, kit.ID, strings.Join(lines, "\n")+"\n", items...)
		}
	}
	if !j.Profile.RunsGuards() {
		return rules // An ignore file does not stop the shell.
	}
	return slices.DeleteFunc(slices.Clone(rules), func(rule Permission) bool { return ignoreLines(rule) != nil })
}

func ignoreLines(rule Permission) (lines []string) {
	base, glob := rule.Path()
	if rule.Decision != sdk.Deny || rule.Tool != "Read" || rule.Pattern == "" || base > toolrule.Project {
		return nil
	}
	for _, line := range toolrule.Alternatives(glob) {
		switch {
		case base == toolrule.Project:
			line = "/" + line
		case strings.HasPrefix(line, "#") || strings.HasPrefix(line, "!"):
			line = `\` + line
		}
		if rule.IsForFolders() {
			line += "/"
		}
		lines = append(lines, line)
	}
	return lines
}
