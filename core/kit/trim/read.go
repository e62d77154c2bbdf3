package trim

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/mention"
)

const packagesFolder = "node_modules"

// reading is what one file asks for.
type reading struct {
	mentions []mention.Mention
	// isProgram means that the file is code, or its settings, and can reach beyond a skill's folder.
	isProgram bool
	// tops has the files and folders at the top that a program may load.
	tops []string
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
	isManifest := manifest.IsFile(f.Path)
	isCode := mention.IsCode(f) || strings.HasPrefix(text, "#!") || isData(f.Path)
	if isCode || isManifest {
		text = joinPaths(text)
	}
	r := reading{mentions: n.index.In(f.Path, text), isProgram: isCode && climbs(text, n.depthInSkill[f.Path])}
	switch {
	case r.isProgram:
		r.needsAll = buildsProject(f.Path, text) || loadsUnnamed(text)
		r.tops = n.topsIn(text)
		if importsPackage(f.Path, text) {
			// These say where a package's name leads.
			r.tops = append(r.tops, "package.json", "tsconfig.json", "jsconfig.json", "deno.json")
		}
	case n.isTopSkill:
		// The agent runs this skill's commands in the top folder.
		r.needsAll = namesRoot(written) || containsAny(text, buildCommands...)
		r.tops = n.topsIn(strings.Join(moduleCommand().FindAllString(text, -1), "\n"))
	default:
		r.needsAll = namesRoot(written)
	}
	if path.Base(f.Path) == "package.json" {
		// It also says how to build and test the package, which no hook or server does by loading it.
		r.needsAll = false
		r.mentions = slices.DeleteFunc(r.mentions, func(m mention.Mention) bool {
			return mention.IsForDevelopers(m.Path)
		})
	}
	return r
}

// joinPaths makes one path of the parts in join(root, "a", "b") and in root / "a" / "b".
func joinPaths(text string) string { return pathJoint().ReplaceAllString(text, "/") }

// The patterns are compiled on first use, since kit starts at each hook.
var (
	pathJoint     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["']?(?:,\s*| / )["']`) })
	moduleCommand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\bcd|-m|\bimport|\bfrom|\bnode|\bpython3?) +[\w.][\w.-]*|` + "`[\\w.-]+`")
	})
	packageImport = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:from|import|require)\s*\(?["']([^."'][^"'/]*)`)
	})
)

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// climbs reports whether a script may load anything from so many folders above its own.
func climbs(text string, folders int) bool {
	steps := strings.Count(strings.ReplaceAll(text, "...", ""), "..")
	// The first of these only leads from the script to its folder.
	steps += max(0, strings.Count(text, ".parent")+strings.Count(text, "dirname")-1)
	return steps >= folders || strings.Contains(text, ".parents") || containsAny(text, mention.RootVariables()...)
}

// buildCommands run or build all of the project in the current folder.
var buildCommands = []string{
	"npm run", "npm start", "npm link", "npm ci", "npm install", "pnpm ", "yarn ", "bun run", "bun start", "deno task",
	"uv run", "uv sync", "poetry ", "install -e", "install .", "cargo ", "go run", "go build", "go install .",
	"`make", "\nmake", "&& make", "make -C", "exec make", "docker build", "docker compose", "node .\n",
}

// buildsProject reports whether a program runs a project as a whole, or is compiled with one.
func buildsProject(name, text string) bool {
	isCompiled := slices.Contains([]string{".go", ".rs", ".java", ".kt", ".cs", ".swift"}, path.Ext(name))
	// Other languages give a command as a list of words, which joinPaths has joined with slashes.
	asWords := []string{"npm/run", "npm/install", "uv/run", "uv/sync", "bun/run", "go/run", "cargo/"}
	return isCompiled || containsAny(text, buildCommands...) || containsAny(text, asWords...)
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
	return slices.ContainsFunc(packageImport().FindAllStringSubmatch(text, -1), func(match []string) bool {
		return !strings.HasPrefix(match[1], "node:") && !slices.Contains(builtIn, match[1])
	})
}

// topsByWord indexes the top of a tree by the first word of each name, as "lib" for lib.py.
func topsByWord(files *tree.Tree) map[string][]string {
	tops := map[string][]string{}
	for _, f := range files.Files {
		top := topOf(f.Path)
		isLoadable := top != f.Path || mention.IsCode(f)
		words := strings.FieldsFunc(top, isSeparator)
		if isLoadable && len(words) > 0 && !mention.IsForDevelopers(top) {
			tops[words[0]] = slices.Compact(append(tops[words[0]], top))
		}
	}
	return tops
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
	for _, root := range mention.RootVariables() {
		pieces := strings.Split(text, root)
		for i := 1; i < len(pieces); i++ {
			if !isOnlyNamed(pieces[i-1], pieces[i]) && !goesOn(pieces[i]) {
				return true
			}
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
	after = strings.TrimLeft(strings.ReplaceAll(after[:min(len(after), 16)], "${/}", "/"), `}\"`)
	name, isPath := strings.CutPrefix(after, "/")
	name = strings.TrimPrefix(name, "./")
	return isPath && name != "" && !strings.ContainsAny(name[:1], "$*\"'<{ \n")
}
