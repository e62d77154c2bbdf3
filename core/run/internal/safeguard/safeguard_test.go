package safeguard_test

import (
	"strings"
	"testing"

	"github.com/kit/kit/core/run/internal/safeguard"
)

var files = map[string]string{
	"a_test.go": `package a

import (
	"testing"
)

func TestTable(t *testing.T) {
	for _, c := range []struct{ in, want int }{
		{1, 1},
		{2, 4},
	} {
		got := square(c.in)
		if got != c.want {
			t.Errorf("got %d", got)
		}
	}
}

func ExampleSquare() {
	fmt.Println(square(3))
	// Output: 9
}
`,
	"tests/test_a.py": `import pytest
from a import square


class TestSquare:
    """Squares."""

    def test_two(self):
        got = square(2)
        assert got == 4, 'wrong'


@pytest.mark.parametrize("n", [
    1,
    2,
])
def test_positive(n):
    assert square(n) > 0


@pytest.mark.parametrize("n", [3, (4, 5)])
def test_type(n):
    assert Box("1").fill(3) == "001"
    assert isinstance(Box("1").fill(3), Box)
`,
	"tests/test_unused.py":  "import os\nfrom a import square\n\n\ndef test_two():\n    assert square(2) == 4\n",
	"unused.test.js":        "import './strict'\nconst os = require('os')\nit('runs', () => {})\n",
	"src/fixtures/cases.ts": "export const cases = [\n  [1, 1],\n  [2, 4],\n]\n",
	"src/a.fixtures.ts":     "export const cases = [\n  [1, 1],\n  [2, 4],\n]\n",
	"fields_test.go":        "package a\n\nvar rows = []row{\n\t{\n\t\tin: 1,\n\t\twant: 1,\n\t},\n}\n",
	"a.test.ts": `import { square } from './a'

describe('square', () => {
  it('squares two', async () => {
    const got = await square(2)
    expect(got).toBe(4)
  })
})
`,
	"Makefile": `FLAGS = -race
SOURCES = a.c

build: ## Build it
	go build

test: lint $(SOURCES) ## Run the tests
	go test $(FLAGS) ./...
	npm run unit
	npx tstyche
	./scripts/more.sh

lint:
	golangci-lint run
`,
	"package.json": `{"scripts": {"unit": "jest", "start": "node ."},
"jest": {"bail": 1}, "dependencies": {}}`,
	"scripts/more.sh": "set -e\n./bin/program --version\npytest\n",
	"a.py":            "def square(n):\n    \"\"\"\n    >>> square(2)\n    4\n    \"\"\"\n    return n * n\n",
	".pytest.ini":     "[pytest]\naddopts = --doctest-modules --doctest-glob='*.rst'\n",
	"docs/use.rst":    "Squares\n\n    >>> square(2)\n    4\n\nThe end.\n",
	"docs/cache.rst":  "Caches\n\n    >>> c = Cache(size=2)\n    >>> len(c)\n    0\n",
	"list.test.js":    "const cases = [1, 2];\nconst want = [1, 4];\nfor (const c of cases) {\n  check(c, want);\n}\n",
	"loop_test.go": "package a\n\nfunc TestAll(t *testing.T) {\n\tfor _, s := range []string{\"a\"} {\n" +
		"\t\tcheck(t, s)\n\t}\n}\n",
	"rows_test.go":         "package a\n\nvar rows = []*Row{\n\t&Row{1, 1},\n\t&Row{2, 4}}\n",
	"README.md":            ">>> square(2)\n4\n",
	"tests/test_errors.py": "def test_text():\n    with pytest.raises(TypeError):\n        square('a')\n",
	"table_test.go": "package a\n\nfunc TestAll(t *testing.T) {\n\tfor _, c := range cases {\n\t\tcheck(t, " +
		"c)\n\t}\n}\n",
	"src/lib.rs": "fn one() -> u8 { 1 }\n#[cfg(test)]\nmod tests {\n    fn t() { assert_eq!(one(), " +
		"1) }\n}\n",
	"golden/out.txt":           "one\n",
	"bin/program":              "echo 1\n",
	"pyproject.toml":           "[project]\ndependencies = []\n\n[tool.pytest.ini_options]\ntestpaths = [\"tests\"]\n",
	".golangci.yml":            "linters:\n  default: all\n",
	"testdata/out.golden":      "one\n",
	"__snapshots__/a.snap":     "exports[`one`] = `1`;\n",
	".github/workflows/ci.yml": "jobs:\n  test:\n    steps:\n      - run: 'make test'\n",
	".kit/workspace.hcl":       "kit \"a\" {\n  source = \"a\"\n}\n",
	".kit/lock.json":           "{}\n",
}

