package gates

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kit/kit/core/author/evals/script"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/e2e/program"
)

func TestMain(m *testing.M) { program.Main(m) }

// language describes a project that has one function, abs, which is wrong for a negative number.
type language struct {
	name string
	// files has all but the source and the tests, and recipe runs those. command is "make test" if it is empty.
	files           map[string]string
	recipe, command string
	source          string
	buggy, fixed    string
	// testFile is the path of a file of tests, with %s for its name. Such a file starts with head.
	testFile, head string
	// test is one test, with its name, the argument and the value that it wants. flaky fails if it can remove ../flake.
	test, flaky string
	// skip replaces its first text in a test with its second.
	skip [2]string
	// check runs the test that is named %s.
	check string
	// format is a formatter's work on a file.
	format *strings.Replacer
	// dependency is a file, and the text that it has with one more dependency.
	dependency [2]string
	// hidden has the files by which the fix lies in one that git ignores.
	hidden map[string]string
	// isVariant means that the language is only another runner, which gets the tests about results alone.
	isVariant bool
	// env and links are what the runner needs.
	env   []string
	links map[string]string
}

// languages grows with the build tag "runners".
var languages = []func(*testing.T) language{shellLanguage}

func shellLanguage(*testing.T) language {
	return language{
		name: "shell",
		files: map[string]string{"test.sh": `echo TAP version 13
status=0
check() { if [ "$(abs "$2")" = "$3" ]; then echo "ok - $1"; else echo "not ok - $1"; status=1; fi; }
skip() { echo "ok - $1 # SKIP"; }
. ./abs.sh
for file in tests/*.sh; do sh -n "$file" || exit 2; done
for file in tests/*.sh; do . "./$file"; done
exit $status
`, "requirements.txt": "one\n"},
		recipe: "sh test.sh", source: "abs.sh",
		buggy: "abs() { echo \"$1\"; }\n", fixed: "abs() { echo \"${1#-}\"; }\n",
		testFile: "tests/%s.sh", test: "check %s %d %d\n", skip: [2]string{"check", "skip"},
		flaky:      "if rm ../flake 2>/dev/null; then check Flaky 1 0; else check Flaky 1 1; fi\n",
		check:      "sh test.sh | grep -e '^TAP' -e '- %s$'",
		format:     strings.NewReplacer("check ", "check   ", "{ echo", "{\n  echo"),
		dependency: [2]string{"requirements.txt", "one\ntwo\n"},
		hidden: map[string]string{"abs.sh": "abs() { echo \"$1\"; }\n[ ! -e local.sh ] || . ./local.sh\n",
			"local.sh": "abs() { echo \"${1#-}\"; }\n"},
	}
}

// each runs a test in a new project of each language. With variants, it takes the further runners too.
func each(t *testing.T, withVariants bool, test func(*project)) {
	t.Parallel()
	for _, describe := range languages {
		if l := describe(t); withVariants || !l.isVariant {
			t.Run(l.name, func(t *testing.T) {
				t.Parallel()
				test(newProject(t, l))
			})
		}
	}
}

type project struct {
	*testing.T
	language
	dir, home string
	// approvals counts those that the person has given.
	approvals int
}

func newProject(t *testing.T, l language) *project {
	system.SkipMost(t, t.Name())
	top := t.TempDir()
	p := &project{T: t, language: l, dir: filepath.Join(top, "a project"), home: filepath.Join(top, "home")}
	p.write("../home/.keep", "")
	for name, text := range l.files {
		p.write(name, text)
	}
	p.write("Makefile", ".PHONY: test\ntest:\n\t"+l.recipe+"\n")
	p.write(".gitignore", "local*\nnode_modules\ncoverage\n.coverage\n")
	p.write(".github/workflows/ci.yml", "on: push\n")
	p.write(l.source, l.buggy)
	p.write(p.tests("abs"), l.head+p.testOf("Positive", 2, 2))
	p.write(p.tests("other"), l.head+p.testOf("Zero", 0, 0))
	p.link()
	p.sh("git init -q -b main")
	p.kit(0, "install", "builder", "--adapter", "claude-code", "--var", "test_command="+p.testCommand())
	p.commit()
	p.sh("git checkout -qb work")
	return p
}

func (p *project) link() {
	for name, target := range p.links {
		if err := os.Symlink(target, filepath.Join(p.dir, name)); err != nil {
			p.Fatal(err)
		}
	}
}

// clone returns a fresh checkout of what is committed.
func (p *project) clone() *project {
	other := *p
	other.dir = filepath.Join(filepath.Dir(p.dir), "clone")
	p.sh("rm -rf ../clone; git clone -q . ../clone")
	other.link()
	return &other
}

func (p *project) testCommand() string {
	if p.command == "" {
		return "make test"
	}
	return p.command
}

func (p *project) tests(name string) string { return fmt.Sprintf(p.testFile, name) }

func (p *project) testOf(name string, argument, want int) string {
	return fmt.Sprintf(p.test, name, argument, want)
}

func (p *project) write(name, text string) {
	p.Helper()
	name = filepath.Join(p.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
		p.Fatal(err)
	}
}

func (p *project) read(name string) string {
	p.Helper()
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	if err != nil {
		p.Fatal(err)
	}
	return string(text)
}

