package safety

import (
	"context"
	"maps"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/builtin"
)

func described(body string) string { return "---\ndescription: Does a thing.\n---\n" + body + "\n" }

// writeDemo writes version 1 or 2 of a kit. Between them a file becomes a folder, and a folder a file.
func writeDemo(w *opstest.World, version string) {
	w.Remove("../demo")
	server := "mcp \"docs\" { url = \"https://example.com/" + version + "\" }\n"
	w.Write("../demo/kit.hcl", "kit \"demo\" {\n name = \"Demo\"\n discover = true\n}\n"+server)
	w.Write("../demo/rules/brief.md", "Rule "+version+"\n", "../demo/skills/plan/SKILL.md", described("Plan."))
	if version == "1" {
		w.Write("../demo/skills/plan/a", "file", "../demo/skills/plan/b/c", "in a folder")
	} else {
		w.Write("../demo/skills/plan/a/c", "in a folder", "../demo/skills/plan/b", "file")
	}
}

// notes is the user's file of instructions, which is behind a link where there are links.
var notes = func() string {
	if system.IsWine() {
		return "AGENTS.md"
	}
	return "docs/notes.md"
}()

// usersProject has a file of each kind that kit shares, one of them private and one behind a link.
func usersProject(t opstest.T, dir string) *opstest.World {
	w := opstest.OnDisk(t, dir, builtin.All()...)
	w.Write(notes, "# Mine\r\nno last line end", ".codex/config.toml", "# mine\nmodel = \"m\"\n")
	w.Write(".gemini/settings.json", "{\n\t// mine\n\t\"theme\": 1,\n}\n")
	if notes != "AGENTS.md" {
		w.Link("AGENTS.md", notes)
	}
	w.Chmod(".codex/config.toml", 0o600)
	return w
}

type command func(context.Context, *ops.Manager) (*ops.Report, error)

// scenario is a command, with the project before it and after it.
type scenario struct {
	*opstest.World
	t        *testing.T
	command  command
	disk     disk
	old, new opstest.Tree
	// operations are those of an undisturbed run.
	operations []operation
}

// disk is what a scenario runs on.
type disk struct {
	// plain and mount are as in a tap, and folding ignores case.
	plain, folding bool
	mount          string
}

func update(ctx context.Context, m *ops.Manager) (*ops.Report, error) {
	return m.Update(ctx, nil, ops.Options{})
}

func deactivate(ctx context.Context, m *ops.Manager) (*ops.Report, error) {
	return m.Deactivate(ctx, nil, ops.Options{})
}

func installed(w *opstest.World) { w.Must(w.Install("../demo")) }

func active(w *opstest.World) {
	installed(w)
	w.Must(w.Activate("codex-local", "gemini"))
}

func outdated(w *opstest.World) {
	active(w)
	writeDemo(w, "2")
}

// respelled has a kit in which a folder and the file in it have changed their case, and another file its text too.
func respelled(w *opstest.World) {
	w.Remove("../demo/rules")
	installed(w)
	w.Must(w.Activate("codex-local"))
	w.Remove("../demo/skills/plan/a")
	w.Remove("../demo/skills/plan/b")
	w.Write("../demo/skills/plan/A", "new text", "../demo/skills/plan/B/C", "in a folder")
}

func eachScenario(t *testing.T, test func(*testing.T, *scenario)) {
	for _, c := range []struct {
		name    string
		prepare func(*opstest.World)
		command command
		disk    disk
	}{
		{"install", func(*opstest.World) {}, func(ctx context.Context, m *ops.Manager) (*ops.Report, error) {
			return m.Install(ctx, resolve.Request{Source: "../demo", Adapters: []string{"codex-local"}}, ops.Options{})
		}, disk{}},
		{"update", outdated, update, disk{}},
		{"update of a name's case", respelled, update, disk{folding: true}},
		{"activate by force", func(w *opstest.World) {
			installed(w)
			w.Write(".agents/skills/plan/a", "mine")
		}, func(ctx context.Context, m *ops.Manager) (*ops.Report, error) {
			return m.Activate(ctx, []string{"codex-local", "gemini"}, "", ops.Options{Force: true})
		}, disk{}},
		{"deactivate", active, deactivate, disk{}},
		{"deactivate with plain renames", active, deactivate, disk{plain: true}},
		{"uninstall", active, func(ctx context.Context, m *ops.Manager) (*ops.Report, error) {
			return m.Uninstall(ctx, "demo", ops.Options{})
		}, disk{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			// An update creates, replaces and removes.
			if c.name != "update" {
				system.SkipIfShort(t)
			}
			test(t, newScenario(t, c.prepare, c.command, c.disk))
		})
	}
}

func newScenario(t *testing.T, prepare func(*opstest.World), command command, disk disk) *scenario {
	// On one processor a command's operations come in the same order each time.
	processors := runtime.GOMAXPROCS(1)
	// The command runs hundreds of times, which is quicker with fewer collections.
	gcPercent := debug.SetGCPercent(800)
	t.Cleanup(func() {
		runtime.GOMAXPROCS(processors)
		debug.SetGCPercent(gcPercent)
	})
	disk.plain = disk.plain || runtime.GOOS == "windows"
	s := &scenario{World: usersProject(t, t.TempDir()), t: t, command: command, disk: disk}
	if disk.folding {
		s.Wrap = opstest.Folding
	}
	writeDemo(s.World, "1")
	prepare(s.World)
	s.old = s.Tree(".")
	s.Remove(".kit/local")
	s.Must(s.run(t.Context(), func(op operation) error {
		s.operations = append(s.operations, op)
		return nil
	}))
	s.new = s.Tree(".")
	if maps.Equal(s.old, s.new) {
		t.Fatal("the command changes nothing")
	}
	t.Logf("%d operations", len(s.operations))
	s.Restore(s.old)
	return s
}

func (s *scenario) tapped(before func(operation) error) *ops.Manager {
	below := s.Wrap
	tap := &tap{before: before, plain: s.disk.plain, mount: s.disk.mount}
	defer func() { s.Wrap = below }()
	s.Wrap = func(fsys afero.Fs) afero.Fs {
		if below != nil {
			fsys = below(fsys)
		}
		return tap.wrap(fsys)
	}
	return s.Kit()
}

func (s *scenario) run(ctx context.Context, before func(operation) error) (*ops.Report, error) {
	return s.command(ctx, s.tapped(before))
}

// wantWhole checks that the project is all new if the command succeeded, and otherwise all old.
// It then puts the old project back for the next run.
func (s *scenario) wantWhole(op operation, err error) {
	s.t.Helper()
	want := s.old
	if err == nil {
		want = s.new
	}
	if diff := want.Diff(s.Tree(".")); diff != "" {
		s.t.Fatalf("at %+v the command returned %v, and left:\n%s", op, err, diff)
	}
	if err == nil {
		s.Restore(s.old)
	}
	s.Remove(".kit/local")
}
