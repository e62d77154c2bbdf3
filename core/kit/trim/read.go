package trim

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/mention"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

const packagesFolder = "node_modules"

// reading is what one file asks for.
type reading struct {
	mentions []mention.Mention
	// remarks is what its comments name, and commands is what its prose says to run or finds under the kit's root.
	remarks, commands []mention.Mention
	// isProse means that the file is neither a script, nor data, nor the manifest.
	isProse, isManifest bool
	// staysBelowTop means that it is a skill's script or data, and takes too few steps up to reach the source's top.
	staysBelowTop bool
	// isProgram means that the file is code, or its settings, and can reach beyond a skill's folder.
	isProgram bool
	// tops has the files and folders at the top that a program may load.
	tops []string
	// topsInPaths has those of tops that stand in a path, or alone in a string or a variable.
	topsInPaths []string
	// imports has those of tops that its lines of imports name, and the modules there that they name.
	imports []string
	// shell is the code of a shell script, and "" for any other file.
	shell string
	// needsAll means that nobody can tell what it loads.
	needsAll bool
}

func (n *needs) read(f *tree.File) reading {
	written := mention.Text(f)
	text := written
	if text == "" && f.Size > 0 {
		isCompiled := f.Executable && path.Ext(f.Path) == "" ||
			slices.Contains([]string{".exe", ".jar", ".node", ".pyc", ".pyz", ".wasm"}, path.Ext(f.Path))
		return reading{needsAll: isCompiled}
	}
	if f.Path == "hooks/hooks.json" {
		// The manifest has those of its hooks that run.
		return reading{}
	}
	if manifest.IsFile(f.Path) || path.Ext(f.Path) == ".json" {
		// An escaped line end would otherwise read as a further part of the path before it.
		text = strings.NewReplacer(`\\`, `\\`, `\n`, " ", `\r`, " ", `\t`, " ").Replace(text)
	}
	if path.Base(f.Path) == "package.json" {
		text = entryPoints(text)
	}
	isScript := mention.IsCode(f) || strings.HasPrefix(text, "#!")
	var r reading
	if isScript {
		var comments string
		text, comments = splitComments(text)
		text = webAddress().ReplaceAllString(text, "")
		r.remarks = n.index.In(f.Path, comments)
	} else {
		r.commands = n.index.In(f.Path, commandsIn(text))
	}
	r.isManifest = manifest.IsFile(f.Path)
	r.isProse = !isScript && !isData(f.Path) && !r.isManifest
	if !r.isProse {
		text = joinPaths(text)
	}
	if isShell(f.Path) {
		r.shell = text
	}
	depth := n.depthInSkill[f.Path]
	r.mentions = n.index.In(f.Path, text)
	// The data that lies among the items is for the model to read.
	r.isProgram = isScript && climbs(text, depth) || isData(f.Path) && !n.itemTops[topOf(f.Path)]
	r.staysBelowTop = depth > 0 && !r.isProse && !climbs(text, strings.Count(f.Path, "/"))
	switch {
	case r.staysBelowTop:
		// What it names is all that it needs, with the folder at the top in which it lies.
	case r.isProgram:
		r.needsAll = isScript && leadsOut(text, depth) && (n.buildsKit(f.Path, text) || loadsUnnamed(text))
		r.tops = n.topsIn(text)
		if !containsAny(text, "/docs", `"docs"`, "'docs'", "-docs", "=docs") {
			// Many programs look for that word in the user's paths.
			r.tops = slices.DeleteFunc(r.tops, func(top string) bool { return top == "docs" })
		}
		r.topsInPaths = slices.DeleteFunc(slices.Clone(r.tops), func(top string) bool {
			forms := []string{top + "/", "/" + top, `"` + top + `"`, "'" + top + "'", "=" + top, "-" + top, "-m " + top}
			return top == "docs" || !containsAny(text, forms...)
		})
		if isScript {
			r.imports = n.importsIn(f.Path, text, r.tops)
		}
		if importsPackage(f.Path, text) {
			// These say where a package's name leads.
			r.imports = append(r.imports, "package.json", "tsconfig.json", "jsconfig.json", "deno.json")
		}
	case n.isTopSkill:
		// The agent runs this skill's commands in the top folder.
		r.needsAll = namesRoot(written) || containsAny(text, buildCommands...)
		r.tops = n.topsIn(strings.Join(moduleCommand().FindAllString(text, -1), "\n"))
	case r.isProse:
		r.tops, r.needsAll = n.usesOfRoot(strings.SplitAfter(written, "```"))
	case r.isManifest:
		r.tops, r.needsAll = n.usesOfRoot(strings.SplitAfter(written, "\n"))
	default:
		r.needsAll = namesRoot(written)
	}
	return r
}

// usesOfRoot finds what the parts of a text do with the kit's folder as a whole.
// JavaScript that takes it from the environment is judged as a program is, and any other use may need all.
func (n *needs) usesOfRoot(parts []string) (tops []string, needsAll bool) {
	var rest strings.Builder
	for _, part := range parts {
		if strings.Contains(part, "process.env.") && namesRoot(part) && !containsAny(part, buildCommands...) {
			tops = append(tops, n.topsIn(part)...)
		} else {
			rest.WriteString(part)
		}
	}
	return tops, namesRoot(rest.String())
}

