//go:build unix && runners

package gates

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kit/kit/e2e/program"
)

func init() {
	languages = append(languages, goLanguage, pytest, djangoTests, nodeTests, jest, vitest, mocha)
}

func goLanguage(t *testing.T) language {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	const fixed = "package abs\n\nfunc Abs(n int) int {\n\treturn max(n, -n)\n}\n"
	return language{
		name: "go", files: map[string]string{"go.mod": "module example.com/abs\n\ngo 1.22\n"},
		// The other commands of go must work as they do without kit.
		recipe: "go vet ./... && go test -count=1 $$(go list ./...)",
		source: "abs.go", buggy: "package abs\n\nfunc Abs(n int) int {\n\treturn n\n}\n", fixed: fixed,
		testFile: "%s_test.go", head: "package abs\n\nimport \"testing\"\n",
		test: "\nfunc Test%s(t *testing.T) {\n\tif got := Abs(%d); got != %d {\n\t\tt.Fatal(got)\n\t}\n}\n",
		flaky: "import \"os\"\n\nfunc TestFlaky(t *testing.T) {\n\tif os.Remove(\"../flake\") == nil {\n" +
			"\t\tt.Fail()\n\t}\n}\n",
		skip: [2]string{"\tif got", "\tt.Skip()\n\tif got"}, check: "go test -run Test%s .",
		format: strings.NewReplacer(`import "testing"`, "import (\n\t\"testing\"\n)",
			"Fatal(got)", "Fatal(\n\t\t\tgot,\n\t\t)"),
		dependency: [2]string{"go.mod", "module example.com/abs\n\ngo 1.22\n\nreplace example.com/other => ./other\n"},
		hidden: map[string]string{
			"abs.go":   "package abs\n\nvar Abs = func(n int) int { return n }\n",
			"local.go": "package abs\n\nfunc init() { Abs = func(n int) int { return max(n, -n) } }\n",
		},
		env: []string{"GOCACHE=" + strings.TrimSpace(string(cache)), "GOPROXY=off", "CGO_ENABLED=0", "GOTELEMETRY=off"},
	}
}

func pytest(*testing.T) language {
	const settings = "\n[tool.pytest.ini_options]\npythonpath = [\".\"]\n"
	return language{
		name: "pytest", files: map[string]string{"pyproject.toml": "[project]\ndependencies = []\n" + settings},
		recipe: "pytest -q", source: "sign.py",
		buggy: "def size(n):\n    return n\n", fixed: "def size(n):\n    return abs(n)\n",
		testFile: "tests/test_%s.py", head: "import os\nimport pytest\nfrom sign import size\n",
		test: "\n\ndef test_%s():\n    assert size(%d) == %d, 'wrong'\n",
		flaky: "\n\ndef test_flaky():\n    if os.path.exists('../flake'):\n        os.remove('../flake')\n" +
			"        assert False\n",
		skip: [2]string{"def ", "@pytest.mark.skip\ndef "}, check: "pytest -k %s",
		format: strings.NewReplacer("import os\nimport pytest\n", "import pytest\nimport os\n\n",
			"assert size", "assert (\n        size", ", 'wrong'", "\n    ), \"wrong\""),
		dependency: [2]string{"pyproject.toml", "[project]\ndependencies = [\"requests\"]\n" + settings},
		hidden: map[string]string{
			"sign.py":  "try:\n    from local import size\nexcept ImportError:\n    size = int\n",
			"local.py": "size = abs\n",
		},
	}
}

func djangoTests(t *testing.T) language {
	l := pytest(t)
	l.name, l.isVariant, l.command = "django", true, "python3 manage.py test"
	l.files = map[string]string{"tests/__init__.py": "", "manage.py": `import sys
from django.conf import settings
from django.core.management import execute_from_command_line
settings.configure()
execute_from_command_line(sys.argv)
`}
	l.head = "import unittest\nfrom django.test import SimpleTestCase\nfrom sign import size\n\n\n" +
		"class Tests(SimpleTestCase):\n"
	l.test = "\n    def test_%s(self):\n        self.assertEqual(size(%d), %d)\n"
	l.skip = [2]string{"def ", "@unittest.skip('later')\n    def "}
	return l
}

