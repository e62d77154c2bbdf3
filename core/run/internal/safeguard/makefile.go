package safeguard

import (
	"slices"
	"strings"
	"unicode"
)

// statement is a rule of a makefile with its recipe, or the setting of a variable.
type statement struct {
	// defines has the targets or the variable.
	defines    []string
	text       string
	isVariable bool
}

func statementsOf(makefile string) (all []*statement) {
	makefile = strings.ReplaceAll(strings.ReplaceAll(makefile, "\r\n", "\n"), "\\\n", " ")
	var rule *statement
	for line := range strings.Lines(makefile) {
		line = strings.TrimSuffix(line, "\n") + "\n"
		at := strings.IndexAny(line, ":=")
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "" || trimmed[0] == '#':
		case line[0] == '\t' && rule != nil:
			rule.text += line
		case at < 0:
		case strings.HasPrefix(strings.TrimLeft(line[at:], ":"), "="):
			names := strings.Fields(strings.TrimRight(line[:at], "?+! \t"))
			all = append(all, &statement{defines: names, text: line, isVariable: true})
		default:
			// What follows a number sign is a comment, such as the help that many makefiles keep there.
			head, _, _ := strings.Cut(line, "#")
			rule = &statement{defines: strings.Fields(line[:at]), text: strings.TrimSpace(head) + "\n"}
			all = append(all, rule)
		}
	}
	return all
}

// makePart returns the rules that some targets reach, with the variables that those use.
// It leaves out the rules and lists that make files, since those change whenever a source file is added.
func makePart(makefile string, targets []string) (part string) {
	all := statementsOf(makefile)
	isGoal := func(s *statement) bool {
		return !s.isVariable && len(s.defines) > 0 && !strings.HasPrefix(s.defines[0], ".")
	}
	if first := slices.IndexFunc(all, isGoal); len(targets) == 0 && first >= 0 {
		targets = all[first].defines
	}
	// These act on every recipe.
	wanted := slices.Concat(targets, strings.Fields("SHELL .SHELLFLAGS MAKEFLAGS .IGNORE .ONESHELL export"))
	reached := map[*statement]bool{}
	for i := 0; i < len(wanted); i++ {
		for _, s := range all {
			if !reached[s] && slices.Contains(s.defines, wanted[i]) {
				reached[s] = true
				wanted = append(wanted, s.uses()...)
			}
		}
	}
	for _, s := range all {
		if reached[s] && !s.isListOfFiles() {
			part += s.text
		}
	}
	return part
}

// uses lists the variables that a statement reads, and the targets that it needs and that are no files.
func (s *statement) uses() (names []string) {
	for _, piece := range strings.Split(s.text, "$")[1:] {
		isEnd := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' && c != '-' }
		if words := strings.FieldsFunc(piece, isEnd); len(words) > 0 && strings.ContainsAny(piece[:1], "({") {
			names = append(names, words[0])
		}
	}
	if !s.isVariable {
		head, _, _ := strings.Cut(s.text, "\n")
		_, needs, _ := strings.Cut(head, ":")
		names = append(names, slices.DeleteFunc(strings.Fields(needs), isSourceFile)...)
	}
	return names
}

func (s *statement) isListOfFiles() bool {
	_, value, _ := strings.Cut(s.text, "=")
	words := strings.Fields(value)
	return s.isVariable && len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
		return !isSourceFile(word)
	})
}

func isSourceFile(word string) bool { return hasName(word, "*.{c,cc,cpp,h,hpp,o,a,go,rs,java,proto}") }

func includedMakefiles(makefile string) (names []string) {
	for line := range strings.Lines(makefile) {
		if words := strings.Fields(line); len(words) > 1 && strings.TrimPrefix(words[0], "-") == "include" {
			names = append(names, words[1:]...)
		}
	}
	return names
}
