package merges

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/e2e/platforms/system"
)

const (
	recordFile = ".kit/activation.json"
	lockFile   = ".kit/lock.json"
	allItems   = "63"
)

// activated returns a project with the kit "a" in two clients.
func activated(t *testing.T) project {
	p := newProject(t)
	p.Write("AGENTS.md", "# Mine\n\nOne\nTwo\n")
	p.Must(p.Install(writeKit(p.World, "a", allItems)))
	p.Must(p.Activate("codex-local", "cursor"))
	p.commit()
	return p
}

// diverge commits each piece of work on its own branch, and stays on ours.
func (p project) diverge(ours, theirs func()) {
	p.git("checkout", "-q", "-b", "theirs")
	theirs()
	p.commit()
	p.git("checkout", "-q", "main")
	ours()
	p.commit()
}

func (p project) conflict(args ...string) {
	p.t.Helper()
	if out, clean := p.tryGit(args...); clean {
		p.t.Fatalf("git saw no conflict:\n%s", out)
	}
}

func (p project) addKit(id string) func() {
	return func() { p.Must(p.Install(writeKit(p.World, id, allItems))) }
}

func (p project) dropCursor() { p.Must(p.Deactivate("cursor")) }

func (p project) wantSettled() {
	p.t.Helper()
	if report := p.Must(p.activate(ops.Options{})); len(report.Diagnostics) > 0 {
		p.t.Errorf("kit says: %v", report.Diagnostics)
	}
	if status, err := p.kit().Status(p.t.Context(), ""); err != nil || status.Refused() {
		p.t.Errorf("the status is %+v, %v", status, err)
	}
}

func (p project) wantRefusal(phrase string) {
	p.t.Helper()
	before := p.Tree(".")
	if _, err := p.activate(ops.Options{}); err == nil || !strings.Contains(err.Error(), phrase) {
		p.t.Fatalf("the error is %v, want %q", err, phrase)
	}
	p.wantTree(before)
}

func (p project) wantTree(want opstest.Tree) {
	p.t.Helper()
	if diff := want.Diff(p.Tree(".")); diff != "" {
		p.t.Errorf("the files differ:\n%s", diff)
	}
}

func (p project) wantIn(file, phrase string) {
	p.t.Helper()
	if !strings.Contains(p.Read(file), phrase) {
		p.t.Errorf("%s lacks %q:\n%s", file, phrase, p.Read(file))
	}
}

