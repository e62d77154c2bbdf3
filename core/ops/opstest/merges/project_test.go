package merges

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/clients"
)

func TestMain(m *testing.M) {
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "GIT_") {
			_ = os.Unsetenv(name) // It fails only for a name that is not valid.
		}
	}
	for name, value := range map[string]string{
		"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.DevNull,
		"GIT_EDITOR": "true", "XDG_CONFIG_HOME": os.DevNull,
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		_ = os.Setenv(name, value)
	}
	os.Exit(m.Run())
}

// project is a repository in which people run kit.
type project struct {
	*opstest.World
	t *testing.T
}

func newProject(t *testing.T) project {
	p := project{opstest.OnDisk(t, t.TempDir(), builtin.All()...), t}
	p.git("init", "-q", "-b", "main", "--template=")
	p.Write(".git/config", p.Read(".git/config")+"[maintenance]\nauto = false\n")
	return p
}

// kit returns a manager that may ask git.
func (p project) kit() *ops.Manager {
	m := p.Kit()
	m.Workspace.Machine.Git = true
	m.Workspace.Machine.Lstat = os.Lstat
	return m
}

func (p project) activate(options ops.Options) (*ops.Report, error) {
	return p.kit().Activate(p.t.Context(), nil, "claude-code", options)
}

// tryGit reports whether git succeeded.
func (p project) tryGit(args ...string) (string, bool) {
	cmd := exec.Command("git", args...)
	cmd.Dir = p.Project
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

func (p project) git(args ...string) {
	p.t.Helper()
	if out, ok := p.tryGit(args...); !ok {
		p.t.Fatalf("git %s:\n%s", args, out)
	}
}

func (p project) commit() {
	p.t.Helper()
	p.git("add", "-A")
	p.git("commit", "-q", "--allow-empty", "-m", "A change")
}

// branch is one person's work.
type branch struct {
	project
	wishes
	name   string
	random *rand.Rand
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (b *branch) install(id string) {
	b.t.Helper()
	request := resolve.Request{Source: writeKit(b.World, id, b.wishes["kit "+id]), Vars: b.vars(id)}
	b.Must(b.Kit().Install(b.t.Context(), request, ops.Options{}))
}

// newVersion returns a random version for writeKit. Each of the six bits that choose an item is set three times in
// four, and the two bits above them vary the items' text.
func (b *branch) newVersion() string {
	return fmt.Sprint((b.random.IntN(64) | b.random.IntN(64)) + 64*b.random.IntN(4))
}

// step runs one random command, and reports whether it was one that could be run.
func (b *branch) step(command string) bool {
	id := oneOf(b.random, "a", "b", "c")
	adapter := oneOf(b.random, append(clients.Names(), "claude-code", "codex-local", "cursor")...)
	installed, active := b.wishes["kit "+id] != "", b.named("adapter")
	switch {
	case command == "install" && !installed:
		b.wishes["kit "+id] = b.newVersion()
		b.install(id)
	case command == "uninstall" && installed:
		b.forget(id)
		b.Must(b.Uninstall(id))
	case command == "update" && installed:
		b.wishes["kit "+id] = b.newVersion()
		writeKit(b.World, id, b.wishes["kit "+id])
		b.Must(b.Kit().Update(b.t.Context(), []string{id}, ops.Options{}))
	case command == "variable" && installed:
		b.wishes["var "+id+" "+oneOf(b.random, "x", "y")] = b.name
		b.install(id)
	case command == "activate" && len(b.named("kit")) > 0 && !slices.Contains(active, adapter):
		b.wishes["adapter "+adapter] = "on"
		b.Must(b.Activate(adapter))
	case command == "deactivate" && slices.Contains(active, adapter):
		delete(b.wishes, "adapter "+adapter)
		b.Must(b.Deactivate(adapter))
	case command == "deactivate all" && len(active) > 0:
		maps.DeleteFunc(b.wishes, func(subject, _ string) bool { return strings.HasPrefix(subject, "adapter ") })
		b.Must(b.Deactivate())
	case command == "edit" && len(b.named("text")) > 0:
		word := oneOf(b.random, b.named("text")...)
		file, number, _ := strings.Cut(word, " ")
		b.Edit(file, b.wishes["text "+word], b.name+"-word"+number)
		b.wishes["text "+word] = b.name + "-word" + number
	default:
		return false
	}
	b.t.Logf("%s: %s: %v", b.name, command, b.wishes)
	return true
}

// run runs one of these commands. It gives up where none of them can be run.
func (b *branch) run(commands ...string) {
	for range 50 {
		ran := b.step(oneOf(b.random, commands...))
		if ran {
			return
		}
	}
}

// fork does some random work on a branch from here, and commits it.
func (b *branch) fork(name string) *branch {
	next := &branch{project: b.project, wishes: maps.Clone(b.wishes), name: name, random: b.random}
	b.git("checkout", "-q", "-b", name, "main")
	for range oneOf(b.random, 1, 2, 2, 3) {
		next.run("install", "install", "uninstall", "update", "variable", "activate", "activate",
			"deactivate", "deactivate", "deactivate", "deactivate all", "edit", "edit")
	}
	b.commit()
	return next
}
