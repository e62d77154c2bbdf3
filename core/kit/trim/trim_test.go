package trim_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/trim"
)

type files = map[string]string

const appFile = "webapp/page0.js"

// source returns some files amid an application, its tests and its documentation.
func source(own files) *tree.Tree {
	var all []*tree.File
	for i := range 30 {
		for _, name := range []string{"webapp/page%d.js", "tests/page%d.js", "docs/page%d.md"} {
			all = append(all, tree.NewFile(fmt.Sprintf(name, i), []byte("text\n"), false))
		}
	}
	for name, text := range own {
		all = append(all, tree.NewFile(name, []byte(text), false))
	}
	whole := tree.New("demo", all...)
	whole.Name = "demo"
	return whole
}

func trimmed(t *testing.T, whole *tree.Tree) *tree.Tree {
	t.Helper()
	k, faults := kit.Load(whole)
	if faults.HasErrors() {
		t.Fatal(faults)
	}
	return trim.Kit(k).Source
}

func skill(body string) string {
	return "---\nname: a\ndescription: Does a thing.\n---\n" + body + "\n"
}

func withSkill(body string, more files) files {
	more[".claude-plugin/plugin.json"] = `{"name": "demo"}`
	more["skills/a/SKILL.md"] = skill(body)
	return more
}

// withHook adds a hook that runs the file at script.
func withHook(script string, more files) files {
	more["hooks/hooks.json"] = `{"hooks": {"Stop": [{"hooks": [{"type": "command", ` +
		`"command": "run \"${CLAUDE_PLUGIN_ROOT}/` + script + `\""}]}]}}`
	return withSkill("Go.", more)
}

func withServer(server string, more files) files {
	more[".mcp.json"] = `{"mcpServers": {"s": ` + server + `}}`
	return withSkill("Go.", more)
}

// large adds a folder with as many files as an application has.
func large(folder string, more files) files {
	for i := range 60 {
		more[fmt.Sprintf("%s/part%d.js", folder, i)] = ""
	}
	return more
}