// breakGit puts a git that always fails first on PATH, until the test ends.
func (p project) breakGit() {
	p.Write("../bin/git.cmd", "@echo fatal: out of order 1>&2\r\n@exit /b 128\r\n")
	p.Write("../bin/git", "#!/bin/sh\necho 'fatal: out of order' >&2\nexit 128\n")
	p.Chmod("../bin/git", 0o755)
	p.t.Setenv("PATH", p.Abs("../bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

func TestEveryWayToTheSameMergeEndsAlike(t *testing.T) {
	want := activated(t)
	want.dropCursor()
	want.addKit("c")()
	for name, merge := range map[string]func(project){
		"a merge": func(p project) { p.conflict("merge", "theirs") },
		"our record taken": func(p project) {
			p.conflict("merge", "theirs")
			p.git("checkout", "HEAD", "--", recordFile)
		},
		"their record taken": func(p project) {
			p.conflict("merge", "theirs")
			p.git("checkout", "theirs", "--", recordFile)
		},
		"a later commit": func(p project) {
			p.conflict("merge", "theirs")
			p.commit()
			p.commit()
		},
		"a stash": func(p project) {
			p.git("checkout", "-q", "--detach", "main^")
			p.git("cherry-pick", "-n", "theirs")
			p.git("stash", "-q")
			p.git("checkout", "-q", "main")
			p.conflict("stash", "pop")
		},
	} {
		t.Run(name, func(t *testing.T) {
			if name != "a merge" {
				system.SkipIfShort(t)
			}
			p := activated(t)
			p.diverge(p.addKit("c"), p.dropCursor)
			merge(p)
			p.wantSettled()
			p.wantTree(want.Tree("."))
		})
	}
}

func TestEditsOutliveTheSettling(t *testing.T) {
	const skill = ".agents/skills/a-more/SKILL.md"
	p := activated(t)
	p.diverge(p.addKit("c"), func() {
		p.addKit("b")()
		p.Edit(skill, "these items have\n", "")
	})
	p.conflict("merge", "theirs")
	edited := p.Read(skill)
	p.Edit("AGENTS.md", "One\n", "")
	p.Edit(".codex/config.toml", "[", "# Written after the merge.\n[")
	p.Must(p.activate(ops.Options{}))
	p.wantIn(skill, edited)
	p.wantIn("AGENTS.md", "# Mine\n\nTwo\n")
	p.wantIn(".codex/config.toml", "# Written after the merge.\n")
}

func TestCheckoutWithCRLFKeepsItsLineEnds(t *testing.T) {
	p := activated(t)
	p.diverge(p.addKit("c"), func() {
		p.addKit("b")()
		p.Edit("AGENTS.md", "Two", "Three")
	})
	p.git("config", "core.autocrlf", "true")
	p.Remove("AGENTS.md")
	p.git("checkout", "--", "AGENTS.md")
	p.conflict("merge", "theirs")
	p.wantSettled()
	p.Must(p.kit().Deactivate(t.Context(), nil, ops.Options{}))
	if got := p.Read("AGENTS.md"); got != "# Mine\r\n\r\nOne\r\nThree\r\n" {
		t.Errorf("AGENTS.md holds %q", got)
	}
}

func TestFailureOfGitIsNoAnswer(t *testing.T) {
	for file, ours := range map[string]func(project){
		workspaceFile: func(p project) { p.Must(p.Activate("gemini")) },
		recordFile:    func(p project) { p.addKit("c")() },
	} {
		t.Run(file, func(t *testing.T) {
			p := activated(t)
			p.diverge(func() { ours(p) }, p.dropCursor)
			p.conflict("merge", "theirs")
			p.wantIn(file, "<<<<<<<")
			p.breakGit()
			p.wantRefusal("out of order")
		})
	}
}

func TestWithoutAMergeGitIsNotAsked(t *testing.T) {
	p := activated(t)
	p.Remove(".cursor")
	p.breakGit()
	if _, err := p.kit().Status(t.Context(), ""); err != nil {
		t.Error(err)
	}
}

func TestWithoutTheAncestorNoAdapterComesBack(t *testing.T) {
	p := activated(t)
	p.diverge(func() { p.Must(p.Activate("gemini")) }, p.dropCursor)
	p.conflict("merge", "theirs")
	p.Remove(".git")
	p.wantRefusal("cannot tell what one added from what the other removed")
}

func TestWithoutTheBranchesTheRecordStillOpens(t *testing.T) {
	p := activated(t)
	p.diverge(p.addKit("c"), p.dropCursor)
	p.conflict("merge", "theirs")
	p.Remove(".git")
	p.wantSettled()
	for name, entry := range p.Tree(".", ".kit") {
		if strings.HasPrefix(name, ".cursor/") && strings.Contains(entry.Text, "serve") {
			t.Errorf("%s still has a server", name)
		}
	}
}

func TestAdviceForADamagedFileWorks(t *testing.T) {
	for file, command := range map[string]string{recordFile: "activate", lockFile: "install"} {
		t.Run(file, func(t *testing.T) {
			p := activated(t)
			// Without the record, files that are as kit would write them count as the user's, and lose their marks.
			const marks = ".gitattributes"
			want := p.Tree(".", recordFile, marks)
			p.Write(file, p.Read(file)[:100])
			p.wantRefusal("delete it and run `kit " + command + " --force`")
			p.Remove(file)
			if command == "install" {
				p.Must(p.kit().Restore(t.Context(), ops.Options{Force: true}))
			} else {
				p.Must(p.activate(ops.Options{Force: true}))
			}
			p.wantSettled()
			if diff := want.Diff(p.Tree(".", recordFile, marks)); diff != "" {
				t.Errorf("the files differ:\n%s", diff)
			}
		})
	}
}

// format lays out kit's files as a formatter would.
func (p project) format() {
	for _, file := range []string{recordFile, lockFile} {
		var text bytes.Buffer
		if err := json.Indent(&text, []byte(p.Read(file)), "", "\t"); err != nil {
			p.t.Fatal(err)
		}
		p.Write(file, text.String())
	}
	spaced := strings.NewReplacer(" -->\n", " -->\n\n", "\n<!-- kit:end", "\n\n<!-- kit:end")
	p.Write("AGENTS.md", spaced.Replace(p.Read("AGENTS.md")))
}

func TestFormattedFilesOpenAndMerge(t *testing.T) {
	p := activated(t)
	p.format()
	if status, err := p.kit().Status(t.Context(), ""); err != nil || status.Refused() {
		t.Fatalf("the status is %+v, %v", status, err)
	}
	p.commit()
	p.diverge(func() {
		p.addKit("c")()
		p.format()
	}, func() {
		p.addKit("b")()
		p.format()
	})
	p.conflict("merge", "theirs")
	p.wantSettled()
	p.Must(p.kit().Deactivate(t.Context(), nil, ops.Options{}))
	left := p.Tree(".", ".kit")
	if len(left) != 1 || strings.TrimSpace(left["AGENTS.md"].Text) != "# Mine\n\nOne\nTwo" {
		t.Errorf("deactivation leaves:\n%s", left)
	}
}

func TestSharedFileThatGitMovesToAnotherClientIsWrittenAnew(t *testing.T) {
	const onlyAgentAndCommand, onlyHook = "4", "16"
	start := func() project {
		p := newProject(t)
		p.Must(p.Install(writeKit(p.World, "a", onlyAgentAndCommand)))
		p.Must(p.Activate("codex-local"))
		p.commit()
		return p
	}
	swap := func(p project) {
		p.Must(p.Deactivate("codex-local"))
		p.Must(p.Activate("cursor"))
	}
	addHook := func(p project) { p.Must(p.Install(writeKit(p.World, "h", onlyHook))) }
	want := start()
	swap(want)
	addHook(want)

	p := start()
	p.diverge(func() { addHook(p) }, func() { swap(p) })
	p.conflict("merge", "theirs")
	p.wantIn(".cursor/hooks.json", `"Stop"`) // This is how Codex spells the event.
	p.wantSettled()
	p.wantTree(want.Tree("."))
}

func TestMergeThatLeavesNoAdapterSaysSoAndEndsAsADeactivation(t *testing.T) {
	want := activated(t)
	want.addKit("c")()
	want.Must(want.Deactivate())

	p := activated(t)
	p.diverge(p.addKit("c"), func() { p.Must(p.Deactivate()) })
	p.conflict("merge", "theirs")
	report := p.Must(p.activate(ops.Options{}))
	if said := report.Diagnostics; report.Refused() || len(said) != 1 ||
		!strings.Contains(said.Error(), "no adapter is active now") ||
		!strings.Contains(said[0].Fix, "kit activate --adapter NAME") {
		t.Errorf("kit says: %v", said)
	}
	p.wantTree(want.Tree("."))
	got, wanted := p.Must(p.activate(ops.Options{Check: true})), want.Must(want.activate(ops.Options{Check: true}))
	if got.Refused() != wanted.Refused() || !reflect.DeepEqual(got.Files, wanted.Files) {
		t.Errorf("--check finds %v, and after a deactivation %v", got.Files, wanted.Files)
	}
}
