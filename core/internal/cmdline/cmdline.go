// Package cmdline works out what a line for a shell would run, without running anything. It follows variables,
// functions, substitutions and the programs that start other programs. It does not look into scripts on the disk.
package cmdline

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Unknown stands, in a word, for text that only running the line would tell.
const Unknown = "\uE000"

// Setting is where a line runs.
type Setting struct {
	// Dir is the folder in which it starts, and Home the user's.
	Dir, Home string
	// PowerShell means that the line is for that shell, and not for one like bash.
	PowerShell bool
}

// Line is what a line would run.
type Line struct {
	Commands []Command
	// IsPlain means that the line has only commands of unquoted or simply quoted words, with ";", "&&", "||" or "|"
	// between them. Every client's own matcher understands such a line.
	IsPlain bool
}

// Command is one program with its arguments, as the program gets them.
type Command struct {
	Words []string
	// Dirs are the folders in which it may run. There are several after a cd that may not have happened.
	Dirs []string
	// IsWrapped means that another program starts it, as env and sh do.
	IsWrapped bool
	// IsGuess means that its text could not be understood, so that a command may start at any of the words.
	IsGuess bool
	// IsPiped means that it reads what another command of the line prints.
	IsPiped bool

	// code is a program that an interpreter gets from the line, other than as an argument.
	code string
	// inputs and outputs are the files of its redirections.
	inputs, outputs []string
	// passedOn counts the last words, which are those of the command that it starts.
	passedOn     int
	isPowerShell bool
}

// Program returns the name of the command's program, or "" if there is only a redirection.
func (c Command) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	return ProgramName(c.Words[0])
}

// ProgramName gives all spellings of a program one form: in lower case, without its folder and without an ending
// such as ".exe". The disks of macOS and Windows ignore case.
func ProgramName(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	for _, ending := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, ending)
	}
	return name
}

// IsShell reports whether a program is a shell like sh.
func IsShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"}, program)
}

// MayRunOutput reports whether the command may get what another one prints: by a pipe, or in an argument.
func (c Command) MayRunOutput() bool {
	isOutput := func(word string) bool { return strings.Contains(word, Unknown) || strings.HasPrefix(word, "/dev/fd/") }
	return c.IsPiped || c.IsGuess || slices.ContainsFunc(c.Words, isOutput)
}

// These bound the work on one line. What lies past one of them is guessed at.
const (
	maxParsedBytes = 256 << 10
	maxSteps       = 20_000
	maxDepth       = 32
	maxListings    = 500
	maxDirs        = 8
)

// reader follows one line, and all the lines that it hands to other shells.
type reader struct {
	home     string
	commands []Command
	// depth counts the programs and functions that the current command runs within.
	depth int
	// steps, parsedBytes and listings count the work so far.
	steps, parsedBytes, listings int
	// isUnsure means that the line runs something which could not be worked out.
	isUnsure bool
	// written holds the text that the line has put into files, which it may then run.
	written map[string]string
}

// Read never fails. Where it cannot understand a line, the commands include guesses.
func Read(text string, at Setting) Line {
	r := &reader{home: at.Home, written: map[string]string{}}
	s := newShell(r, at.Dir)
	var line Line
	if at.PowerShell {
		s.runPowerShell(text)
	} else {
		line.IsPlain = s.runScript(text).isPlain
	}
	if r.isUnsure {
		r.commands = append(r.commands, guess(text, s.dirs)...)
	}
	line.Commands = r.commands
	return line
}

// spend counts one step, and reports whether the limits allow it.
func (r *reader) spend() bool {
	r.steps++
	isAllowed := r.steps <= maxSteps && r.depth <= maxDepth
	r.isUnsure = r.isUnsure || !isAllowed
	return isAllowed
}

// list reads a folder for a glob. Past the limit, a glob stays as it is written.
func (r *reader) list(dir string) ([]fs.DirEntry, error) {
	r.listings++
	if r.listings > maxListings {
		return nil, nil
	}
	entries, _ := os.ReadDir(dir) // A shell passes over a folder that it cannot read.
	return entries, nil
}

// guess splits a text as if no quote or comment hid anything in it.
func guess(text string, dirs []string) (commands []Command) {
	bare := strings.NewReplacer("\\\n", "", `"`, "", "'", "", "$'", "", ">", " > ", "<", " ", "=", "= ")
	spellings := []string{bare.Replace(text)}
	if strings.Contains(spellings[0], `\`) {
		// A backslash is an escape in one shell, and stands between folders in another.
		spellings = []string{strings.ReplaceAll(spellings[0], `\`, ""), strings.ReplaceAll(spellings[0], `\`, "/")}
	}
	endsCommand := func(c rune) bool { return strings.ContainsRune(";&|(){}`\n", c) }
	for _, spelling := range spellings {
		for piece := range strings.FieldsFuncSeq(spelling, endsCommand) {
			c := Command{Dirs: dirs, IsGuess: true, IsWrapped: true}
			previous := ""
			for word := range strings.FieldsSeq(piece) {
				if previous == ">" && word != ">" {
					c.outputs = append(c.outputs, word)
				} else if word != ">" {
					c.Words = append(c.Words, word)
				}
				previous = word
			}
			commands = append(commands, c)
		}
	}
	return commands
}

// afterCd returns the folders in which a shell may be once it has tried to enter one.
func afterCd(dirs []string, target string) (next []string) {
	for _, dir := range dirs {
		entered := Abs(dir, target)
		next = append(next, entered)
		if info, err := os.Stat(entered); err != nil || !info.IsDir() {
			// The line may make the folder first, or its cd may fail.
			next = append(next, dir)
		}
	}
	return union(next, nil)
}

func union(first, second []string) (all []string) {
	for _, dir := range slices.Concat(first, second) {
		if len(all) < maxDirs && !slices.Contains(all, dir) {
			all = append(all, dir)
		}
	}
	return all
}

// Abs returns the absolute path of a file that is named in a folder.
func Abs(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	// Git's bash writes C:\Users as /c/Users.
	if drive, rest, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/"); len(drive) == 1 && name[0] == '/' &&
		filepath.VolumeName(drive+":") != "" {
		return filepath.Join(strings.ToUpper(drive)+`:\`, rest)
	}
	if strings.HasPrefix(name, "/") {
		return filepath.Join(filepath.VolumeName(dir), name) // On Windows, such a path is on the current drive.
	}
	return filepath.Join(dir, name)
}