// edit replaces the first old in a file. With no old, it adds to the file's end.
type edit struct{ file, old, text string }

func (e edit) isConcern(t *testing.T) bool {
	before, exists := files[e.file]
	c := safeguard.Change{Path: e.file, New: []byte(before + e.text)}
	if exists {
		c.Old = []byte(before)
	}
	if e.old != "" {
		if !strings.Contains(before, e.old) {
			t.Fatalf("%s has no %q", e.file, e.old)
		}
		c.New = []byte(strings.Replace(before, e.old, e.text, 1))
	}
	judges := safeguard.Of(".", []string{"make test"}, func(name string) []byte {
		if text, exists := files[name]; exists {
			return []byte(text)
		}
		return nil
	})
	return judges.Covers(e.file) && len(judges.Concerns([]safeguard.Change{c})) > 0
}

func TestWhatIsFree(t *testing.T) {
	const goTest = "func TestNew(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t\treturn\n\t}\n}\n\n"
	for _, e := range []edit{
		{"a_test.go", "", goTest},
		{"a_test.go", "func TestTable", goTest + "func TestTable"},
		{"a_test.go", "\t\t{2, 4},\n", "\t\t{2, 4},\n\t\t{\n\t\t\t3,\n\t\t\t9,\n\t\t},\n"},
		{"a_test.go", "\t\"testing\"\n", "\t\"os\"\n\t\"testing\"\n"},
		{"a_test.go", "\t\tif got !=", "\t\tif got < 0 {\n\t\t\tt.Error()\n\t\t}\n\t\t// More.\n\t\tif got !="},
		{"a_test.go", "package a\n", "\ufeffpackage a\r\n"},
		{"tests/test_a.py", "import square", "import (\n    cube,\n    square,\n)"},
		{"tests/test_a.py", "got == 4, 'wrong'", "(\n            got == 4\n        ), \"wrong\""},
		{"tests/test_a.py", "Squares.", "It squares."},
		{"tests/test_unused.py", "import os\n", ""},
		{"fields_test.go", "\t},\n", "\t},\n\t{\n\t\tin: -1,\n\t\twantErr: true,\n\t},\n"},
		{"unused.test.js", "const os = require('os')\n", ""},
		{"tests/test_a.py", "    2,\n", "    2,\n    3,\n"},
		{"tests/test_a.py", "    def test_two", "    @pytest.mark.skipif(WINDOWS)\n    def test_one(self):\n" +
			"        got = square(1)\n        assert got == 1\n\n    def test_two"},
		{"tests/conftest.py", "", "import pytest\n\n\n@pytest.fixture\ndef one():\n    return 1\n"},
		{"a.test.ts", "{ square } from './a'", "{ cube, square } from \"./a\";"},
		{"a.test.ts", "  it(", "  it('squares one', async () => {\n    const got = await square(1)\n  })\n\n  it("},
		{"a.test.ts", "expect(got).toBe(4)", "expect(got)\n      .toBe(4);\n    expect(got).not.toBe(5);"},
		{"tests/test_a.py", "'wrong'", "U'wrong'"},
		{"tests/test_a.py", "[3, (4, 5)]", "[3, 1.5, (4, 5), \"six\"]"},
		{"tests/test_a.py", `isinstance(Box("1").fill(3), Box)`, "isinstance(\n        Box(\"1\").fill(3), Box\n    )"},
		{"tests/test_a.py", "        got =", "        got = square(1)\n        assert got == 1\n        got ="},
		{"tests/test_a.py", "", "\n\ndef test_wrapped():\n    assert isinstance(\n        square(1), int\n    )\n"},
		{"a.test.ts", "    expect", "    expect(\n      got\n    ).toBeDefined(\n    )\n    expect"},
		{"docs/cache.rst", "Caches\n", "Caches\n\n    >>> c = Cache(size=1)\n    >>> c['a'] = 1\n"},
		{"list.test.js", "[1, 2]", "[1, 2, 3]"},
		{"loop_test.go", `"a"`, `"a", "b"`},
		{"docs/use.rst", "The end.", "More:\n\n    >>> square(3)\n    9"},
		{"README.md", "4", "5"},
		{"rows_test.go", "{2, 4}}", "{2, 4},\n\t&Row{3, 9}}"},
		{"rows_test.go", "&Row{1, 1},\n\t&Row", "{1, 1},\n\t"},
		{"table_test.go", "\t\tcheck",
			"\t\tif c == nil {\n\t\t\tt.Error(\"no case\")\n\t\t\tcontinue\n\t\t}\n\t\tcheck"},
		{"a.py", "n * n", "n ** 2"},
		{"new.go", "", "package a // eslint-disable\n"},
		{"a.py", "    4\n", "    4\n    >>> square(3)\n    9\n"},
		{"src/lib.rs", "{ 1 }", "{ 2 - 1 }"},
		{"a.test.ts", "    expect", "    if (!got) throw Error()\n    expect"},
		{"Makefile", "go build", "go build -v"},
		{"Makefile", "a.c", "a.c b.c"},
		{"Makefile", "Run the tests", "Test"},
		{"Makefile", "", "\ndocs:\n\tmkdocs build\n"},
		{"package.json", `"dependencies": {}`, "\n\"dependencies\": {\"a\": \"1\"}"},
		{"package.json", "node .", "node main.js"},
		{"pyproject.toml", "[]", `["requests"]`},
		{"scripts/more.sh", "", "pytest more\n"},
		{"bin/program", "1", "2"},
		{"__snapshots__/a.snap", "", "exports[`two`] = `2`;\n"},
		{".github/workflows/ci.yml", "'make test'", `"make test" # All of them.`},
		{".github/workflows/new.yml", "", "on: push\n"},
		{".kit/workspace.hcl", "", "kit \"b\" {\n  source = \"b\"\n}\n"},
		{".kit/lock.json", "{}", `{"kits": []}`},
	} {
		if e.isConcern(t) {
			t.Errorf("a person is asked about %q", e)
		}
	}
}

