package projector

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// rules gives the client every rule: in its own folder, or as blocks in a file of instructions.
func (j *Job) rules() error {
	if j.Profile.Rules == nil && len(j.Layout.Rules.Places) == 0 {
		j.loseAll(sdk.ItemsOf(j.Rules))
		return nil
	}
	var faults []error
	hasPointers := false
	for _, place := range j.Layout.Rules.Places {
		if place.Blocks {
			j.blocks(place)
			hasPointers = hasPointers || place.Pointers
			continue
		}
		for _, rule := range j.Rules {
			switch {
			case len(rule.Paths) > 0:
			case place.Writes:
				faults = append(faults, j.rule(rule))
			default:
				j.Out.Share(rule.Item)
			}
		}
	}
	for _, rule := range j.Rules {
		faults = append(faults, j.keepImports(rule))
		if len(rule.Paths) == 0 {
			continue
		}
		if !j.Profile.AttachesRules() && !j.Profile.NeedsRulesFromHook() {
			losePaths(j.Out, rule)
		}
		if j.Profile.AttachesRules() || !hasPointers {
			faults = append(faults, j.rule(rule))
		}
	}
	return errors.Join(faults...)
}

func (j *Job) rule(rule sdk.Rule) error {
	if j.adapter.Rule != nil {
		return j.adapter.Rule(j, rule)
	}
	return j.WriteRule(rule)
}

// WriteRule writes a rule into the client's own folder, as its profile says.
func (j *Job) WriteRule(rule sdk.Rule) error { return j.WriteRuleAs(rule.Name, rule) }

// WriteRuleAs is [Job.WriteRule] under a name of the caller's choice.
func (j *Job) WriteRuleAs(name string, rule sdk.Rule) error {
	b := j.Profile.Rules
	body := RuleText(rule)
	var head Header
	if b.NeedsDescription {
		head.Set("description", header.Describe(rule.Item))
	} else {
		head.Set("description", rule.Description)
	}
	switch {
	case len(rule.Paths) == 0:
		head.Add(b.Always)
	case b.PathsKey == "":
		body = prompt.Pointer(j.Request, rule)
		head.Add(b.Always)
	default:
		head.Set(b.PathsKey, globsFor(b, rule))
		head.Add(b.OnPaths)
	}
	body = j.Defuse(rule.Item, body, b.Escape) + j.importLines(path.Dir(b.Dir+"/"+name), rule)
	return j.WriteItem(b.Folder, name, rule.Item, head, body)
}

// keepImports sees to the imports of a rule that the client does not get in its own folder.
func (j *Job) keepImports(rule sdk.Rule) error {
	isOwnFolder := func(place sdk.Place) bool { return place.Writes && !place.Blocks }
	switch {
	case len(rule.Imports) == 0:
	case !j.loadsImports():
		j.Out.Lose(rule.Item, "loading other files with a rule", "the client cannot, so the rule only names them")
	case len(rule.Paths) == 0 && !slices.ContainsFunc(j.Layout.Rules.Places, isOwnFolder):
		// The text is in a file that other clients read too, so the imports get a rule of their own.
		rule.Body = "The rule " + rule.Name + " includes these files."
		return j.rule(rule)
	}
	return nil
}

func (j *Job) loadsImports() bool { return j.Profile.Rules != nil && j.Profile.Rules.Import != "" }

// importLines returns the lines that make the client load a rule's imports, for a rule in a folder.
func (j *Job) importLines(folder string, rule sdk.Rule) (lines string) {
	if !j.loadsImports() {
		return ""
	}
	top := strings.Repeat("../", strings.Count(folder, "/")+1)
	if j.IsUser() {
		top = "~/"
	}
	for _, file := range rule.Imports {
		lines += "\n\n" + fmt.Sprintf(j.Profile.Rules.Import, top+strings.ReplaceAll(file, " ", `\ `))
	}
	return lines
}

func globsFor(b *profile.Rules, rule sdk.Rule) any {
	switch {
	case b.Form == profile.Lines:
		return strings.Join(BareGlobs(rule), ",")
	case b.PathsAs == profile.AsText:
		return strings.Join(Globs(rule), ",")
	}
	return rule.Paths
}

// losePaths reports a rule for some paths that the client gets through [prompt.Pointer].
func losePaths(out *sdk.Output, rule sdk.Rule) {
	out.Lose(rule.Item, "attaching a rule by path",
		"the client has no such rules, so the model is told when to follow it")
}

// RuleText returns a rule's body, in which nothing reads as an import.
func RuleText(rule sdk.Rule) string { return prompt.RuleText(rule) }
