package proc

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/sdk"
)

func TestRunPassesEverythingOn(t *testing.T) {
	var out, errs bytes.Buffer
	dir := t.TempDir()
	result, err := Run(t.Context(), Command{
		Shell: `cat; echo "$GREETING" >&2; : >made; exit 4`, Dir: dir, Env: []string{"GREETING=hello"},
		Stdin: strings.NewReader("input"), Stdout: &out, Stderr: &errs, Tether: true,
	})
	_, missing := os.Stat(dir + "/made")
	if err != nil || missing != nil || result.Status != 4 || out.String() != "input" || errs.String() != "hello\n" {
		t.Errorf("got %+v, %v, %v, %q, %q", result, err, missing, &out, &errs)
	}
}

func TestStatuses(t *testing.T) {
	system.SkipOnWindows(t, "signals")
	for want, c := range map[int]Command{
		NotFound:      {Argv: []string{"no-such-program"}},
		NotExecutable: {Argv: []string{os.DevNull}},
		137:           {Shell: "kill -9 $$"},
	} {
		if result, _ := Run(t.Context(), c); result.Status != want {
			t.Errorf("%+v: status %d, want %d", c, result.Status, want)
		}
	}
}

// stubborn prints a line once it has a child that ignores SIGTERM. The pipe ends only when both are gone.
const stubborn = `trap '' TERM; sleep 600 & echo ready; wait`

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	return r, w
}

func awaitEnd(t *testing.T, r, w *os.File) {
	w.Close()
	_ = r.SetReadDeadline(time.Now().Add(30 * time.Second))
	if _, err := io.ReadAll(r); err != nil {
		t.Errorf("a process outlived the command: %v", err)
	}
}

func TestTimeoutEndsTheGroup(t *testing.T) {
	r, w := pipe(t)
	result, err := Run(t.Context(), Command{Shell: stubborn, Stdout: w, Timeout: 200 * time.Millisecond})
	if err != nil || !result.TimedOut || result.OK() {
		t.Errorf("got %+v, %v", result, err)
	}
	awaitEnd(t, r, w)
}

func TestCancelIsNoTimeout(t *testing.T) {
	r, w := pipe(t)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = r.Read(make([]byte, 16))
		cancel()
	}()
	result, err := Run(ctx, Command{Shell: stubborn, Stdout: w})
	if !errors.Is(err, context.Canceled) || result.TimedOut {
		t.Errorf("got %+v, %v", result, err)
	}
	awaitEnd(t, r, w)
}

func TestTetherOutlivesKit(t *testing.T) {
	if os.Getenv("PLAY_KIT") != "" {
		const line = "sleep 600 & sleep 1; kill -9 $PPID; wait"
		_, _ = Run(t.Context(), Command{Shell: line, Stdout: os.Stdout, Tether: true})
		return
	}
	r, w := pipe(t)
	kit := exec.Command(os.Args[0], "-test.run=TestTetherOutlivesKit")
	kit.Env, kit.Stdout = append(os.Environ(), "PLAY_KIT=1"), w
	if err := kit.Run(); err == nil {
		t.Error("the stand-in for kit was not killed")
	}
	awaitEnd(t, r, w)
}

func TestReferenceStaysOneWord(t *testing.T) {
	const root = `/a b/it's "$(x)" *`
	for _, around := range [][2]string{
		{"", "/x"}, {`"`, `/x"`}, {"'", "/x'"}, {`"$(printf %s `, `/x)"`}, {`"$(printf %s '`, `/x')"`},
	} {
		var out bytes.Buffer
		const start = "# it's a comment\nprintf '<%s>' "
		line := Line(sdk.Value{{Text: start + around[0]}, {Env: "ROOT"}, {Text: around[1]}})
		_, err := Run(t.Context(), Command{Shell: line, Env: []string{"ROOT=" + root}, Stdout: &out})
		if err != nil || out.String() != "<"+root+"/x>" {
			t.Errorf("%s printed %s, %v", line, &out, err)
		}
	}
}

func TestOutputHasBothStreamsInOrder(t *testing.T) {
	var out bytes.Buffer
	result, err := Run(t.Context(), Command{Shell: `echo one; echo two >&2; echo three`, Output: &out})
	if err != nil || !result.OK() || out.String() != "one\ntwo\nthree\n" {
		t.Errorf("%+v, %v, %q", result, err, &out)
	}
}

func TestProgramLeftBehindIsNeitherAwaitedNorKilled(t *testing.T) {
	system.SkipOnWindows(t, "named pipes among its files")
	dir := t.TempDir()
	if out, err := exec.Command("mkfifo", dir+"/go", dir+"/done").CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	// It writes more than a pipe holds, and only once Run has returned.
	const line = `(read -r _ <go; head -c 1000000 /dev/zero; echo $? >done) & echo started; exit 3`
	var out bytes.Buffer
	result, err := Run(t.Context(), Command{Shell: line, Dir: dir, Output: &out, Tether: true})
	if err != nil || result.Status != 3 || out.String() != "started\n" {
		t.Errorf("%+v, %v, %q", result, err, &out)
	}
	if err := os.WriteFile(dir+"/go", []byte("\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if status, err := os.ReadFile(dir + "/done"); string(status) != "0\n" {
		t.Errorf("its later write ended with status %q: %v", status, err)
	}
}
