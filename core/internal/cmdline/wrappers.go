package cmdline

import (
	"slices"
	"strings"
)

// This file follows the programs that start other programs.

// wrapper says where the command begins among a program's arguments.
type wrapper struct {
	// valued lists, with spaces between them, the options whose value is a word of its own.
	valued string
	// operands counts the words of its own that follow the options.
	operands int
}

func wrapperNamed(name string) (wrapper, bool) {
	switch name {
	case "builtin", "busybox", "caffeinate", "command", "nohup", "setsid", "unbuffer", "winpty", "chronic", "noglob":
		return wrapper{}, true
	case "env":
		return wrapper{valued: "-u --unset -C --chdir -P"}, true
	case "sudo", "doas":
		return wrapper{valued: "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -r -t -T -U"}, true
	case "exec":
		return wrapper{valued: "-a"}, true
	case "time":
		return wrapper{valued: "-f --format -o --output"}, true
	case "nice", "ionice":
		return wrapper{valued: "-n --adjustment -c --class --classdata"}, true
	case "stdbuf":
		return wrapper{valued: "-i -o -e --input --output --error"}, true
	case "timeout", "gtimeout":
		return wrapper{valued: "-s --signal -k --kill-after", operands: 1}, true
	case "flock":
		return wrapper{valued: "-w --timeout --wait -E", operands: 1}, true
	case "chroot", "chrt", "taskset":
		return wrapper{operands: 1}, true
	case "strace", "ltrace":
		return wrapper{valued: "-e -o -p -s -u -E -P"}, true
	case "npx", "bunx", "pnpx", "uvx":
		return wrapper{valued: "-p --package --from --with --python"}, true
	case "xargs":
		return wrapper{valued: "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s"}, true
	}
	return wrapper{}, false
}

// split returns the wrapper's own arguments, and the command after them.
func (w wrapper) split(args []string) (own, command []string) {
	valued := strings.Fields(w.valued)
	at, operands := 0, w.operands
	for ; at < len(args); at++ {
		arg := args[at]
		// The last of several letters after one hyphen takes the value.
		isGroup := len(arg) > 2 && arg[1] != '-' && !slices.Contains(valued, arg[:2])
		takesValue := slices.Contains(valued, arg) || isGroup && slices.Contains(valued, "-"+arg[len(arg)-1:])
		switch {
		case IsOption(arg) && takesValue:
			at++
		case IsOption(arg) || arg == "-" || isAssignment(arg):
		case operands > 0:
			operands--
		default:
			return args[:at], args[at:]
		}
	}
	return args, nil
}

func isAssignment(word string) bool {
	name, _, hasValue := strings.Cut(word, "=")
	return hasValue && name != "" && !strings.ContainsAny(name, " /-")
}

// valueOf returns the value of the first of some options, whether it is a word of its own or not.
func valueOf(args []string, options ...string) (value string, isThere bool) {
	for i, arg := range args {
		for _, option := range options {
			joined, hasOption := strings.CutPrefix(arg, option)
			isShort := len(option) == 2
			switch {
			case arg == option && i+1 < len(args):
				return args[i+1], true
			case hasOption && joined != "" && (isShort || joined[0] == '='):
				return strings.TrimPrefix(joined, "="), true
			}
		}
	}
	return "", false
}

// wrapped follows what a program starts. passedOn counts the last arguments, which are not the program's own.
func (s *shell) wrapped(name string, args []string, input string) (output string, passedOn int) {
	if IsShell(name) {
		return s.startShell(args, input)
	}
	if isInterpreter(name) {
		return s.startInterpreter(name, args, input)
	}
	switch name {
	case "pwsh", "powershell", "cmd":
		return s.startWindowsShell(name, args, input)
	case "find":
		s.startForFound(args)
		return "", 0
	case "git":
		s.startFromGit(args)
		return "", 0
	case "expect", "parallel", "runuser", "screen", "script", "sg", "ssh", "su", "tmux", "watch", "wsl", "nix-shell":
		s.startAnywhere(args)
		return "", 0
	case "bundle", "conda", "devbox", "direnv", "doppler", "dotenv", "hatch", "mamba", "micromamba", "mise", "nix",
		"npm", "op", "pdm", "pipenv", "pixi", "pnpm", "poetry", "uv", "yarn":
		return s.startInEnvironment(name, args, input)
	}
	w, isWrapper := wrapperNamed(name)
	if !isWrapper {
		return "", 0
	}
	own, command := w.split(args)
	if name == "command" && (slices.Contains(own, "-v") || slices.Contains(own, "-V")) {
		return "", 0
	}
	child := s.child(s.arguments)
	for _, word := range own {
		if variable, value, _ := strings.Cut(word, "="); isAssignment(word) {
			child.variables[variable] = text(value)
		}
	}
	if dir, isThere := valueOf(own, "--chdir", "-C", "-D"); isThere && (name == "env" || name == "sudo") {
		child.enter(dir)
	}
	if line, isThere := valueOf(args[:min(len(args), len(own)+1)], "-S", "--split-string"); isThere && name == "env" {
		return child.script(line + " " + strings.Join(command[min(1, len(command)):], " ")), len(command)
	}
	switch {
	case len(command) == 0:
		return "", 0
	case name == "xargs":
		return child.startForInput(own, command, input), len(command)
	case slices.Contains(own, "-c") && (name == "flock" || name == "npx"):
		return child.script(command[0]), len(command)
	case name == "command" || name == "builtin":
		return s.run(command, streams{input: input}), len(command) // A cd there changes this shell.
	}
	return child.start(command, input), len(command)
}

