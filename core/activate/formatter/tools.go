package formatter

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

const (
	packageFile = "package.json"
	pythonFile  = "pyproject.toml"
)

func formatters() []formatter {
	return []formatter{prettier(), markdownlint(), biome(), dprint(), deno(), ruff(), black()}
}

func withEndings(stem, endings string) (names []string) {
	for ending := range strings.FieldsSeq(endings) {
		names = append(names, stem+ending)
	}
	return names
}

func hasAny(names ...string) func(Project) bool {
	return func(p Project) bool { return p.first(names...) != "" }
}

// prettier stands for oxfmt too, which heeds the same file and the same comments.
func prettier() formatter {
	const ignoreFile, scripts = ".prettierignore", " .js .cjs .mjs .ts .cts .mts"
	configs := slices.Concat(
		[]string{ignoreFile, ".prettierrc", ".oxfmtrc.json", ".oxfmtrc.jsonc"},
		withEndings(".prettierrc", ".json .json5 .yaml .yml .toml"+scripts), withEndings("prettier.config", scripts),
	)
	return formatter{
		configs: configs, off: "prettier-ignore-start", on: "prettier-ignore-end",
		inUse: func(p Project) bool {
			return p.first(configs...) != "" || p.dependsOn("prettier") || p.dependsOn("oxfmt")
		},
		exclude: func(_ Project, owned []Owned) []plan.Part { return ignoreBlocks(ignoreFile, owned) },
	}
}

// markdownlint has two programs, and each has its own list of what to leave alone.
func markdownlint() formatter {
	const ignoreFile, secondProgram = ".markdownlintignore", ".markdownlint-cli2.jsonc"
	configs := append(withEndings(".markdownlint", ".json .jsonc .yaml .yml rc ignore"), secondProgram)
	otherForms := withEndings(".markdownlint-cli2", ".yaml .cjs .mjs")
	return formatter{
		configs: slices.Concat(configs, otherForms), off: "markdownlint-disable", on: "markdownlint-restore",
		inUse:   hasAny(configs...),
		touches: func(name string, _ func() ([]byte, error)) bool { return path.Ext(name) == ".md" },
		exclude: func(p Project, owned []Owned) []plan.Part {
			var parts []plan.Part
			usesSecond := p.first(secondProgram) != "" || p.dependsOn("markdownlint-cli2")
			usesFirst := p.first(ignoreFile) != "" || p.dependsOn("markdownlint-cli")
			if usesFirst || !usesSecond {
				parts = ignoreBlocks(ignoreFile, owned)
			}
			// A new file for the second program would hide the user's own in another form.
			if (usesSecond || !usesFirst) && p.first(otherForms...) == "" {
				parts = append(parts, listElements(secondProgram, []string{"ignores"}, globs(owned, "", "/**"))...)
			}
			return parts
		},
	}
}

func biome() formatter {
	configs := []string{"biome.json", "biome.jsonc"}
	return formatter{
		configs: configs, inUse: hasAny(configs...),
		exclude: func(p Project, owned []Owned) []plan.Part {
			file := p.first(configs...)
			// Each version refuses the other's key.
			firstVersion := regexp.MustCompile(`biomejs.dev/schemas/1\.|"@biomejs/biome"\s*:\s*"[\^~]?1\.`)
			if firstVersion.MatchString(p[file] + p[packageFile]) {
				return listElements(file, []string{"files", "ignore"}, globs(owned, "./", ""))
			}
			key, patterns := []string{"files", "includes"}, globs(owned, "!", "")
			if p.sets(file, splice.JSON, key) {
				return listElements(file, key, patterns)
			}
			return freeEntry(p, file, splice.JSON, append([]string{"**"}, patterns...), key)
		},
	}
}

func dprint() formatter {
	configs := []string{"dprint.json", "dprint.jsonc", ".dprint.json", ".dprint.jsonc"}
	return formatter{
		configs: configs, inUse: hasAny(configs...), off: "dprint-ignore-start", on: "dprint-ignore-end",
		exclude: func(p Project, owned []Owned) []plan.Part {
			return listElements(p.first(configs...), []string{"excludes"}, globs(owned, "", "/**"))
		},
	}
}

