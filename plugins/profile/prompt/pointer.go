package prompt

import (
	"strings"

	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/sdk"
)

// RuleTextLost is the loss of a rule that a client has no room for, and of which it gets a [Pointer].
const RuleTextLost = "the rule's text in every request"

// RuleText returns a rule's body, in which nothing reads as an import.
func RuleText(rule sdk.Rule) string { return QuoteMentions(header.Trim(rule.Body)) }

// Pointer returns a sentence that tells the model when to read the rule, or the
// rule itself under such a sentence if its source differs from its text.
func Pointer(req *sdk.Request, rule sdk.Rule) string {
	when := "Before you start on any task"
	if len(rule.Paths) > 0 {
		globs := make([]string, len(rule.Paths))
		for i, glob := range rule.Paths {
			globs[i] = Code(glob)
		}
		when = "Before you work on a file that matches " + strings.Join(globs, " or ")
	}
	if !readable(req, rule) {
		return when + ", take note of this:\n\n" + RuleText(rule)
	}
	return when + ", read " + Code(rule.File) + " and follow it."
}

// Reminder returns a sentence that tells the model to read an always-on rule. Some who see it have the text too.
func Reminder(file string) string {
	return "Before you start on any task, read " + Code(file) + reminderEnd
}

const reminderEnd = " and follow it, unless you have its text already."

// HasReminder reports whether a text has some [Reminder].
func HasReminder(text string) bool { return strings.Contains(text, reminderEnd) }

// readable reports whether the rule's source says what its body does: no template, and no ${KIT_ROOT} to resolve.
func readable(req *sdk.Request, rule sdk.Rule) bool {
	for _, kit := range req.Kits {
		if kit.ID == rule.Kit && len(kit.Root) > len(".") && strings.Contains(rule.Body, kit.Root) {
			return false
		}
	}
	return rule.File != ""
}