func (s *shell) startShell(args []string, input string) (output string, passedOn int) {
	own, rest := wrapper{valued: "-o -O --rcfile --init-file"}.split(args)
	for len(rest) > 1 && (rest[0] == "+o" || rest[0] == "+e" || rest[0] == "+x") {
		rest = rest[1:]
	}
	hasFlag := func(letter string) bool {
		return slices.ContainsFunc(own, func(arg string) bool {
			return IsOption(arg) && arg[1] != '-' && strings.Contains(arg, letter)
		})
	}
	// A script that looks like an assignment is still the script.
	if at := slices.IndexFunc(own, isAssignment); at >= 0 && hasFlag("c") {
		rest = args[at:]
	}
	switch {
	case hasFlag("c") && len(rest) > 0:
		return s.child(rest[min(2, len(rest)):]).script(rest[0]), len(rest)
	case len(rest) == 0 || hasFlag("s") || rest[0] == "/dev/stdin":
		return s.child(rest).script(input), 0
	}
	return s.child(rest[1:]).script(s.contentOf(rest[:1])), 0
}

func (s *shell) startWindowsShell(name string, args []string, input string) (output string, passedOn int) {
	startsScript := func(arg string) bool {
		option := strings.ToLower(strings.TrimLeft(arg, "-/"))
		return option != strings.ToLower(arg) && (abbreviates(option, "command", 1) || option == "k")
	}
	at := slices.IndexFunc(args, startsScript)
	if at < 0 && name == "powershell" {
		at = slices.IndexFunc(args, func(arg string) bool { return !IsOption(arg) }) - 1
	}
	script := args[max(0, at+1):]
	s.depth++
	defer func() { s.depth-- }()
	s.child(nil).runPowerShell(strings.Join(script, " ") + "\n" + input)
	return Unknown, len(script)
}

// startForInput is xargs.
func (s *shell) startForInput(own, command []string, input string) string {
	mark, hasMark := valueOf(own, "-I", "-J", "--replace")
	if slices.Contains(own, "-i") || slices.Contains(own, "--replace") {
		mark, hasMark = "{}", true
	}
	if !hasMark {
		unquoted := strings.NewReplacer(`"`, "", "'", "").Replace(input)
		return s.start(slices.Concat(command, strings.Fields(unquoted)), "")
	}
	return s.startForEach(command, mark, strings.Split(strings.TrimSpace(input), "\n"))
}

func (s *shell) startForEach(command []string, mark string, values []string) (output string) {
	for _, value := range values {
		filled := slices.Clone(command)
		for i, word := range filled {
			filled[i] = strings.ReplaceAll(word, mark, value)
		}
		output += s.start(filled, "")
	}
	return output
}

func (s *shell) startForFound(args []string) {
	for i, arg := range args {
		if !slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, arg) {
			continue
		}
		command := args[i+1:]
		if end := slices.IndexFunc(command, func(word string) bool { return word == ";" || word == "+" }); end >= 0 {
			command = command[:end]
		}
		s.startForEach(command, "{}", found(args[:i]))
	}
}

// GitOptionsWithValue lists, with spaces between them, git's own options whose value is a word of its own.
const GitOptionsWithValue = "-C -c --git-dir --work-tree --namespace --config-env --attr-source"

// startFromGit follows an alias that the line defines, and the commands that git runs for each of something.
func (s *shell) startFromGit(args []string) {
	own, rest := wrapper{valued: GitOptionsWithValue}.split(args)
	if len(rest) == 0 {
		return
	}
	for _, setting := range own {
		alias, isUsed := strings.CutPrefix(setting, "alias."+rest[0]+"=")
		if line, isForShell := strings.CutPrefix(alias, "!"); isUsed && isForShell {
			s.child(rest[1:]).script(line + ` "$@"`)
		} else if isUsed {
			s.start(slices.Concat([]string{"git"}, strings.Fields(alias), rest[1:]), "")
		}
	}
	operands := operandsOf(rest)
	switch {
	case rest[0] == "rebase":
		line, _ := valueOf(rest, "-x", "--exec")
		s.child(nil).script(line)
	case len(operands) > 2 && slices.Contains([]string{"submodule foreach", "bisect run"}, rest[0]+" "+operands[1]):
		s.child(nil).script(strings.Join(rest[slices.Index(rest, operands[2]):], " "))
	}
}

// startAnywhere is for a program that takes a command in many forms: as one word with spaces, or as its last words.
func (s *shell) startAnywhere(args []string) {
	const mostStarts = 12
	for i, arg := range args {
		if strings.ContainsAny(arg, " \n") {
			_, value, _ := strings.Cut(arg, "=")
			if !IsOption(arg) {
				value = arg
			}
			s.child(nil).script(value)
		} else if i < mostStarts && !IsOption(arg) {
			s.start(args[i:], "")
		}
	}
}

// startInEnvironment is for a tool such as uv, which runs a command after "run", "exec" or "--".
func (s *shell) startInEnvironment(name string, args []string, input string) (output string, passedOn int) {
	verbs := []string{"exec", "dlx", "x", "run", "-c", "--command"}
	if name == "npm" || name == "pnpm" || name == "yarn" {
		verbs = verbs[:3] // After "run" stands the name of a script.
	}
	at := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(verbs, arg) })
	if at < 0 && name != "dotenv" {
		return "", 0
	}
	rest := args[at+1:]
	if name == "direnv" {
		rest = rest[min(1, len(rest)):]
	}
	const valued = "-n --name -p --prefix --python --with --extra --group --project --directory -e --env-file --package"
	own, command := wrapper{valued: valued}.split(rest)
	if end := slices.Index(command, "--"); end >= 0 && name == "mise" && !slices.Contains(own, "--") {
		command = command[end+1:]
	}
	return s.start(command, input), len(command)
}
