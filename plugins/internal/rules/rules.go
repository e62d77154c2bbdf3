// Package rules writes rules: into a client's own folder, or as blocks in instruction files.
package rules

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/internal/header"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/internal/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// Written is an instruction file from which the client gets rules, whoever writes it.
type Written struct {
	layout.Place
	// Size is about how many bytes the file has with the rules in it.
	Size  int
	Items []sdk.Item
}

// Project gives the client every rule, and returns the instruction files that it gets some from.
// File writes one rule into the client's own folder, and may be nil for a client without one.
func Project(view layout.View, out *sdk.Output, file func(sdk.Rule)) []Written {
	if len(view.Rules) == 0 {
		return nil
	}
	var files []Written
	for _, place := range view.RulePlan().Places {
		switch {
		case !place.Serves.Has(view.Self):
		case place.Blocks:
			if written := blocks(view, out, place); len(written.Items) > 0 {
				files = append(files, written)
			}
		default:
			for _, rule := range view.Rules {
				if len(rule.Paths) > 0 {
					continue
				}
				if view.Writes(place) {
					file(rule)
				} else {
					out.Share(rule.Item)
				}
			}
		}
	}
	for _, rule := range view.Rules {
		switch {
		case len(rule.Paths) == 0:
		case view.WithoutPathRules().Has(view.Self):
			LosePaths(out, rule)
		default:
			file(rule)
		}
	}
	return files
}

// LosePaths reports a rule for some paths that the client gets through [Pointer].
func LosePaths(out *sdk.Output, rule sdk.Rule) {
	out.Lose(rule.Item, "attaching a rule by path",
		"the client has no such rules, so the model is told when to follow it")
}

// Text returns a rule's body, in which nothing reads as an import.
func Text(rule sdk.Rule) string { return prompt.QuoteMentions(header.Trim(rule.Body)) }

// Pointer returns a sentence that tells the model when to read the rule, or the
// rule itself under such a sentence if its source differs from its text.
func Pointer(view layout.View, rule sdk.Rule) string {
	when := "Before you start on any task"
	if len(rule.Paths) > 0 {
		globs := make([]string, len(rule.Paths))
		for i, glob := range rule.Paths {
			globs[i] = prompt.Code(glob)
		}
		when = "Before you work on a file that matches " + strings.Join(globs, " or ")
	}
	if !readable(view, rule) {
		return when + ", take note of this:\n\n" + Text(rule)
	}
	return when + ", read " + prompt.Code(rule.File) + " and follow it."
}

// readable reports whether the rule's source says what its body does: no template, and no ${KIT_ROOT} to resolve.
func readable(view layout.View, rule sdk.Rule) bool {
	for _, kit := range view.Kits {
		if kit.ID == rule.Kit && kit.Root != "" && strings.Contains(rule.Body, kit.Root) {
			return false
		}
	}
	return rule.File != ""
}

// Globs returns the rule's patterns with braces expanded, for clients that split a list at commas.
func Globs(rule sdk.Rule) []string {
	var globs []string
	for _, glob := range rule.Paths {
		globs = expand(globs, glob)
	}
	// Nested braces yield a pattern more than once.
	seen := map[string]bool{}
	return slices.DeleteFunc(globs, func(glob string) bool {
		again := seen[glob]
		seen[glob] = true
		return again
	})
}

// BareGlobs is [Globs] for a header that has no quotes. What would end a value there matches as any one character.
func BareGlobs(rule sdk.Rule) []string {
	globs := Globs(rule)
	for i, glob := range globs {
		globs[i] = strings.ReplaceAll(strings.ReplaceAll(glob, ",", "?"), "---", "-?-")
	}
	return globs
}

// maxGlobs bounds the expansion, which doubles with each pair of braces.
const maxGlobs = 256

func expand(globs []string, glob string) []string {
	end := strings.IndexByte(glob, '}')
	start := strings.LastIndexByte(glob[:max(end, 0)], '{')
	if start < 0 || len(globs) >= maxGlobs {
		return append(globs, glob)
	}
	for choice := range strings.SplitSeq(glob[start+1:end], ",") {
		globs = expand(globs, glob[:start]+choice+glob[end+1:])
	}
	return globs
}
