package trim

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/mention"
	"github.com/kit/kit/core/kit/packaging"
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
	r.isProse = !isScript && !packaging.IsData(f.Path) && !r.isManifest
	if !r.isProse {
		text = joinPaths(text)
	}
	if isShell(f.Path) {
		r.shell = text
	}
	depth := n.depthInSkill[f.Path]
	r.mentions = n.index.In(f.Path, text)
	// The data that lies among the items is for the model to read.
	r.isProgram = isScript && climbs(text, depth) || packaging.IsData(f.Path) && !n.itemTops[topOf(f.Path)]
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
