package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// parserBudget bounds the bytes that the parser reads for one line, since its tree can take 100 times as many.
	parserBudget = 256 << 10
	// refusalCost is the least that a refused word takes from the budget, since refusing deep nesting is slow.
	refusalCost = parserBudget / 4
	// maxRecovered bounds the closing quotes and brackets that the parser assumes at the end of an unfinished word.
	maxRecovered = 64
	// maxSplitSubstitutions bounds the substitutions that are followed without the parser, and so their depth.
	maxSplitSubstitutions = 64
)

// word is one word of a line.
type word struct {
	// text has neither quotes nor substitutions.
	text string
	// size is how many bytes of the line the word takes.
	size   int
	quoted bool
}

// readWord reads the word that line starts with, and notes the commands in its substitutions.
func (f *findings) readWord(line string) word {
	size := strings.IndexFunc(line, endsPlainWord)
	if size < 0 {
		size = len(line)
	}
	needsParser := strings.ContainsAny(line[:size], `'"\$`) || strings.HasPrefix(line[size:], "`")
	if !needsParser {
		return word{text: line[:size], size: size}
	}
	if parsed := f.parseWord(line); parsed != nil {
		return f.flatten(parsed, line)
	}
	f.hasUnreadWord = true
	return f.splitWord(line)
}

func endsPlainWord(c rune) bool {
	switch c {
	case ' ', '\t', '\r', '\n', ';', '&', '|', '(', ')', '<', '>', '`':
		return true
	}
	return false
}

// splitWord stands in for the parser. It takes a quote to end at the next one of its kind.
func (f *findings) splitWord(line string) word {
	var text strings.Builder
	rest := line
	for rest != "" && !endsPlainWord(rune(rest[0])) {
		first := rest[:1]
		rest = rest[1:]
		isQuote := first == `'` || first == `"`
		switch {
		case isQuote && !f.plain:
			var quoted string
			quoted, rest = f.cutQuoted(rest, first)
			text.WriteString(quoted)
		case first == `\` && rest != "":
			text.WriteString(strings.TrimPrefix(rest[:1], "\n"))
			rest = rest[1:]
		case isQuote, first == "$" && strings.HasPrefix(rest, "("):
		default:
			text.WriteString(first)
		}
	}
	size := len(line) - len(rest)
	return word{text: text.String(), size: size, quoted: strings.ContainsAny(line[:size], `'"`)}
}

// cutQuoted returns the text up to a closing quote, and what follows that quote.
// A substitution on the way has quotes of its own, so it is read as a line.
func (f *findings) cutQuoted(line, quote string) (quoted, rest string) {
	var text strings.Builder
	for {
		quoted, rest, _ = strings.Cut(line, quote)
		before, _, hasSubstitution := strings.Cut(quoted, "$(")
		if !hasSubstitution || quote == "'" || f.splitSubstitutions == maxSplitSubstitutions {
			return text.String() + quoted, rest
		}
		f.splitSubstitutions++
		text.WriteString(before)
		line = f.readToParenthesis(line[len(before)+len("$("):])
	}
}

// parseWord returns the first word of line, or nil if the parser refuses it or the budget does not cover it.
func (f *findings) parseWord(line string) *syntax.Word {
	if f.budget <= 0 {
		return nil
	}
	allowed := min(len(line), f.budget)
	input := strings.NewReader(line[:allowed])
	if f.parser == nil {
		f.parser = syntax.NewParser(syntax.RecoverErrors(maxRecovered))
	}
	for parsed, err := range f.parser.WordsSeq(input) {
		if err != nil {
			break
		}
		size := offsetIn(line, parsed.End())
		isCutOff := size >= allowed && allowed < len(line)
		if size == 0 || isCutOff {
			break
		}
		f.budget -= size
		return parsed
	}
	f.budget -= max(refusalCost, allowed-input.Len())
	return nil
}

// offsetIn returns the offset of a position. What the parser only assumed lies at the end of the line.
func offsetIn(line string, position syntax.Pos) int {
	if !position.IsValid() {
		return len(line)
	}
	return min(int(position.Offset()), len(line))
}

// flatten turns a parsed word into its text. A variable stays as it is written.
func (f *findings) flatten(parsed *syntax.Word, line string) word {
	w := word{size: offsetIn(line, parsed.End())}
	var text strings.Builder
	for _, part := range parsed.Parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			w.quoted = true
			opener := "'"
			if part.Dollar {
				opener = "$'"
			}
			// The parser leaves the value empty if the closing quote is missing.
			text.WriteString(between(line, offsetIn(line, part.Left)+len(opener), part.Right))
		case *syntax.DblQuoted:
			w.quoted = true
			for _, inner := range part.Parts {
				text.WriteString(textOf(inner, line, escapesInQuotes))
			}
		default:
			text.WriteString(textOf(part, line, escapesAnything))
		}
	}
	w.text = text.String()
	f.lookInside(parsed, line)
	return w
}

func escapesAnything(byte) bool { return true }

func escapesInQuotes(c byte) bool { return strings.IndexByte("$`\"\\", c) >= 0 }

// textOf returns the text of a part of a word. escapes says before which characters a backslash is dropped.
func textOf(part syntax.WordPart, line string, escapes func(byte) bool) string {
	switch part := part.(type) {
	case *syntax.CmdSubst, *syntax.ProcSubst:
		return ""
	case *syntax.Lit:
		text := make([]byte, 0, len(part.Value))
		for i := 0; i < len(part.Value); i++ {
			if part.Value[i] == '\\' && i+1 < len(part.Value) && escapes(part.Value[i+1]) {
				i++
			}
			text = append(text, part.Value[i])
		}
		return string(text)
	}
	return between(line, offsetIn(line, part.Pos()), part.End())
}

func between(line string, start int, end syntax.Pos) string {
	stop := offsetIn(line, end)
	return line[min(start, stop):stop]
}

// lookInside notes the commands in a word's substitutions, and the quote that the word leaves open.
func (f *findings) lookInside(parsed *syntax.Word, line string) {
	substitution := func(left, right syntax.Pos, opener string) {
		around := f.openQuote
		f.openQuote = 0
		f.read(between(line, offsetIn(line, left)+len(opener), right))
		if !right.IsRecovered() {
			f.openQuote = around
		}
	}
	syntax.Walk(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.SglQuoted:
			if node.Right.IsRecovered() {
				f.openQuote = '\''
			}
		case *syntax.DblQuoted:
			if node.Right.IsRecovered() {
				f.openQuote = '"'
			}
		case *syntax.ProcSubst:
			substitution(node.OpPos, node.Rparen, "<(")
			return false
		case *syntax.CmdSubst:
			opener := "$("
			if node.Backquotes {
				opener = "`"
			}
			substitution(node.Left, node.Right, opener)
			return false
		}
		return true
	})
}
