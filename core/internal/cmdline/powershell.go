package cmdline

import (
	"slices"
	"strings"
)

// This file reads PowerShell, for which Go has no parser. It knows the quotes, the operators and the brackets.
// That is enough for the lines of cmd too.

// scanner splits a script into commands.
type scanner struct {
	*shell
	rest string
	// words and outputs belong to the command that is being read.
	words, outputs []string
	isRedirected   bool
	// isAfterPipe stays set for the rest of the block, since a pipe may feed a block of several commands.
	isAfterPipe bool
}

func (s *shell) runPowerShell(script string) {
	if !s.spend() || len(script) > maxParsedBytes {
		s.isUnsure = true
		return
	}
	for rest := script; rest != ""; {
		rest = s.scanBlock(rest)
	}
}

// scanBlock reads up to a closing bracket that the text has not opened, and returns what follows it.
func (s *shell) scanBlock(script string) (rest string) {
	s.depth++
	defer func() { s.depth-- }()
	if !s.spend() {
		return ""
	}
	p := &scanner{shell: s, rest: script}
	for p.rest != "" && p.rest[0] != ')' && p.rest[0] != '}' {
		p.step()
	}
	p.endCommand()
	return p.rest[min(1, len(p.rest)):]
}

func (p *scanner) step() {
	switch c := p.rest[0]; {
	case strings.HasPrefix(p.rest, "`\n"), strings.HasPrefix(p.rest, "`\r"), strings.HasPrefix(p.rest, ">&"):
		p.rest = strings.TrimLeft(p.rest[2:], "\n12")
	case strings.HasPrefix(p.rest, "<#"):
		_, p.rest, _ = strings.Cut(p.rest, "#>")
	case c == '#':
		p.rest = p.rest[strings.IndexByte(p.rest+"\n", '\n'):]
	case strings.IndexByte(" \t\r,<", c) >= 0:
		p.rest = p.rest[1:]
	case strings.HasPrefix(p.rest, "||"):
		p.endCommand()
		p.rest = p.rest[2:]
	case c == '|':
		p.endCommand()
		p.isAfterPipe = true
		p.rest = p.rest[1:]
	case strings.IndexByte(";&\n", c) >= 0:
		p.endCommand()
		p.rest = p.rest[1:]
	case c == '>':
		p.isRedirected = true
		p.rest = p.rest[1:]
	case c == '(' || c == '{':
		p.rest = p.scanBlock(p.rest[1:])
		p.add(Unknown)
	default:
		word := p.word()
		if isStream := len(word) == 1 && strings.HasPrefix(p.rest, ">"); !isStream {
			p.add(word)
		}
	}
}

func (p *scanner) add(word string) {
	if p.isRedirected {
		p.outputs = append(p.outputs, word)
	} else {
		p.words = append(p.words, word)
	}
	p.isRedirected = false
}

func (p *scanner) word() string {
	var word strings.Builder
	for p.rest != "" && strings.IndexByte(" \t\r\n,;|&(){}<>", p.rest[0]) < 0 {
		switch {
		case strings.HasPrefix(p.rest, "@'"), strings.HasPrefix(p.rest, `@"`):
			var quoted string
			quoted, p.rest, _ = strings.Cut(p.rest[2:], "\n"+p.rest[1:2]+"@")
			word.WriteString(quoted)
		case p.rest[0] == '\'':
			var quoted string
			var isClosed bool
			quoted, p.rest, isClosed = strings.Cut(p.rest[1:], "'")
			p.isUnsure = p.isUnsure || !isClosed
			word.WriteString(quoted)
		case p.rest[0] == '"':
			p.rest = p.rest[1:]
			for p.rest != "" && p.rest[0] != '"' {
				word.WriteString(p.piece())
			}
			p.isUnsure = p.isUnsure || p.rest == ""
			p.rest = strings.TrimPrefix(p.rest, `"`)
		default:
			word.WriteString(p.piece())
		}
	}
	return word.String()
}

// piece reads one character, escape, variable or substitution.
func (p *scanner) piece() string {
	start := p.rest
	switch {
	case start[0] == '`' && len(start) > 1:
		p.rest = start[2:]
		return start[1:2]
	case strings.HasPrefix(start, "$("):
		p.rest = p.scanBlock(start[2:])
		return Unknown
	case start[0] != '$':
		p.rest = start[1:]
		return start[:1]
	}
	p.rest = strings.TrimLeft(start[1:], "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:")
	name := strings.ToLower(start[:len(start)-len(p.rest)])
	if after := strings.TrimLeft(p.rest, " "); len(p.words) == 0 && strings.HasPrefix(after, "=") {
		p.words, p.rest = []string{"=", name}, " "+after[1:]
		return ""
	}
	return p.valueOf(name)
}

