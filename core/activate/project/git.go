package project

import (
	"path"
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
func (in Input) tellGit(want *plan.Want) {
	file, line := ".gitattributes", func(name string) string {
		return git.AttributesPattern(name) + generatedMark
	}
	if in.Config.KeepsOutputOut {
		file, line = ".gitignore", func(name string) string { return git.IgnorePattern(name) + "\n" }
	}
	want.PartsFor = func(owned []record.File) (parts []plan.Part) {
		for dir, names := range byListing(in.generated(owned)) {
			listing := path.Join(dir, file)
			// Git reads neither file through a link, and the plan reports one that cannot be looked at.
			if isLink, _ := in.Current.Linked(listing); isLink {
				continue
			}
			var text strings.Builder
			for _, name := range names {
				text.WriteString(line(name))
			}
			part := record.Part{Path: listing, Key: []string{generatedBlock}}
			part.Adapters = in.Active
			parts = append(parts, plan.Part{
				Part: part, Format: splice.Lines, Value: []byte(text.String()), IsKits: hasOnlyMarks,
			})
		}
		return parts
	}
}

// byListing sorts paths by the folder whose file is to list them. Git tries each line at the root on every
// file of the project, so a long list is divided among the clients' folders.
func byListing(names []string) map[string][]string {
	const mostAtRoot = 200
	listings := map[string][]string{}
	for _, name := range names {
		dir, rest, _ := strings.Cut(name, "/")
		if len(names) <= mostAtRoot || rest == "" || dir == workspace.StateDir {
			dir, rest = ".", name
		}
		listings[dir] = append(listings[dir], rest)
	}
	return listings
}

// hasOnlyMarks lets kit replace a block that a merge has put together from two of its own.
func hasOnlyMarks(block []byte) bool {
	if sides := conflict.Split(block); sides != nil {
		block = slices.Concat(sides.Ours, sides.Theirs)
	}
	isOther := func(line string) bool { return !strings.HasSuffix(line, strings.TrimSpace(generatedMark)) }
	return !slices.ContainsFunc(strings.Split(strings.TrimSpace(string(block)), "\n"), isOther)
}

// generated lists the files and the folders that kit can make again. A folder's name ends in a slash.
func (in Input) generated(owned []record.File) (names []string) {
	isCopy := func(m *bundle.Member) bool { return !m.Spec.Link }
	if in.Config.KeepsOutputOut && slices.ContainsFunc(in.Bundle.Members, isCopy) {
		names = append(names, in.Current.Path(workspace.KitsDir)+"/")
	}
	for _, unit := range record.Units(owned) {
		if !paths.Within(unit, in.Current.State) {
			names = append(names, unit)
		}
	}
	return names
}
