package audit

import (
	"path"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/mention"
)

// Executed is the part of an audit that is quick enough for every install. It searches the commands of hooks and
// servers for missing files and for downloads that are run at once, and the scripts that they name for such downloads.
func Executed(c *kit.Content) (findings []Finding) {
	var scripts []string
	for _, p := range c.Processes {
		command := text{content: p.Action().Shown}
		at := diag.Position{File: c.ID + "/" + p.Address()}
		for _, download := range downloadsIn(command, false) {
			findings = append(findings, Finding{Kind: Download, Summary: download.Summary, Position: at})
		}
		for _, match := range rootedPath().FindAllStringSubmatch(command.content, -1) {
			name := path.Clean(match[1])
			if exists(c, name) {
				scripts = append(scripts, name)
			} else {
				missing := Finding{Kind: DeadLink, Summary: "the kit has no file " + name, Position: at}
				findings = append(findings, missing)
			}
		}
	}
	slices.Sort(scripts)
	for _, name := range slices.Compact(scripts) {
		if f := c.Source.File(name); f != nil && mention.IsCode(f) {
			for _, download := range downloadsIn(textOf(c, f), true) {
				download.Snippet = "" // It may hold a secret.
				findings = append(findings, download)
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return rank(a.Kind) - rank(b.Kind) })
	return slices.Compact(findings)
}

func rank(kind Kind) int { return slices.Index([]Kind{Secret, Download, DeadLink}, kind) }
