package projector

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// This file writes permissions for a client that has a list of texts for each decision.

func (j *Job) writeLists(rules []Permission) {
	b := j.Profile.Permissions
	file := j.SettingsFile(b.File)
	for _, rule := range rules {
		list, elements := b.Lists.Text(string(rule.Decision)), spellings(j.Profile, rule)
		switch {
		case list == "":
			j.LosePermission(rule, "", "the client has no such list, or one that would outrank the user's own rules")
			continue
		case elements == nil:
			j.LoseUnspellable(rule)
		case b.Commands == profile.CommandPrefix && rule.IsForCommands() && !strings.HasSuffix(rule.Pattern, "*"):
			j.LoseExactness(rule)
		}
		for _, element := range elements {
			at := sdk.Entry{Path: file, Key: append(slices.Clip(b.Key), list), Element: element}
			j.Entry(at, element, rule.From.Item)
		}
	}
	if slices.Contains(j.edited, file) {
		j.Require(file, b.Requires)
	}
}

// LoseExactness reports a rule for one exact command, in a client whose rules are for all that start so.
func (j *Job) LoseExactness(rule Permission) {
	j.Out.Lose(rule.From.Item, "the end of the rule "+rule.Written, "the client also applies it to longer commands")
}

// spellings returns the elements that stand for a rule in the client's list, or nil if it has no form for the rule.
func spellings(p *profile.Profile, rule Permission) (elements []string) {
	b := p.Permissions
	if server, tool := rule.Server(); server != "" {
		for _, form := range profile.Texts(b.Forms.Get(profile.ServerForm)) {
			elements = append(elements, fmt.Sprintf(form, server, tool))
		}
		return elements
	}
	if rule.Pattern == "" && b.OtherTools && rule.Names() != nil {
		return wholeTools(rule)
	}
	forms := profile.Texts(b.Forms.Get(rule.Tool))
	if rule.Decision == sdk.Allow {
		forms = forms[:min(1, len(forms))]
	}
	for _, form := range forms {
		for _, pattern := range patterns(b, rule) {
			elements = append(elements, fmt.Sprintf(form, pattern))
		}
	}
	return elements
}

// wholeTools adds the tools that a deny or ask rule covers besides the one that it names.
func wholeTools(rule Permission) []string {
	switch {
	case rule.Tool == "Task":
		return []string{"Agent"}
	case rule.Decision == sdk.Allow:
	case rule.Tool == "Bash":
		return []string{"Bash", "PowerShell"}
	case rule.Tool == "Edit":
		return []string{"Edit", "Write", "NotebookEdit"}
	}
	return []string{rule.Tool}
}

func patterns(b *profile.Permissions, rule Permission) []string {
	switch {
	case rule.Pattern == "":
		return nil
	case rule.IsForCommands():
		return commandPatterns(b, rule)
	case rule.Tool == "WebFetch":
		return []string{rule.Host()}
	case !rule.IsForFiles():
		return []string{rule.Pattern}
	}
	base, glob := rule.Path()
	start := map[toolrule.Base]string{
		toolrule.AnyFolder: b.AnyFolder, toolrule.Project: b.Project, toolrule.Home: "~/", toolrule.Disk: "//",
	}[base]
	globs := toolrule.Alternatives(glob)
	for i := range globs {
		switch {
		case rule.IsForFolders() && base == toolrule.AnyFolder:
			globs[i] = "**/" + globs[i] + "/**"
		case rule.IsForFolders():
			globs[i] = start + globs[i] + "/**"
		default:
			globs[i] = start + globs[i]
		}
	}
	return globs
}

func commandPatterns(b *profile.Permissions, rule Permission) []string {
	words, isOpen := rule.Prefix()
	switch {
	case b.Commands == profile.CommandColon && isOpen:
		return []string{strings.Join(words, " ") + ":*"}
	case b.Commands != profile.CommandPrefix:
		return []string{rule.Pattern}
	case words == nil || !isOpen && rule.Decision == sdk.Allow:
		return nil
	}
	return []string{strings.Join(words, " ")}
}
