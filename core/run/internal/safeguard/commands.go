package safeguard

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kit/kit/core/run/internal/codetext"
)

// This file follows a gate's commands through makefiles, package scripts and shell scripts.

// Of returns what judges the work, for some command lines that run in a folder of the repository.
// read returns a file as it was before the work, or nil.
func Of(folder string, commands []string, read func(name string) []byte) *Judges {
	j := &Judges{
		folder: path.Clean(folder), read: read, seen: map[[2]string]bool{},
		settings: map[string]extract{}, scripts: map[string]bool{}, programs: map[string]bool{},
		tools: map[string]bool{},
	}
	for _, command := range commands {
		j.follow(j.folder, command)
	}
	return j
}

// AddSettingsOf adds commands that an agent has written. A script that they start is often the very program that is
// worked on, so it is left free unless its name says that it checks something.
func (j *Judges) AddSettingsOf(commands []string) {
	scripts := maps.Clone(j.scripts)
	for _, command := range commands {
		j.follow(j.folder, command)
	}
	maps.DeleteFunc(j.scripts, func(name string, _ bool) bool { return !scripts[name] && !isNamedLikeACheck(name) })
}

func isNamedLikeACheck(name string) bool {
	return hasName(strings.ToLower(name), "*test* *check* *lint* ci*")
}

// follow goes by words and not by a shell's grammar, since a recipe is not yet a shell's line.
func (j *Judges) follow(folder, text string) {
	if j.seen[[2]string{folder, text}] {
		return
	}
	j.seen[[2]string{folder, text}] = true
	text = strings.NewReplacer("\\\n", " ", "$(MAKE)", "make", "${MAKE}", "make", `"`, "", "'", "").Replace(text)
	for command := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune("\n;&|()", c) }) {
		words := strings.Fields(strings.TrimLeft(command, " \t@-+"))
		if len(words) > 1 && words[0] == "cd" {
			folder = path.Join(folder, words[1])
		} else if len(words) > 0 && !strings.HasPrefix(words[0], "#") {
			j.followCommand(folder, words)
		}
	}
}

func (j *Judges) followCommand(folder string, words []string) {
	isProgram := true
	for i, word := range words {
		program := path.Base(word)
		option, _, _ := strings.Cut(word, "=")
		j.programs[program], j.programs[option] = true, true
		j.tools[program] = j.tools[program] || isProgram || i > 0 && hasName(words[i-1], "npx exec run")
		switch {
		case program == "make" || program == "gmake":
			j.followMake(folder, words[i+1:])
		case slices.Contains([]string{"npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all"}, program):
			j.followScripts(folder, words[i+1:])
		case isProgram:
			j.followFile(folder, word)
		}
		isInterpreter := hasName(program, "sh bash zsh node python python3 ruby perl env exec . source")
		isProgram = isInterpreter || isProgram && (strings.HasPrefix(word, "-") || strings.Contains(word, "="))
	}
}

func (j *Judges) followFile(folder, word string) {
	name := path.Join(folder, word)
	text := j.read(name)
	// What a script of tests starts is mostly the program under test.
	if text == nil || j.inScripts > 0 && !isNamedLikeACheck(name) {
		return
	}
	j.scripts[name] = true
	j.inScripts++
	defer func() { j.inScripts-- }()
	if extension := path.Ext(name); extension == ".sh" || extension == ".bash" || !codetext.IsCode(name) {
		j.follow(folder, string(text))
	}
}

// operands splits some arguments into the value of an option that names a folder, and the words that are no options.
func operands(arguments []string, folderOptions ...string) (folder string, others []string) {
	for i := 0; i < len(arguments); i++ {
		switch {
		case slices.Contains(folderOptions, arguments[i]) && i+1 < len(arguments):
			i++
			folder = arguments[i]
		case !strings.HasPrefix(arguments[i], "-") && !strings.Contains(arguments[i], "="):
			others = append(others, arguments[i])
		}
	}
	return folder, others
}

func (j *Judges) followMake(folder string, arguments []string) {
	inner, targets := operands(arguments, "-C")
	folder = path.Join(folder, inner)
	// A new file of the first name would take the place of the others.
	names := []string{"GNUmakefile", "makefile", "Makefile"}
	if file, _ := operands(arguments, "-f"); file != "" {
		names = []string{file}
	}
	for i := 0; i < len(names); i++ {
		name := path.Join(folder, names[i])
		text := string(j.read(name))
		j.addSetting(name, func(text string) string { return makePart(text, targets) })
		for _, included := range includedMakefiles(text) {
			if !slices.Contains(names, included) {
				names = append(names, included)
			}
		}
		j.follow(folder, makePart(text, targets))
	}
}

func (j *Judges) followScripts(folder string, arguments []string) {
	inner, names := operands(arguments, "--prefix", "-C", "--cwd", "--dir")
	folder = path.Join(folder, inner)
	if slices.Contains(names, "t") {
		names = append(names, "test")
	}
	manifest := path.Join(folder, "package.json")
	j.addSetting(manifest, func(text string) string { return scriptsPart(text, names) })
	j.addSetting(path.Join(folder, ".npmrc"), func(text string) string {
		return linesWith(text, "script-shell", "node-options", "ignore-scripts", "if-present")
	})
	for line := range strings.Lines(scriptsPart(string(j.read(manifest)), names)) {
		_, script, _ := strings.Cut(line, " = ")
		j.follow(folder, script)
	}
}

func (j *Judges) addSetting(name string, part extract) {
	earlier := j.settings[name]
	if earlier == nil {
		j.settings[name] = part
		return
	}
	j.settings[name] = func(text string) string { return earlier(text) + part(text) }
}

// RunsTests reports whether the commands start a test runner that kit knows, or a target or script named test.
func (j *Judges) RunsTests() bool {
	return slices.ContainsFunc(strings.Fields("pytest py.test unittest jest vitest mocha --test bats"),
		func(word string) bool { return j.programs[word] }) || j.programs["test"] &&
		slices.ContainsFunc(strings.Fields("go make npm pnpm yarn bun manage.py"),
			func(word string) bool { return j.programs[word] })
}

// StopsAtFailure reports whether the commands, or a runner's settings, have the tests end at an early failure.
func (j *Judges) StopsAtFailure() bool {
	const settings = `.mocharc.json .mocharc.jsonc .mocharc.yml .mocharc.yaml .mocharc.js .mocharc.cjs package.json
		jest.config.json jest.config.js jest.config.cjs jest.config.mjs jest.config.ts
		vitest.config.js vitest.config.mjs vitest.config.ts vitest.config.mts`
	bails := regexp.MustCompile(`\bbail["']?\s*:\s*(true|[1-9])`)
	return j.programs["--bail"] || j.programs["--failfast"] || j.programs["-failfast"] ||
		j.programs["-b"] && (j.programs["mocha"] || j.programs["jest"]) ||
		slices.ContainsFunc(strings.Fields(settings), func(name string) bool {
			return bails.Match(j.read(path.Join(j.folder, name)))
		})
}
