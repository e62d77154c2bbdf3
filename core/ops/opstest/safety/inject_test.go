package safety

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/e2e/platforms/system"
)

var errCrashed = errors.New("the process is gone")

// crashAt lets nothing happen from one operation on, which is all that a disk sees of a crash.
func crashAt(number int) func(operation) error {
	return func(op operation) error {
		if op.number >= number {
			return errCrashed
		}
		return nil
	}
}

// recoverWith does what each command that writes does first.
func recoverWith(m *ops.Manager) error {
	nothing := func() (*apply.Transaction, error) { return nil, nil }
	_, err := apply.Run(context.Background(), m.Workspace, m.Notify, nothing)
	return err
}

func (s *scenario) writes() []operation {
	return slices.DeleteFunc(slices.Clone(s.operations), func(op operation) bool { return !op.writes })
}

func TestErrorAtEveryOperation(t *testing.T) {
	eachScenario(t, func(t *testing.T, s *scenario) {
		for _, at := range system.Sample(s.operations) {
			var cause error = syscall.EACCES
			if at.writes {
				cause = syscall.ENOSPC
			}
			_, err := s.run(t.Context(), func(op operation) error {
				if op.number == at.number {
					return cause
				}
				return nil
			})
			if err != nil && !strings.Contains(err.Error(), cause.Error()) {
				t.Errorf("at %+v the cause is not named: %v", at, err)
			}
			s.wantWhole(at, err)
		}
	})
}

// A crash before a read leaves the same disk as one before the next write, so only writes are tried.
func TestCrashAtEveryWrite(t *testing.T) {
	eachScenario(t, func(t *testing.T, s *scenario) {
		for _, at := range system.Sample(s.writes()) {
			_, err := s.run(t.Context(), crashAt(at.number))
			_ = s.recoverUntil(at.number % 5) // it may get through, or crash as well
			s.Must(nil, recoverWith(s.Kit()))
			s.wantWhole(at, err)
		}
	})
}

// recoverUntil recovers, and crashes after some writes. Removing what is not there is no write.
func (s *scenario) recoverUntil(allowed int) error {
	return recoverWith(s.tapped(func(op operation) error {
		_, err := os.Lstat(s.Abs(op.path))
		exists := err == nil
		changesNothing := op.kind == "remove" && !exists || op.kind == "mkdir" && exists
		if op.writes && !changesNothing {
			allowed--
		}
		if allowed < 0 {
			return errCrashed
		}
		return nil
	}))
}

// The crash that leaves most to undo is the one at the last write.
func TestCrashAtEveryWriteOfRecovery(t *testing.T) {
	eachScenario(t, func(t *testing.T, s *scenario) {
		last := s.writes()[len(s.writes())-1]
		for allowed, finished := 0, false; !finished; allowed += system.Stride() {
			_, err := s.run(t.Context(), crashAt(last.number))
			if !apply.Unfinished(s.Kit().Workspace) {
				t.Fatalf("the crash at %+v left nothing to recover", last)
			}
			finished = s.recoverUntil(allowed) == nil
			s.Must(nil, recoverWith(s.Kit()))
			s.wantWhole(operation{number: allowed, kind: "write of the recovery"}, err)
		}
	})
}

func TestInterruptAtEveryWrite(t *testing.T) {
	eachScenario(t, func(t *testing.T, s *scenario) {
		undone, writes := 0, system.Sample(s.writes())
		for _, at := range writes {
			ctx, interrupt := context.WithCancel(t.Context())
			_, err := s.run(ctx, func(op operation) error {
				if op.number == at.number {
					interrupt()
				}
				return nil
			})
			interrupt()
			if err != nil && strings.Contains(err.Error(), "interrupted: nothing was changed") {
				undone++
			}
			s.wantWhole(at, err)
		}
		// The last write removes the journal, and by then it is too late to stop.
		if undone < len(writes)-1 {
			t.Errorf("%d of %d interrupts were heeded", undone, len(writes))
		}
	})
}

