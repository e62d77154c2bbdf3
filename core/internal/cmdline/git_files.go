package cmdline

import (
	"path"
	"slices"
	"strings"
)

// This file finds the files that a command of git reads and changes.

// gitCommand is git's arguments, in their parts.
type gitCommand struct {
	own  []string
	verb string
	rest []string
}

func readGit(args []string) (g gitCommand) {
	g.own, g.rest = wrapper{valued: GitOptionsWithValue}.split(args)
	if len(g.rest) > 0 {
		g.verb, g.rest = g.rest[0], slices.Clone(g.rest[1:])
	}
	return g
}

func (g gitCommand) has(options ...string) bool {
	return slices.ContainsFunc(g.rest, func(arg string) bool { return slices.Contains(options, arg) })
}

// inItsFolder adds, to some paths, what they are in the folder that -C names.
func (g gitCommand) inItsFolder(paths []string) []string {
	if dir, isThere := valueOf(g.own, "-C"); isThere {
		for _, name := range slices.Clone(paths) {
			paths = append(paths, path.Join(dir, name))
		}
	}
	return paths
}

func gitPaths(args []string) []string {
	g := readGit(args)
	showsLines := func(arg string) bool {
		return arg == "-p" || arg == "-u" || arg == "--patch" || strings.HasPrefix(arg, "-L") ||
			strings.HasPrefix(arg, "-U") || strings.HasSuffix(arg, "-diff") || arg == "--cc" || arg == "-c"
	}
	onlyNames := strings.Fields("check-ignore ls-files status rm branch switch tag clean update-index")
	if slices.Contains(onlyNames, g.verb) {
		return nil
	}
	if (g.verb == "log" || g.verb == "add") && !slices.ContainsFunc(g.rest, showsLines) {
		return nil
	}
	rest := g.rest
	if g.verb == "grep" {
		rest = withoutExpression(g.verb, rest)
	}
	for i := len(rest) - 1; i > 0; i-- {
		isMessage := IsOption(rest[i-1]) && rest[i-1][1] != '-' && strings.HasSuffix(rest[i-1], "m")
		if isMessage || rest[i-1] == "-S" || rest[i-1] == "-G" {
			rest[i] = ""
		}
	}
	return g.inItsFolder(pathsIn(rest))
}

// pathsInHistory returns the files that git shows from a commit, which need not be on the disk.
func pathsInHistory(args []string) []string {
	g := readGit(args)
	if g.verb == "show" || g.verb == "cat-file" || g.verb == "log" {
		return slices.DeleteFunc(gitPaths(args), func(name string) bool { return !strings.ContainsAny(name, "./") })
	}
	return nil
}

// changedByGit returns the files of the working tree that git is told to change, and whether it removes them.
func changedByGit(args []string) (changed []string, removes bool) {
	switch g := readGit(args); {
	case g.verb == "rm" && !g.has("--cached"):
		return g.inItsFolder(operandsOf(g.rest)), true
	case g.verb == "mv":
		return g.inItsFolder(slices.Concat(sourcesAndTargets(g.rest))), true
	case g.verb == "restore" && (!g.has("--staged", "-S") || g.has("--worktree", "-W")):
		return g.inItsFolder(operandsOf(g.rest)), false
	case g.verb == "checkout" && g.has("--"):
		return g.inItsFolder(g.rest[slices.Index(g.rest, "--")+1:]), false
	case g.verb == "checkout" && !g.has("-b", "-B", "--orphan"):
		// A name without a dot is more likely a branch.
		isBranch := func(name string) bool { return path.Ext(name) == "" }
		return g.inItsFolder(slices.DeleteFunc(operandsOf(g.rest), isBranch)), false
	}
	return nil, false
}
