package safety

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/kit/kit/core/author/reformat"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/e2e/platforms/system"
)

// needExchange skips a test of a save in the instant before a rename, which a plain rename cannot keep.
func needExchange(t *testing.T) {
	t.Helper()
	system.SkipOnWindows(t, "exchange of two files in one step")
}

func activate(ctx context.Context, m *ops.Manager) (*ops.Report, error) {
	return m.Activate(ctx, []string{"codex-local"}, "", ops.Options{})
}

func (op operation) moves(name string) bool {
	return op.from != "" && (op.from == name || op.path == name)
}

// saves returns a tap that does one thing before each of the first moves of a file.
func saves(name string, steps ...func()) func(operation) error {
	return func(op operation) error {
		if op.moves(name) && len(steps) > 0 {
			steps[0]()
			steps = steps[1:]
		}
		return nil
	}
}

func (s *scenario) appends(name, text string) func() {
	return func() { s.Write(name, s.Read(name)+text) }
}

func (s *scenario) writesAs(name, text string) func() { return func() { s.Write(name, text) } }

func (s *scenario) wantText(name, want string) {
	s.t.Helper()
	if got := s.Read(name); got != want {
		s.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func plainNotes(w *opstest.World) {
	w.Write(notes, "# Mine\n")
	installed(w)
}

func activeNotes(w *opstest.World) {
	plainNotes(w)
	w.Must(w.Activate("codex-local"))
}

// The first line lands on the old file just before the exchange, and the second on kit's before it is swapped back.
func TestAppendsAroundAnExchangeAreKept(t *testing.T) {
	needExchange(t)
	s := newScenario(t, plainNotes, activate, disk{})
	s.Must(s.run(t.Context(), saves(notes, s.appends(notes, "one\n"), s.appends(notes, "two\n"))))
	s.Must(s.Deactivate())
	s.wantText(notes, "# Mine\none\ntwo\n")
}

func TestTheLaterOfTwoSavesWinsAndTheEarlierIsBackedUp(t *testing.T) {
	needExchange(t)
	s := newScenario(t, plainNotes, activate, disk{})
	report := s.Must(s.run(t.Context(), saves(notes, s.writesAs(notes, "first\n"), s.writesAs(notes, "second\n"))))
	s.Must(s.Deactivate())
	s.wantText(notes, "second\n")
	backups := s.Tree(".kit/local/backups").String()
	if !strings.Contains(backups, "first\n") || !strings.Contains(report.Diagnostics.Error(), "could not be put back") {
		t.Errorf("kit says %v, and the backups are:\n%s", report.Diagnostics, backups)
	}
}

func TestAnEditorsOlderBufferIsNotTakenForAnAppend(t *testing.T) {
	needExchange(t)
	s := newScenario(t, activeNotes, deactivate, disk{})
	buffer := s.Read(notes) + "typed\n"
	s.Must(s.run(t.Context(), saves(notes, s.appends(notes, "one\n"), s.writesAs(notes, buffer))))
	if got := s.Read(notes); strings.Contains(got, "kit:begin") || !strings.HasSuffix(got, "typed\n") {
		t.Errorf("the file holds %q", got)
	}
}

func TestAFileThatWasJustSavedIsNotRemoved(t *testing.T) {
	const name = ".agents/skills/plan/a"
	s := newScenario(t, active, deactivate, disk{})
	s.Must(s.run(t.Context(), saves(name, s.writesAs(name, "mine"))))
	s.wantText(name, "mine")
}

func TestAFileThatJustAppearedIsNotReplaced(t *testing.T) {
	needExchange(t)
	s := newScenario(t, func(w *opstest.World) { w.Remove("AGENTS.md"); installed(w) }, activate, disk{})
	s.Must(s.run(t.Context(), saves("AGENTS.md", s.writesAs("AGENTS.md", "mine\n"))))
	s.Must(s.Deactivate())
	s.wantText("AGENTS.md", "mine\n")
}

// The command fails at its last write, and a file is saved just before the undoing moves it.
func TestASaveDuringAnUndoIsKept(t *testing.T) {
	needExchange(t)
	created, replaced := ".agents/skills/plan/a", notes
	for name, want := range map[string]string{created: "filemore\n", replaced: "# Mine\nmore\n"} {
		s := newScenario(t, plainNotes, activate, disk{})
		last := s.writes()[len(s.writes())-1]
		save := saves(name, s.appends(name, "more\n"))
		_, err := s.run(t.Context(), func(op operation) error {
			switch {
			case op.number == last.number:
				return syscall.ENOSPC
			case op.number > last.number:
				return save(op)
			}
			return nil
		})
		if err == nil {
			t.Fatal("the command did not fail")
		}
		s.wantText(name, want)
	}
}

// From the move on, the displaced file is the only copy of the save.
func TestACrashKeepsADisplacedSave(t *testing.T) {
	needExchange(t)
	for _, name := range []string{notes, ".agents/skills/plan/a"} {
		s := newScenario(t, activeNotes, deactivate, disk{})
		saved := "saved\n" + s.Read(name)
		for allowed, crashed := 1, true; crashed; allowed += system.Stride() {
			left, moved := allowed, false
			_, err := s.run(t.Context(), func(op operation) error {
				if !moved && op.moves(name) {
					s.Write(name, saved)
					moved = true
				}
				if moved && op.writes {
					left--
				}
				if left < 0 {
					return errCrashed
				}
				return nil
			})
			crashed = err != nil
			_ = s.recoverUntil(allowed % 7) // it may get through, or crash as well
			s.Must(nil, recoverWith(s.Kit()))
			if got := s.Read(name); crashed && got != saved || !strings.HasPrefix(got, "saved\n") {
				t.Fatalf("after a crash %d writes on, %s holds %q", allowed, name, got)
			}
			s.Restore(s.old)
		}
	}
}

func TestNoTemporaryCopyCanBeCommitted(t *testing.T) {
	const secret = "tok-4711"
	prepare := func(w *opstest.World) {
		w.Write(".gitignore", "/.codex/config.toml\n/.agents/skills/plan/a\n")
		w.Write(".codex/config.toml", "# "+secret+"\n", ".agents/skills/plan/a", secret)
		installed(w)
	}
	s := newScenario(t, prepare, func(ctx context.Context, m *ops.Manager) (*ops.Report, error) {
		return m.Activate(ctx, []string{"codex-local"}, "", ops.Options{Force: true})
	}, disk{})
	gitDir := t.TempDir()
	git := func(args ...string) (string, error) {
		cmd := exec.Command("git", append([]string{"--git-dir", gitDir, "--work-tree", s.Project}, args...)...)
		cmd.Dir, cmd.Env = s.Project, []string{"HOME=" + gitDir, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	if out, err := git("init"); err != nil {
		t.Fatal(out, err)
	}
	// A fault at the last write makes the undoing part of the test.
	last := s.writes()[len(s.writes())-1]
	copies := 0
	_, err := s.run(t.Context(), func(op operation) error {
		if op.number == last.number {
			return syscall.ENOSPC
		}
		if !op.writes {
			return nil
		}
		for name, entry := range s.Tree(".") {
			if !strings.Contains(entry.Text, secret) || s.old[name].Text != "" {
				continue
			}
			copies++
			if out, err := git("check-ignore", name); err != nil {
				t.Errorf("before %+v git would add %s: %s", op, name, out)
			}
		}
		return nil
	})
	if err == nil || copies == 0 {
		t.Errorf("the command returned %v, and %d copies were seen", err, copies)
	}
}

func TestOutputOnAnotherFilesystem(t *testing.T) {
	for _, command := range []command{update, deactivate} {
		want := newScenario(t, outdated, command, disk{}).new
		s := newScenario(t, outdated, command, disk{mount: ".agents/skills"})
		if diff := want.Diff(s.new); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAJournalCannotPointItsScratchFolderElsewhere(t *testing.T) {
	w := usersProject(t, t.TempDir())
	w.Write(".kit/local/journal", `{"format": 2, "token": "0", "steps": [{"path": "a", "new": "1"}]}`+"\n")
	w.Link(".kit-0", "docs")
	if err := recoverWith(w.Kit()); err == nil || w.Read(notes) == opstest.Absent {
		t.Errorf("recovery returned %v, and left:\n%s", err, w.Tree("."))
	}
}

func TestTemporariesOfAFormat1JournalAreRemoved(t *testing.T) {
	w := usersProject(t, t.TempDir())
	w.Write("docs/mine", "")
	before := w.Tree(".")
	const journal = `{"format":1,"token":"0a","new_dirs":["new"],"steps":[{"path":"docs/b","new":"1"}]}`
	w.Write(".kit/local/journal", journal+"\n", "docs/.kit-0a-f0", "half", ".kit-0a-d0/c", "half")
	w.Must(nil, recoverWith(w.Kit()))
	if diff := before.Diff(w.Tree(".")); diff != "" {
		t.Error(diff)
	}
}

func TestFmtKeepsASave(t *testing.T) {
	needExchange(t)
	w := opstest.OnDisk(t, t.TempDir())
	w.Write("kit.hcl", "a=1\n")
	fsys, err := diskfs.Open(w.Project)
	w.Must(nil, err)
	s := &scenario{World: w, t: t}
	tap := &tap{before: saves("kit.hcl", s.appends("kit.hcl", "b=2\n"), s.appends("kit.hcl", "c=3\n"))}
	_, err = reformat.Kit(tap.wrap(fsys), ".", false)
	w.Must(nil, err)
	s.wantText("kit.hcl", "a = 1\nb = 2\nc = 3\n")
	if tree := w.Tree("."); len(tree) != 1 {
		t.Errorf("it left:\n%s", tree)
	}
}
