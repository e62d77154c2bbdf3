package safeguard

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/core/run/internal/codetext"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/clients"
)

// This file tells, by its path in the repository, what a file is for.

func hasName(name, globs string) bool {
	return slices.ContainsFunc(strings.Fields(globs), func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, path.Base(name))
	})
}

func isUnder(name, folders string) bool {
	return slices.ContainsFunc(strings.Fields(folders), func(folder string) bool {
		return strings.Contains("/"+name, "/"+folder+"/")
	})
}

// IsTest reports whether a file is a test, or data or a helper for tests.
func IsTest(name string) bool {
	switch {
	case isUnder(name, "node_modules vendor "+workspace.StateDir):
		return false
	case isUnder(name, "testdata test-data test_data __snapshots__ __mocks__"),
		isUnder(name, "fixtures __fixtures__ test-fixtures test_fixtures"),
		hasName(name, "*.{golden,snap,ambr} *.{approved,fixture,fixtures}.*"):
		return true
	case isUnder(name, "test tests __tests__ Tests"):
		return !hasName(name, "README* .gitignore") && !IsDependencyList(name)
	case !codetext.IsCode(name):
		return isUnder(name, "golden goldens snapshots")
	}
	return isUnder(name, "spec") || hasName(name, `*[_.-]{test,tests}.* *[_.]spec.* *-spec.{js,mjs,cjs,ts} test_*.*
		*.{test-d,tst,cy,e2e}.* test-*.{js,mjs,cjs} {test,tests}.{js,mjs,cjs,jsx,ts,tsx,py,rs,rb} spec.{js,mjs,cjs}
		conftest.py *Test.* *Tests.* *.bats`)
}

// IsDependencyList reports whether a file says which packages a project needs.
func IsDependencyList(name string) bool {
	const names = `go.mod go.sum go.work.sum package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml *.lock
		bun.lockb pyproject.toml requirements*.txt setup.py setup.cfg Pipfile Cargo.toml Gemfile composer.json pom.xml
		build.gradle build.gradle.kts *.csproj Directory.Packages.props`
	return isUnder(name, "vendor") || hasName(name, names)
}

func isCI(name string) bool {
	return isUnder(name, clients.WorkflowFolders+" .circleci .buildkite .woodpecker .forgejo/workflows") ||
		hasName(name, ".gitlab-ci.yml .travis.yml azure-pipelines.yml bitbucket-pipelines.yml Jenkinsfile .drone.yml")
}

// IsKits reports whether a file lies in kit's own folder.
func IsKits(name string) bool { return isUnder(name, workspace.StateDir) }

// isKitsSetting leaves out the files that kit derives from the others.
func isKitsSetting(name string) bool {
	return IsKits(name) && (path.Base(path.Dir(name)) != workspace.StateDir || path.Ext(name) == ".hcl")
}

// isListOfCases reports whether more lines in a file of data are more tests.
// In any other, they change what is expected.
func isListOfCases(name string) bool {
	isExpected := strings.Contains(name, "golden") || strings.Contains(name, "expected")
	return !isExpected && hasName(name, "*.{snap,ambr,json,jsonl,yaml,yml,toml,csv,tsv}")
}

// OnlyListsDependencies reports whether a change can be no more than that of a list of dependencies.
// Where that list is in a program, only its strings may differ.
func OnlyListsDependencies(c Change) bool {
	if !IsDependencyList(c.Path) || path.Base(c.Path) != "setup.py" {
		return IsDependencyList(c.Path)
	}
	code := func(content []byte) (words []string) {
		text := codetext.Read(c.Path, content)
		for _, line := range text.Lines {
			words = append(words, strings.Fields(line.Code())...)
		}
		isOfList := func(word string) bool { return slices.Contains(strings.Fields(`" [ ] = install_requires`), word) }
		return append(slices.DeleteFunc(words, isOfList), text.Imports...)
	}
	return slices.Equal(code(c.Old), code(c.New))
}