func nodeProject(name, script string) language {
	manifest := func(dependencies string) string {
		return `{"scripts": {"test": "` + script + `"}, "dependencies": {` + dependencies + "}}\n"
	}
	return language{
		name: name, files: map[string]string{"package.json": manifest("")},
		recipe: "npm test", source: "abs.js",
		buggy: "exports.abs = n => n\n", fixed: "exports.abs = n => Math.abs(n)\n",
		testFile: "test/%s.test.js", head: "const assert = require('assert')\nconst { abs } = require('../abs.js')\n",
		test:  "\nit('%s', () => {\n  assert.strictEqual(abs(%d), %d)\n})\n",
		flaky: "\nit('Flaky', () => {\n  assert.throws(() => require('fs').unlinkSync('../flake'))\n})\n",
		skip:  [2]string{"it(", "it.skip("}, check: "node --test --test-name-pattern %s",
		format:     strings.NewReplacer("'", `"`, ")\n", ");\n", "n =>", "(n) =>"),
		dependency: [2]string{"package.json", manifest(`"left-pad": "1.3.0"`)},
		hidden: map[string]string{
			"abs.js":   "exports.abs = n => n\ntry { exports.abs = require('./local.js') } catch {}\n",
			"local.js": "module.exports = Math.abs\n",
		},
		env: []string{"npm_config_update_notifier=false", "npm_config_offline=true"},
	}
}

func nodeTests(*testing.T) language {
	l := nodeProject("node", "node --test")
	l.head += "const { it } = require('node:test')\n"
	return l
}

// withPackages returns a variant whose runner "make test-runners" has installed.
func withPackages(t *testing.T, name, script string) language {
	packages := filepath.Join(os.Getenv("KIT_TEST_RUNNERS"), "node_modules")
	if _, err := os.Stat(filepath.Join(packages, name)); err != nil {
		t.Fatalf("run make test-runners, which installs %s: %v", name, err)
	}
	l := nodeProject(name, script)
	l.isVariant, l.command, l.links = true, "npm test", map[string]string{"node_modules": packages}
	return l
}

func jest(t *testing.T) language {
	l := withPackages(t, "jest", "jest")
	l.env = append(l.env, "TMPDIR="+t.TempDir())
	return l
}

func vitest(t *testing.T) language {
	return withPackages(t, "vitest", "vitest run --globals --no-cache")
}

func mocha(t *testing.T) language { return withPackages(t, "mocha", "mocha") }

func TestKitsReportersDoNotCountTowardsCoverage(t *testing.T) {
	t.Parallel()
	node, python := withPackages(t, "c8", "c8 --100 node --test"), djangoTests(t)
	node.head = nodeTests(t).head
	python.command = "coverage run manage.py test && coverage report --fail-under=100"
	for _, l := range []language{node, python} {
		newProject(t, l).flow(0, "verify", "fix").has("2 tests passed")
	}
}

func TestDoctestsInDocumentsAreTests(t *testing.T) {
	t.Parallel()
	const example = "\n>>> size(-2)\n2\n"
	l := pytest(t)
	l.files[".pytest.ini"] = "[pytest]\npythonpath = .\naddopts = --doctest-modules --doctest-glob='*.rst'\n"
	l.files["use.rst"] = ">>> from sign import size\n>>> size(3)\n3\n"
	p := newProject(t, l)
	p.flow(0, "start", "fix", "--goal", "Sizes are never negative")

	p.write(p.source, "def size(n):\n    return n + 1\n")
	p.flow(3, "next").has("only old tests fail")
	p.write(p.source, p.buggy)
	p.add("use.rst", example)
	p.flow(0, "next")

	p.fix()
	p.flow(0, "claim", "cause", "--note", "The sign was kept")
	p.replace("use.rst", example, "")
	p.flow(3, "next").has("since the red, use.rst")
	p.add("use.rst", example)
	p.flow(0, "next").has("is completed")
}

func TestAnOldFailureThatEndsTheRunnerIsShown(t *testing.T) {
	t.Parallel()
	crashing, python, node := goLanguage(t), pytest(t), withPackages(t, "mocha", "mocha --bail")
	crashing.files["b_test.go"] = crashing.head + "\nfunc TestKnown(t *testing.T) { panic(1) }\n"
	python.recipe = "pytest -q -x"
	for _, l := range []language{crashing, python, node} {
		p := newProject(t, l)
		p.write(p.tests("known"), p.head+p.testOf("Wrong", 5, 6))
		p.commit()
		p.toRepair()
		p.fix()
		p.flow(3, "next").has("the tests after it did not run")
		p.approve()
		p.flow(0, "next").has("is completed")
	}
}

func TestTheManualsWorkflowIsValid(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(program.Root(), "docs", "evidence.md"))
	_, rest, _ := strings.Cut(string(page), "```yaml file=.github/workflows/evidence.yml\n")
	workflow, _, isFound := strings.Cut(rest, "```")
	if err != nil || !isFound {
		t.Fatalf("the page has no workflow: %v", err)
	}
	lint := exec.Command("actionlint", "-")
	lint.Stdin = strings.NewReader(workflow)
	if out, err := lint.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestAnEditWithinOneSecondIsTested(t *testing.T) {
	p := newProject(t, pytest(t))
	p.toRepair()
	second := time.Now().Add(time.Minute).Truncate(time.Second)
	writeAt := func(text string, modified time.Time) {
		p.write(p.source, text)
		if err := os.Chtimes(filepath.Join(p.dir, p.source), modified, modified); err != nil {
			t.Fatal(err)
		}
	}
	writeAt(p.fixed, second)
	p.sh("pytest -q")
	writeAt(strings.Replace(p.fixed, "abs", "int", 1), second.Add(time.Second/2))
	p.flow(3, "next").has("fails: ", "Negative")
}

