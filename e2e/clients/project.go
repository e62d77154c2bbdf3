//go:build clients && unix

package clients

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Project is a git repository with a scratch home, in which every client talks to one scripted model.
type Project struct {
	Dir, Home string
	// Bin is a folder on PATH for a test's own programs.
	Bin string
	// StartDir is where programs start. It is Dir unless a test changes it.
	StartDir string
	// Env is the whole environment of each program, but for PATH.
	Env []string
	// WithoutKit takes kit off PATH.
	WithoutKit bool
	// Sandbox has Codex run commands in its workspace-write sandbox.
	Sandbox bool

	*model
	t testing.TB
}

// NewProject returns an empty project. Any client of [All] that is started with
// its [Project.Command], also by kit, trusts the folder and reaches the model.
func NewProject(t testing.TB) *Project {
	t.Helper()
	return NewProjectFor(t, All()...)
}

// NewProjectFor is [NewProject] for other clients.
func NewProjectFor(t testing.TB, clients ...*Client) *Project {
	t.Helper()
	// Not t.TempDir, whose long names overflow socket paths.
	root, err := os.MkdirTemp("", "kit")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	root, err = filepath.EvalSymlinks(root)
	check(t, err)

	p := &Project{Dir: root + "/project", Home: root + "/home", Bin: root + "/bin", t: t}
	p.model = &model{clients: clients}
	p.StartDir = p.Dir
	for _, dir := range []string{p.Dir, p.Home, p.Bin, root + "/tmp"} {
		check(t, os.Mkdir(dir, 0o755))
	}
	p.Env = []string{
		"HOME=" + p.Home, "TMPDIR=" + root + "/tmp", "LANG=C.UTF-8", "TERM=dumb", "NO_COLOR=1",
		// Cloud libraries would otherwise look for a metadata service.
		"METADATA_SERVER_DETECTION=none", "AWS_EC2_METADATA_DISABLED=true",
	}
	server := httptest.NewServer(p.model)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	for _, client := range p.clients {
		client.configure(p, server.URL+"/"+client.Name)
	}
	p.Must("git", "init", "--quiet")
	return p
}

// Command returns a command with the project's environment. The program is looked up on the project's PATH.
func (p *Project) Command(program string, args ...string) *exec.Cmd {
	path := []string{p.Bin}
	if !p.WithoutKit {
		path = append(path, os.Getenv(binVariable))
	}
	for _, client := range p.clients {
		path = append(path, client.binFolder())
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		// A kit that the developer has installed is not the one under test.
		if _, err := os.Stat(filepath.Join(dir, "kit")); err != nil {
			path = append(path, dir)
		}
	}
	command := exec.Command("/usr/bin/env", append([]string{program}, args...)...)
	command.Dir = p.StartDir
	command.Env = append([]string{"PATH=" + strings.Join(path, ":"), "PWD=" + p.StartDir}, p.Env...)
	return command
}

// Must runs a program, fails the test unless it succeeds, and returns all that it printed.
func (p *Project) Must(program string, args ...string) string {
	p.t.Helper()
	output, err := p.Command(program, args...).CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, output)
	}
	return string(output)
}

// Kit is [Project.Must] for kit.
func (p *Project) Kit(args ...string) string {
	p.t.Helper()
	return p.Must("kit", args...)
}

func (p *Project) resolve(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Dir, name)
}

// Write creates a file and its folders. A relative name is in the project, and a script is made executable.
func (p *Project) Write(name, text string) {
	p.t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	check(p.t, os.MkdirAll(filepath.Dir(p.resolve(name)), 0o755))
	check(p.t, os.WriteFile(p.resolve(name), []byte(text), mode))
}

// Read returns a file's text, or "" if there is no such file.
func (p *Project) Read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(p.resolve(name))
	if !os.IsNotExist(err) {
		check(p.t, err)
	}
	return string(data)
}

// begin readies the model for a turn, and returns the prompt.
func (p *Project) begin(turn Turn) string {
	if turn.Before != nil {
		turn.Before()
	}
	p.Script(turn.Steps...)
	return turn.Prompt
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// object is a JSON object to send.
type object = map[string]any

func encode(value any) string {
	data, err := textcodec.JSON(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
