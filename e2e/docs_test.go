package e2e

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kit/kit/core/author/evals/script"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/e2e/program"
)

// example is a fenced block of the manual. One with a file is written there before the commands that follow it.
type example struct{ language, file, text string }

func eachPage(t *testing.T, test func(t *testing.T, page, text string, examples []example)) {
	top, _ := filepath.Glob(filepath.Join(program.Root(), "*.md"))
	docs, _ := filepath.Glob(filepath.Join(program.Root(), "docs", "*.md"))
	kits, _ := filepath.Glob(filepath.Join(program.Root(), "kits", "*", "README.md"))
	fence := regexp.MustCompile("(?ms)^```(\\w*)(?: file=(\\S+))?\n(.*?)^```$")
	for _, page := range append(append(top, docs...), kits...) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		var examples []example
		for _, match := range fence.FindAllStringSubmatch(string(text), -1) {
			examples = append(examples, example{language: match[1], file: match[2], text: match[3]})
		}
		name, _ := filepath.Rel(program.Root(), page)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, page, fence.ReplaceAllString(string(text), ""), examples)
		})
	}
}

// reader is someone who follows a page in a small project whose test fails.
type reader struct {
	*testing.T
	dir, home string
	status    int
}

func newReader(t *testing.T) *reader {
	r := &reader{T: t, dir: t.TempDir(), home: t.TempDir()}
	r.write("Makefile", "test:\n\t@sh test.sh\n")
	r.write("test.sh", "echo 'FAIL: want Hello'; exit 1\n")
	r.write("AGENTS.md", "# Notes\n")
	r.run("git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm start")
	return r
}

func (r *reader) write(name, text string) {
	name = filepath.Join(r.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
		r.Fatal(err)
	}
}

func (r *reader) run(line string) string {
	// The line sees the status of the line before it in $?, as it would in one shell.
	cmd := exec.Command("sh", "-c", "(exit "+strconv.Itoa(r.status)+"); "+line)
	cmd.Dir = r.dir
	cmd.Env = script.Environment(r.home, filepath.Dir(program.Path))
	out, _ := cmd.CombinedOutput()
	r.status = cmd.ProcessState.ExitCode()
	return string(out)
}

// follow runs a console block. Each line shown must be printed, with "…" for any
// text, and each command must succeed unless the next one shows its status.
func (r *reader) follow(session string) {
	steps := strings.Split("\n"+strings.TrimSpace(session), "\n$ ")[1:]
	for i, step := range steps {
		line, shown, _ := strings.Cut(step, "\n")
		out := r.run(line)
		if r.status != 0 && (i+1 == len(steps) || !strings.HasPrefix(steps[i+1], "echo $?")) {
			r.Fatalf("%s: status %d\n%s", line, r.status, out)
		}
		for want := range strings.Lines(shown) {
			pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSuffix(want, "\n")), "…", ".*")
			if !regexp.MustCompile("(?m)^" + pattern + "$").MatchString(out) {
				r.Errorf("%s does not print %q:\n%s", line, want, out)
			}
		}
	}
}

func TestTheManualsSessionsRunAsShown(t *testing.T) {
	eachPage(t, func(t *testing.T, page, _ string, examples []example) {
		if filepath.Base(page) == "evals.md" {
			system.SkipOnWindows(t, "terminal for scripts")
		}
		system.SkipMost(t, t.Name())
		r := newReader(t)
		if page == filepath.Join(program.Root(), "README.md") {
			r.write("test.sh", "for test in tests/*.sh; do sh $test || exit; done\n")
			r.write("tests/notes.sh", "test -s AGENTS.md\n")
			r.follow("$ git commit -qam tests\n$ kit init")
		}
		for _, e := range examples {
			if e.file != "" && e.file != workspace.ConfigFile {
				r.write(e.file, e.text)
			} else if e.language == "console" {
				r.follow(e.text)
			}
		}
	})
}

// Commands in other blocks may need a network or a person, so only their names and flags are checked.
func TestTheManualsOtherCommandsExist(t *testing.T) {
	command := regexp.MustCompile(`(?m)^(?:- run: )?(kit [^#|>&\n]*)`)
	eachPage(t, func(t *testing.T, _, _ string, examples []example) {
		r := &reader{T: t, dir: t.TempDir(), home: t.TempDir()}
		for _, e := range examples {
			if e.language != "sh" && e.language != "yaml" {
				continue
			}
			for _, match := range command.FindAllStringSubmatch(strings.ReplaceAll(e.text, "\\\n", ""), -1) {
				if out := r.run(match[1] + " --help"); r.status != 0 || strings.Contains(out, "[command]") {
					t.Errorf("%s:\n%s", match[1], out)
				}
			}
		}
	})
}

func TestTheManualsHCLIsValid(t *testing.T) {
	ofWorkspace := regexp.MustCompile(`(?m)^(adapters|model |catalog |extend )|^kit ".*" {\n  (source|in_place)`)
	eachPage(t, func(t *testing.T, _, _ string, examples []example) {
		for _, e := range examples {
			if e.language != "hcl" {
				continue
			}
			var err error
			if text := []byte(e.text); ofWorkspace.Match(text) {
				_, err = state.ParseConfig(workspace.ConfigFile, text)
			} else {
				if bytes.HasPrefix(text, []byte("check ")) {
					text = []byte("schema \"s\" {\npath = \"s.yaml\"\n" + e.text + "}\n")
				}
				if !bytes.HasPrefix(text, []byte("kit ")) {
					text = append(text, `kit "example" { name = "Example" }`+"\n"...)
				}
				files, _ := source.Builtin(fstest.MapFS{"example/" + manifest.FileName: {Data: text}}, "example")
				_, diags := manifest.Load(files)
				err = diags.Err()
			}
			if err != nil {
				t.Errorf("%v\n%s", err, e.text)
			}
		}
	})
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link, code := regexp.MustCompile(`\]\(([^):#]*)(?:#([\w-]+))?\)`), regexp.MustCompile("`[^`\n]*`")
	punctuation := regexp.MustCompile(`[^\w #\n-]`)
	eachPage(t, func(t *testing.T, page, text string, _ []example) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, "x"), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Error(err)
			}
			linked, _ := os.ReadFile(target)
			headings := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(string(linked)), ""), " ", "-")
			if match[2] != "" && !strings.Contains(headings, "#-"+match[2]+"\n") {
				t.Errorf("%s has no heading %q", match[1], match[2])
			}
		}
	})
}
