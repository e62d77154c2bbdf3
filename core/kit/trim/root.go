package trim

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/kit/mention"
)

// This file judges what a text does with the variable for the kit's folder.

// usesOfRoot finds what the parts of a text do with the kit's folder as a whole.
// JavaScript that takes it from the environment is judged as a program is, and any other use may need all.
func (n *needs) usesOfRoot(parts []string) (tops []string, needsAll bool) {
	var rest strings.Builder
	for _, part := range parts {
		if strings.Contains(part, "process.env.") && namesRoot(part) && !containsAny(part, buildCommands...) {
			tops = append(tops, n.topsIn(part)...)
		} else {
			rest.WriteString(part)
		}
	}
	return tops, namesRoot(rest.String())
}

// namesRoot reports whether a text uses the kit's folder as a whole, as a server does that starts in it.
func namesRoot(text string) bool {
	roots := slices.Clone(mention.RootVariables())
	if !containsAny(text, roots...) {
		return false
	}
	// A line that only gives the folder another name does not use it.
	for _, alias := range rootAlias().FindAllStringSubmatch(text, -1) {
		roots = append(roots, alias[1])
	}
	text = rootAlias().ReplaceAllString(text, "")
	for _, root := range roots {
		before, after, found := strings.Cut(text, root)
		for found {
			if !isOnlyNamed(before, after) && !goesOn(after) {
				return true
			}
			before, after, found = strings.Cut(after, root)
		}
	}
	return false
}

// isOnlyNamed tells talk about a variable from a use of its value, given the text on both sides of its name.
func isOnlyNamed(before, after string) bool {
	before = strings.TrimRight(before, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")
	opensCode := strings.HasSuffix(strings.TrimRight(before, "${"), "`")
	if opensCode && strings.HasPrefix(strings.TrimPrefix(after, "}"), "`") {
		return true
	}
	return strings.HasSuffix(before, " ") && !strings.HasSuffix(before, "= ") && strings.HasPrefix(after, " ")
}

// goesOn reports whether the name of a file or a folder follows a variable.
func goesOn(after string) bool {
	after = shellDefault().ReplaceAllString(after, "")
	after = strings.TrimLeft(strings.ReplaceAll(after[:min(len(after), 16)], "${/}", "/"), `}\"`)
	name, isPath := strings.CutPrefix(after, "/")
	name = strings.TrimPrefix(name, "./")
	return isPath && name != "" && !strings.ContainsAny(name[:1], "$*\"'<{ \n")
}
