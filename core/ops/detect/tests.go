package detect

import (
	"encoding/json"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/core/internal/textfile"
)

// TestCommand returns the shell line that runs the project's tests, or "" if it finds none.
// A make target named test comes first. Without one, the commands of all languages at the project's top are joined.
// Most runners pass when there is nothing to run, so a command counts only if there is a test for it.
func TestCommand(project fs.FS) string {
	var commands []string
	for _, find := range []func(fs.FS) string{goTests, nodeTests, cargoTests, pythonTests, dotnetTests, rubyTests} {
		if command := find(project); command != "" {
			commands = append(commands, command)
		}
	}
	if hasMakeTarget(project) && (commands != nil || hasTest(project, "**", looksLikeTest)) {
		return "make test"
	}
	return strings.Join(commands, " && ")
}

// isSkipped reports whether a file or folder is hidden, or holds code that is not the project's own.
func isSkipped(base string) bool {
	notOwnCode := []string{"node_modules", "vendor", "venv", "site-packages", "target", "testdata"}
	return strings.HasPrefix(base, ".") || slices.Contains(notOwnCode, base)
}

// hasTest reports whether isTest holds for a file that the glob matches.
func hasTest(project fs.FS, glob string, isTest func(project fs.FS, name string) bool) (found bool) {
	_ = fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case name == ".":
		case isSkipped(path.Base(name)):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type().IsRegular() && doublestar.MatchUnvalidated(glob, name) && isTest(project, name):
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// looksLikeTest judges a file by the words in its path. It serves where the test runner is unknown.
func looksLikeTest(project fs.FS, name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	testWords := []string{"test", "tests", "spec", "unittest", "testsuite", "bats"}
	namesTest := slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(testWords, word) || strings.Contains(word, "Test")
	})
	return namesTest && path.Ext(name) != ".md" && strings.TrimSpace(read(project, name)) != ""
}

// textMatches returns a function that takes a file for a test if its text matches the pattern.
func textMatches(pattern string) func(fs.FS, string) bool {
	compiled := regexp.MustCompile(pattern)
	return func(project fs.FS, name string) bool { return compiled.MatchString(read(project, name)) }
}

// read returns a file's text. One that cannot be read says nothing about the tests.
func read(project fs.FS, name string) string {
	data, _ := fs.ReadFile(project, name)
	text, _ := textfile.Decode(name, data)
	return string(text)
}

func matches(project fs.FS, globs ...string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		found, _ := fs.Glob(project, glob)
		return len(found) > 0
	})
}

// doesNothing reports whether a script only prints and exits, as the one that "npm init" writes does.
func doesNothing(script string) bool {
	unquoted := regexp.MustCompile(`"[^"]*"|'[^']*'`).ReplaceAllString(script, "")
	commands := strings.FieldsFunc(unquoted, func(r rune) bool { return strings.ContainsRune("&|;\n", r) })
	idle := []string{"echo", "exit", "true", "false", ":"}
	return !slices.ContainsFunc(commands, func(command string) bool {
		words := strings.Fields(strings.TrimLeft(command, " \t@-"))
		return len(words) > 0 && words[0][0] != '#' && !slices.Contains(idle, words[0])
	})
}

func hasMakeTarget(project fs.FS) bool {
	const (
		targets = `(?:[\w./-]+ +)*test(?: +[\w./-]+)* *::?`
		// A line with "=" sets a variable, and is no rule.
		prerequisites = `([^=#;\n]*)(?:#.*)?`
		recipe        = `((?:;.*)?(?:\n(?:\t.*|#.*|))*)`
	)
	rule := regexp.MustCompile(`(?m)^` + targets + prerequisites + recipe + `$`)
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		if has(project, name) {
			return slices.ContainsFunc(rule.FindAllStringSubmatch(read(project, name), -1), func(found []string) bool {
				return strings.TrimSpace(found[1]) != "" || !doesNothing(found[2])
			})
		}
	}
	return false
}