func isShell(name string) bool {
	return slices.Contains([]string{".sh", ".bash", ".zsh"}, path.Ext(name))
}

// entryPoints returns the part of a package.json that says what is loaded. The rest is about building and testing.
func entryPoints(text string) string {
	type entries struct{ Main, Module, Bin, Imports, Exports, Dependencies json.RawMessage }
	e, isValid := textcodec.As[entries]([]byte(text))
	if !isValid {
		return text
	}
	return string(slices.Concat(e.Main, e.Module, e.Bin, e.Imports, e.Exports)) +
		strings.Join(localPackage().FindAllString(string(e.Dependencies), -1), "\n")
}

// splitComments parts a script's lines of code from its comments.
func splitComments(text string) (code, comments string) {
	var codeLines, commentLines strings.Builder
	for line := range strings.Lines(text) {
		if mention.IsComment(line) && !strings.Contains(line, "* )") {
			commentLines.WriteString(line)
		} else {
			codeLines.WriteString(line)
		}
	}
	return codeLines.String(), commentLines.String()
}

// joinPaths makes one path of the parts in join(root, "a", "b") and in root / "a" / "b".
// It sees all of a large bundle, for which a regular expression takes ten times as long.
func joinPaths(text string) string {
	isQuote := func(c byte) bool { return c == '"' || c == '\'' }
	var joined strings.Builder
	done := 0
	for i := range len(text) {
		if !isQuote(text[i]) {
			continue
		}
		before, isJoint := strings.CutSuffix(text[done:i], " / ")
		if !isJoint {
			before, isJoint = strings.CutSuffix(strings.TrimRight(before, " \t\r\n"), ",")
		}
		if !isJoint {
			continue
		}
		if before != "" && isQuote(before[len(before)-1]) {
			before = before[:len(before)-1]
		}
		joined.WriteString(before)
		joined.WriteByte('/')
		done = i + 1
	}
	return joined.String() + text[done:]
}

// commandsIn returns what a text says to run, or finds under the kit's root, one to a line.
func commandsIn(text string) string {
	var commands []string
	for line := range strings.Lines(text) {
		// Few lines have one, and the pattern is slow.
		if containsAny(line, "un ", "un:", "xecute", "node", "tsx", "python", "ruby", "sh ", "sh:", "./", "ROOT",
			"kit.root") {
			commands = append(commands, scriptCommand().FindAllString(" "+line, -1)...)
		}
	}
	return strings.Join(commands, "\n")
}

// The patterns are compiled on first use, since kit starts at each hook.
var (
	moduleCommand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\bcd|-m|\bimport|\bfrom|\bnode|\bpython3?) +[\w.][\w.-]*|` + "`[\\w.-]+`")
	})
	scriptCommand = sync.OnceValue(func() *regexp.Regexp {
		const runner = `(?:[Rr]un|[Ee]xecute|node|bun|tsx|python3?|ruby|bash|sh|pwsh)`
		const command = `(?:^|[^\w.])(?:` + runner + `:? +\W?(?:-\S+ +|npx +|uv +)*)+\S+`
		return regexp.MustCompile(`(?m)` + command + `|[\s\x60]\./\S+|(?:ROOT|kit\.root)\S+`)
	})
	webAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`https?://[\w./-]+`) })
	rootAlias  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?:export )?(\w*ROOT)="?\$\{?\w*ROOT\b(?:\}?"?|:-.*\}"?)\s*$`)
	})
	shellDefault  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^:[-?=][^}]*`) })
	localPackage  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:file|link):[^"]*"`) })
	packageImport = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*\(?["']([^."'][^"'/]*)`)
	})
)

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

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

// namesRoot reports whether a text uses the kit's folder as a whole, as a server does that starts in it.
func namesRoot(text string) bool {
	roots := slices.Clone(mention.RootVariables())
	if !containsAny(text, roots...) {
		return false
	}
	// A line that only gives the folder another name does not use it.
	for _, alias := range rootAlias().FindAllStringSubmatch(text, -1) {
		roots = append(roots, alias[1])
	}
	text = rootAlias().ReplaceAllString(text, "")
	for _, root := range roots {
		before, after, found := strings.Cut(text, root)
		for found {
			if !isOnlyNamed(before, after) && !goesOn(after) {
				return true
			}
			before, after, found = strings.Cut(after, root)
		}
	}
	return false
}

// isOnlyNamed tells talk about a variable from a use of its value, given the text on both sides of its name.
func isOnlyNamed(before, after string) bool {
	before = strings.TrimRight(before, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")
	opensCode := strings.HasSuffix(strings.TrimRight(before, "${"), "`")
	if opensCode && strings.HasPrefix(strings.TrimPrefix(after, "}"), "`") {
		return true
	}
	return strings.HasSuffix(before, " ") && !strings.HasSuffix(before, "= ") && strings.HasPrefix(after, " ")
}

// goesOn reports whether the name of a file or a folder follows a variable.
func goesOn(after string) bool {
	after = shellDefault().ReplaceAllString(after, "")
	after = strings.TrimLeft(strings.ReplaceAll(after[:min(len(after), 16)], "${/}", "/"), `}\"`)
	name, isPath := strings.CutPrefix(after, "/")
	name = strings.TrimPrefix(name, "./")
	return isPath && name != "" && !strings.ContainsAny(name[:1], "$*\"'<{ \n")
}
