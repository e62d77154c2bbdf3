package manifest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// Permissions is a named set of rules on calls of tools. The lock holds it in this form.
type Permissions struct {
	Name   string   `json:"name"`
	Reason string   `json:"reason,omitempty"`
	Deny   []string `json:"deny,omitempty"`
	Ask    []string `json:"ask,omitempty"`
	Allow  []string `json:"allow,omitempty"`
}

// Restricts reports whether any rule denies a call, or leaves it to the person.
func (p Permissions) Restricts() bool { return len(p.Deny)+len(p.Ask) > 0 }

// Rules returns the rules that have one decision.
func (p Permissions) Rules(decision sdk.Decision) []string {
	return sdk.Permissions{Deny: p.Deny, Ask: p.Ask, Allow: p.Allow}.Rules(decision)
}

func (d *decoder) permissions(block *hcl.Block) {
	name, at := d.name(block)
	body := d.Body(block.Body, []string{"reason", "deny", "ask", "allow"})
	p := Permissions{Name: name, Deny: d.rules(body, "deny"), Ask: d.rules(body, "ask"), Allow: d.rules(body, "allow")}
	body.Get("reason", &p.Reason)
	if body.Expr("deny") == nil && body.Expr("ask") == nil && body.Expr("allow") == nil {
		d.Diags.Add(diag.Errorf("these permissions have no rule").At(at).
			WithFix(`Add deny, ask or allow, as in: deny = ["Read(.env)"]`))
	}
	d.m.Permissions = append(d.m.Permissions, p)
}

// rules returns the sound rules of a list, each once.
func (d *decoder) rules(body hcldoc.Body, attribute string) (rules []string) {
	var written []string
	if !body.Get(attribute, &written) {
		return nil
	}
	elements, _ := hcl.ExprList(body.Expr(attribute)) // A list that is computed has no place for each rule.
	seen := map[string]bool{}
	for i, text := range written {
		at := body.At(attribute)
		if len(elements) == len(written) {
			at = diag.Range(elements[i].Range())
		}
		text = strings.TrimSpace(text)
		if err := CheckRule(text); err != nil {
			d.Diags.Add(diag.From(err)[0].At(at))
		} else if !seen[text] {
			rules = append(rules, text)
		}
		seen[text] = true
	}
	return rules
}

// CheckRule refuses a permission rule that would not match what its author means.
func CheckRule(text string) error {
	rule := toolrule.Parse(text)
	name, rest, hasParenthesis := strings.Cut(text, "(")
	name = strings.TrimSpace(name)
	isName := len(toolrule.Rule{Tool: name}.Names()) == 1
	switch {
	case strings.ContainsAny(text, "\n\r\x00"):
		return diag.Errorf("a rule is one line").WithFix("Give each rule an element of its own.")
	case rule.Tool != text:
		return checkPattern(rule)
	case hasParenthesis && slices.Contains(toolrule.TakePatterns(), name):
		return diag.Errorf("the rule %q is not a tool with a pattern in parentheses", text).
			WithFix("Write one such as %s(%s).", name, strings.TrimSpace(strings.ReplaceAll(rest, ")", "")))
	case hasParenthesis && isName && !strings.HasSuffix(name, "_"):
		return diag.Errorf("%s takes no pattern", name).
			WithFix("These do: %s.", strings.Join(toolrule.TakePatterns(), ", ")).Suggest(name, toolrule.TakePatterns())
	case rule.Names() == nil:
		return checkExpression(rule)
	}
	return checkNames(rule)
}

func knownTools() []string {
	names := toolrule.TakePatterns()
	for _, tool := range clients.Reference().Tools {
		names = append(names, tool.Claude)
	}
	return names
}

func namesNoTool(text string) diag.Diagnostic {
	return diag.Errorf("the rule %q names no tool", text).
		WithFix("Write Bash(COMMAND) for a command, Read(PATH) or Edit(PATH) for a file, or mcp__SERVER__TOOL.")
}

// checkNames lets a name pass that kit does not know, if it looks like that of a tool, since clients keep adding some.
func checkNames(rule toolrule.Rule) error {
	known := knownTools()
	for _, name := range rule.Names() {
		isAlike := func(tool string) bool { return strings.EqualFold(tool, name) }
		switch {
		case slices.Contains(known, name) || strings.HasPrefix(name, "mcp__"):
		case slices.ContainsFunc(known, isAlike) || len(name) > 3 && diag.Nearest(name, known) != "":
			return diag.Errorf("there is no tool %q", name).Suggest(name, known)
		case name == strings.ToLower(name) && !strings.Contains(name, "_"):
			return namesNoTool(rule.Tool)
		}
	}
	return nil
}

func checkExpression(rule toolrule.Rule) error {
	if server, _ := rule.Server(); server != "" {
		return nil
	}
	expression, err := regexp.Compile(rule.Tool)
	switch {
	case rule.Tool == "" || err != nil && strings.Contains(rule.Tool, "."):
		return namesNoTool(rule.Tool)
	case err != nil:
		return diag.Errorf("the rule %q is neither a tool's name nor a regular expression: %v", rule.Tool, err).
			WithFix(`Write ".*" for any text in a tool's name.`)
	case !strings.Contains(rule.Tool, "mcp__") && !slices.ContainsFunc(knownTools(), expression.MatchString):
		return namesNoTool(rule.Tool)
	}
	return nil
}

func checkPattern(rule toolrule.Rule) error {
	fault := func(problem string) diag.Diagnostic { return diag.Errorf("the rule %q %s", rule, problem) }
	switch {
	case strings.TrimSpace(rule.Pattern) == "":
		return diag.Errorf("the rule for %s has an empty pattern", rule.Tool).
			WithFix("Write %s for each call of the tool, or fill in the pattern.", rule.Tool)
	case strings.TrimSpace(rule.Pattern) != rule.Pattern:
		return fault("has a space at an end of its pattern").WithFix("Remove it.")
	case rule.Tool == "WebFetch" && strings.ContainsAny(rule.Host(), "/: "):
		return fault("names more than a host").WithFix("Write one such as WebFetch(domain:example.com).")
	case !rule.IsForFiles():
	case strings.HasPrefix(rule.Pattern, "!"):
		return fault("makes an exception, and rules have none").WithFix("Name the files that the rule is for.")
	case strings.HasPrefix(rule.Pattern, "$") || strings.HasPrefix(rule.Pattern, "%"):
		return fault("starts with a variable, which kit does not fill in").
			WithFix("Start a path in your home with ~/, and one in the project with /.")
	case hasWindowsSeparator(rule.Pattern):
		return fault("has a backslash between folders").WithFix("Write / on every system.")
	case !doublestar.ValidatePattern(rule.Pattern):
		return fault("has no valid glob").WithFix("Close each bracket and brace.")
	}
	return nil
}

// hasWindowsSeparator reports whether a glob has a backslash before something that needs no escape.
func hasWindowsSeparator(glob string) bool {
	for _, after := range strings.Split(strings.ReplaceAll(glob, `\\`, ""), `\`)[1:] {
		if after == "" || !strings.ContainsAny(after[:1], "*?[]{}!#() ") {
			return true
		}
	}
	return false
}

func (m *Manifest) declaredPermissions() (declared []Declaration) {
	for _, p := range m.Permissions {
		declared = append(declared, Declaration{Name: p.Name, Description: p.Reason})
	}
	return declared
}
