package toolmatch

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/cmdline"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// This file matches a pattern for commands against those of a line.

func (c *Call) matchCommands(rule toolrule.Rule) *Match {
	line, text := c.Line(), strings.TrimSpace(strings.Join(c.input.Command, " "))
	if strings.ContainsAny(rule.Pattern, "|;&<>$`()") && spells(rule.Pattern, text) {
		return &Match{Subject: text}
	}
	// A pattern such as "curl * | sh" is for a line that has all its commands.
	var found *cmdline.Command
	parts := strings.FieldsFunc(rule.Pattern, func(c rune) bool { return c == '|' || c == ';' || c == '&' })
	isPipeline := operatorsOf(rule.Pattern) == strings.Repeat("|", max(0, len(parts)-1))
	for i, part := range parts {
		wanted := newPattern(part, c.home)
		wanted.takesOutput = isPipeline && i > 0
		if len(parts) > 1 && len(wanted.words) == 1 && wanted.program == "*" {
			// Any command would do for this part, so the rule is about its operator, which the line must have.
			if !strings.ContainsAny(text, operatorsOf(rule.Pattern)) || len(line.Commands) < len(parts) {
				return nil
			}
		}
		at := slices.IndexFunc(line.Commands, wanted.matches)
		if at < 0 {
			return nil
		}
		found = &line.Commands[at]
	}
	if found == nil {
		return nil
	}
	subject := strings.ReplaceAll(strings.Join(found.Words, " "), cmdline.Unknown, "…")
	return &Match{Subject: subject, IsPlain: line.IsPlain && startsPlainly(rule, text, line)}
}

func operatorsOf(pattern string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune("|;&", c) {
			return c
		}
		return -1
	}, pattern)
}

// startsPlainly reports whether some command of a line starts with a rule's very words.
func startsPlainly(rule toolrule.Rule, text string, line cmdline.Line) bool {
	words, isOpen := rule.Prefix()
	hasWords := func(c cmdline.Command) bool {
		return !c.IsWrapped && (slices.Equal(c.Words, words) || isOpen && hasPrefix(c.Words, words))
	}
	isSpelled := func(piece string) bool {
		return strings.HasPrefix(strings.TrimSpace(piece)+" ", strings.Join(words, " ")+" ")
	}
	pieces := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(";&|\n", c) })
	return words != nil && slices.ContainsFunc(line.Commands, hasWords) && slices.ContainsFunc(pieces, isSpelled)
}

func hasPrefix(words, start []string) bool {
	return len(words) >= len(start) && slices.Equal(words[:len(start)], start)
}

// spells reports whether a text is what a pattern says, in which a last " *" may stand for nothing.
func spells(pattern, text string) bool {
	return wildcard(pattern, text) || strings.HasSuffix(pattern, " *") && wildcard(pattern, text+" ")
}

// pattern is one command of a rule.
type pattern struct {
	words   []string
	program string
	// takesOutput means that the command stands after a pipe.
	takesOutput bool
}

func newPattern(text, home string) pattern {
	words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(text))
	for len(words) > 1 && strings.Contains(words[0], "=") && !strings.Contains(words[0], "*") {
		words = words[1:] // The commands of a line come without their assignments.
	}
	for i, word := range words {
		for _, spelling := range []string{"~", "$HOME", "${HOME}"} {
			if rest, isInHome := strings.CutPrefix(word, spelling); isInHome && home != "" {
				words[i] = home + rest
			}
		}
	}
	if len(words) == 0 {
		return pattern{words: []string{"*"}, program: "*"}
	}
	words = inUsualWords(words)
	return pattern{words: words, program: cmdline.ProgramName(words[0])}
}

// mostGuesses bounds the words that count after each place where a guessed command may start.
const mostGuesses = 256

func (p pattern) matches(c cmdline.Command) bool {
	if p.takesOutput && !c.MayRunOutput() {
		return false
	}
	// A shell runs what it is fed, whatever its options are.
	if p.takesOutput && len(p.words) == 1 && cmdline.IsShell(p.program) && c.Program() == p.program {
		return true
	}
	if !c.IsGuess {
		return len(c.Words) > 0 && p.matchesWords(c.Words)
	}
	for start := range c.Words {
		if p.matchesWords(c.Words[start:min(len(c.Words), start+mostGuesses)]) {
			return true
		}
	}
	return false
}

func (p pattern) matchesWords(words []string) bool {
	if !strings.Contains(p.program, "*") {
		words = inUsualWords(words)
	}
	program := cmdline.ProgramName(words[0])
	switch {
	case words[0] == cmdline.Unknown:
		// The program may be any, so the rule's other words must be there as they are.
		hasMore := len(p.words) > 1 && !strings.Contains(p.words[1], "*")
		isUnknown := func(word string) bool { return word == cmdline.Unknown }
		return hasMore && p.means(slices.DeleteFunc(slices.Clone(words), isUnknown))
	case strings.Contains(p.program, "*"):
		return p.isSpelledBy(words) || p.isSpelledBy(slices.Concat([]string{program}, words[1:]))
	case program != p.program:
		return false
	}
	return p.isSpelledBy(slices.Concat(p.words[:1], words[1:])) || p.means(words[1:])
}

// isSpelledBy compares the words in their order. A lone "*" stands for whole words, and so never for the start or the
// end of a text with spaces in it, such as a commit's message.
func (p pattern) isSpelledBy(words []string) bool {
	star := slices.Index(p.words, "*")
	switch {
	case star < 0:
		return wildcard(strings.Join(p.words, " "), strings.Join(words, " "))
	case !spells(strings.Join(p.words, " "), strings.Join(words, " ")) && star != 0:
		return false
	case len(words) > mostGuesses:
		return star != 0 || spells(strings.Join(p.words, " "), strings.Join(words, " "))
	}
	before, after := pattern{words: p.words[:star]}, pattern{words: p.words[star+1:]}
	for end := range len(words) + 1 {
		if !before.isSpelledBy(words[:end]) {
			continue
		}
		for start := end; start <= len(words); start++ {
			if after.isSpelledBy(words[start:]) {
				return true
			}
		}
	}
	return false
}
