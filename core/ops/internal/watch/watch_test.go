package watch_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/ops/internal/watch"
	"github.com/kit/kit/core/workspace"
)

type scene struct {
	*testing.T
	w   *workspace.Workspace
	env map[string]string
}

func (s scene) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s scene) write(name, text string) {
	s.check(os.MkdirAll(filepath.Dir(s.w.Abs(name)), 0o755))
	s.check(os.WriteFile(s.w.Abs(name), []byte(text), 0o644))
}

// disguise changes a file's content, and neither its size nor its modification time.
func (s scene) disguise(name, text string) {
	info, err := os.Stat(s.w.Abs(name))
	s.check(err)
	s.write(name, text)
	s.check(os.Chtimes(s.w.Abs(name), info.ModTime(), info.ModTime()))
}

func (s scene) start() *watch.Watch { return watch.Start(s.w, s.w.Abs("program")) }

// watched is a workspace in which an activation has read kit/, missed two files, and written out/made.
func watched(t *testing.T) scene {
	s := scene{T: t, env: map[string]string{"MOVED": "here"}}
	machine := workspace.Machine{Open: diskfs.Open, Getenv: func(name string) string { return s.env[name] }}
	var err error
	s.w, err = workspace.Find(machine, t.TempDir())
	s.check(err)
	s.write("program", "one")
	s.write("kit/skills/a.md", "old")
	c := s.start()
	w := c.Workspace()
	files, diags := tree.Scan(w.FS, "kit", "kit")
	s.check(diags.Err())
	_, err = files.Sum()
	s.check(err)
	for _, name := range []string{"absent", "out/fact"} {
		_, err = (&paths.Resolver{FS: w.FS}).Resolve(name)
		s.check(err)
	}
	w.Machine.Getenv("MOVED")
	s.write("out/made", "new")
	made := apply.Change{Path: "out/made", New: tree.NewFile("", []byte("new"), false)}
	s.check(c.Save(&apply.Transaction{Changes: []apply.Change{made}}, time.Now(), []byte("memo")))
	return s
}

func TestTheMemoHoldsWhileNothingThatWasSeenChanges(t *testing.T) {
	s := watched(t)
	s.write("unrelated", "text")
	if memo := s.start().Memo(); string(memo) != "memo" {
		t.Errorf("got the memo %q", memo)
	}
}

func TestAnyChangeVoidsTheMemo(t *testing.T) {
	for name, change := range map[string]func(scene){
		"a disguised edit of an output": func(s scene) { s.disguise("out/made", "own") },
		"a disguised edit of a kit":     func(s scene) { s.disguise("kit/skills/a.md", "new") },
		"a new file in a kit":           func(s scene) { s.write("kit/skills/b.md", "") },
		"a new mode of a kit's folder":  func(s scene) { s.check(os.Chmod(s.w.Abs("kit"), 0o700)) },
		"a disguised new program":       func(s scene) { s.disguise("program", "two") },
		"a file that was absent":        func(s scene) { s.write("absent", "") },
		"a file in a folder just made":  func(s scene) { s.write("out/fact", "") },
		"a removed output":              func(s scene) { s.check(os.Remove(s.w.Abs("out/made"))) },
		"a new mode":                    func(s scene) { s.check(os.Chmod(s.w.Abs("out/made"), 0o755)) },
		"a changed variable":            func(s scene) { s.env["MOVED"] = "there" },
		"a damaged cache":               func(s scene) { s.write(".kit/local/watched", "{}\nnonsense") },
	} {
		t.Run(name, func(t *testing.T) {
			s := watched(t)
			change(s)
			if memo := s.start().Memo(); memo != nil {
				t.Error("the change is hidden")
			}
		})
	}
}

func TestOnlyUnchangedFilesKeepTheirDigest(t *testing.T) {
	s := watched(t)
	s.disguise("kit/skills/a.md", "new")
	sums := s.start().Workspace().FS.(tree.SumCache)
	if got := sums.KnownSum("kit/skills/a.md"); got != "" {
		t.Errorf("the edited file still has the digest %s", got)
	}
	if got := sums.KnownSum("out/made"); got != digest.Of([]byte("new")) {
		t.Errorf("the output has the digest %q", got)
	}
}

func TestAnEditJustAfterWritingIsNotTakenForKitsOwn(t *testing.T) {
	s := watched(t)
	c := s.start()
	c.Workspace()
	made := apply.Change{Path: "out/made", New: tree.NewFile("", []byte("kit"), false)}
	if c.Save(&apply.Transaction{Changes: []apply.Change{made}}, time.Now().Add(-time.Hour), []byte("memo")) == nil {
		t.Error("a file that is newer than the transaction was accepted")
	}
}
