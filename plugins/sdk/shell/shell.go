// Package shell finds the commands in a line for a POSIX shell. It expands nothing
// and refuses nothing: it serves filters and guards against mistakes, not security.
package shell

import (
	"slices"
	"strings"
)

// Command is one simple command, without its quotes and leading assignments.
type Command struct {
	Words []string
	// Writes are the files that its output is redirected to.
	Writes []string
}

// Commands returns each command of a line, those in substitutions included.
func Commands(line string) []Command {
	p := parser{rest: line}
	for p.rest != "" {
		p.step()
	}
	p.endCommand()
	return p.done
}

type parser struct {
	rest string
	done []Command
	level
	// outer holds the commands that a substitution or a subshell has interrupted.
	outer []level
	// documents holds the end marks of the here-documents that start on the next line.
	documents []string
}

type level struct {
	Command
	word    []byte
	inWord  bool
	quoted  bool
	closer  byte
	pending string // the redirection that waits for a word
}

func (p *parser) take(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

func (p *parser) until(end string) (text string) {
	text, p.rest, _ = strings.Cut(p.rest, end)
	return text
}

func (p *parser) add(text string) { p.word, p.inWord = append(p.word, text...), true }

func (p *parser) step() {
	c := p.rest[0]
	text := p.rest[:1]
	p.rest = p.rest[1:]
	switch {
	case c == '\\' && p.take("\n"):
	case c == '\\' && p.rest != "" && (!p.quoted || strings.ContainsAny(p.rest[:1], "$`\"\\")):
		p.add(p.rest[:1])
		p.rest = p.rest[1:]
	case c == '"':
		p.quoted, p.inWord = !p.quoted, true
	case c == p.closer && !p.quoted && len(p.outer) > 0:
		p.endCommand()
		p.level, p.outer = p.outer[len(p.outer)-1], p.outer[:len(p.outer)-1]
	case c == '`':
		p.open('`')
	case c == '$' && p.take("("), c == '(' && !p.quoted:
		p.open(')')
	case p.quoted:
		p.add(text)
	default:
		p.unquoted(c, text)
	}
}

func (p *parser) open(closer byte) {
	p.outer, p.level = append(p.outer, p.level), level{closer: closer}
}

func (p *parser) unquoted(c byte, text string) {
	switch {
	case c == '\'':
		p.add(p.until("'"))
	case c == '#' && !p.inWord:
		p.until("\n")
		p.endLine()
	case c == '\n':
		p.endLine()
	case c == '>' || c == '<':
		if strings.Trim(string(p.word), "0123456789") == "" {
			p.word, p.inWord = nil, false
		}
		p.endWord()
		operator := len(p.rest) - len(strings.TrimLeft(p.rest, "<>&|"))
		p.pending, p.rest = text+p.rest[:operator], p.rest[operator:]
	case strings.IndexByte(";&|)", c) >= 0:
		p.endCommand()
	case c == ' ' || c == '\t' || c == '\r':
		p.endWord()
	default:
		p.add(text)
	}
}

func (p *parser) endLine() {
	p.endCommand()
	for _, mark := range p.documents {
		for p.rest != "" && strings.TrimSpace(p.until("\n")) != mark {
			continue
		}
	}
	p.documents = nil
}

func (p *parser) endWord() {
	if !p.inWord {
		return
	}
	switch word := string(p.word); {
	case p.pending == "<<":
		p.documents = append(p.documents, strings.TrimPrefix(word, "-"))
	case strings.HasPrefix(p.pending, ">"):
		p.Writes = append(p.Writes, word)
	case p.pending == "" && (len(p.Words) > 0 || !precedesProgram(word)):
		p.Words = append(p.Words, word)
	}
	p.word, p.inWord, p.pending = nil, false, ""
}

func precedesProgram(word string) bool {
	keywords := []string{"if", "then", "elif", "else", "while", "until", "do", "!", "{", "time"}
	return slices.Contains(keywords, word) || strings.IndexByte(word, '=') > 0
}

func (p *parser) endCommand() {
	if p.endWord(); p.Words != nil || p.Writes != nil {
		p.done = append(p.done, p.Command)
	}
	p.Command = Command{}
}