func (p *scanner) valueOf(variable string) string {
	if value, isSet := p.variables[variable]; isSet {
		return value.Str
	}
	switch variable {
	case "$home", "$env:userprofile", "$env:home":
		return p.home
	case "$pwd":
		return p.dirs[0]
	case "$null":
		return "/dev/null"
	}
	return Unknown
}

func (p *scanner) endCommand() {
	words, io := slices.DeleteFunc(p.words, func(word string) bool { return word == "" }), streams{outputs: p.outputs}
	p.words, p.outputs, p.isRedirected = nil, nil, false
	if len(words) >= 2 && words[0] == "=" {
		p.variables[words[1]] = text(Unknown)
		if len(words) == 3 {
			p.variables[words[1]] = text(words[2])
			return
		}
		words = words[2:]
	}
	keywords := []string{".", "if", "else", "elseif", "foreach", "while", "try", "catch", "finally", "return", "call"}
	for len(words) > 0 && slices.Contains(keywords, strings.ToLower(words[0])) {
		words = words[1:]
	}
	// What is left of a block or of an expression is no command.
	if !slices.ContainsFunc(words, func(word string) bool { return word != Unknown }) {
		words = nil
	}
	if len(words) == 1 && p.depth > 1 {
		io.inputs = words // A lone word in brackets is often the argument of a method, such as ReadAllText.
	}
	first := len(p.commands)
	p.runCmdlet(words, io)
	for i := range p.commands[first:] {
		p.commands[first+i].isPowerShell = true
		p.commands[first+i].IsPiped = p.commands[first+i].IsPiped || p.isAfterPipe || p.depth > 1
	}
}

// runCmdlet also notes a cmdlet as the POSIX command that does the same, since rules are written with those.
func (p *scanner) runCmdlet(words []string, io streams) {
	if len(words) == 0 {
		p.emit(nil, io)
		return
	}
	name, args := ProgramName(words[0]), words[1:]
	operands := operandsOf(args)
	same := posixName(name)
	switch {
	case name == "invoke-expression" || name == "iex":
		p.emit(words[:1], io)
		p.isUnsure = p.isUnsure || len(operands) == 0 || slices.Contains(operands, Unknown)
		p.runPowerShell(strings.Join(operands, " "))
	case name == "start-process" || name == "start" || name == "saps":
		p.emit(words[:1], io)
		isOwn := func(arg string) bool { return len(arg) > 2 && arg[0] == '-' && arg[1] >= 'A' && arg[1] <= 'Z' }
		p.start(strings.Fields(strings.Join(slices.DeleteFunc(slices.Clone(args), isOwn), " ")), "")
	case same == "cd" && len(operands) > 0:
		p.run([]string{same, strings.ReplaceAll(operands[0], `\`, "/")}, io)
	case same != "":
		p.commands[p.emit(words, io)].passedOn = len(args)
		p.start(append([]string{same}, posixOptions(args)...), "")
	default:
		p.run(words, io)
	}
}

func posixName(cmdlet string) string {
	switch cmdlet {
	case "remove-item", "ri", "rm", "del", "erase", "rd", "rmdir":
		return "rm"
	case "get-content", "gc", "type":
		return "cat"
	case "copy-item", "cpi", "copy":
		return "cp"
	case "move-item", "mi", "move", "rename-item", "ren", "rni":
		return "mv"
	case "set-location", "sl", "cd", "push-location":
		return "cd"
	case "get-childitem", "gci", "dir", "get-item", "test-path":
		return "ls"
	case "write-output", "write-host", "write":
		return "echo"
	case "invoke-webrequest", "iwr", "invoke-restmethod", "irm":
		return "curl"
	}
	return ""
}

// posixOptions respells the switches that make a command recursive or forced, which PowerShell lets one shorten.
func posixOptions(args []string) []string {
	respelled := slices.Clone(args)
	for i, arg := range args {
		lower := strings.ToLower(strings.TrimSuffix(arg, ":"+Unknown))
		switch {
		case abbreviates(lower, "-recurse", 2) || lower == "/s":
			respelled[i] = "-r"
		case abbreviates(lower, "-force", 3) || lower == "/f" || lower == "/q":
			respelled[i] = "-f"
		}
	}
	return respelled
}

// abbreviates reports whether a word is the start of a name, and has at least so many characters.
func abbreviates(word, name string, least int) bool {
	return len(word) >= least && strings.HasPrefix(name, word)
}
