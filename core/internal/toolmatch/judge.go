package toolmatch

import (
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// Hit is a permission rule that is for a call.
type Hit struct {
	Match
	// Rule is as it is written.
	Rule string
}

// First returns the first of some deny or ask rules that is for the call, or nil.
func (c *Call) First(rules []string, project string) *Hit {
	for _, text := range rules {
		for _, rule := range toolrule.Split(text) {
			if match := c.matchRule(rule, project); match != nil {
				return &Hit{Match: *match, Rule: text}
			}
		}
	}
	return nil
}

// matchRule differs from [Call.Match] where a rule is wider than a filter.
func (c *Call) matchRule(rule toolrule.Rule, project string) *Match {
	if rule.Tool == "Edit" && rule.Pattern == "" {
		if c.writesFiles() {
			return &Match{IsPlain: true}
		}
		if files := c.writes(); len(files) > 0 {
			return &Match{Subject: files[0].places[0], IsFile: true}
		}
	}
	// Where a client does not say which server it calls, a rule for one server's tool takes that tool of any.
	if _, tool := rule.Server(); tool != "" && WithUnderscores(c.names[0]) == serverPrefix+"__"+WithUnderscores(tool) {
		return &Match{}
	}
	match := c.Match(rule, project)
	if match == nil && rule.Tool == "Read" && rule.Pattern != "" {
		// As in Claude Code, a file that may not be read may not be replaced unseen.
		match = c.matchAny(rule, project, c.replaced(), false)
	}
	return match
}

// replaced lists the files that the call writes and does not remove.
func (c *Call) replaced() (files []*file) {
	for _, f := range c.writes() {
		if !f.isRemoved {
			files = append(files, f)
		}
	}
	return files
}
