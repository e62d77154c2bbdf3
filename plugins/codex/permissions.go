package codex

import (
	"fmt"
	"path"
	"strings"

	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// writePermissions writes rules for commands. Codex keeps files from its model only with a profile for the sandbox,
// which would replace the one that the user has chosen, and so could widen it.
func writePermissions(j *projector.Job, rules []projector.Permission) error {
	var calls []string
	var items []sdk.Item
	for _, rule := range rules {
		pattern := prefixOf(j, rule)
		if pattern == "" {
			continue
		}
		decision := "forbidden"
		if rule.Decision == sdk.Ask {
			decision = "prompt"
		}
		const call = "prefix_rule(\n    pattern = %s,\n    decision = %q,\n    justification = %s,\n)\n"
		calls = append(calls, fmt.Sprintf(call, pattern, decision, textcodec.PlainJSON(rule.Reason())))
		items = append(items, rule.From.Item)
	}
	if calls == nil {
		return nil
	}
	heading := "# Written by kit, from the permissions of its kits.\n"
	hasPrefix := func(rule projector.Permission) bool { words, _ := rule.Prefix(); return words != nil }
	for _, mark := range projector.AskMarks(rules, hasPrefix) {
		heading += "# " + mark + "\n"
	}
	text := heading + "\n" + strings.Join(calls, "\n")
	j.Out.Write(j.Profile.RootPath(j.Profile.Permissions.File), []byte(text), items...)
	return nil
}

// prefixOf returns the pattern of a rule's prefix_rule, or "" if it has none. It sees to all else about the rule.
func prefixOf(j *projector.Job, rule projector.Permission) string {
	words, isOpen := rule.Prefix()
	switch {
	case rule.Decision == sdk.Allow:
		j.LosePermission(rule, "", "Codex would also let the command out of its sandbox")
	case rule.Tool == "WebSearch" || rule.Tool == "WebFetch" && rule.Pattern == "":
		// The search runs on the model's side, where no hook sees it.
		j.Entry(sdk.Entry{Path: configFile(j), Key: []string{"web_search"}}, "disabled", rule.From.Item)
	case rule.Tool == "WebFetch":
		j.Out.Lose(rule.From.Item, "rules for hosts", "Codex fetches pages on the model's side, where no hook sees it")
	case rule.IsForFiles():
		j.LosePermission(rule, "for files",
			"its own rules stop only cat and the like on a file that a rule names in full")
		return readersOf(rule)
	case words == nil:
		j.LoseUnspellable(rule)
	default:
		if !isOpen {
			j.LoseExactness(rule)
		}
		return listOf(words...)
	}
	return ""
}

// readersOf returns a pattern for the plain commands that print a file, or "" if the rule has no plain file.
func readersOf(rule projector.Permission) string {
	base, glob := rule.Path()
	// The start of a name, as in ".env*", is often a whole name too.
	name := strings.TrimSuffix(glob, "*")
	isPlain := !strings.ContainsAny(name, `*?[{\`) && path.Base(name+"x") != "x"
	if rule.Tool != "Read" || rule.Pattern == "" || base > toolrule.Project || !isPlain {
		return ""
	}
	readers := listOf("cat", "head", "tail", "less", "more", "nl", "tac", "base64", "strings", "xxd", "od")
	return "[" + readers + ", " + listOf(name, "./"+name) + "]"
}

func listOf(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = string(textcodec.PlainJSON(word))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
