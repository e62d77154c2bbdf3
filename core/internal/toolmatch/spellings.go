package toolmatch

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/cmdline"
)

// This file knows the other names that common programs, their subcommands and their options have.

// inUsualWords gives a program and its subcommand their usual names.
func inUsualWords(words []string) []string {
	program := cmdline.ProgramName(words[0])
	if verb, isGits := strings.CutPrefix(program, "git-"); isGits && !strings.Contains(verb, "*") {
		return slices.Concat([]string{"git", verb}, words[1:])
	}
	switch strings.TrimRight(program, "0123456789.") {
	case "docker-compose":
		return slices.Concat([]string{"docker", "compose"}, words[1:])
	case "pip":
		return slices.Concat([]string{"pip"}, words[1:])
	case "python":
		return slices.Concat([]string{"python"}, words[1:])
	case "npm", "pnpm", "bun":
		verb := 1 + slices.IndexFunc(words[1:], func(word string) bool { return !cmdline.IsOption(word) })
		if verb > 0 && (words[verb] == "i" || words[verb] == "add" && program == "npm") {
			return slices.Concat(words[:verb], []string{"install"}, words[verb+1:])
		}
	}
	return words
}

// shortName returns the letter that means the same as a long option of some common programs, or else the name.
func shortName(program, name string) string {
	switch program + " " + name {
	case "rm force", "git force", "cp force", "mv force", "docker force":
		return "f"
	case "rm recursive", "rm R", "cp recursive", "cp R":
		return "r"
	case "chmod recursive", "chown recursive":
		return "R"
	case "git all":
		return "A"
	case "docker volumes":
		return "v"
	case "git delete":
		return "d"
	case "npm global", "pnpm global":
		return "g"
	case "kubectl namespace", "helm namespace":
		return "n"
	case "curl request", "gh method":
		return "X"
	}
	return name
}

// isSwitch reports whether an option of some common programs is known to take no value.
func isSwitch(program, word string) bool {
	switches := []string{"-s", "--silent", "-g", "--global", "-r", "--recursive", "-y", "--yes"}
	isForPackages := program == "npm" || program == "pnpm" || program == "yarn"
	return program == "rm" || isForPackages && slices.Contains(switches, word)
}