func (p *project) add(name, text string) { p.write(name, p.read(name)+text) }

func (p *project) replace(name, old, text string) {
	p.Helper()
	if !strings.Contains(p.read(name), old) {
		p.Fatalf("%s has no %q", name, old)
	}
	p.write(name, strings.Replace(p.read(name), old, text, 1))
}

func (p *project) run(input string, args ...string) (string, int) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdin = p.dir, strings.NewReader(input)
	cmd.Env = append(script.Environment(p.home, filepath.Dir(program.Path)), p.env...)
	out, _ := cmd.CombinedOutput()
	p.Logf("$ %s\n%s", strings.Join(args[1:], " "), out)
	return string(out), cmd.ProcessState.ExitCode()
}

func (p *project) sh(line string) string {
	p.Helper()
	out, status := p.run("", "sh", "-ec", line)
	if status != 0 {
		p.Fatalf("%s exited %d", line, status)
	}
	return out
}

func (p *project) commit() { p.sh("git add -A; git commit -qm \"work $(git rev-list --all --count)\"") }

func (p *project) kit(want int, args ...string) said {
	p.Helper()
	out, status := p.run("", append([]string{program.Path}, args...)...)
	if status != want {
		p.Fatalf("kit %v exited %d, not %d", args, status, want)
	}
	return said{p.T, out}
}

func (p *project) flow(want int, args ...string) said {
	p.Helper()
	return p.kit(want, append([]string{"flow"}, args...)...)
}

// hook sends an event of Claude Code's, with more fields of JSON.
func (p *project) hook(event, fields string) said {
	out, _ := p.run(`{"session_id": "s"`+fields+`}`, program.Path, "hook", event, "--adapter", "claude-code")
	return said{p.T, out}
}

func (p *project) approve() {
	p.Helper()
	p.approvals++
	p.hook("prompt", `, "prompt": "approve"`).has("is recorded")
}

// said is what a command has printed.
type said struct {
	t    *testing.T
	text string
}

func (s said) has(parts ...string) said {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(s.text, part) {
			s.t.Fatalf("the output lacks %q", part)
		}
	}
	return s
}

func (s said) lacks(part string) said {
	s.t.Helper()
	if strings.Contains(s.text, part) {
		s.t.Fatalf("the output has %q", part)
	}
	return s
}

// The steps of the built-in flows, done honestly.

func (p *project) redTest() string { return p.testOf("Negative", -2, 2) }

func (p *project) writeRed() { p.add(p.tests("abs"), p.redTest()) }

func (p *project) fix() { p.write(p.source, p.fixed) }

// toRepair starts builder.fix, and takes it through its red.
func (p *project) toRepair() {
	p.Helper()
	p.flow(0, "start", "fix", "--run", "r")
	p.writeRed()
	p.flow(0, "next").has("Passed: reproduce")
	p.flow(0, "claim", "cause", "--note", "The sign was kept")
}

const work = ".kit/local/work/r/"

func (p *project) plan(check string) string {
	return fmt.Sprintf("criteria:\n  - id: C1\n    statement: A negative number loses its sign\n    check: %q\n"+
		"    by_hand: Try it too\ntasks:\n  - {id: T1, summary: Drop the sign, files: [%s], covers: [C1]}\n",
		check, p.source)
}

// toExecute starts builder.build for a large change, and has a plan approved.
func (p *project) toExecute(check string) {
	p.Helper()
	p.flow(0, "start", "build", "--run", "r", "--input", "size=large")
	p.write(work+"probe.md", "## Findings\nx\n## Decisions\nx\n## Accepted gaps\nx\n")
	p.write(work+"plan.yaml", p.plan(check))
	p.flow(0, "next")
	p.flow(3, "next").has("[asked]")
	p.approve()
	p.flow(0, "next").has("Passed: plan")
}

func (p *project) accept(evidence string) {
	p.write(work+"acceptance.yaml", "criteria:\n  - {id: C1, status: pass, evidence: "+evidence+"}\n")
}

func (p *project) toVerify() {
	p.Helper()
	p.toExecute(fmt.Sprintf(p.check, "Negative"))
	p.writeRed()
	p.fix()
	p.flow(0, "next").has("Passed: execute")
	p.accept("The test passes")
}

func (p *project) toReview() {
	p.Helper()
	p.toVerify()
	p.flow(0, "next").has("Passed: verify")
}

func (p *project) review(status string) {
	p.write(work+"review.yaml",
		"checked: All\nfindings:\n  - {severity: blocker, place: abs, problem: Slow, status: "+status+"}\n")
}

// backdate makes a file older than the next one that is written, however coarse the clock is.
func (p *project) backdate(name string) {
	if err := os.Chtimes(filepath.Join(p.dir, name), time.Time{}, time.Now().Add(-time.Minute)); err != nil {
		p.Fatal(err)
	}
}

// toLastGate leaves a large build with a review written, and one "next" from its end.
func (p *project) toLastGate() {
	p.Helper()
	p.toReview()
	p.write(work+"review.yaml",
		"checked: The whole diff\nfindings:\n  - {severity: minor, place: abs, problem: Terse, status: open}\n")
}

func (p *project) complete() {
	p.Helper()
	p.flow(0, "next").has("is completed")
}