// Each case needs all of its own files, and nothing of the application.
func TestWhatIsNeededStays(t *testing.T) {
	for name, own := range map[string]files{
		"a script at the end of a command's first line": withSkill("Go.", files{
			"hooks/hooks.json": `{"hooks": {"Stop": [{"hooks": [{"type": "command", ` +
				`"command": "sh ${CLAUDE_PLUGIN_ROOT}/engine/stop.sh\nexit 0"}]}]}}`,
			"engine/stop.sh": "true",
		}),
		"a link, and the links of its target": withSkill("See [it](../../notes/one.md).",
			files{"notes/one.md": "[Next](../more/two.md)", "more/two.md": ""}),
		"a name with a space": withSkill("Read ${CLAUDE_PLUGIN_ROOT}/notes/house style.md.",
			files{"notes/house style.md": ""}),
		"a folder with a variable file": withSkill("Read ${CLAUDE_PLUGIN_ROOT}/styles/$NAME.md.",
			files{"styles/x.md": ""}),
		"a path from the top": withSkill("Run tools/check.py.",
			files{"tools/check.py": "import shared", "shared.py": ""}),
		"licences and the rest": withSkill("Go.", files{"LICENSE": "", "LICENSES/MIT.txt": "", "bin/tool": "x"}),
		"a script that leaves its skill": withSkill("Go.", files{
			"skills/a/scripts/run.js": "require('../../../common/util')", "common/util.js": "",
		}),
		"a script that finds its way up": withSkill("Go.", files{
			"skills/a/run.py": "sys.path.append(Path(__file__).parents[2])\nfrom engine import core",
			"engine/core.py":  "",
		}),
		"requires, one after another": withHook("hooks/stop.js", files{
			"hooks/stop.js": "require('../lib/one')", "lib/one.js": "require('../vendor/two')",
			"vendor/two/index.js": "",
		}),
		"a path that is joined": withHook("hooks/stop.js", files{
			"hooks/stop.js": "import(join(root, 'dist', name)); read(join(root, '.settings', 'a.txt'))",
			"dist/one.js":   "", ".settings/a.txt": "",
		}),
		"installed packages": withHook("hooks/stop.js", files{
			"hooks/stop.js": "require('left-pad')", "node_modules/left-pad/index.js": "",
		}),
		"an alias": withHook("hooks/stop.mjs", files{
			"hooks/stop.mjs": "import x from '#util'", "package.json": `{"imports": {"#util": "./inner/util.js"}}`,
			"inner/util.js": "",
		}),
		"Python's imports and requirements": withHook("hooks/stop.py", files{
			"hooks/stop.py": "from core.rules import load", "core/rules.py": "import matchers", "matchers/all.py": "",
			"requirements.txt": "",
		}),
		"a sourced script": withHook("hooks/stop.sh", files{
			"hooks/stop.sh": `cd "$(dirname "$0")/.." && . "${LIB:-shell}/$name"`, "shell/common.sh": "",
		}),
		"data that nothing names": withHook("hooks/stop.py",
			files{"hooks/stop.py": "load(language)", "fr/words.txt": ""}),
		"code that settings name": withHook("hooks/stop.py", files{
			"hooks/stop.py": "open('settings.yaml')", "settings.yaml": "load: addons", "addons/one.py": "",
		}),
		"a file among the tests": withHook("hooks/stop.sh", files{
			"hooks/stop.sh": "cat ../test/cases.txt", "test/cases.txt": "",
		}),
		"a server": withServer(`{"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/server/build/main.js"]}`,
			files{"server/build/main.js": "", "server/schema.sql": ""}),
		"a server's module": withServer(
			`{"command": "python", "args": ["-m", "srv"], "env": {"PYTHONPATH": "${CLAUDE_PLUGIN_ROOT}/python"}}`,
			files{"python/srv/__main__.py": "import helpers", "helpers/one.py": ""}),
		"a large folder that a hook's neighbour imports": withHook("hooks/stop.sh", large("engine", files{
			"hooks/stop.sh": `node "$(dirname "$0")/$1.js"`, "hooks/one.js": "require('../engine/' + name)",
		})),
		"a large folder of a script that a skill says to run": withSkill("Run `node cli/main.js`.",
			large("cli", large("engine", files{"cli/main.js": "import x from '../engine'"}))),
		"a large folder under the root": withSkill("Pick one of ${CLAUDE_PLUGIN_ROOT}/engine/.",
			large("engine", files{})),
		"an example that a hook loads": withHook("hooks/stop.js", files{
			"hooks/stop.js": "read(join(base, 'examples', name))", "examples/one.js": "",
		}),
		"a script under a root with a default": withSkill(`bash "${CLAUDE_PLUGIN_ROOT:-.}/tools/one.sh"`,
			files{"tools/one.sh": ""}),
		"a script under another name for the root": withSkill(
			"MY_ROOT=\"${CLAUDE_PLUGIN_ROOT}\"\nbash $MY_ROOT/tools/one.sh", files{"tools/one.sh": ""}),
		"JavaScript that looks up the root": withSkill(
			"```\nconst r = process.env.CLAUDE_PLUGIN_ROOT; require(join(r, 'engine'))\n```", large("engine", files{})),
		"a skill at the top": {
			"SKILL.md": skill("Run `python -m engine`, and read guide.md."), "engine/__main__.py": "",
			"guide.md": "Run tools/one.sh.", "tools/one.sh": "", "fonts/a.ttf": "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			left := trimmed(t, source(own))
			for file := range own {
				if left.File(file) == nil {
					t.Errorf("%s is left out", file)
				}
			}
			if left.File(appFile) != nil || left.File("tests/page0.js") != nil {
				t.Error("the application is kept")
			}
		})
	}
}

func TestTheApplicationStaysIfAnythingMayNeedIt(t *testing.T) {
	for name, own := range map[string]files{
		"a server that starts at the top": withServer(
			`{"command": "uv", "args": ["run", "--directory", "${CLAUDE_PLUGIN_ROOT}", "serve"]}`, files{}),
		"a skill that goes there": withSkill(`Run: cd "${CLAUDE_PLUGIN_ROOT}" && ./start`, files{}),
		"a build":                 withHook("hooks/stop.sh", files{"hooks/stop.sh": "cd .. && npm run build"}),
		"a folder in a variable":  withHook("hooks/stop.sh", files{"hooks/stop.sh": `node "$ROOT/$part/main.js"`}),
		"a compiled program":      withHook("hooks/stop.wasm", files{"hooks/stop.wasm": "\x00asm"}),
		"a build in a module": withHook("hooks/stop.js", files{
			"hooks/stop.js": "require('../lib/setup')", "lib/setup.js": "exec('npm run build', {cwd: pluginRoot})",
		}),
		"a skill that goes there by another name": withSkill("MY_ROOT=$CLAUDE_PLUGIN_ROOT\ncd $MY_ROOT && ./go",
			files{}),
		"a manifest": {"kit.hcl": `kit "demo" { name = "Demo" }`},
	} {
		if trimmed(t, source(own)).File(appFile) == nil {
			t.Errorf("%s: the application is left out", name)
		}
	}
}