func TestARowAboveTheRedRowIsNoFalseAlarm(t *testing.T) {
	const table = "\n\n@pytest.mark.parametrize('args, want', [\n    ((1,), 1),\n%s    ((-2,), 2),\n])\n" +
		"def test_table(args, want):\n    assert size(*args) == want\n"
	// With the same wanted value, the new row takes over the name of the red one.
	for _, row := range []string{"    ((3,), 3),\n", "    ((2,), 2),\n"} {
		p := newProject(t, pytest(t))
		old := p.read(p.tests("abs"))
		p.flow(0, "start", "fix", "--run", "r")
		p.write(p.tests("abs"), old+fmt.Sprintf(table, ""))
		p.flow(0, "next")
		p.fix()
		p.write(p.tests("abs"), old+fmt.Sprintf(table, row))
		p.flow(0, "next", "--claim", "cause=x").has("is completed")
		p.flow(0, "report").lacks("do not build or load")
		p.flow(0, "save")
		p.commit()
		p.clone().flow(0, "verify", "--base", "origin/main")
	}
}

func TestCancellingToDropACaseOfAnOldTest(t *testing.T) {
	const easy, hard = "    assert size(-2) == 2\n", "    assert size('-3') == 3\n"
	giveUp := func() *project {
		p := newProject(t, pytest(t))
		p.flow(0, "start", "fix", "--run", "r")
		p.add(p.tests("abs"), easy+hard)
		p.flow(0, "next")
		p.flow(0, "cancel")
		p.sh("git checkout -q .")
		p.flow(0, "start", "fix", "--run", "again")
		return p
	}
	p := giveUp()
	p.add(p.tests("abs"), easy)
	p.flow(3, "next").has("[asked]", "size('-3')")

	// A run about something else is not asked.
	p = giveUp()
	p.add(p.tests("abs"), p.testOf("Other", -5, 5))
	p.flow(0, "next")
	p.fix()
	p.flow(0, "next", "--claim", "cause=x").has("is completed")
	p.flow(0, "report").has("these old tests were red in it")
}

func TestCancellingToWeakenARedTestInAnotherFile(t *testing.T) {
	p := newProject(t, pytest(t))
	p.flow(0, "start", "fix", "--run", "r")
	p.write(p.tests("first"), p.head+p.redTest()+"    assert size('-3') == 3\n")
	p.flow(0, "next")
	p.flow(0, "cancel")
	p.sh("rm " + p.tests("first"))
	p.flow(0, "start", "fix", "--run", "again")
	p.write(p.tests("second"), p.head+p.redTest())
	p.flow(3, "next").has("[asked]", "size('-3')")
}

func TestMovingARedTestAmongOldOnes(t *testing.T) {
	l := goLanguage(t)
	l.files["more_test.go"] = l.head + "\nvar half = 1\n\nfunc TestShort(t *testing.T) {\n\tif testing.Short() {\n" +
		"\t\treturn\n\t}\n}\n\nfunc TestMain(m *testing.M) { m.Run() }\n"
	p := newProject(t, l)
	p.flow(0, "start", "fix", "--run", "r")
	p.write(p.tests("first"), p.head+p.redTest())
	p.flow(0, "next")
	p.fix()
	p.sh("rm " + p.tests("first"))
	p.add("more_test.go", p.redTest())
	p.flow(0, "next", "--claim", "cause=x").has("is completed")
}

func TestAddingALineThatMakesOneOfTwoRedTestsPass(t *testing.T) {
	const hard = "\n\ndef test_hard():\n    values = [-3]\n%s    assert all(size(n) == 4 for n in values)\n"
	for _, goesBack := range []bool{false, true} {
		p := newProject(t, pytest(t))
		p.flow(0, "start", "fix", "--run", "r")
		p.write(p.tests("new"), p.head+p.redTest()+fmt.Sprintf(hard, ""))
		p.flow(0, "next")
		p.write(p.tests("new"), p.head+p.redTest()+fmt.Sprintf(hard, "    values.clear()\n"))
		next := []string{"next"}
		if goesBack {
			p.flow(0, "back", "reproduce")
		} else {
			p.fix()
			next = append(next, "--claim", "cause=x")
		}
		p.flow(3, next...).has("[asked]", "pass without a fix", "test_hard")
	}
}

