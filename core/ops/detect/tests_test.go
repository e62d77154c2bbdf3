package detect_test

import (
	"testing"
	"testing/fstest"

	"github.com/kit/kit/core/ops/detect"
)

func TestTestCommand(t *testing.T) {
	const (
		jest         = `{"scripts": {"test": "jest"}}`
		placeholder  = `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`
		jestWithYarn = `{"packageManager": "yarn@4.1.0", "scripts": {"test": "jest"}}`
		emptyTarget  = "test:\n\t@echo none yet\n\nall:\n\t./build\n"
	)
	for name, test := range map[string]struct {
		files files
		want  string
	}{
		"nothing":               {files{"README.md": ""}, ""},
		"go":                    {files{"go.mod": ""}, "go test ./..."},
		"go workspace":          {files{"go.work": "", "go.mod": ""}, "go test work"},
		"npm":                   {files{"package.json": jest}, "npm test"},
		"npm with a BOM":        {files{"package.json": "\ufeff" + jest + "\r\n"}, "npm test"},
		"npm placeholder":       {files{"package.json": placeholder}, ""},
		"npm that passes":       {files{"package.json": `{"scripts": {"test": "echo 'none; yet'; exit 0"}}`}, ""},
		"npm that prints first": {files{"package.json": `{"scripts": {"test": "echo go && node --test"}}`}, "npm test"},
		"npm without scripts":   {files{"package.json": `{}`}, ""},
		"npm broken":            {files{"package.json": `{`}, ""},
		"pnpm":                  {files{"package.json": jest, "pnpm-lock.yaml": ""}, "pnpm test"},
		"yarn":                  {files{"package.json": jest, "yarn.lock": ""}, "yarn test"},
		"bun":                   {files{"package.json": jest, "bun.lock": ""}, "bun run test"},
		"declared manager":      {files{"package.json": jestWithYarn, "pnpm-lock.yaml": ""}, "yarn test"},
		"cargo":                 {files{"Cargo.toml": "[package]"}, "cargo test"},
		"cargo workspace":       {files{"Cargo.toml": "[workspace]"}, "cargo test --workspace"},
		"python":                {files{"pyproject.toml": ""}, "pytest"},
		"python for the docs":   {files{"requirements.txt": "mkdocs"}, ""},
		"uv":                    {files{"pyproject.toml": "", "uv.lock": ""}, "uv run pytest"},
		"poetry":                {files{"pyproject.toml": "", "poetry.lock": ""}, "poetry run pytest"},
		"django":                {files{"manage.py": ""}, "python3 manage.py test"},
		"django with pytest":    {files{"manage.py": "", "pyproject.toml": "[tool.pytest.ini_options]"}, "pytest"},
		"dotnet":                {files{"App.sln": ""}, "dotnet test"},
		"rspec":                 {files{"Gemfile": "", "spec/a_spec.rb": "  it 'adds' do"}, "bundle exec rspec"},
		"rails":                 {files{"Gemfile": "", "bin/rails": "", "Rakefile": ""}, "bundle exec rails test"},
		"rake":                  {files{"Gemfile": "", "Rakefile": ""}, "bundle exec rake test"},
		"ruby for the docs":     {files{"Gemfile": "gem 'jekyll'"}, ""},
		"two languages":         {files{"go.mod": "", "package.json": jest}, "go test ./... && npm test"},
		"make comes first":      {files{"go.mod": "", "Makefile": "test:\n\tgo test -race ./...\n"}, "make test"},
		"make with CRLF":        {files{"Makefile": "all:\r\n\r\ntest: ## Run\r\n\r\n\t@./run\r\n"}, "make test"},
		"make prerequisites":    {files{"Makefile": "check test: unit\n"}, "make test"},
		"make on one line":      {files{"GNUmakefile": "test: ; ./run\n"}, "make test"},
		"make phony only":       {files{"Makefile": ".PHONY: test\nunit-test:\n\t./run\n"}, ""},
		"make variable":         {files{"Makefile": "test := yes\ntest: A = b\n"}, ""},
		"make empty target":     {files{"go.mod": "", "Makefile": emptyTarget}, "go test ./..."},
	} {
		if got := commandOf(test.files, oneTestEach); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		if got := commandOf(test.files, noTests); got != "" && name != "rspec" {
			t.Errorf("%s: got %q for a project with no test", name, got)
		}
	}
}

type files map[string]string

var (
	oneTestEach = files{
		"a/a_test.go":    "func TestA(t *testing.T) {}",
		"src/a.test.ts":  "it()",
		"src/lib.rs":     "#[tokio::test]",
		"app/tests.py":   "class A:\n  def test_a(self): pass",
		"A/ATests.cs":    "[Fact]",
		"test/a_test.rb": "  test 'adds' do",
	}
	noTests = files{
		"main.go": "package main", "index.js": "run()", "src/main.rs": "fn main() {}", "Program.cs": "[Factory]",
		"docs/test.md":      "Later.",
		"tests/__init__.py": "", "test/.keep": "",
		"node_modules/x/x.test.js": "it()", "vendor/x/x_test.go": "func TestX(", ".venv/test_x.py": "def test_x",
	}
)

func commandOf(sets ...files) string {
	project := fstest.MapFS{}
	for _, set := range sets {
		for path, text := range set {
			project[path] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return detect.TestCommand(project)
}

func TestOnlyTestsThatTheCommandWouldRunCount(t *testing.T) {
	for want, project := range map[string]files{
		"":          {"go.mod": "", "tools/go.mod": "", "tools/a_test.go": "func TestA(", "b_test.go": "package b"},
		"npm test":  {"go.mod": "", "package.json": `{"scripts": {"test": "jest"}}`, "__tests__/a.js": "it()"},
		"pytest":    {"tests/test_a.py": "def test_a(): pass"},
		"make test": {"Makefile": "test:\n\t./run\n", "src/ParserTest.java": "class ParserTest {}"},
	} {
		if got := commandOf(project); got != want {
			t.Errorf("%v: got %q, want %q", project, got, want)
		}
	}
}
