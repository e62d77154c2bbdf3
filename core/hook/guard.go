package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk/shell"
)

// maxWrapping bounds how many shells within shells are looked into.
const maxWrapping = 4

// commands returns the commands of a line, and those that it hands to env, sh -c and their like.
func commands(line string) []shell.Command { return commandsAtDepth(line, 0) }

func commandsAtDepth(line string, depth int) (all []shell.Command) {
	wrappers := []string{
		"bash", "cmd", "command", "dash", "env", "eval", "exec", "expect", "nice", "nohup", "powershell", "pwsh",
		"screen", "script", "setsid", "sh", "stdbuf", "sudo", "timeout", "tmux", "unbuffer", "winpty", "xargs", "zsh",
	}
	for _, c := range shell.Commands(line) {
		if depth == maxWrapping || !slices.Contains(wrappers, program(c)) {
			all = append(all, c)
			continue
		}
		var rest []string
		for _, word := range c.Words[1:] {
			if strings.ContainsAny(word, " \n") {
				all = append(all, commandsAtDepth(word, depth+1)...)
			} else {
				rest = append(rest, word)
			}
		}
		// The wrapper's own options stand before the program.
		kitAt := slices.IndexFunc(rest, func(word string) bool { return programName(word) == "kit" })
		c.Words = rest[max(0, kitAt):]
		all = append(all, c)
	}
	return all
}

func program(c shell.Command) string {
	if len(c.Words) == 0 {
		return ""
	}
	return programName(c.Words[0])
}

func programName(word string) string {
	return strings.TrimSuffix(word[strings.LastIndexAny(word, `/\`)+1:], ".exe")
}

// invocation is a call of kit: its command and verb, such as "flow next", and the run that it names.
type invocation struct{ verb, run string }

func invocations(all []shell.Command) (found []invocation) {
	flagsWithValue := []string{"--adapter", "--dest", "--format", "--note", "--reason", "--run"}
	for _, c := range all {
		if program(c) != "kit" || slices.Contains(c.Words, "--help") || slices.Contains(c.Words, "-h") {
			continue
		}
		var call invocation
		var words []string
		for i := 1; i < len(c.Words); i++ {
			name, value, joined := strings.Cut(c.Words[i], "=")
			if !joined && i+1 < len(c.Words) && slices.Contains(flagsWithValue, name) {
				i++
				value = c.Words[i]
			}
			if name == "--run" {
				call.run = value
			} else if !strings.HasPrefix(name, "-") {
				words = append(words, name)
			}
		}
		call.verb = strings.Join(words[:min(2, len(words))], " ")
		found = append(found, call)
	}
	return found
}

// changesFolder reports whether commands that start in dir look set to change what is in a folder of the project.
func changesFolder(all []shell.Command, dir, project, folder string) bool {
	guarded := filepath.Join(project, folder)
	inside := func(word string) bool { return within(resolve(dir, word), guarded) }
	// A path may also stand after a variable, or in the text of a script.
	named := func(word string) bool {
		return strings.Contains(word, folder) || !strings.HasPrefix(word, "-") && inside(word)
	}
	holds := func(word string) bool {
		place := resolve(dir, strings.TrimSuffix(word, "/*"))
		return within(guarded, place) && !within(project, place)
	}
	for _, c := range all {
		args := c.Words[min(1, len(c.Words)):]
		switch name := program(c); {
		case slices.ContainsFunc(c.Writes, named):
			return true
		case len(args) == 0 || onlyReads(name, args):
		case name == "cd":
			dir = resolve(dir, args[0])
		case name == "cp":
			if named(args[len(args)-1]) {
				return true
			}
		case slices.ContainsFunc(args, named), (name == "rm" || name == "mv") && slices.ContainsFunc(args, holds):
			return true
		}
	}
	return false
}

func onlyReads(name string, args []string) bool {
	switch name {
	case "sed":
		inPlace := func(arg string) bool { return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "--in-place") }
		return !slices.ContainsFunc(args, inPlace)
	case "find":
		return !slices.Contains(args, "-delete") && !slices.Contains(args, "rm")
	}
	return slices.Contains([]string{
		"[", "awk", "bat", "cat", "cmp", "cut", "diff", "du", "echo", "egrep", "file", "for", "Get-ChildItem",
		"Get-Content", "gh", "git", "grep", "head", "jq", "kit", "less", "ls", "more", "nl", "printf", "rg",
		"Select-String", "sort", "stat", "tac", "tail", "test", "tree", "type", "uniq", "wc",
	}, name)
}

// within reports whether an absolute path is a folder or lies in it.
func within(file, folder string) bool {
	rel, err := filepath.Rel(folder, file)
	return err == nil && filepath.IsLocal(rel)
}
