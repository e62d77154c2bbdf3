// Package shell quotes words for a POSIX shell, and finds the commands in a line. It expands nothing
// and refuses nothing: it serves filters and guards against mistakes, not security.
//
// The parser of mvdan.cc/sh reads each word, with its quotes, escapes and substitutions. It is not asked for
// the grammar of the whole line, because guards must also see the commands in PowerShell and in half a line.
package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command is one simple command, without its quotes and leading assignments.
type Command struct {
	Words []string
	// Writes are the files that its output is redirected to.
	Writes []string
}

// Commands returns each command of a line, those in substitutions included.
// If the parser cannot read some word, the result may also hold quoted text that looks like a command.
func Commands(line string) []Command {
	found := findings{budget: parserBudget}
	found.read(line)
	if !found.hasUnreadWord {
		return found.commands
	}
	// It is no longer certain what is quoted, so the line is split once more, as if nothing were.
	plain := findings{plain: true}
	plain.read(line)
	known := map[[2]string]bool{}
	for _, c := range found.commands {
		known[c.key()] = true
	}
	return append(found.commands, slices.DeleteFunc(plain.commands, func(c Command) bool { return known[c.key()] })...)
}

// key is the same for commands that have the same words and files.
func (c Command) key() [2]string {
	return [2]string{strings.Join(c.Words, "\x00"), strings.Join(c.Writes, "\x00")}
}

// OpenQuote returns the innermost quote that is still open at the end of a line, or 0 if there is none.
func OpenQuote(line string) rune {
	found := findings{budget: parserBudget}
	found.read(line)
	return found.openQuote
}

// findings is what has been learned about a line and the substitutions in it.
type findings struct {
	commands      []Command
	openQuote     rune
	hasUnreadWord bool

	parser *syntax.Parser
	// budget is how many more bytes the parser may read.
	budget int
	// splitSubstitutions counts those that were followed without the parser.
	splitSubstitutions int
	// plain means that no quote, comment or here-document hides anything.
	plain bool
}

// grouper collects the words of one line, or of one substitution, into commands.
type grouper struct {
	*findings
	rest    string
	current Command
	// outer holds the commands that an open parenthesis has interrupted.
	outer []Command
	// redirection is the operator that waits for a word.
	redirection string
	// documents holds the end marks of the here-documents that start on the next line.
	documents []string
}

func (f *findings) read(line string) {
	for line != "" {
		line = f.readToParenthesis(line)
	}
}

// readToParenthesis reads up to a closing parenthesis that the line has not opened, and returns what follows it.
func (f *findings) readToParenthesis(line string) (rest string) {
	g := grouper{findings: f, rest: line}
	for g.rest != "" && (g.rest[0] != ')' || len(g.outer) > 0) {
		g.step()
	}
	for len(g.outer) > 0 {
		g.closeParenthesis()
	}
	g.endCommand()
	return strings.TrimPrefix(g.rest, ")")
}

// step reads one word, operator or space.
func (g *grouper) step() {
	size := 1
	switch c := g.rest[0]; {
	case c == ' ' || c == '\t' || c == '\r':
	case strings.HasPrefix(g.rest, "\\\n"):
		size = 2
	case c == '#' && !g.plain:
		comment, _, _ := strings.Cut(g.rest, "\n")
		size = len(comment)
	case c == '\n':
		g.endCommand()
		g.rest = g.afterDocuments(g.rest[1:])
		return
	case c == ';' || c == '&' || c == '|':
		g.endCommand()
	case c == '(' && strings.HasPrefix(strings.TrimLeft(g.rest[1:], " \t"), ")"):
		// The body of a function follows, as in "f() { ls; }".
		size = strings.IndexByte(g.rest, ')') + 1
		g.endCommand()
		g.redirection = ""
	case c == '(':
		g.outer = append(g.outer, g.current)
		g.current = Command{}
		g.redirection = ""
	case c == ')':
		g.closeParenthesis()
	case c == '<' || c == '>':
		size = len(g.rest) - len(strings.TrimLeft(g.rest, "<>&|"))
		g.redirection = g.rest[:size]
	default:
		size = g.takeWord()
	}
	g.rest = g.rest[size:]
}

// takeWord adds the next word to the command, and returns how many bytes it took.
func (g *grouper) takeWord() int {
	w := g.readWord(g.rest)
	if w.size == 0 { // This is a backquote that the parser could not read.
		g.endCommand()
		return 1
	}
	after := g.rest[w.size:]
	beforeRedirection := strings.HasPrefix(after, ">") || strings.HasPrefix(after, "<")
	isDescriptor := beforeRedirection && strings.Trim(w.text, "0123456789") == ""
	if isDescriptor || w.text == "" && !w.quoted {
		return w.size
	}
	switch {
	case g.redirection == "<<" && !g.plain:
		g.documents = append(g.documents, strings.TrimPrefix(w.text, "-"))
	case strings.HasPrefix(g.redirection, ">"):
		g.current.Writes = append(g.current.Writes, w.text)
	case w.text == "{" && len(g.current.Words) == 2 && g.current.Words[0] == "function":
		g.endCommand()
	case g.redirection == "" && (len(g.current.Words) > 0 || !precedesProgram(w.text)):
		g.current.Words = append(g.current.Words, w.text)
	}
	g.redirection = ""
	return w.size
}

func precedesProgram(word string) bool {
	keywords := []string{"if", "then", "elif", "else", "while", "until", "do", "!", "{", "time"}
	return slices.Contains(keywords, word) || strings.IndexByte(word, '=') > 0
}

// afterDocuments returns the text that follows the here-documents with which text starts.
func (g *grouper) afterDocuments(text string) string {
	for _, mark := range g.documents {
		for text != "" {
			var line string
			line, text, _ = strings.Cut(text, "\n")
			if strings.TrimSpace(line) == mark {
				break
			}
		}
	}
	g.documents = nil
	return text
}

func (g *grouper) closeParenthesis() {
	g.endCommand()
	last := len(g.outer) - 1
	g.current = g.outer[last]
	g.outer = g.outer[:last]
}

func (g *grouper) endCommand() {
	if g.current.Words != nil || g.current.Writes != nil {
		g.commands = append(g.commands, g.current)
	}
	g.current = Command{}
}
