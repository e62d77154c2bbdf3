package cmdline

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// This file follows one command into the shell's built-ins, and says what the simplest programs print.

// run notes a command and all that it starts, and returns what it prints.
func (s *shell) run(words []string, io streams) string {
	if len(words) == 0 {
		s.emit(nil, io)
		return s.contentOf(io.inputs)
	}
	if !s.spend() {
		return Unknown
	}
	if f := s.functions[words[0]]; f != nil && !f.isRunning {
		s.emit(nil, io)
		return s.callFunction(f, words[1:], io.input)
	}
	at := s.emit(words, io)
	name, args := ProgramName(words[0]), words[1:]
	switch {
	case words[0] == Unknown && len(args) == 0:
		s.isUnsure = true
		return Unknown
	case words[0] == Unknown:
		// The variable may be empty, or may hold a program such as sudo.
		return s.start(args, io.input)
	case s.contentOf(words[:1]) != "" && strings.Contains(words[0], "/"):
		return s.child(args).script(s.contentOf(words[:1]))
	}
	if output, isBuiltIn := s.builtIn(name, args, io.input); isBuiltIn {
		return output
	}
	if output, passedOn := s.wrapped(name, args, io.input); passedOn > 0 || output != "" {
		s.commands[at].passedOn = passedOn
		return output
	}
	return s.printed(name, args, io.input)
}

// start runs a command for a program that wraps it.
func (s *shell) start(words []string, input string) string {
	child := s.child(s.arguments)
	s.depth++
	defer func() { s.depth-- }()
	return child.run(words, streams{input: input})
}

// child returns the shell of a program that this one starts.
func (s *shell) child(arguments []string) *shell {
	child := s.fork()
	child.isWrapped, child.arguments = true, arguments
	return child
}

// script follows a text that a command hands to a shell.
func (s *shell) script(text string) string {
	if !s.spend() {
		return Unknown
	}
	wasWrapped := s.isWrapped
	s.isWrapped = true
	s.depth++
	output := s.runScript(text).output
	s.depth--
	s.isWrapped = wasWrapped
	return output
}

func (s *shell) builtIn(name string, args []string, input string) (output string, isBuiltIn bool) {
	operands := operandsOf(args)
	switch name {
	case "cd", "pushd", "chdir":
		s.enter(slices.Concat(operands, []string{s.home})[0])
	case "popd":
		s.enter("-")
	case "eval":
		s.commands[len(s.commands)-1].passedOn = len(args)
		return s.script(strings.Join(args, " ")), true
	case "source", ".":
		if len(args) > 0 && args[0] == "/dev/stdin" {
			return s.script(input), true
		}
		return s.script(s.contentOf(args[:min(1, len(args))])), true
	case "trap":
		s.fork().script(strings.Join(operands[:min(1, len(operands))], ""))
	case "alias":
		for _, definition := range operands {
			_, value, _ := strings.Cut(definition, "=")
			s.fork().script(value + " " + Unknown)
		}
	case "read":
		for _, variable := range operands {
			s.variables[variable] = text(strings.TrimSpace(input))
		}
		if input == "" {
			s.forget(operands)
		}
	case "unset":
		s.forget(operands)
	case "set":
		if at := slices.Index(args, "--"); at >= 0 {
			s.arguments = args[at+1:]
		}
	case "shift":
		s.arguments = s.arguments[min(1, len(s.arguments)):]
	default:
		return "", false
	}
	return "", true
}

func (s *shell) forget(variables []string) {
	for _, name := range variables {
		delete(s.variables, name)
	}
}

// enter follows a cd. A folder that is not known may be any in which the line has been.
func (s *shell) enter(target string) {
	if target != "-" && !strings.Contains(target, Unknown) {
		s.dirs = afterCd(s.dirs, target)
		return
	}
	for _, c := range s.commands {
		s.dirs = union(s.dirs, c.Dirs)
	}
}

// printed returns what a program prints, where its arguments or its input tell that.
func (s *shell) printed(name string, args []string, input string) string {
	operands := operandsOf(args)
	switch name {
	case "true", "false", ":", "test", "[", "sleep", "mkdir":
		return ""
	case "echo":
		for len(args) > 0 && slices.Contains([]string{"-n", "-e", "-E", "-ne", "-en"}, args[0]) {
			args = args[1:]
		}
		return strings.ReplaceAll(strings.Join(args, " "), `\n`, "\n") + "\n"
	case "printf":
		return printf(args)
	case "pwd":
		return s.dirs[0] + "\n"
	case "which", "command", "type", "realpath", "readlink":
		return strings.Join(operands, "\n") + "\n"
	case "ls":
		return strings.Join(append(operands, Unknown), "\n") + "\n"
	case "find":
		return strings.Join(found(args), "\n") + "\n"
	case "cat":
		if content := s.contentOf(operands); content != "" {
			return content
		}
		if len(operands) == 0 {
			return input
		}
	case "tee":
		for _, file := range operands {
			s.written[Abs(s.dirs[0], file)] += input
		}
		return input
	case "head", "tail", "sort", "uniq", "grep", "tr", "sed":
		return input + "\n" + Unknown
	}
	return Unknown
}

func printf(args []string) string {
	if len(args) == 0 {
		return ""
	}
	var output strings.Builder
	for format, rest := args[0], args[1:]; output.Len() < maxParsedBytes; {
		piece, used, err := expand.Format(nil, format, append([]string{}, rest...))
		if err != nil {
			return Unknown
		}
		output.WriteString(piece)
		rest = rest[used:]
		if used == 0 || len(rest) == 0 {
			break
		}
	}
	return strings.ReplaceAll(output.String(), "\x00", "\n")
}

// found returns the paths that find is told to look for, as if each lay at the top of its search.
func found(args []string) (paths []string) {
	isTest := func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" }
	end := slices.IndexFunc(append(slices.Clip(args), "-"), isTest)
	tops := args[:end]
	if len(tops) == 0 {
		tops = []string{"."}
	}
	for _, top := range tops {
		before := len(paths)
		for i := max(end, 1); i < len(args); i++ {
			isNegated := i >= 2 && (args[i-2] == "!" || args[i-2] == "-not")
			if (args[i-1] == "-name" || args[i-1] == "-iname") && !isNegated {
				paths = append(paths, path.Join(top, strings.ReplaceAll(args[i], "*", "")), path.Join(top, args[i]))
			}
		}
		if len(paths) == before {
			paths = append(paths, top+"/"+Unknown)
		}
	}
	return slices.Compact(paths)
}

// operandsOf returns the arguments that are no options. It takes an option's value for an operand.
func operandsOf(args []string) (operands []string) {
	for i, arg := range args {
		if arg == "--" {
			return append(operands, args[i+1:]...)
		}
		if !IsOption(arg) {
			operands = append(operands, arg)
		}
	}
	return operands
}

// IsOption reports whether a word looks like an option.
func IsOption(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return len(word) > 1 && word[0] == '-' && !strings.ContainsAny(name, " \n")
}
