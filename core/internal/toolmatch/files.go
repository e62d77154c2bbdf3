package toolmatch

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/core/internal/cmdline"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// This file matches a pattern for files against those that a call reads or writes.

// file is something that a call names.
type file struct {
	// places holds its absolute path as it is written and, if that differs, with its links followed.
	places []string
	// isSure means that the tool takes the word for a path.
	isSure bool
	// isPlain means that a tool for files names it by a clean path.
	isPlain bool
	// isGlob means that it is a pattern which narrows a search.
	isGlob bool
	// isRemoved means that all under it goes too.
	isRemoved bool
}

// locate returns a file that is named in some folders.
func (c *Call) locate(name string, dirs ...string) *file {
	if rest, isInHome := strings.CutPrefix(name, "~/"); isInHome {
		name = filepath.Join(c.home, rest)
	}
	names := []string{name}
	if at := strings.LastIndex(name, cmdline.Unknown+"/"); at >= 0 && !strings.HasSuffix(name[at:], "/") {
		// The folder that is not known may well be this one, or the project.
		names = []string{name[at+len(cmdline.Unknown)+1:], name}
		dirs = append(slices.Clip(dirs), c.dir)
	}
	f := &file{isSure: true}
	for _, dir := range dirs {
		for _, name := range names {
			written := cmdline.Abs(dir, name)
			f.places = append(f.places, written, paths.Real(written))
		}
	}
	f.places = slices.Compact(f.places)
	return f
}

// namedFiles returns those that a tool other than a shell has in its input.
func (c *Call) namedFiles() (files []*file) {
	in := c.input
	names := slices.Concat(in.File, in.Files, in.CamelFile, in.Notebook, in.AbsolutePath, in.RelativePath, in.Path,
		in.Paths, in.DirPath, in.Source, in.Destination)
	if c.is("Read") {
		names = append(names, in.Include...) // A tool may read many files at once.
	}
	for _, name := range names {
		f := c.locate(name, c.dir)
		f.isPlain = name == filepath.Clean(name) && len(f.places) == 1 && c.is("Read", "Edit", "Write")
		f.isGlob = c.is("Read") && slices.Contains(in.Include, name)
		files = append(files, f)
	}
	return files
}

func (c *Call) filesRead() (files []*file) {
	if c.is("Bash") {
		return c.inCommands(cmdline.Command.Reads)
	}
	if c.is("Write") && !c.is("Edit") {
		return nil
	}
	files = c.namedFiles()
	if !c.is("Grep") {
		return files
	}
	in := c.input
	dir := cmdline.Abs(c.dir, slices.Concat(in.Path, in.DirPath, in.File, []string{"."})[0])
	for _, globs := range slices.Concat(in.Glob, in.Include, in.IncludePattern, in.CamelInclude) {
		for _, glob := range toolrule.Alternatives(globs) {
			f := c.locate(glob, dir)
			f.isGlob = true
			if !strings.HasPrefix(glob, "!") {
				files = append(files, f)
			}
		}
	}
	return files
}

func (c *Call) filesWritten() []*file {
	switch {
	case c.is("Bash"):
		return c.inCommands(cmdline.Command.Writes)
	case c.writesFiles() || changesSomething(c.names[0]):
		return c.namedFiles()
	}
	return nil
}

// changesSomething goes by the name of a tool that kit does not know, such as that of an MCP server.
func changesSomething(tool string) bool {
	tool = strings.ToLower(tool[strings.LastIndex(tool, "__")+1:])
	verbs := []string{"write", "edit", "create", "move", "delete", "replace", "update", "patch", "insert", "rename"}
	return slices.ContainsFunc(verbs, func(verb string) bool { return strings.Contains(tool, verb) })
}

func (c *Call) inCommands(named func(cmdline.Command) []cmdline.File) (files []*file) {
	type mention struct {
		cmdline.File
		dirs string
	}
	seen := map[mention]bool{}
	for _, command := range c.Line().Commands {
		dirs := strings.Join(command.Dirs, "\x00")
		for _, word := range named(command) {
			key := mention{word, dirs}
			if seen[key] || strings.Contains(word.Name, "\n") {
				continue
			}
			seen[key] = true
			f := c.locate(word.Name, command.Dirs...)
			f.isSure = word.IsSure || looksLikePath(word.Name, f)
			f.isGlob, f.isRemoved = word.IsGlob, word.IsRemoved
			files = append(files, f)
		}
	}
	return files
}

// looksLikePath is for a word of a program that kit does not know. One such as "secrets" is more often a subcommand
// than a folder, and one such as "app.db" may be a module or a host, unless there is such a file.
func looksLikePath(word string, f *file) bool {
	exists := func(place string) bool {
		_, err := os.Lstat(place)
		return err == nil
	}
	return strings.ContainsAny(word, "./") && !strings.Contains(word, " ") &&
		(strings.Contains(word, cmdline.Unknown) || slices.ContainsFunc(f.places, exists))
}

// Touched lists the absolute paths that the call reads or writes. A file need not exist.
func (c *Call) Touched() (touched []string) {
	for _, f := range slices.Concat(c.reads(), c.writes()) {
		if f.isSure && !f.isGlob {
			touched = append(touched, f.places...)
		}
	}
	return touched
}