func TestWhatAPersonMustSee(t *testing.T) {
	for _, e := range []edit{
		{"a_test.go", "{2, 4}", "{2, 5}"},
		{"a_test.go", "\t\t{2, 4},\n", ""},
		{"a_test.go", "\t\t{2, 4},", "\t\t// {2, 4},"},
		{"a_test.go", "\tfor _", "\tt.Skip()\n\tfor _"},
		{"a_test.go", "\t\tif got", "\t\tif c.in == 2 {\n\t\t\tcontinue\n\t\t}\n\t\tif got"},
		{"a_test.go", "\t\tif got", "\t\tgot = c.want\n\t\tif got"},
		{"a_test.go", "\tfor _", "}\n\nfunc unused(t *testing.T) {\n\tfor _"},
		{"a_test.go", "Errorf", "Logf"},
		{"a_test.go", "Output: 9", "Output: 8"},
		{"a_test.go", "package a", "//go:build never\n\npackage a"},
		{"a_test.go", "", "func TestMain(m *testing.M) {}\n"},
		{"tests/test_a.py", "    def test_two", "    @pytest.mark.xfail\n    def test_two"},
		{"tests/test_a.py", "        got =", "        return\n        got ="},
		{"tests/test_a.py", "    assert square(n) > 0", "    if False:\n        assert square(n) > 0"},
		{"tests/test_a.py", "from a ", "from fake "},
		{"fields_test.go", "\t\twant: 1,\n", "\t\twant: 1,\n\t\twantErr: true,\n"},
		{"src/fixtures/cases.ts", "  [2, 4],\n", ""},
		{"src/a.fixtures.ts", "  [2, 4],\n", ""},
		{"tests/test_unused.py", "from a import square\n", ""},
		{"unused.test.js", "import './strict'\n", ""},
		{"tests/test_a.py", "", "\n\ndef test_positive():\n    pass\n"},
		{"tests/conftest.py", "", "collect_ignore = ['test_a.py']\n"},
		{"tests/test_a.py", "got == 4, 'wrong'", "(got == 4, 'wrong')"},
		{"tests/test_a.py", "[3, (4, 5)]", "[3, (4, 6)]"},
		{"tests/test_a.py", "[3, (4, 5)]", "[3, (4, 5)][:1]"},
		{"tests/test_a.py", "[3, ", "[pytest.param(3, marks=pytest.mark.xfail), "},
		{"new.go", "", "package a //nolint\n"},
		{"tstyche.json", "", "{}\n"},
		{"docs/use.rst", "4", "5"},
		{"list.test.js", "[1, 4]", "[1, 4, 9]"},
		{"list.test.js", "[1, 2]", "[1]"},
		{"new.test.js", "", "it.fails('keeps false', () => {})\n"},
		{"docs/use.rst", "    4\n", "      4\n"},
		{"conftest.py", "", "def pytest_configure(config):\n    config.inicfg['xfail_strict'] = False\n"},
		{"conftest.py", "", "def pytest_configure(config):\n    config.option.keyword = 'one'\n"},
		{"docs/cache.rst", "    >>> len(c)", "    >>> c = []\n    >>> len(c)"},
		{"rows_test.go", "{2, 4}}", "{2, 5},\n\t&Row{3, 9}}"},
		{"rows_test.go", "{2, 4}}", "{2, 4},\n\t&Row{3, 9}}[:1]"},
		{"rows_test.go", "&Row{1, 1}", "{1, 2}"},
		{"rows_test.go", "&Row{1, 1}", "&Other{1, 1}"},
		{"tests/test_errors.py", "", "        raise TypeError()\n"},
		{"table_test.go", "\t\tcheck", "\t\tif c == nil {\n\t\t\tt.Log(\"no case\")\n\t\t\tcontinue\n\t\t}\n\t\tcheck"},
		{"a.py", "    4\n", "    5\n"},
		{"src/lib.rs", "one(), 1", "one(), 2"},
		{"a.test.ts", "    expect", "    if (false)\n    expect"},
		{"a.test.ts", "    expect", "    if (\n      false\n    )\n    expect"},
		{"a.test.ts", "    expect", "    false &&\n    expect"},
		{"a.test.ts", "it(", "it.skip("},
		{"a.test.ts", ".toBe(4)", ".not.toBe(5)"},
		{"a.test.ts", "", "it.only('one', () => {})\n"},
		{"Makefile", "-race", "-race -run None"},
		{"Makefile", "test: lint", "test:"},
		{"Makefile", "\tgolangci", "\t-golangci"},
		{"GNUmakefile", "", "test:\n\ttrue\n"},
		{"package.json", `"unit": "jest"`, `"unit": "jest || true"`},
		{"package.json", `"bail": 1`, `"testPathIgnorePatterns": ["a"]`},
		{"jest.config.js", "", "module.exports = {roots: []}\n"},
		{"pyproject.toml", "", "addopts = \"-k 'not two'\"\n"},
		{".golangci.yml", "all", "none"},
		{"scripts/more.sh", "pytest", "exit 0\npytest"},
		{"testdata/out.golden", "", "two\n"},
		{"golden/out.txt", "one", "two"},
		{"__snapshots__/a.snap", "`1`", "`2`"},
		{".github/workflows/ci.yml", "", "        continue-on-error: true\n"},
		{".kit/workspace.hcl", "}", "  exclude = [\"flow.fix\"]\n}"},
	} {
		if !e.isConcern(t) {
			t.Errorf("nobody is asked about %q", e)
		}
	}
}