func TestTheListOfWhatIsMissingGivesTheSameCopy(t *testing.T) {
	whole := source(withSkill("See [it](../../notes/kept.md). Put yours in docs/ or tests/.",
		files{"notes/kept.md": "", "notes/other.md": "", "notes/old/one.md": ""}))
	left := trimmed(t, whole)
	missing := trim.Missing(whole, left)
	if want := []string{"docs/", "notes/old/", "notes/other.md", "tests/", "webapp/"}; !slices.Equal(missing, want) {
		t.Errorf("missing %q, want %q", missing, want)
	}
	if again := trim.Without(whole, missing); !slices.Equal(again.Paths(), left.Paths()) {
		t.Errorf("the list gives %q, want %q", again.Paths(), left.Paths())
	}
}

func TestWhatNothingLoadsIsLeftOut(t *testing.T) {
	const app = "api/part0.js"
	for name, test := range map[string]struct {
		own   files
		spare string
	}{
		"a folder in prose":   {withSkill("Put routes in api/.", files{}), app},
		"a file in prose":     {withSkill("Follow api/part1.js.", files{}), app},
		"the user's packages": {withSkill("Edit package.json.", files{"package.json": `{"workspaces": ["api"]}`}), app},
		"a skill's build": {withSkill("Go.", files{
			"skills/a/run.sh": "cd ../web; cd ../api; cd ..; npm run build",
		}), app},
		"a skill's data":   {withSkill("Go.", files{"skills/a/schema.json": `{"in": "../x or ../api/ or ../y"}`}), app},
		"a skill's evals":  {withSkill("Go.", files{"skills/a/evals/run.sh": "cd ../../..; npm run all"}), app},
		"the user's build": {withHook("hooks/stop.js", files{"hooks/stop.js": "exec('npm run lint', {cwd})"}), app},
		"a comment":        {withHook("hooks/stop.sh", files{"hooks/stop.sh": "# See ../api/part1.js\ntrue"}), app},
		"an address":       {withHook("hooks/stop.sh", files{"hooks/stop.sh": "open https://a.test/api/"}), app},
		"a developer's script": {withHook("scripts/stop.sh", files{
			"scripts/stop.sh": "true", "scripts/release.ts": "import '../api'; exec('cd .. && npm run build')",
		}), app},
		"a website": {withHook("hooks/stop.js", files{
			"hooks/stop.js": "log('see the website')", "website/index.js": "",
		}), "website/index.js"},
		"a namesake in a benchmark": {withHook("gone/stop.js", files{"benchmarks/stop.js": ""}), "benchmarks/stop.js"},
		"unit tests": {withHook("dist/stop.js", files{
			"dist/stop.js": "", "dist/__tests__/stop.js": "",
		}), "dist/__tests__/stop.js"},
	} {
		if trimmed(t, source(large("api", test.own))).File(test.spare) != nil {
			t.Errorf("%s: %s is kept", name, test.spare)
		}
	}
}

func TestALargeCopyNamesItsCause(t *testing.T) {
	own := withHook("hooks/stop.js", files{"hooks/stop.js": "require('../engine')"})
	for i := range 500 {
		own[fmt.Sprintf("engine/part%d.js", i)] = ""
	}
	k, _ := kit.Load(source(own))
	if size := trim.Large(trim.Kit(k)); size == nil || size.Files != 504 || size.KeptFor != "hooks/stop.js" {
		t.Errorf("got %+v", size)
	}
	k, _ = kit.Load(source(withSkill("Go.", files{})))
	if size := trim.Large(trim.Kit(k)); size != nil {
		t.Errorf("a small copy has %+v", size)
	}
}

func TestFilesOfRulesStay(t *testing.T) {
	const policy = "[[rule]]\ntoolName = \"web_fetch\"\ndecision = \"deny\"\n"
	for _, own := range []files{
		{"gemini-extension.json": `{"name": "demo"}`, "policies/a.toml": policy},
		{".rulesync/.aiignore": "keys/"},
	} {
		own["settings.json"] = "{}"
		kept := trimmed(t, source(own)).Paths()
		if len(kept) != len(own) {
			t.Errorf("the copy has %q", kept)
		}
	}
}
