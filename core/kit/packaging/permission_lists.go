package packaging

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// This file reads the dialect that has a list of texts for each decision, by reversing the profile's forms.

func (r *reader) listRules(at *permissionPlace, file string) (rules []*permission, err error) {
	value, err := r.rulesInSettings(at, file)
	if value == nil || err != nil {
		return nil, err
	}
	lists, isObject := textcodec.As[object](value)
	if !isObject {
		return nil, diag.Errorf("they are no object with a list for each decision")
	}
	for _, field := range at.Lists {
		key := at.Lists.Text(field.Key)
		elements, isList := textcodec.As[[]json.RawMessage](lists[key])
		if !isList && lists[key] != nil {
			r.skip(fmt.Sprintf("the rules under %q", key), file, diag.Errorf("they are no list"))
		}
		delete(lists, key)
		for _, element := range elements {
			written, isText := textcodec.As[string](element)
			p := &permission{decision: sdk.Decision(field.Key), written: strings.TrimSpace(written)}
			if !isText {
				p.refuse(fmt.Sprintf("an element of %q is no text", key))
			}
			p.readForm(at.client, p.written)
			rules = append(rules, p)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		if len(at.Key) > 0 && !Describes(key) && !isEmpty(lists[key]) {
			const message = "skipped the setting %q: it is no rule, so it stays where it is"
			r.leaveOut(diag.Warnf(message, keyWithin(strings.Join(at.Key, "."), key)).In(r.source.Show(file)))
		}
	}
	return rules, nil
}

// readForm takes a rule as a client spells it.
func (p *permission) readForm(client *profile.Profile, text string) {
	b := client.Permissions
	rule, isFirst := reverseForms(b.Forms, text)
	switch {
	case rule.Tool == "":
		p.readOtherTool(b, strings.TrimSuffix(text, "(*)"))
	case p.allows() && !isFirst:
		p.rule = rule
		p.refuse(notTheSame)
	default:
		p.rule = toolrule.Parse(rule.String())
	}
	isReference := client.Name == clients.Reference().Name
	switch {
	case p.rule.Pattern == anyText:
		p.rule.Pattern = ""
	case p.rule.Pattern == "":
	case p.rule.IsForFiles():
		p.readListedPath(b.Project, isReference)
	case p.rule.IsForCommands() && !isReference:
		p.readListedCommand()
	}
}

// reverseForms returns the rule that a text is a form of, if any, and whether that is its tool's first form.
func reverseForms(forms profile.Object, text string) (found toolrule.Rule, isFirst bool) {
	for _, field := range forms {
		for i, form := range profile.Texts(field.Value) {
			rule, fits := reverseForm(field.Key, form, text)
			if fits && i == 0 {
				return rule, true
			} else if fits {
				found = rule
			}
		}
	}
	return found, false
}

func reverseForm(tool, form, text string) (rule toolrule.Rule, fits bool) {
	pieces := strings.Split(form, "%s")
	inner, opens := strings.CutPrefix(text, pieces[0])
	inner, closes := strings.CutSuffix(inner, pieces[len(pieces)-1])
	if tool == profile.ServerForm {
		server, name, _ := strings.Cut(inner, pieces[1])
		return serverRule(server, name), opens && closes && server != ""
	}
	if name, _, _ := strings.Cut(form, "("); text == name || text == name+"(*)" {
		return toolrule.Rule{Tool: tool}, true
	}
	if tool == "WebFetch" && inner != "" {
		inner = "domain:" + inner
	}
	return toolrule.Rule{Tool: tool, Pattern: inner}, opens && closes && inner != ""
}

// readOtherTool takes a rule that fits no form.
func (p *permission) readOtherTool(b *profile.Permissions, text string) {
	p.rule = toolrule.Parse(text)
	inKit := toolrule.Split(text)
	switch {
	case !b.OtherTools:
		p.refuse(noSuchTool)
	case p.rule.Tool == anyText || strings.Contains(p.rule.Tool, "("):
		// The check of every rule has better words for these.
	case len(p.rule.Names()) != 1:
		p.refuse("it is not the name of one tool")
	case p.allows() && inKit[0] != toolrule.Rule{Tool: p.rule.Tool}:
		// The client ignores a pattern for such a tool, or kit's name for it stands for more.
		p.refuse(notTheSame)
	case p.rule.Pattern != "":
		p.rule = inKit[0]
	}
}

// readListedCommand takes a command of a client that may read it as a start, or as "program:arguments".
func (p *permission) readListedCommand() {
	first, _, _ := strings.Cut(p.rule.Pattern, " ")
	if program, _, hasColon := strings.Cut(first, ":"); hasColon {
		p.reach = program + " *"
		p.refuse("kit cannot tell what the colon in it means")
	} else if !p.allows() && !strings.Contains(p.rule.Pattern, anyText) {
		p.rule.Pattern += " *"
	}
}

// readListedPath takes a path, given what starts one in the project. Where a path can be read in two ways,
// an allow rule gets the narrower meaning, and any other rule the wider.
func (p *permission) readListedPath(project string, isReference bool) {
	pattern := p.rule.Pattern
	relative, hasDot := strings.CutPrefix(pattern, "./")
	if p.allows() && strings.Contains(pattern, "{") {
		p.refuse(notTheSame) // Braces list alternatives in a kit, and are text in .gitignore.
	}
	switch {
	case strings.HasPrefix(pattern, "!"):
		p.decision = sdk.Allow
		p.refuse(noException)
	case strings.HasPrefix(pattern, "//") || strings.ContainsAny(pattern[:1], "~$%"):
	case strings.HasPrefix(path.Clean(pattern), ".."):
	case project != "" && strings.HasPrefix(pattern, project):
		pattern = "/" + pattern[len(project):]
	case strings.HasPrefix(pattern, "/"):
		pattern = "/" + pattern
	case p.allows() && (hasDot || !isReference), relative == "":
		pattern = "/" + relative
	case !p.allows():
		// The reference client finds a single name at any depth, also that of a folder before "/**".
		pattern = relative
		if folder, isFolder := strings.CutSuffix(relative, "/**"); isFolder && !strings.ContainsAny(folder, "/*") {
			pattern = "**/" + relative
		}
	}
	p.rule.Pattern = pattern
}
