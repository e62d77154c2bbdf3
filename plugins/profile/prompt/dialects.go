package prompt

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/sdk/markdown"
)

// SyntaxOf returns the syntax of a client's commands.
func SyntaxOf(c *profile.Commands) Syntax {
	var s Syntax
	triggers := c.Escape
	switch c.Dialect {
	case "claude":
		s = claude()
	case "copilot":
		s = fromZero()
	case "gemini":
		s = gemini()
	case "opencode":
		s = opencode()
	default:
		s, triggers = declared(c), c.Triggers()
	}
	s.DropsArguments = c.DropsArguments
	return s.Breaking(triggers, c.Arguments, c.Argument, c.File, c.Shell)
}

// Breaking returns the syntax with a space put into each of the triggers in literal text. It also parts
// a piece of a trigger from a placeholder beside it, if one of the placeholders could complete the trigger.
func (s Syntax) Breaking(triggers []string, placeholders ...string) Syntax {
	if len(triggers) == 0 {
		return s
	}
	var heads, tails []string
	for _, trigger := range triggers {
		for at := range trigger {
			head, tail := trigger[:at], trigger[at:]
			for _, placeholder := range placeholders {
				if head == "" || placeholder == "" {
					continue
				}
				startsTail := utf8.RuneCountInString(head) == 1 && placeholder[0] == tail[0]
				if startsTail || strings.HasPrefix(placeholder, tail) {
					heads = append(heads, head)
				}
				if strings.HasSuffix(placeholder, head) {
					tails = append(tails, tail)
				}
			}
		}
	}
	first := s.Defuse
	s.Defuse = func(text string) string {
		if first != nil {
			text = first(text)
		}
		text = Break(text, triggers)
		for _, head := range heads {
			text = strings.ReplaceAll(text, head+PlaceholderMark, head+" "+PlaceholderMark)
		}
		for _, tail := range tails {
			text = strings.ReplaceAll(text, PlaceholderMark+tail, PlaceholderMark+" "+tail)
		}
		return text
	}
	return s
}

// Break puts a space into each of the triggers, which are as [profile.Commands.Triggers] gives them.
func Break(text string, triggers []string) string {
	for _, trigger := range triggers {
		switch trigger {
		case profile.DollarDigit:
			text = Dollars(text, "$ ", StartsWithDigit)
		case "```!":
			text = markdown.BreakShellFences(text)
		default:
			_, size := utf8.DecodeRuneInString(trigger)
			// Triggers can overlap, as "$$" does in "$$$", and one pass leaves those that start inside another.
			for pass := 0; pass < len(trigger) && strings.Contains(text, trigger); pass++ {
				text = strings.ReplaceAll(text, trigger, trigger[:size]+" "+trigger[size:])
			}
		}
	}
	return text
}

// declared is the syntax of a profile that spells out its placeholders.
func declared(c *profile.Commands) Syntax {
	s := Syntax{Arguments: c.Arguments}
	if c.Argument != "" {
		s.Argument = func(position int, _ string) string { return fmt.Sprintf(c.Argument, position) }
	}
	if c.File == "@%s" {
		s.File, s.Mentions = AtPath, true
	} else if c.File != "" {
		s.File = func(path, _ string) string { return enclose(c.File, path) }
	}
	if spell, triggers := s.File, c.Triggers(); spell != nil {
		s.File = func(path, after string) string {
			if Break(path, triggers) != path {
				return "" // The client would act on a part of the path.
			}
			return spell(path, after)
		}
	}
	if c.Shell != "" {
		s.Shell = func(command string) string { return enclose(c.Shell, command) }
	}
	return s
}

// enclose puts text into a template. It returns "" if the text would end the placeholder early.
func enclose(template, text string) string {
	_, closing, _ := strings.Cut(template, "%s")
	if closing == "" && strings.ContainsAny(text, " \t\n") || closing != "" && strings.Contains(text, closing) {
		return ""
	}
	return fmt.Sprintf(template, text)
}

// fromZero is the syntax of arguments in Claude Code and Copilot, which count from zero and escape with a backslash.
func fromZero() Syntax {
	return Syntax{
		Arguments: "$ARGUMENTS",
		Argument: func(position int, after string) string {
			index := strconv.Itoa(position - 1)
			if after != "" && (!header.Unusual(rune(after[0])) || after[0] == '.' && StartsWithDigit(after[1:])) {
				// The short form would be read as text.
				return "$ARGUMENTS[" + index + "]"
			}
			return "$" + index
		},
		Escape: func(text string) string { return Dollars(text, `\$`, ReadsAsArgument) },
		Defuse: defuseBackslashes,
	}
}

// defuseBackslashes puts a space where the text's own backslash would escape a placeholder.
// The clients have no way to escape a backslash.
func defuseBackslashes(text string) string {
	pieces := strings.Split(text, `\$`)
	for i, piece := range pieces[1:] {
		if ReadsAsArgument(piece) {
			pieces[i+1] = " " + piece
		}
	}
	return strings.ReplaceAll(strings.Join(pieces, `\$`), `\`+PlaceholderMark, `\ `+PlaceholderMark)
}

func claude() Syntax {
	s := fromZero()
	s.File, s.Mentions = AtPath, true
	s.Shell, s.EscapeInShell = Backticks, true
	// Claude Code runs each word that starts with "!" and a code span, and each fence that "!" follows, even in code.
	s.Defuse = func(text string) string {
		return markdown.BreakShellAtWordStart(markdown.BreakShellFences(defuseBackslashes(text)))
	}
	return s
}

func gemini() Syntax {
	// This is inline shell without a command. Gemini removes it unrun, after it has looked for its other syntax.
	const emptyShell = "!{}"
	return Syntax{
		Arguments: "{{args}}",
		File:      func(path, _ string) string { return inBraces("@", path) },
		Shell:     func(command string) string { return inBraces("!", command) },
		Escape: func(text string) string {
			for _, sign := range []string{"!", "@"} {
				text = strings.ReplaceAll(text, sign+"{", sign+emptyShell+"{")
				// The placeholder may begin with a brace.
				text = strings.ReplaceAll(text, sign+PlaceholderMark, sign+emptyShell+PlaceholderMark)
			}
			return strings.ReplaceAll(text, "{{args}}", "{{"+emptyShell+"args}}")
		},
	}
}

// inBraces returns "" unless the text's own braces pair up, since Gemini finds the end by counting.
func inBraces(sign, text string) string {
	if ClosingBrace(text+"}") != len(text) {
		return ""
	}
	return sign + "{" + text + "}"
}

// ClosingBrace returns the place of the brace that closes one opened just before the text, or -1.
func ClosingBrace(text string) int {
	depth := 1
	for i, c := range text {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

func opencode() Syntax {
	// This is inline shell with a blank command. opencode replaces it last, and with no text.
	const emptyShell = "!` `"
	return Syntax{
		Arguments: "$ARGUMENTS", Argument: FromOne, LastTakesRest: true,
		File: AtPath, Mentions: true, Shell: Backticks,
		Escape: func(text string) string {
			return Dollars(strings.ReplaceAll(text, "!`", "!"+emptyShell+"`"), "$"+emptyShell, ReadsAsArgument)
		},
	}
}
