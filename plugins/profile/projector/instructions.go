package projector

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// instructionsBlock names the block that brings in or copies the project's instructions.
const instructionsBlock = "project-instructions"

// instructions gives the client the project's own files of instructions that it does not read by itself.
func (j *Job) instructions() error {
	var faults []error
	for _, s := range j.Layout.Instructions {
		faults = append(faults, j.share(s))
		j.loseImports(s)
	}
	return errors.Join(faults...)
}

func (j *Job) share(s sdk.Sharing) error {
	item := s.Item()
	switch s.Way {
	case sdk.ByList:
		j.addToList(j.Profile.Instructions.List, s.Path, item)
	case sdk.ByFallbackList:
		j.addToList(j.Profile.Instructions.FallbackList, s.Path, item)
		file := InstructionFile{Place: sdk.Place{Path: s.Path}, FullSize: len(s.Text), Items: []sdk.Item{item}}
		j.InstructionFiles = append(j.InstructionFiles, file)
	case sdk.ByImportRule:
		j.Out.Write(s.Path, []byte(importLine(j.Profile.Rules.Import, s)), item)
	case sdk.ByImportBlock:
		j.Out.Block(s.Path, instructionsBlock, importLine("@%s", s), item)
	case sdk.ByCopyBlock:
		text := j.Defuse(item, header.Trim(s.Text), s.Triggers)
		j.Out.Block(s.Path, instructionsBlock, text+"\n", item)
		file := InstructionFile{Place: sdk.Place{Path: s.Path}, FullSize: len(text), Items: []sdk.Item{item}}
		j.InstructionFiles = append(j.InstructionFiles, file)
	case sdk.ByCopyRule:
		rule := sdk.Rule{Item: item, Body: s.Text, File: s.Source}
		if s.Folder != "." {
			rule.Paths = []string{literalGlob(s.Folder) + "/**"}
		}
		return j.WriteRuleAs(s.Path, rule)
	case sdk.ByHook:
		j.Hooks = append(j.Hooks[:len(j.Hooks):len(j.Hooks)], sdk.Hook{Item: item, Event: sdk.PostTool})
	default:
		j.Out.Lose(item, sdk.WholeItem, "the client has no way to be given instructions for one folder")
	}
	return nil
}

// importLine returns the line by which the file at a sharing's path brings in its source.
func importLine(form string, s sdk.Sharing) string {
	inFolder := func(file string) string { return strings.TrimPrefix(file, s.Folder+"/") }
	up := strings.Repeat("../", strings.Count(inFolder(s.Path), "/"))
	if up == "" {
		up = "./"
	}
	return fmt.Sprintf(form, up+inFolder(s.Source)) + "\n"
}

// literalGlob makes a glob take a folder's name for text. A client may have no escape, so "?" stands for each sign.
func literalGlob(folder string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(`*[]{}(),!\`, c) {
			return '?'
		}
		return c
	}, path.Clean(folder))
}

// loseImports reports a source that brings in other files, which this client does not load.
func (j *Job) loseImports(s sdk.Sharing) {
	follows := s.Way == sdk.ByImportRule || s.Way == sdk.ByImportBlock ||
		s.Way == sdk.ByList && j.Profile.Instructions.Imports
	isSaid := s.Way == sdk.NoWay || s.Way == sdk.ByFallbackList && (s.Folder != "." || s.Path != s.Source)
	if len(s.Imports) > 0 && !follows && !isSaid {
		j.Out.Lose(s.Item(), "the files that instructions bring in with "+prompt.Code("@"),
			"the client does not load them, so its model sees only their names")
	}
}
