//go:build clients && unix

package clients

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// timeLimit is how long a client may run.
const timeLimit = 3 * time.Minute

// process is a running client. It has a process group of its own, so that its servers end with it.
type process struct {
	p       *Project
	command *exec.Cmd
	stdin   io.WriteCloser
	stdout  *bufio.Reader
	stderr  string
	timer   *time.Timer
	lastID  int
}

func (p *Project) start(program string, args ...string) *process {
	p.t.Helper()
	command := p.Command(program, args...)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stderr, err := os.CreateTemp(p.Home, "stderr")
	check(p.t, err)
	defer stderr.Close()
	command.Stderr = stderr
	stdin, err := command.StdinPipe()
	check(p.t, err)
	stdout, err := command.StdoutPipe()
	check(p.t, err)
	check(p.t, command.Start())

	client := &process{p: p, command: command, stdin: stdin, stdout: bufio.NewReader(stdout), stderr: stderr.Name()}
	client.timer = time.AfterFunc(timeLimit, func() {
		client.kill()
		_ = stdout.Close()
	})
	p.t.Cleanup(func() { client.stop() })
	return client
}

func (c *process) kill() { _ = syscall.Kill(-c.command.Process.Pid, syscall.SIGKILL) }

// stop ends the client, and returns what it wrote to standard error.
func (c *process) stop() string {
	if c.command.ProcessState == nil {
		c.timer.Stop()
		c.kill()
		_ = c.command.Wait() // It was killed.
	}
	return c.p.Read(c.stderr)
}

// finish closes the client's input, waits for it to end, and returns what it printed. A failure is added to stderr.
func (c *process) finish() (stdout, stderr string) {
	c.p.t.Helper()
	_ = c.stdin.Close()
	output, _ := io.ReadAll(c.stdout)
	err := c.command.Wait()
	c.timer.Stop()
	c.kill()
	stderr = c.stop()
	if err != nil {
		stderr += fmt.Sprintf("\n%s failed: %v\n", c.command.Args[1], err)
	}
	return string(output), stderr
}

func (c *process) fail(format string, args ...any) {
	c.p.t.Helper()
	c.p.t.Fatalf("%s: %s\n%s", c.command.Args[1], fmt.Sprintf(format, args...), c.stop())
}

func (c *process) send(message any) { _, _ = fmt.Fprintln(c.stdin, encode(message)) }

// line returns the next line of output that starts with prefix.
func (c *process) line(prefix string) string {
	c.p.t.Helper()
	for {
		line, err := c.stdout.ReadString('\n')
		if err != nil {
			c.fail("ended early, or ran out of time: %v", err)
		}
		if strings.HasPrefix(line, prefix) {
			return line
		}
	}
}

// message is a JSON-RPC message from a client.
type message struct {
	ID                    json.RawMessage
	Method                string
	Params, Result, Error json.RawMessage
}

func (c *process) receive() (m message) {
	c.p.t.Helper()
	check(c.p.t, json.Unmarshal([]byte(c.line("{")), &m))
	return m
}

// rpc makes a JSON-RPC call, and passes to other each request and notification that comes before the answer.
func (c *process) rpc(method string, params object, result any, other func(message)) {
	c.p.t.Helper()
	c.lastID++
	c.send(object{"jsonrpc": "2.0", "id": c.lastID, "method": method, "params": params})
	m := c.receive()
	for ; m.Method != ""; m = c.receive() {
		other(m)
	}
	if m.Error != nil {
		c.fail("%s: %s", method, m.Error)
	}
	if result != nil {
		check(c.p.t, json.Unmarshal(m.Result, result))
	}
}
