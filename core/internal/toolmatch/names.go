package toolmatch

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// This file matches the name of a tool.

const serverPrefix = "mcp__"

// namesOf lists the names that a tool answers to. mayPatch means that the call may both write and edit.
func namesOf(call sdk.HookCall, clientsName string, mayPatch bool) (names []string) {
	tools := []string{call.Tool}
	// One tool of a client may do the work of several. A server's tool is only one of its readings.
	if !strings.HasPrefix(call.Tool, serverPrefix) {
		tools = append(tools, call.Readings...)
	}
	for _, tool := range tools {
		names = append(names, tool)
		switch {
		case tool == "Task":
			names = append(names, "Agent")
		case tool == "Bash" && isPowerShell(clientsName):
			names = append(names, toolrule.PowerShell)
		case tool == "Bash" && clients.Reference().Hooks.Tools.Claude(clientsName) != nil:
			// A filter may name any of the reference client's tools that run commands.
			names = append(names, clientsName)
		case tool == toolrule.PowerShell:
			names = append(names, "Bash")
		case mayPatch && (tool == "Edit" || tool == "Write"):
			names = append(names, "Edit", "MultiEdit", "Write")
		case tool == "Edit" || tool == "MultiEdit":
			names = append(names, "Edit", "MultiEdit")
		}
	}
	return names
}

// IsNamedBy reports whether the rule is for the call's tool, whatever its pattern.
func (c *Call) IsNamedBy(rule toolrule.Rule) bool {
	// As in Claude Code, a rule for editing files covers every tool that writes them.
	if rule.Tool == "Edit" && rule.Pattern != "" {
		return c.writesFiles()
	}
	name := c.names[0]
	if !strings.HasPrefix(name, serverPrefix) {
		// To compile an expression takes longer than all else here.
		isOnlyForServers := strings.HasPrefix(rule.Tool, serverPrefix) && !strings.Contains(rule.Tool, "|")
		return !isOnlyForServers && Names(rule.Tool, c.names)
	}
	// Some clients put an underscore for each hyphen in the name of a server or of its tool.
	respelled := WithUnderscores(name)
	for _, one := range toolrule.Split(rule.Tool) {
		server, tool := one.Server()
		if tool == "*" && strings.HasPrefix(respelled, serverPrefix+WithUnderscores(server)+"__") {
			return true
		}
	}
	if _, tool := rule.Server(); tool == "*" {
		return false
	}
	return Names(rule.Tool, c.names) || Names(WithUnderscores(rule.Tool), []string{respelled})
}

func (c *Call) writesFiles() bool { return c.is("Edit", "Write", "NotebookEdit") }

// Names follows Claude Code: plain names match whole, and anything else is a regular expression.
// One that Go cannot read matches all.
func Names(matcher string, subjects []string) bool {
	if names := (toolrule.Rule{Tool: matcher}).Names(); names != nil {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(subjects, name) })
	}
	expression, err := regexp.Compile(matcher)
	return err != nil || slices.ContainsFunc(subjects, expression.MatchString)
}

// WithUnderscores replaces the hyphens in a matcher, other than those of a range such as [a-z].
func WithUnderscores(matcher string) string {
	inRange := false
	return strings.Map(func(c rune) rune {
		inRange = c == '[' || inRange && c != ']'
		if c == '-' && !inRange {
			return '_'
		}
		return c
	}, matcher)
}
