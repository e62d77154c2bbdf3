package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/wire"
)

// roles are what the test binary does, in place of testing, when that is its last argument.
var roles = map[string]func(){
	"serve": func() { sdk.Serve(fake("good"), fake("panics"), fake("hangs"), fake("undescribed"), fake("copier")) },
	"kit":   actAsKit,
}

// TestMain also makes the test binary a third-party adapter, under the name kit-adapter-NAME.
func TestMain(m *testing.M) {
	if role, ok := roles[os.Args[len(os.Args)-1]]; ok {
		role()
		os.Exit(0)
	}
	name, ok := nameOf(filepath.Base(os.Args[0]))
	if !ok {
		os.Exit(m.Run())
	}
	switch name {
	case "noisy":
		fmt.Print("a | banner\n" + strings.Repeat("x", 1<<20) + " and no line end, 1")
	case "deaf":
		// It watches a pipe that never ends, and not its lifeline.
		endless, writer, _ := os.Pipe()
		defer writer.Close()
		defer os.Stdin.Close()
		os.Stdin = endless
	case "silent":
		time.Sleep(time.Hour)
	case "misnamed":
		name = "other"
	}
	sdk.Serve(fake(name))
}

// actAsKit starts adapters, prints their process ids, and waits to be killed.
func actAsKit() {
	h := New(Options{Self: []string{os.Args[0], "serve"}, Builtins: []string{"good"}})
	for _, name := range strings.Fields(os.Getenv("ADAPTERS")) {
		adapter, err := h.Open(context.Background(), name)
		if err != nil {
			panic(err)
		}
		fmt.Print(adapter.process.child.ID(), " ")
	}
	fmt.Println()
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// fake is an adapter that behaves as its name says.
type fake string

func (f fake) Describe() sdk.Description {
	d := sdk.Description{Name: string(f), Version: "1.0.0"}
	switch f {
	case "undescribed":
		panic("no description")
	case "nosy":
		d.Facts = []sdk.FactQuery{{Scope: sdk.ScopeProject, Path: "../secret", Text: true}}
	}
	return d
}

func (f fake) Project(req *sdk.Request, out *sdk.Output) error {
	switch f {
	case "panics":
		panic("boom")
	case "fails":
		fmt.Println("\x1b[2Jsome context")
		return errors.New("no such model")
	case "crashes":
		fmt.Fprintln(os.Stderr, "last words")
		os.Exit(7)
	case "hangs":
		time.Sleep(time.Hour)
	case "noisy":
		fmt.Print(strings.Repeat("chatter\n", 1<<17))
	case "huge":
		text := strings.Repeat("x", 1<<20)
		for range wire.MaxMessage>>20 + 1 {
			out.Block("huge.md", "kit", text)
		}
	case "escapes":
		out.Block("../outside", "kit", "text")
	case "spawns":
		grandchild := exec.Command("/bin/sleep", "3600")
		grandchild.Stdout, grandchild.Stderr = os.Stderr, os.Stderr
		if err := grandchild.Start(); err != nil {
			return err
		}
		out.Write("pid", fmt.Append(nil, grandchild.Process.Pid))
	case "copier":
		copyAll(req, out)
		return nil
	}
	out.Write("z-environment", []byte(strings.Join(os.Environ(), "\x00")))
	return nil
}

func copyAll(req *sdk.Request, out *sdk.Output) {
	for _, skill := range req.Skills {
		out.Copy("skills/"+skill.Name, skill.Folder, skill.Item)
	}
	for _, agent := range req.Agents {
		out.Write("agents/"+agent.Name+".md", []byte(agent.Body), agent.Item)
	}
}

func self(t testing.TB) string {
	t.Helper()
	executable, err := os.Executable()
	check(t, err)
	return executable
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("want an error with %q, got %v", text, err)
		}
	}
}

// setup returns a host, and the only folder on PATH, which holds the named fakes. When the
// test ends, the host must have left no process and nothing in the temporary folder.
func setup(t testing.TB, names ...string) (*Host, string) {
	t.Helper()
	bin := t.TempDir()
	for _, name := range names {
		place(t, fileOf(bin, name))
	}
	h := New(Options{
		Self: []string{self(t), "serve"}, Builtins: []string{"copier", "good", "hangs", "panics", "undescribed"},
		Home: t.TempDir(), Workspace: t.TempDir(),
	})
	temp, err := os.MkdirTemp(socketParent(), "kit-test")
	check(t, err)
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	t.Setenv("PATH", bin)
	t.Cleanup(func() {
		processes := h.processes
		h.Close()
		for _, p := range processes {
			if p.child.cmd.Process != nil && p.child.cmd.ProcessState == nil {
				t.Errorf("%s is still running", p.child.Name())
			}
		}
		if err := os.Remove(temp); err != nil {
			t.Errorf("a socket or its folder is left: %v", err)
		}
	})
	return h, bin
}

// fileOf returns the path of an adapter's program in a folder.
func fileOf(dir, name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(dir, Prefix+name)
}

// place gives the test binary another name.
func place(t testing.TB, file string) {
	t.Helper()
	if runtime.GOOS != "windows" {
		check(t, os.Symlink(self(t), file))
		return
	}
	content, err := os.ReadFile(self(t))
	check(t, err)
	check(t, os.WriteFile(file, content, 0o755))
}

func script(t *testing.T, dir, name, text string) string {
	t.Helper()
	system.SkipOnWindows(t, "adapters that are shell scripts")
	return write(t, filepath.Join(dir, name), text)
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o755))
	return path
}

func open(t testing.TB, h *Host, name string) *Adapter {
	t.Helper()
	adapter, err := h.Open(t.Context(), name)
	check(t, err)
	return adapter
}

func project(t *testing.T, h *Host, name string) (*sdk.Result, error) {
	t.Helper()
	return open(t, h, name).Project(t.Context(), &sdk.Request{Scope: sdk.ScopeProject})
}

// running does not count an orphan that has ended and waits to be collected.
func running(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	if runtime.GOOS == "windows" {
		return true
	}
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return process.Signal(syscall.Signal(0)) == nil && !strings.Contains(string(stat), ") Z ")
}

func wantEnded(t *testing.T, pid int) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); running(pid); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			if process, err := os.FindProcess(pid); err == nil {
				_ = process.Kill()
			}
			t.Fatalf("process %d is still running", pid)
		}
	}
}
