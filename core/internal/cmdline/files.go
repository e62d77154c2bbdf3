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
	// IsGlob means that the word is a pattern which narrows a search.
	IsGlob bool
	// IsRemoved means that all under it goes too.
	IsRemoved bool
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
	if isInterpreter(name) {
		return c.files(c.inputs, slices.Concat(pathsIn(args), quotedIn(args...), quotedIn(c.code)))
	}
	switch name {
	case "[", "alias", "basename", "cd", "chmod", "chown", "command", "dirname", "du", "echo", "find", "ls", "mkdir",
		"printf", "pushd", "readlink", "realpath", "rm", "rmdir", "stat", "test", "touch", "trap", "tree", "type",
		"which", "out-file", "set-content", "add-content", "new-item", "tee":
		return c.files(c.inputs, nil)
	case "grep", "egrep", "fgrep", "rg", "ag", "ack", "sed", "awk", "jq", "yq":
		files := c.files(slices.Concat(c.inputs, pathsIn(withoutExpression(name, args))), nil)
		return append(files, searchGlobs(args)...)
	case "cp":
		sources, _ := sourcesAndTargets(args)
		return c.files(slices.Concat(c.inputs, sources), nil)
	case "zip":
		exclusions := slices.Index(append(slices.Clip(args), "-x"), "-x")
		return c.files(slices.Concat(c.inputs, pathsIn(args[:exclusions])), nil)
	case "source", ".":
		// The script that enters a virtual environment holds no secret, though its folder is often hidden.
		isActivation := func(name string) bool { return strings.HasPrefix(path.Base(name), "activate") }
		return c.files(slices.Concat(c.inputs, slices.DeleteFunc(pathsIn(args), isActivation)), nil)
	case "base64", "bat", "cat", "cmp", "cut", "diff", "head", "hexdump", "less", "ln", "more", "mv", "nl", "od",
		"rsync", "scp", "sort", "strings", "tac", "tail", "tar", "uniq", "wc", "xxd", "select-string":
		return c.files(slices.Concat(c.inputs, pathsIn(args)), nil)
	case "git":
		return c.files(slices.Concat(c.inputs, pathsInHistory(args)), gitPaths(args))
	}
	return c.files(c.inputs, pathsIn(args))
}

// searchGlobs returns the patterns to which grep and its like are told to keep.
func searchGlobs(args []string) (globs []File) {
	for i := range args {
		glob, isThere := valueOf(args[i:min(i+2, len(args))], "--include", "--glob", "--iglob", "-g")
		if isThere && !strings.HasPrefix(glob, "!") {
			globs = append(globs, File{Name: glob, IsSure: true, IsGlob: true})
		}
	}
	return slices.Compact(globs)
}

// takesText reports whether an option's value is text, or names what a program leaves out.
func takesText(option string) bool {
	texts := []string{"--message", "--title", "--body", "--grep", "--description", "--notes", "--ignore"}
	return slices.Contains(texts, option) || strings.HasPrefix(option, "--exclude") && !strings.Contains(option, "=")
}

// pathsIn returns each argument, and the path within one such as "--file=x", "@x" or "HEAD:x".
func pathsIn(args []string) (paths []string) {
	for i, arg := range args {
		option, _, _ := strings.Cut(arg, "=")
		if takesText(option) || i > 0 && takesText(args[i-1]) || strings.HasPrefix(arg, "!") {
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

// Writes returns the files that the command's redirections write, and those that some common programs change.
func (c Command) Writes() []File {
	args := c.ownArguments()
	var changed []string
	removes := c.Program() == "rm" || c.Program() == "mv"
	switch c.Program() {
	case "git":
		changed, removes = changedByGit(args)
	case "biome", "eslint", "gofmt", "goimports", "prettier", "ruff", "shfmt", "stylelint":
		rewrites := func(arg string) bool { return arg == "--write" || arg == "--fix" || arg == "-w" }
		if slices.ContainsFunc(args, rewrites) {
			changed = operandsOf(args)
		}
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
	files := c.files(changed, nil)
	for i, f := range files {
		files[i].IsRemoved = removes && !strings.Contains(f.Name, Unknown) && (f.Name != "." || c.Program() == "rm")
	}
	return append(c.files(c.outputs, nil), files...)
}

func isInPlace(arg string) bool {
	letters, _, _ := strings.Cut(arg, ".")
	return strings.HasPrefix(arg, "--in-place") || IsOption(arg) && arg[1] != '-' && strings.Contains(letters, "i")
}

// sourcesAndTargets splits the operands of cp and its like. The last may be a folder, which then gets each source.
func sourcesAndTargets(args []string) (sources, targets []string) {
	var named []string
	for i, arg := range args {
		if i == 0 || !takesText(args[i-1]) {
			named = append(named, arg)
		}
	}
	sources = operandsOf(named)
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