func goTests(project fs.FS) string {
	isTest := textMatches(`(?m)^func (Test|Example|Fuzz)`)
	inTopModule := func(project fs.FS, name string) bool {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if has(project, dir+"/go.mod") {
				return false
			}
		}
		return isTest(project, name)
	}
	switch {
	case has(project, "go.work") && hasTest(project, "**/*_test.go", isTest):
		return "go test work" // ./... would leave out the workspace's other modules
	case has(project, "go.mod") && hasTest(project, "**/*_test.go", inTopModule):
		return "go test ./..."
	}
	return ""
}

func nodeTests(project fs.FS) string {
	var manifest struct {
		PackageManager string
		Scripts        struct{ Test string }
	}
	err := json.Unmarshal([]byte(read(project, "package.json")), &manifest)
	if err != nil || doesNothing(manifest.Scripts.Test) {
		return ""
	}
	if !hasTest(project, "**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,coffee}", looksLikeTest) {
		return ""
	}
	manager, _, _ := strings.Cut(manifest.PackageManager, "@")
	uses := func(name string, locks ...string) bool {
		return manager == name || manager == "" && has(project, locks...)
	}
	switch {
	case uses("pnpm", "pnpm-lock.yaml"):
		return "pnpm test"
	case uses("yarn", "yarn.lock"):
		return "yarn test"
	case uses("bun", "bun.lock", "bun.lockb"):
		return "bun run test" // "bun test" would ignore the script
	}
	return "npm test"
}

func cargoTests(project fs.FS) string {
	switch {
	case !has(project, "Cargo.toml") || !hasTest(project, "**/*.rs", textMatches(`#\[(\w+::)*(rs)?test\b`)):
		return ""
	case strings.Contains(read(project, "Cargo.toml"), "[workspace"):
		return "cargo test --workspace"
	}
	return "cargo test"
}

// pythonTests prefers pytest, which also runs unittest's tests.
func pythonTests(project fs.FS) string {
	settings := []string{"pyproject.toml", "setup.py", "setup.cfg", "tox.ini"}
	onlyForPytest := []string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"}
	settings = append(settings, onlyForPytest...)
	namesPytest := has(project, onlyForPytest...) || has(project, "conftest.py") ||
		slices.ContainsFunc(settings, func(name string) bool { return strings.Contains(read(project, name), "pytest") })
	command := "pytest"
	if has(project, "manage.py") && !namesPytest {
		command = "python3 manage.py test"
	} else if !has(project, settings...) && !matches(project, "conftest.py", "test_*.py", "test*/test_*.py") {
		return ""
	}
	switch {
	case !hasTest(project, "**/{test*,*_test}.py", textMatches(`(?m)^\s*(async )?def test`)):
		return ""
	case has(project, "uv.lock"):
		return "uv run " + command
	case has(project, "poetry.lock"):
		return "poetry run " + command
	}
	return command
}

func dotnetTests(project fs.FS) string {
	const testAttribute = `[\[<](Fact|Theory|Tests?|TestCase|TestMethod|DataTestMethod)[(,\]>]`
	if matches(project, "*.sln", "*.slnx", "*.csproj", "*.fsproj", "*.vbproj") &&
		hasTest(project, "**/*.{cs,fs,vb}", textMatches(testAttribute)) {
		return "dotnet test"
	}
	return ""
}

func rubyTests(project fs.FS) string {
	switch {
	case !has(project, "Gemfile"):
		return ""
	case hasTest(project, "spec/**/*_spec.rb", textMatches(`(?m)^\s*(it|specify|example|scenario)\b`)):
		return "bundle exec rspec"
	case !hasTest(project, "test/**/*.rb", textMatches(`(?m)^\s*(def test_|(test|it)[ (]["'])`)):
		return ""
	case has(project, "bin/rails"):
		return "bundle exec rails test"
	case has(project, "Rakefile"):
		return "bundle exec rake test"
	}
	return ""
}