func TestATestMayMove(t *testing.T) {
	text := []byte(files["a_test.go"])
	judges := safeguard.Of(".", nil, func(string) []byte { return nil })
	gone := safeguard.Change{Path: "a_test.go", Old: text}
	if found := judges.Concerns([]safeguard.Change{gone, {Path: "b_test.go", New: text}}); found != nil {
		t.Errorf("got %v", found)
	}
	if found := judges.Concerns([]safeguard.Change{gone, {Path: "a_test.go.off", New: text}}); len(found) != 1 {
		t.Errorf("got %v", found)
	}
}

func TestAMovedTestKeepsItsSnapshots(t *testing.T) {
	const old = "exports[`one`] = `1`;\n"
	judges := safeguard.Of(".", nil, func(name string) []byte {
		return map[string][]byte{"__snapshots__/a.test.ts.snap": []byte(old)}[name]
	})
	test := []byte(files["a.test.ts"])
	for snapshots, want := range map[string]int{old: 0, "exports[`one`] = `2`;\n": 1} {
		found := judges.Concerns([]safeguard.Change{
			{Path: "a.test.ts", Old: test}, {Path: "b.test.ts", New: test},
			{Path: "__snapshots__/b.test.ts.snap", New: []byte(snapshots)},
		})
		if len(found) != want {
			t.Errorf("%q gives %v", snapshots, found)
		}
	}
}

