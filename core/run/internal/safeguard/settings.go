package safeguard

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk/textcodec"
)

// extract returns the part of a file of settings that decides what a command runs.
// The rest is free to change, so that adding a dependency or another target is no concern.
type extract func(text string) string

func whole(text string) string { return text }

// pytestSettings names the files that hold nothing but pytest's settings.
const pytestSettings = "pytest.ini .pytest.ini pytest.toml .pytest.toml"

// extractFor returns nil for a file that is no such setting.
func (j *Judges) extractFor(name string) extract {
	own := j.settings[name]
	if isUnder(name, "node_modules vendor testdata fixtures __fixtures__") {
		return own
	}
	switch {
	case path.Base(name) == "package.json":
		return func(text string) string {
			if own == nil {
				return scriptsPart(text, j.packageScripts()) + runnersPart(text)
			}
			return own(text) + runnersPart(text)
		}
	case own != nil:
		return own
	case hasName(name, "pyproject.toml setup.cfg tox.ini"):
		return func(text string) string { return sectionsWith(text, j.toolsWithSections()) }
	case hasName(name, "vite.config.*"):
		return viteTestPart
	case hasName(name, pytestSettings+" jest.config.* vitest.config.* vitest.workspace.* "+
		".mocharc* .rspec sitecustomize.py"):
		return whole
	}
	if j.isNamedAfterTool(name) {
		return whole
	}
	for program, globs := range map[string]string{
		"golangci-lint": ".golangci.*", "eslint": ".eslintignore", "tsc": "tsconfig*.json", "nox": "noxfile.py",
		"just": "justfile Justfile", "task": "Taskfile.y*ml", "rake": "Rakefile", "--cov": ".coveragerc",
	} {
		if j.programs[program] && hasName(name, globs) {
			return whole
		}
	}
	return nil
}

// isNamedAfterTool reports whether a file has a usual name for the settings of a tool that the commands start.
func (j *Judges) isNamedAfterTool(name string) bool {
	tool, _, _ := strings.Cut(strings.TrimPrefix(path.Base(name), "."), ".")
	tool = strings.TrimSuffix(tool, "rc")
	const forms = "TOOL.config.* TOOL.{json,toml,ini} .TOOL .TOOL.{json,toml,ini,yml,yaml} .TOOLrc*"
	return j.tools[tool] && hasName(name, strings.ReplaceAll(forms, "TOOL", tool))
}

// packageScripts names the scripts that count in a package which the commands do not name, such as one of a workspace.
func (j *Judges) packageScripts() []string {
	if j.programs["test"] {
		return []string{"test"}
	}
	return nil
}

func (j *Judges) toolsWithSections() []string {
	tools := []string{"pytest"}
	for _, tool := range strings.Fields("ruff mypy flake8 coverage pyright") {
		if j.programs[tool] {
			tools = append(tools, tool)
		}
	}
	if j.programs["tox"] {
		tools = append(tools, "tox", "testenv")
	}
	return tools
}

// sectionsWith returns the sections of a TOML or INI file whose names hold one of some words.
func sectionsWith(text string, words []string) (part string) {
	isWanted := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "[") {
			isWanted = slices.ContainsFunc(words, func(word string) bool { return strings.Contains(line, word) })
		}
		if isWanted {
			part += line
		}
	}
	return part
}

func linesWith(text string, words ...string) (part string) {
	for line := range strings.Lines(text) {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(line, word) }) {
			part += line
		}
	}
	return part
}

// viteTestPart returns the object under the key test, which is where Vitest takes its settings from.
func viteTestPart(text string) string {
	_, rest, found := strings.Cut(text, "test: {")
	depth := 1
	for i := 0; found && i < len(rest); i++ {
		depth += strings.Count(rest[i:i+1], "{") - strings.Count(rest[i:i+1], "}")
		if depth == 0 {
			return "test: {" + rest[:i+1]
		}
	}
	return rest
}

// scriptsPart returns a line for each named script of a package.json, and for those that run before and after it.
func scriptsPart(text string, names []string) (part string) {
	manifest, _ := textcodec.As[struct{ Scripts map[string]string }](textcodec.Decode([]byte(text)))
	for _, script := range slices.Sorted(maps.Keys(manifest.Scripts)) {
		if slices.ContainsFunc(names, func(name string) bool {
			matches, _ := path.Match(name, script)
			return matches || script == "pre"+name || script == "post"+name
		}) {
			part += fmt.Sprintf("%s = %s\n", script, manifest.Scripts[script])
		}
	}
	return part
}

// runnersPart returns the settings of test runners in a package.json.
func runnersPart(text string) (part string) {
	manifest, _ := textcodec.As[map[string]json.RawMessage](textcodec.Decode([]byte(text)))
	for _, runner := range []string{"ava", "c8", "jest", "mocha", "nyc"} {
		if settings := manifest[runner]; settings != nil {
			part += fmt.Sprintf("%s = %s\n", runner, settings)
		}
	}
	return part
}
