package trim

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/mention"
)

// This file judges what a program may load.

// climbs reports whether a script may load anything from so many folders above its own.
// Steps that are spread over a script which never asks where it is, are steps in the user's project.
func climbs(text string, folders int) bool {
	steps := strings.Count(strings.ReplaceAll(text, "...", ""), "..")
	// The first of these only leads from the script to its folder.
	steps += max(0, strings.Count(text, ".parent")+strings.Count(text, "dirname")-1)
	findsItself := containsAny(text, "dirname", "__file__", "__FILE__", "__dir__", "import.meta", "$0", "${0",
		"BASH_SOURCE", "PSScriptRoot", "MyInvocation", "%~dp0", "argv[0]", "SKILL_DIR")
	return leadsOut(text, folders) || findsItself && steps >= folders
}

// leadsOut reports whether a script plainly names a place so many folders above its own.
func leadsOut(text string, folders int) bool {
	text = strings.ReplaceAll(text, `\`, "/")
	return folders == 0 || containsAny(text, mention.RootVariables()...) ||
		containsAny(text, strings.Repeat("../", folders-1)+"..", strings.Repeat(".parent", folders+1), ".parents")
}

// buildCommands run or build all of the project in the current folder.
var buildCommands = []string{
	"npm run", "npm start", "npm link", "npm ci", "npm install", "pnpm ", "yarn ", "bun run", "bun start", "deno task",
	"uv run", "uv sync", "poetry ", "install -e", "install .", "cargo ", "go run", "go build", "go install .",
	"`make", "\nmake", "&& make", "make -C", "exec make", "docker build", "docker compose", "node .\n",
}

// buildsKit reports whether a program runs the kit's own project as a whole, or is compiled with it.
// A program starts in the user's project, so it builds that one unless it finds its own folder and goes there.
func (n *needs) buildsKit(name, text string) bool {
	if slices.Contains([]string{".go", ".rs", ".java", ".kt", ".cs", ".swift"}, path.Ext(name)) {
		return true
	}
	knowsRoot := climbs(text, strings.Count(name, "/")) ||
		containsAny(strings.ToLower(text), "pluginroot", "plugin_root", "plugindir", "plugin_dir")
	moves := knowsRoot && containsAny(text, "cd ", "pushd", "-Location", "chdir", "cwd", "--prefix", "--dir",
		"--project", " -C ", "--manifest-path", "--filter")
	// Other languages give a command as a list of words, which joinPaths has joined with slashes.
	asWords := []string{"npm/run", "npm/install", "uv/run", "uv/sync", "bun/run", "go/run", "cargo/"}
	return (moves || n.isTopSkill) && (containsAny(text, buildCommands...) || containsAny(text, asWords...))
}

// loadsUnnamed reports whether a script goes through the kit's folder, or takes a folder's name from a variable.
func loadsUnnamed(text string) bool {
	text = strings.NewReplacer(`"`, "", "{", "", "}", "").Replace(text)
	return containsAny(text, "ROOT/*", "ROOT/$", "../*", "../$", "find $ROOT", "_ROOT -")
}

// importsPackage reports whether JavaScript imports anything by a name that the project's settings can redirect.
func importsPackage(name, text string) bool {
	if !slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"}, path.Ext(name)) {
		return false
	}
	builtIn := []string{"child_process", "crypto", "fs", "http", "https", "os", "path", "readline", "url", "util"}
	for _, keyword := range []string{"from", "import", "require"} {
		for _, after := range strings.Split(text, keyword)[1:] {
			match := packageImport().FindStringSubmatch(after)
			if match != nil && !strings.HasPrefix(match[1], "node:") && !slices.Contains(builtIn, match[1]) {
				return true
			}
		}
	}
	return false
}

// topsByWord indexes the top of a tree by the first word of each name, as "lib" for lib.py.
func topsByWord(files *tree.Tree) map[string][]string {
	tops := map[string][]string{}
	for _, f := range files.Files {
		top := topOf(f.Path)
		isLoadable := top != f.Path || mention.IsCode(f)
		words := strings.FieldsFunc(top, isSeparator)
		if isLoadable && len(words) > 0 && !mention.IsForDevelopers(top) && !isShowcase(top) {
			tops[words[0]] = slices.Compact(append(tops[words[0]], top))
		}
	}
	return tops
}

// modulesByWord indexes the files of code by the first word of their names.
func modulesByWord(files *tree.Tree) map[string][]string {
	modules := map[string][]string{}
	for _, f := range files.Files {
		isIdle := mention.IsTest(f.Path) || isByproduct(f.Path) || strings.Contains(f.Path, packagesFolder+"/")
		if mention.IsCode(f) && !isIdle {
			word, _, _ := strings.Cut(path.Base(f.Path), ".")
			if word == "index" || word == "__init__" {
				word = path.Base(path.Dir(f.Path))
			}
			modules[word] = append(modules[word], f.Path)
		}
	}
	return modules
}

// importsIn lists the places at the top that a program imports from, and the modules that it imports by name.
// Those lie in its own folder at the top, or in one of tops.
func (n *needs) importsIn(name, text string, tops []string) (places []string) {
	for line := range strings.Lines(text) {
		if !containsAny(line, "import ", "import(", "from '", `from "`, "require(", "require_relative", "sys.path") {
			continue
		}
		places = append(places, slices.DeleteFunc(n.topsIn(line), func(top string) bool { return top == "docs" })...)
		for word := range strings.FieldsFuncSeq(line, isSeparator) {
			for _, module := range n.modules[word] {
				if topOf(module) == topOf(name) || slices.Contains(tops, topOf(module)) {
					places = append(places, module)
				}
			}
		}
	}
	return places
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
}

// topsIn lists the places at the top whose names a program has as words, outside its comments.
func (n *needs) topsIn(text string) (tops []string) {
	for line := range strings.Lines(text) {
		if mention.IsComment(line) {
			continue
		}
		// A default in the shell, as in ${DIR:-lib}, starts with a dash.
		for word := range strings.FieldsFuncSeq(line, isSeparator) {
			tops = append(tops, n.tops[strings.TrimLeft(word, "-")]...)
		}
	}
	slices.Sort(tops)
	return slices.Compact(tops)
}
