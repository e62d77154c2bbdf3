package toolmatch

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/cmdline"
)

// This file compares the arguments of a rule with those of a command, whatever the order and spelling of the options.

// arguments is what follows a program's name.
type arguments struct {
	options  []option
	operands []operand
}

type option struct {
	// name has no hyphens before it, and is the shortest spelling that is known.
	name string
	// short is the letter for a name with a last "*", which that name also matches.
	short string
	// value is what follows an "=", or else the next word if that is no option.
	value    string
	isJoined bool
}

type operand struct {
	text string
	// target is the branch that a word such as HEAD:main pushes to.
	target string
	// mayBeValue means that the word may belong to the option before it, which is at that index.
	mayBeValue bool
	option     int
}

// groupsLetters reports whether a program reads "-rf" as "-r -f".
func groupsLetters(program string) bool {
	return !slices.Contains([]string{"find", "go", "java", "openssl", "terraform", "tofu", "xcodebuild"}, program)
}

// mayTakeValue reports whether the word after an option may be its value.
func mayTakeValue(program, word string, operands []operand) bool {
	switch {
	case strings.Contains(word, "="):
		return false
	case program == "git" && !slices.ContainsFunc(operands, func(o operand) bool { return !o.mayBeValue }):
		return slices.Contains(strings.Fields(cmdline.GitOptionsWithValue), word)
	}
	return !isSwitch(program, word)
}

func readArguments(program string, words []string) (a arguments) {
	takesValue := false
	for i, word := range words {
		switch {
		case word == "--":
			for _, rest := range words[i+1:] {
				a.operands = append(a.operands, operand{text: rest})
			}
			return a
		case cmdline.IsOption(word):
			takesValue = mayTakeValue(program, word, a.operands)
			a.options = append(a.options, readOption(program, word)...)
		default:
			last := len(a.options) - 1
			if takesValue {
				a.options[last].value = word
			}
			// "cargo +nightly" and a variable that may be empty stand where options do.
			isPassed := word == cmdline.Unknown || strings.HasPrefix(word, "+")
			a.operands = append(a.operands, operand{text: word, mayBeValue: takesValue || isPassed, option: last})
			takesValue = false
		}
	}
	return a
}

func readOption(program, word string) (options []option) {
	name, value, isJoined := strings.Cut(strings.TrimLeft(word, "-"), "=")
	const mostLetters = 5
	isLetters := strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz") == ""
	isGroup := word[1] != '-' && !isJoined && groupsLetters(program) && isLetters && len(name) <= mostLetters
	switch {
	case word[1] == 'X' && len(name) > 1:
		return []option{{name: "X", value: name[1:], isJoined: true}}
	case !isGroup:
		short := shortName(program, strings.TrimSuffix(name, "*"))
		return []option{{name: shortName(program, name), short: short, value: value, isJoined: isJoined}}
	}
	for _, letter := range name {
		options = append(options, option{name: shortName(program, string(letter))})
	}
	return options
}

// withImplied adds the options and the branches that other words of a command of git stand for.
func (a arguments) withImplied() arguments {
	has := func(text string) bool {
		return slices.ContainsFunc(a.operands, func(o operand) bool { return o.text == text })
	}
	starts := func(sign string) bool {
		return slices.ContainsFunc(a.operands, func(o operand) bool { return strings.HasPrefix(o.text, sign) })
	}
	hasOption := func(name string) bool {
		return slices.ContainsFunc(a.options, func(o option) bool { return o.name == name })
	}
	for name, isImplied := range map[string]bool{
		"f":         has("push") && starts("+") || has("branch") && hasOption("D"),
		"d":         has("push") && starts(":") || has("branch") && hasOption("D"),
		"D":         has("branch") && hasOption("d") && hasOption("f"),
		"no-verify": has("commit") && hasOption("n"),
		"n":         has("commit") && hasOption("no-verify"),
	} {
		if isImplied {
			a.options = append(a.options, option{name: name})
		}
	}
	for i, o := range a.operands {
		if branch := o.text[strings.LastIndexAny(o.text, "+:")+1:]; has("push") && !strings.Contains(o.text, "@") {
			a.operands[i].target = strings.TrimPrefix(branch, "refs/heads/")
		}
	}
	return a
}

// means reports whether a command's arguments have all the rule's options, anywhere, and its other words in order.
func (p pattern) means(words []string) bool {
	if len(p.words) == 1 {
		return len(words) == 0
	}
	wanted, given := readArguments(p.program, p.words[1:]), readArguments(p.program, words)
	if p.program == "git" {
		given = given.withImplied()
	}
	for _, want := range wanted.options {
		if !want.isAmong(given.options, want.isJoined) {
			return false
		}
	}
	isOpen := strings.HasSuffix(p.words[len(p.words)-1], "*")
	s := search{wanted: wanted, given: given, isOpen: isOpen, failed: map[[2]int]bool{}}
	return s.from(0, 0)
}

func (want option) isAmong(given []option, withValue bool) bool {
	return slices.ContainsFunc(given, func(o option) bool {
		return (wildcard(want.name, o.name) || o.name == want.short) && (!withValue || wildcard(want.value, o.value))
	})
}

// search looks for a way to pair the operands of a rule with those of a command.
type search struct {
	wanted, given arguments
	isOpen        bool
	failed        map[[2]int]bool
}

func (s search) from(w, g int) bool {
	if s.failed[[2]int{w, g}] {
		return false
	}
	s.failed[[2]int{w, g}] = true
	wanted, given := s.wanted.operands[w:], s.given.operands[g:]
	switch {
	case len(wanted) == 0 && (s.isOpen || len(given) == 0):
		return true
	case len(given) > 0 && given[0].mayBeValue && s.from(w, g+1):
		return true
	case len(wanted) == 0:
		return false
	case wanted[0].text == "*":
		return s.from(w+1, g) || len(given) > 0 && s.from(w, g+1)
	case s.isValueElsewhere(wanted[0]) && s.from(w+1, g):
		return true
	case len(given) == 0:
		return false
	}
	// A word that is not known may be the subcommand, but is not taken for a path or for anything after it.
	mayBeVerb := w == 0 && given[0].text == cmdline.Unknown && !wanted[0].mayBeValue && isVerb(wanted[0].text)
	isTarget := given[0].target != "" && isSame(wanted[0].text, given[0].target)
	return (mayBeVerb || isTarget || isSame(wanted[0].text, given[0].text)) && s.from(w+1, g+1)
}

// isValueElsewhere reports whether the command has a rule's option with this value, wherever that stands.
func (s search) isValueElsewhere(wanted operand) bool {
	return wanted.mayBeValue && wanted.option >= 0 && s.wanted.options[wanted.option].isAmong(s.given.options, true)
}

func isVerb(word string) bool { return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == "" }

// isSame takes two spellings of a path for one. A pattern without a space never matches a text that has one.
func isSame(pattern, word string) bool {
	if strings.Contains(word, " ") {
		return false
	}
	return wildcard(pattern, word) || word != "" && wildcard(path.Clean(pattern), path.Clean(word))
}
