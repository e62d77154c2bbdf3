package project

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/internal/conflict"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
)

// generatedBlock names kit's block in .gitattributes and in .gitignore.
const generatedBlock = "generated"

const generatedMark = " linguist-generated\n"

// tellGit marks the whole files of the output as generated, which folds them in a pull request.
// Where the workspace keeps its output out of git, it has git ignore them instead, and the installed copies too.
func (in Input) tellGit(want *plan.Want) error {
	file, line := ".gitattributes", func(name string) string {
		return git.AttributesPattern(name) + generatedMark
	}
	if in.Config.KeepsOutputOut {
		file, line = ".gitignore", func(name string) string { return git.IgnorePattern(name) + "\n" }
	}
	// Git reads neither file through a link.
	if isLink, err := in.Current.Linked(file); err != nil || isLink {
		return err
	}
	want.PartsFor = func(owned []record.File) []plan.Part {
		var text strings.Builder
		for _, name := range in.generated(owned) {
			text.WriteString(line(name))
		}
		if text.Len() == 0 {
			return nil
		}
		part := record.Part{Path: file, Key: []string{generatedBlock}, Origin: record.Origin{Adapters: in.Active}}
		return []plan.Part{{Part: part, Format: splice.Lines, Value: []byte(text.String()), IsKits: hasOnlyMarks}}
	}
	return nil
}

// hasOnlyMarks lets kit replace a block that a merge has put together from two of its own.
func hasOnlyMarks(block []byte) bool {
	if sides := conflict.Split(block); sides != nil {
		block = slices.Concat(sides.Ours, sides.Theirs)
	}
	isOther := func(line string) bool { return !strings.HasSuffix(line, strings.TrimSpace(generatedMark)) }
	return !slices.ContainsFunc(strings.Split(strings.TrimSpace(string(block)), "\n"), isOther)
}

// generated lists the files and the folders that kit can make again, sorted. A folder's name ends in a slash.
func (in Input) generated(owned []record.File) (names []string) {
	isCopy := func(m *bundle.Member) bool { return !m.Spec.Link }
	if in.Config.KeepsOutputOut && slices.ContainsFunc(in.Bundle.Members, isCopy) {
		names = append(names, in.Current.Path(workspace.KitsDir)+"/")
	}
	skills := skillFolders{}
	for _, f := range owned {
		skills.add(f.Path)
	}
	for _, f := range owned {
		if unit := skills.unitOf(f.Path); skills[unit] && !paths.Within(unit, in.Current.State) {
			names = append(names, unit+"/")
		} else if !paths.Within(unit, in.Current.State) {
			names = append(names, unit)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