func TestOnlyTheRunsOwnTestsAreFrozen(t *testing.T) {
	base := files["a.test.ts"]
	red := base + "\nit('is new', () => {\n  expect(square(-1)).toBe(1)\n})\n"
	for change, isThawed := range map[[2]string]bool{
		{"toBe(4)", "toBe(16)"}:                          false,
		{"    const got", "    return\n    const got"}:   false,
		{"toBe(1)", "toBe(-1)"}:                          true,
		{"  expect(square", "  return\n  expect(square"}: true,
	} {
		now := strings.Replace(red, change[0], change[1], 1)
		found := safeguard.Thaw([]byte(base), safeguard.Change{Path: "a.test.ts", Old: []byte(red), New: []byte(now)})
		if (found != nil) != isThawed {
			t.Errorf("%q gives %v", change, found)
		}
	}
}

func TestARedTestMayNotBeDefinedAgain(t *testing.T) {
	base := files["tests/test_a.py"]
	red := base + "\n\ndef test_new():\n    assert square(-1) == 1\n"
	c := safeguard.Change{
		Path: "tests/test_a.py", Old: []byte(red), New: []byte(red + "\n\ndef test_new():\n    pass\n"),
	}
	if safeguard.Thaw([]byte(base), c) == nil {
		t.Error("the second definition passes")
	}
}

func TestAVariableMayHaveTheNameOfARunnersFunction(t *testing.T) {
	const helper = "func check(test row) {\n\tif test.got != test.want {\n\t\tpanic(1)\n\t}\n}\n"
	now := strings.Replace(helper, "\tif", "\ttest.got = test.want\n\tif", 1)
	if safeguard.Weakening(safeguard.Change{Path: "a_test.go", Old: []byte(helper), New: []byte(now)}) == nil {
		t.Error("the assignment is taken for a new test")
	}
}

func TestOnlyTheStringsOfSetupPyAreDependencies(t *testing.T) {
	const setup = "setup(name='a', install_requires=['b'])\n"
	for now, want := range map[string]bool{
		strings.Replace(setup, "'b'", "'b', 'c'", 1): true,
		setup + "X = 1\n": false,
	} {
		c := safeguard.Change{Path: "setup.py", Old: []byte(setup), New: []byte(now)}
		if safeguard.OnlyListsDependencies(c) != want {
			t.Errorf("%q: want %t", now, want)
		}
	}
}

func FuzzWeakening(f *testing.F) {
	for _, text := range files {
		f.Add(text, text+"x\n", "'''\n(\n")
	}
	f.Fuzz(func(t *testing.T, base, old, now string) {
		for _, name := range []string{"a_test.go", "test_a.py", "tests/a.sh"} {
			safeguard.Thaw([]byte(base), safeguard.Change{Path: name, Old: []byte(old), New: []byte(now)})
			same := safeguard.Change{Path: name, Old: []byte(old), New: []byte(old)}
			if found := safeguard.Weakening(same); found != nil {
				t.Errorf("no change gives %v", found)
			}
		}
	})
}

func TestTheUsualNamesOfTestsAreKnown(t *testing.T) {
	for _, name := range strings.Fields("tests.js spec.js unit-tests.js ms.tests.js a_test.go a-spec.ts a_spec.rb") {
		if !safeguard.IsTest(name) {
			t.Errorf("%s is not taken for a test", name)
		}
	}
	for _, name := range strings.Fields("contests.js latest.py inspect.js spec.go") {
		if safeguard.IsTest(name) {
			t.Errorf("%s is taken for a test", name)
		}
	}
}