// A save is tried before each operation on the file, and before each rename. With plain renames, one moment cannot
// be made safe and is left out: the one between kit's last look at a file and its rename.
func TestSaveDuringACommandIsKept(t *testing.T) {
	eachScenario(t, func(t *testing.T, s *scenario) {
		for _, at := range system.Sample(s.operations) {
			for _, name := range []string{notes, ".kit/workspace.hcl"} {
				_, exists := s.old[name]
				if !exists || at.path != name && at.from == "" || s.disk.plain && at.path == name && at.writes {
					continue
				}
				saved := "# saved just now\n"
				if strings.Contains(s.old[name].Text, "\r\n") {
					saved = "# saved just now\r\n"
				}
				_, err := s.run(t.Context(), func(op operation) error {
					if op.number == at.number {
						s.Write(name, saved+s.Read(name))
					}
					return nil
				})
				if err != nil || !strings.HasPrefix(s.Read(name), saved) {
					t.Fatalf("after a save at %+v the command returned %v, and %s holds:\n%s",
						at, err, name, s.Read(name))
				}
				s.Edit(name, saved, "")
				s.wantWhole(at, nil)
			}
		}
	})
}

// crashed returns a project in which an activation got as far as it can without finishing.
func crashed(t *testing.T) *opstest.World {
	s := &scenario{World: usersProject(t, t.TempDir())}
	writeDemo(s.World, "1")
	s.Must(s.Install("../demo"))
	gone := false
	_, err := s.tapped(func(op operation) error {
		if op.kind == "remove" && op.path == ".kit/local/journal" {
			gone = true
		}
		if gone {
			return errCrashed
		}
		return nil
	}).Activate(t.Context(), nil, "codex-local", ops.Options{})
	if err == nil {
		t.Fatal("the activation did not crash")
	}
	return s.World
}

func TestWorkAfterACrashSurvivesRecovery(t *testing.T) {
	w := crashed(t)
	w.Write(notes, "rewritten", ".agents/skills/plan/a", "edited", ".agents/skills/plan/b/mine", "added")
	w.Remove(".codex/config.toml")
	w.Remove(".kit/local/lock")
	w.Must(nil, recoverWith(w.Kit()))
	for name, want := range map[string]string{
		notes: "rewritten", ".agents/skills/plan/a": "edited", ".agents/skills/plan/b/mine": "added",
		".codex/config.toml": opstest.Absent, ".agents/skills/plan/SKILL.md": opstest.Absent,
	} {
		if got := w.Read(name); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	if backups := w.Tree(".kit/local/backups").String(); !strings.Contains(backups, "no last line end") {
		t.Errorf("the earlier text is not among the backups:\n%s", backups)
	}
}

func TestReadersDoNotTrustAnUnfinishedWorkspace(t *testing.T) {
	_, err := crashed(t).Kit().Status(t.Context(), "")
	if err == nil || !strings.Contains(err.Error(), "was interrupted") {
		t.Errorf("status returned %v", err)
	}
}

func TestDamagedJournalOverwritesNothing(t *testing.T) {
	for name, damage := range map[string]func(header, rest string) string{
		"zeros": func(header, rest string) string { return header + "\n" + strings.Repeat("\x00", len(rest)) },
		"short": func(header, _ string) string { return header + "\n" },
		"empty": func(string, string) string { return "" },
	} {
		w := crashed(t)
		header, rest, _ := strings.Cut(w.Read(".kit/local/journal"), "\n")
		w.Write(".kit/local/journal", damage(header, rest))
		if _, err := w.Activate(); err == nil || !strings.Contains(err.Error(), "journal is damaged") {
			t.Errorf("%s: activate returned %v", name, err)
		}
		text, config := w.Read(notes), w.Read(".codex/config.toml")
		if !strings.HasPrefix(text, "# Mine") || !strings.HasPrefix(config, "# mine") {
			t.Errorf("%s: the user's text is gone:\n%s", name, w.Tree(".", ".kit"))
		}
	}
}

// Windows allows a path 260 characters, of which staging must not take many.
func TestTemporaryNamesAreShort(t *testing.T) {
	eachScenario(t, func(t *testing.T, s *scenario) {
		for _, op := range s.operations {
			for name := range strings.SplitSeq(op.path, "/") {
				if op.writes && len(name) > len("20060102-150405-abcdef") {
					t.Errorf("%+v", op)
				}
			}
		}
	})
}