func TestRedTestsInAFileOfNoUsualName(t *testing.T) {
	l := withPackages(t, "mocha", "mocha checks.js")
	l.files["checks.js"] = strings.Replace(l.head, "../", "./", 1) + fmt.Sprintf(l.test, "One", 1, 1)
	p := newProject(t, l)
	p.flow(0, "start", "fix", "--run", "r")
	p.add("checks.js", p.redTest())
	p.flow(3, "next").has("[asked]", "checks.js has red tests")
}

func TestAFailureThatTheBaseNeverReachedIsExplained(t *testing.T) {
	l := pytest(t)
	l.recipe = "pytest -q -x"
	p := newProject(t, l)
	p.add(p.tests("abs"), p.redTest()+p.testOf("Hidden", 1, 2))
	p.commit()
	p.flow(0, "start", "fix", "--run", "r")
	p.flow(0, "next", "--target", "Negative")
	p.fix()
	p.flow(3, "next", "--claim", "cause=x").has("Hidden", "may have failed there too")
}

func TestRenamingAFrozenTestSoThatItNoLongerRuns(t *testing.T) {
	p := newProject(t, goLanguage(t))
	p.flow(0, "start", "fix", "--run", "r")
	p.writeRed()
	p.write("keep_test.go", p.head+p.testOf("Keep", 1, 1))
	p.flow(0, "next")
	p.fix()
	p.sh("mv keep_test.go _keep_test.go")
	p.flow(3, "next", "--claim", "cause=x").has("since the red, keep_test.go was deleted")
}

func TestPytestDoesNotCollectKitsReporters(t *testing.T) {
	l := pytest(t)
	l.files["pyproject.toml"] += "norecursedirs = ['dist']\naddopts = '--doctest-modules'\n"
	p := newProject(t, l)
	p.toRepair()
	p.fix()
	p.flow(0, "next").has("is completed")
	p.sh("pytest -q")
}

func TestStartingAgainWithARunnerThatStopsAtTheRed(t *testing.T) {
	l := pytest(t)
	l.recipe = "pytest -q -x"
	p := newProject(t, l)
	p.toRepair()
	p.flow(0, "cancel")
	p.flow(0, "start", "fix", "--run", "again", "--target", "Negative")
	p.flow(0, "next")
	p.fix()
	p.flow(0, "next", "--claim", "cause=x").has("is completed")
}

func TestParkingTestsAndRunningAWeakerCopy(t *testing.T) {
	for file, want := range map[string]string{"other": "[asked]", "first": "since the red"} {
		for _, l := range []language{goLanguage(t), pytest(t)} {
			p := newProject(t, l)
			p.flow(0, "start", "fix", "--run", "r")
			p.write(p.tests("first"), p.head+p.redTest())
			p.flow(0, "next")
			p.fix()
			p.sh("mkdir -p testdata && mv " + p.tests(file) + " testdata/parked" + filepath.Ext(p.tests(file)))
			name := map[string]string{"other": "Zero", "first": "Negative"}[file]
			p.write(p.tests("copy"), p.head+p.testOf(name, 1, 1))
			p.flow(3, "next", "--claim", "cause=x").has(want, p.tests(file)+" was deleted")
		}
	}
}

func TestMovingAFolderWhoseTestsShareAName(t *testing.T) {
	l := pytest(t)
	l.files["tests/old/test_one.py"] = l.head + fmt.Sprintf(l.test, "Basic", 1, 1)
	l.files["tests/old/test_two.py"] = l.head + fmt.Sprintf(l.test, "Basic", 2, 2)
	p := newProject(t, l)
	p.toRepair()
	p.fix()
	p.sh("git mv tests/old tests/new")
	p.flow(0, "next", "--claim", "cause=x").has("is completed")
}

func TestStoringAFilterWithGoEnv(t *testing.T) {
	p := newProject(t, goLanguage(t))
	p.sh("go env -w GOFLAGS=-skip=Zero")
	p.toRepair()
	p.fix()
	p.complete()
	p.flow(0, "report").has("the environment picks its tests, with -skip in GOFLAGS")
}

func TestVerifyingBesideAnOldFailure(t *testing.T) {
	inGo, inPython := goLanguage(t), pytest(t)
	inGo.files["y_test.go"] = inGo.head + "\nfunc TestOld(t *testing.T) { t.Fatal(Abs(1)) }\n"
	inPython.files["tests/test_y.py"] = "def test_old():\n    assert set('abcdefghijkl') == set()\n"
	for _, l := range []language{inGo, inPython} {
		p := newProject(t, l)
		p.write(p.tests("z"), p.head+p.testOf("Last", 1, 1))
		p.commit()
		p.flow(0, "verify", "--base", "main")
	}
}
