package cmdline

import (
	"path"
	"slices"
	"strings"
)

// File is a word of a command that may be a file's path.
type File struct {
	Name string
	// IsSure means that the command takes the word for a path. Any other word may be a subcommand or a plain name.
	IsSure bool
}

func (c Command) files(sure, others []string) (files []File) {
	for i, name := range slices.Concat(sure, others) {
		if c.isPowerShell {
			name = strings.ReplaceAll(name, `\`, "/")
		}
		if name != "" && !strings.HasPrefix(name, "/dev/") {
			files = append(files, File{Name: name, IsSure: i < len(sure)})
		}
	}
	return files
}

// ownArguments leaves out the program, and the words of a command that it starts.
func (c Command) ownArguments() []string {
	if c.IsGuess || len(c.Words) == 0 {
		return c.Words
	}
	return c.Words[1 : len(c.Words)-c.passedOn]
}

// Arguments returns each of the command's own arguments that is no option, as a file.
func (c Command) Arguments() []File { return c.files(nil, operandsOf(c.ownArguments())) }

// Reads returns the words that may name a file whose content the command gets.
// It leaves out those of a program that looks only at names, and the words that are surely text.
func (c Command) Reads() []File {
	name, args := c.Program(), c.ownArguments()
	if c.IsGuess {
		name = ""
	}
	switch name {
	case "[", "alias", "basename", "cd", "chmod", "chown", "command", "dirname", "du", "echo", "find", "ls", "mkdir",
		"printf", "pushd", "readlink", "realpath", "rm", "rmdir", "stat", "test", "touch", "trap", "tree", "type",
		"which", "out-file", "set-content", "add-content", "new-item", "tee":
		return c.files(c.inputs, nil)
	case "grep", "egrep", "fgrep", "rg", "ag", "ack", "sed", "awk", "jq", "yq":
		return c.files(slices.Concat(c.inputs, pathsIn(withoutExpression(name, args))), nil)
	case "cp":
		sources, _ := sourcesAndTargets(args)
		return c.files(slices.Concat(c.inputs, sources), nil)
	case "base64", "bat", "cat", "cmp", "cut", "diff", "head", "hexdump", "less", "ln", "more", "mv", "nl", "od",
		"rsync", "scp", "sort", "source", ".", "strings", "tac", "tail", "tar", "uniq", "wc", "xxd", "zip",
		"select-string":
		return c.files(slices.Concat(c.inputs, pathsIn(args)), nil)
	case "git":
		return c.files(c.inputs, gitPaths(args))
	case "python", "python3", "node", "ruby", "perl", "php", "deno", "bun":
		return c.files(c.inputs, slices.Concat(pathsIn(args), quotedIn(args)))
	}
	return c.files(c.inputs, pathsIn(args))
}

// pathsIn returns each argument, and the path within one such as "--file=x", "@x" or "HEAD:x".
func pathsIn(args []string) (paths []string) {
	isText := func(option string) bool {
		texts := []string{"--message", "--title", "--body", "--grep", "--description", "--notes"}
		return slices.Contains(texts, option) || strings.HasPrefix(option, "--exclude") || option == "--ignore"
	}
	for i, arg := range args {
		option, _, _ := strings.Cut(arg, "=")
		if isText(option) || i > 0 && isText(args[i-1]) || strings.HasPrefix(arg, "!") {
			continue
		}
		if address, isFile := strings.CutPrefix(arg, "file://"); isFile {
			arg = address
		} else if strings.Contains(arg, "://") {
			continue
		}
		if !IsOption(arg) {
			paths = append(paths, arg)
		}
		if at := strings.LastIndexAny(arg, "=@:"); at >= 0 && !strings.Contains(arg, " ") {
			paths = append(paths, arg[at+1:])
		}
	}
	return paths
}

// withoutExpression takes the pattern or the script out of the arguments of grep, sed and their like.
func withoutExpression(program string, args []string) (rest []string) {
	const counts = "-A -B -C -m --max-count --max-depth --context"
	valued := counts
	switch program {
	case "rg":
		valued += " -t -T --type"
	case "awk":
		valued = "-F -v"
	case "sed", "jq", "yq":
		valued = ""
	}
	isExpression := func(arg string) bool { return arg == "-e" && program != "jq" || arg == "--regexp" }
	isGiven := slices.ContainsFunc(args, func(arg string) bool {
		return isExpression(arg) || arg == "-f" || strings.HasPrefix(arg, "--file") ||
			strings.HasPrefix(arg, "--regexp=")
	})
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case isExpression(arg) || slices.Contains(strings.Fields(valued), arg):
			i++
		case slices.Contains(strings.Fields("-g --glob --include --exclude --exclude-dir"), arg) && i+1 < len(args):
			rest = append(rest, arg, args[i+1])
			i++
		case !IsOption(arg) && !isGiven && arg != "":
			isGiven = true
		case !strings.HasPrefix(arg, "--regexp="):
			rest = append(rest, arg)
		}
	}
	return rest
}

func gitPaths(args []string) []string {
	own, rest := wrapper{valued: GitOptionsWithValue}.split(args)
	onlyNames := strings.Fields("check-ignore ls-files status rm branch switch tag clean update-index")
	if len(rest) == 0 || slices.Contains(onlyNames, rest[0]) {
		return nil
	}
	verb, rest := rest[0], slices.Clone(rest[1:])
	if verb == "grep" {
		rest = withoutExpression(verb, rest)
	}
	for i := len(rest) - 1; i > 0; i-- {
		isMessage := IsOption(rest[i-1]) && rest[i-1][1] != '-' && strings.HasSuffix(rest[i-1], "m")
		if isMessage || rest[i-1] == "-S" || rest[i-1] == "-G" {
			rest[i] = ""
		}
	}
	paths := pathsIn(rest)
	if dir, isThere := valueOf(own, "-C"); isThere {
		for _, name := range slices.Clone(paths) {
			paths = append(paths, path.Join(dir, name))
		}
	}
	return paths
}

// quotedIn returns the strings in a program that is given on the command line, as in open(".env").
func quotedIn(args []string) (texts []string) {
	for _, arg := range args {
		for _, quote := range []string{`"`, "'"} {
			pieces := strings.Split(arg, quote)
			for i := 1; i < len(pieces)-1; i += 2 {
				texts = append(texts, pieces[i])
			}
		}
	}
	return texts
}

// Writes returns the files that the command's redirections write, and those that some common programs change.
func (c Command) Writes() []File {
	args := c.ownArguments()
	var changed []string
	switch c.Program() {
	case "rm", "rmdir", "shred", "tee", "touch", "truncate", "unlink", "clear-content":
		changed = operandsOf(args)
	case "set-content", "add-content", "out-file", "new-item", "tee-object":
		changed = operandsOf(args)
		if file, isThere := valueOf(args, "-Path", "-FilePath", "-LiteralPath"); isThere {
			changed = []string{file}
		}
		changed = changed[:min(1, len(changed))]
	case "cp", "install", "ln", "rsync":
		_, changed = sourcesAndTargets(args)
	case "mv":
		sources, targets := sourcesAndTargets(args)
		changed = slices.Concat(sources, targets)
	case "sed", "perl":
		if slices.ContainsFunc(args, isInPlace) {
			changed = operandsOf(withoutExpression("sed", args))
		}
	case "dd":
		file, _ := valueOf(args, "of")
		changed = []string{file}
	case "curl", "sort":
		file, _ := valueOf(args, "--output", "-OutFile", "-o")
		changed = []string{file}
	case "wget":
		file, _ := valueOf(args, "--output-document", "-O")
		changed = []string{file}
	case "find":
		if slices.Contains(args, "-delete") {
			changed = found(args)
		}
	}
	return c.files(slices.Concat(c.outputs, changed), nil)
}

func isInPlace(arg string) bool {
	letters, _, _ := strings.Cut(arg, ".")
	return strings.HasPrefix(arg, "--in-place") || IsOption(arg) && arg[1] != '-' && strings.Contains(letters, "i")
}

// sourcesAndTargets splits the operands of cp and its like. The last may be a folder, which then gets each source.
func sourcesAndTargets(args []string) (sources, targets []string) {
	sources = operandsOf(args)
	target, isNamed := valueOf(args, "-t", "--target-directory")
	if !isNamed && len(sources) > 1 {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	if target == "" {
		return sources, nil
	}
	targets = []string{target}
	mayBeFolder := isNamed || len(sources) > 1 || strings.HasSuffix(target, "/") || len(path.Ext(target)) <= 1
	for _, source := range sources {
		if mayBeFolder {
			targets = append(targets, path.Join(target, path.Base(source)))
		}
	}
	return sources, targets
}
