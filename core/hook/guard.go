package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/cmdline"
	"github.com/kit/kit/core/internal/paths"
)

// This file finds, in a command line, what only kit or a person may do to a run.

// invocation is a call of kit: its command and verb, such as "flow next", and the run that it names.
type invocation struct{ verb, run string }

func invocations(all []cmdline.Command) (found []invocation) {
	flagsWithValue := []string{"--adapter", "--dest", "--format", "--note", "--reason", "--run", "--target"}
	for _, c := range all {
		at := slices.IndexFunc(c.Words, func(word string) bool { return cmdline.ProgramName(word) == "kit" })
		if at < 0 || at > 0 && !c.IsGuess || slices.Contains(c.Words, "--help") || slices.Contains(c.Words, "-h") {
			continue
		}
		var call invocation
		var words []string
		for i := at + 1; i < len(c.Words); i++ {
			name, value, joined := strings.Cut(c.Words[i], "=")
			if !joined && i+1 < len(c.Words) && slices.Contains(flagsWithValue, name) {
				i++
				value = c.Words[i]
			}
			// A run whose name is not known may be any.
			if name == "--run" && !strings.Contains(value, cmdline.Unknown) {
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

// changesFolder reports whether some commands look set to change what is in a folder of the project.
func changesFolder(all []cmdline.Command, project, folder string) bool {
	guarded := filepath.Join(project, folder)
	for _, c := range all {
		inAnyDir := func(word string, test func(place string) bool) bool {
			return slices.ContainsFunc(c.Dirs, func(dir string) bool {
				return test(paths.Real(cmdline.Abs(dir, word)))
			})
		}
		// A path may also stand after a variable, or in the text of a script.
		isInside := func(f cmdline.File) bool {
			return strings.Contains(f.Name, folder) ||
				inAnyDir(f.Name, func(place string) bool { return paths.Inside(place, guarded) != "" })
		}
		holds := func(f cmdline.File) bool {
			return inAnyDir(strings.TrimSuffix(f.Name, "/*"), func(place string) bool {
				return paths.Inside(guarded, place) != "" && paths.Inside(project, place) == ""
			})
		}
		removes := c.Program() == "rm" || c.Program() == "mv"
		switch {
		case slices.ContainsFunc(c.Writes(), isInside), removes && slices.ContainsFunc(c.Writes(), holds):
			return true
		case !onlyReads(c.Program()) && slices.ContainsFunc(c.Arguments(), isInside):
			return true
		}
	}
	return false
}

// onlyReads lists the programs that change nothing but what [cmdline.Command.Writes] names.
func onlyReads(program string) bool {
	return slices.Contains([]string{
		"[", "awk", "bat", "cat", "cd", "cmp", "cp", "cut", "diff", "du", "echo", "egrep", "file", "find", "gh", "git",
		"grep", "head", "jq", "kit", "less", "ls", "more", "nl", "printf", "rg", "sed", "select-string", "sort", "stat",
		"tac", "tail", "test", "tree", "type", "uniq", "wc",
	}, program)
}