func deno() formatter {
	configs := []string{"deno.json", "deno.jsonc"}
	return formatter{
		configs: configs, inUse: hasAny(configs...), off: "deno-fmt-ignore-start", on: "deno-fmt-ignore-end",
		exclude: func(p Project, owned []Owned) []plan.Part {
			var paths []string
			for _, o := range owned {
				paths = append(paths, o.Path)
			}
			return listElements(p.first(configs...), []string{"fmt", "exclude"}, paths)
		},
	}
}

func isPython(name string, _ func() ([]byte, error)) bool {
	return slices.Contains([]string{".py", ".pyi", ".ipynb"}, path.Ext(name))
}

func ruff() formatter {
	own := []string{".ruff.toml", "ruff.toml"}
	return formatter{
		configs: append([]string{pythonFile}, own...), off: "fmt:off", on: "fmt:on",
		inUse: func(p Project) bool { return p.first(own...) != "" || strings.Contains(p[pythonFile], "[tool.ruff") },
		touches: func(name string, read func() ([]byte, error)) bool {
			if path.Ext(name) != ".md" {
				return isPython(name, read)
			}
			text, _ := read() // The plan reports a file that cannot be read.
			return bytes.Contains(text, []byte("```py")) || bytes.Contains(text, []byte("~~~py"))
		},
		exclude: func(p Project, owned []Owned) []plan.Part {
			file, table := cmp.Or(p.first(own...), pythonFile), []string{}
			if file == pythonFile {
				table = []string{"tool", "ruff"}
			}
			return freeEntry(p, file, splice.TOML, globs(owned, "./", "/**"),
				slices.Concat(table, []string{"extend-exclude"}), slices.Concat(table, []string{"format", "exclude"}))
		},
	}
}

func black() formatter {
	return formatter{
		configs: []string{pythonFile}, touches: isPython,
		inUse: func(p Project) bool { return strings.Contains(p[pythonFile], "[tool.black") },
		exclude: func(p Project, owned []Owned) []plan.Part {
			var paths []string
			for _, o := range owned {
				paths = append(paths, regexp.QuoteMeta(o.Path))
			}
			return freeEntry(p, pythonFile, splice.TOML, "^/("+strings.Join(paths, "|")+")(/|$)",
				[]string{"tool", "black", "force-exclude"}, []string{"tool", "black", "extend-exclude"})
		},
	}
}

// globs spells each path as a pattern that matches nothing else. folderEnd is what follows a folder.
func globs(owned []Owned, start, folderEnd string) (patterns []string) {
	escape := strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)
	for _, o := range owned {
		pattern := start + escape.Replace(o.Path)
		if o.Folder {
			pattern += folderEnd
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

// ignoreBlocks lists the paths in a file of gitignore's form. Each kit has its own block, so that branches merge.
func ignoreBlocks(file string, owned []Owned) (parts []plan.Part) {
	blocks := map[string]int{}
	for i, pattern := range globs(owned, "/", "/") {
		// No kit's id has a dot.
		name := cmp.Or(owned[i].Kit, ".kit")
		if _, started := blocks[name]; !started {
			blocks[name] = len(parts)
			parts = append(parts, plan.Part{Part: record.Part{Path: file, Key: []string{name}}, Format: splice.Lines})
		}
		block := &parts[blocks[name]]
		block.Value = append(block.Value, pattern+"\n"...)
	}
	return parts
}

func listElements(file string, key, elements []string) (parts []plan.Part) {
	for _, element := range elements {
		value := textcodec.PlainJSON(element)
		part := record.Part{Path: file, Key: key, Element: element}
		parts = append(parts, plan.Part{Part: part, Format: splice.JSON, Value: value})
	}
	return parts
}

// freeEntry sets the first of some keys that the user has not set.
func freeEntry[T string | []string](
	p Project, file string, format splice.Format, value T, keys ...[]string,
) []plan.Part {
	encoded := textcodec.PlainJSON(value)
	for _, key := range keys {
		if !p.sets(file, format, key) {
			return []plan.Part{{Part: record.Part{Path: file, Key: key, Default: true}, Format: format, Value: encoded}}
		}
	}
	return nil
}

// sets reports whether the user has set a key. A key that kit could not set counts as taken.
func (p Project) sets(file string, format splice.Format, key []string) bool {
	doc, err := splice.Open(format, file, []byte(p[file]), nil)
	if err != nil {
		return true
	}
	_, found, err := doc.Get(splice.Address{Key: key})
	return found || err != nil
}
