package cmdline

import (
	"slices"
	"strings"
)

// This file follows a program such as python as far as the line shows what that runs.

func isInterpreter(program string) bool {
	interpreters := []string{"python", "py", "node", "ruby", "perl", "php", "deno", "bun"}
	return slices.Contains(interpreters, strings.TrimRight(program, "0123456789."))
}

// startInterpreter takes a script or a module for a command of its own, and notes the code that the line gives it.
func (s *shell) startInterpreter(name string, args []string, input string) (output string, passedOn int) {
	at := len(s.commands) - 1
	own, command := wrapper{valued: "-W -X -d -r --require --import --env-file"}.split(args)
	isModule := strings.HasPrefix(name, "py") && slices.Contains(own, "-m")
	givesCode := func(option string) bool {
		isShort := IsOption(option) && option[1] != '-'
		return isShort && strings.ContainsAny(option, "ceEpr") || option == "--eval" || option == "--print"
	}
	switch {
	case len(command) == 0 || slices.Contains(own, "-"):
		s.commands[at].code = input
		return "", 0
	case slices.ContainsFunc(own, givesCode) || !isModule && !strings.ContainsAny(command[0], "./"):
		return "", 0
	}
	s.commands[at].code = s.contentOf(command[:1])
	// Without its folder, the script is not taken for one that the line has written for the shell.
	if s.commands[at].code != "" {
		command = slices.Concat([]string{ProgramName(command[0])}, command[1:])
	}
	return s.start(command, input), len(command)
}

// quotedIn returns the strings in the code of a program, as in open(".env").
func quotedIn(codes ...string) (texts []string) {
	for _, code := range codes {
		for line := range strings.Lines(code) {
			for _, quote := range []string{`"`, "'"} {
				pieces := strings.Split(line, quote)
				for i := 1; i < len(pieces)-1; i += 2 {
					texts = append(texts, pieces[i])
				}
			}
		}
	}
	return texts
}
