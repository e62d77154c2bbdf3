package packaging

import (
	"strings"

	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// ignoredFiles makes a deny rule of each line of a file in the syntax of .gitignore.
func (r *reader) ignoredFiles(file string) (rules []*permission, err error) {
	text, err := readText(r.source, file)
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		p := &permission{line: i + 1, rank: i, written: line, decision: sdk.Deny, reason: file + " lists this file"}
		pattern, isNegated := strings.CutPrefix(line, "!")
		if isNegated {
			p.decision = sdk.Allow
			p.refuse(noException + ", so the other lines hold for these files too")
		}
		// Braces are text here, and list alternatives in a kit.
		p.rule = toolrule.Rule{Tool: "Read", Pattern: strings.NewReplacer("{", `\{`, "}", `\}`).Replace(pattern)}
		rules = append(rules, p)
	}
	if rules != nil {
		r.notef(file, "each line is now a deny rule, which also stops shell commands that read or write those files")
	}
	return rules, err
}