func (c *Call) matchFiles(rule toolrule.Rule, project string) *Match {
	if rule.Tool == "Edit" {
		return c.matchAny(rule, project, c.writes(), c.writesFiles())
	}
	return c.matchAny(rule, project, c.reads(), c.is("Read"))
}

// matchAny takes a call that names no file for a match, if its tool is one that needs a file.
func (c *Call) matchAny(rule toolrule.Rule, project string, files []*file, needsFile bool) *Match {
	if len(files) == 0 {
		if needsFile {
			return &Match{}
		}
		return nil
	}
	g := c.newGlob(rule, project)
	for _, f := range files {
		for _, place := range f.places {
			if g.matches(f, place) && (f.isSure && g.literal != "" || f.isPlain || isFile(place) || !c.is("Bash")) {
				isOwnTool := rule.Tool == "Edit" || c.is("Read")
				return &Match{Subject: g.example(f, place), IsFile: true, IsPlain: f.isPlain && isOwnTool}
			}
		}
	}
	return nil
}

func isFile(place string) bool {
	info, err := os.Stat(place)
	return err == nil && !info.IsDir()
}

// glob is a rule's pattern for files.
type glob struct {
	base    toolrule.Base
	pattern string
	// literal is the longest piece that every match must have.
	literal string
	// roots are the folders in which the pattern starts.
	roots     []string
	forWrites bool
	// onlyFolders means that the pattern ends in a slash.
	onlyFolders bool
}

func (c *Call) newGlob(rule toolrule.Rule, project string) glob {
	g := glob{roots: []string{project}, forWrites: rule.Tool == "Edit"}
	g.base, g.pattern = rule.Path()
	g.onlyFolders = rule.IsForFolders()
	g.pattern = fold(g.pattern)
	plain, _, _ := strings.Cut(strings.NewReplacer("[", "\x00", "{", "\x00", `\`, "\x00").Replace(g.pattern), "\x00")
	for piece := range strings.FieldsFuncSeq(plain, func(c rune) bool { return c == '*' || c == '?' || c == '/' }) {
		if len(piece) > len(g.literal) {
			g.literal = piece
		}
	}
	switch g.base {
	case toolrule.Home:
		// The home and the folders in it are often links, so it counts both as written and as resolved.
		g.roots = []string{c.home, paths.Real(c.home)}
	case toolrule.Disk:
		g.roots = []string{filepath.VolumeName(project) + string(filepath.Separator)}
	default:
	}
	return g
}

// fold makes two spellings of a name one, where the usual disk does.
func fold(name string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return paths.Fold(name)
	}
	return name
}

func (g glob) matches(f *file, place string) bool {
	mayMatch := strings.Contains(fold(place), g.literal) || f.isGlob || f.isRemoved && g.forWrites
	return mayMatch && slices.ContainsFunc(g.roots, func(root string) bool {
		if g.matchesIn(root, f, place) {
			return true
		}
		// The rule holds in the project's other worktrees too.
		twin := git.Twin(root, place)
		return twin != "" && (g.base == toolrule.Project || g.base == toolrule.AnyFolder) && g.matchesIn(twin, f, place)
	})
}

// example returns a file that a search's glob and the rule both pick, if there is one at hand, and otherwise place.
func (g glob) example(f *file, place string) string {
	if !f.isGlob {
		return place
	}
	found, _ := filepath.Glob(place) // A pattern that is not valid picks no file.
	if i := slices.IndexFunc(found, func(name string) bool { return g.matches(&file{}, name) }); i >= 0 {
		return found[i]
	}
	return place
}

func (g glob) matchesIn(root string, f *file, place string) bool {
	rel, err := filepath.Rel(root, place)
	if err != nil {
		rel = place // It lies on another drive.
	}
	rel = fold(filepath.ToSlash(rel))
	pattern := g.pattern
	if g.base == toolrule.AnyFolder {
		pattern = "**/" + pattern
		if strings.HasPrefix(rel, "../") {
			return g.matchesOutside(rel)
		}
	}
	start, _ := doublestar.SplitPattern(pattern + "/x")
	switch {
	case g.onlyFolders && isFile(place):
		return doublestar.MatchUnvalidated(pattern+"/**", path.Dir(rel))
	case doublestar.MatchUnvalidated(pattern, rel) || doublestar.MatchUnvalidated(pattern+"/**", rel):
		return true
	case f.isRemoved && g.forWrites && g.base != toolrule.AnyFolder:
		return paths.Within(start, rel)
	}
	return f.isGlob && isAimedAt(path.Base(rel), path.Base(g.pattern))
}

// matchesOutside is for a file outside the project, where only its own name counts. A folder such as tmp or build
// there is not the one that the rule means, and neither is each file of a type such as *.log.
func (g glob) matchesOutside(rel string) bool {
	isOneName := !g.forWrites && !g.onlyFolders && !strings.HasPrefix(g.pattern, "*")
	return isOneName && doublestar.MatchUnvalidated(g.pattern, path.Base(rel))
}

// isAimedAt reports whether a search's glob picks the files of a rule by their name, as ".env*" does.
// One that takes all files of a type, as "*.json" does, is a search of the whole folder.
func isAimedAt(search, rule string) bool {
	name := strings.NewReplacer("*", "", "?", "").Replace(search)
	isForType := strings.HasPrefix(search, "*.") && name != rule
	sample := strings.ReplaceAll(rule, "*", "")
	return name != "" && name != "." && !isForType && doublestar.MatchUnvalidated(search, sample)
}
