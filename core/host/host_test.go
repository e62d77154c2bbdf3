package host

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kit/kit/plugins/sdk"
)

func TestBuiltInAdaptersShareOneProcessAndFailAlone(t *testing.T) {
	h, _ := setup(t)
	var opening sync.WaitGroup
	for range 8 {
		opening.Go(func() { _, _ = h.Open(t.Context(), "good") })
	}
	opening.Wait()

	_, err := project(t, h, "panics")
	wantError(t, err, `adapter "panics" failed: panic: boom`, "fakes_test.go")
	_, err = h.Open(t.Context(), "undescribed")
	wantError(t, err, `adapter "undescribed" did not start`)
	h.processes[""].deadlines.project = 50 * time.Millisecond
	_, err = project(t, h, "hangs")
	wantError(t, err, `adapter "hangs" failed: no answer in time: the limit is 50ms`)

	h.processes[""].deadlines.project = time.Minute
	_, err = project(t, h, "good")
	check(t, err)
	if len(h.processes) != 1 {
		t.Errorf("%d processes were started", len(h.processes))
	}
}

func TestFailingCallsNameTheirCause(t *testing.T) {
	for name, want := range map[string][]string{
		"crashes": {`adapter "crashes" failed: it crashed (exit status 7)`, "last words"},
		"fails":   {`adapter "fails" failed: no such model`},
		"huge":    {`adapter "huge" failed: the limit for a request or a reply is 256 MiB`},
		"escapes": {`adapter "escapes" asked for output that kit refuses: "../outside"`},
	} {
		t.Run(name, func(t *testing.T) {
			h, _ := setup(t, name)
			_, err := project(t, h, name)
			wantError(t, err, want...)
			if strings.Contains(fmt.Sprint(err), "\x1b") {
				t.Errorf("the adapter's escape sequence reaches the terminal: %q", err)
			}
		})
	}
}

func TestFailingStartsNameTheirCause(t *testing.T) {
	const announce = "#!/bin/sh\nprintf '%s|unix|%%s/socket|grpc\\n' \"$PLUGIN_UNIX_SOCKET_DIR\"; read line\n"
	for name, test := range map[string]struct{ script, want string }{
		"exits": {"#!/bin/sh\necho 'no licence' >&2; exit 4\n",
			"it ended before the handshake (exit status 4): It printed:\nno licence"},
		"usage":   {"#!/bin/sh\necho 'usage: tool'\n", "It printed:\nusage: tool"},
		"garbage": {"\x00\x01", "exec format error"},
		"newer": {fmt.Sprintf(announce, "1|21"),
			`adapter "newer" speaks version 21 of the protocol, and this kit speaks version 1: Upgrade kit`},
		"older": {fmt.Sprintf(announce, "1|0"),
			"version 0 of the protocol, and this kit speaks version 1: Upgrade the adapter"},
		"no-socket": {fmt.Sprintf(announce, "1|1"), "no such file or directory"},
		"elsewhere": {"#!/bin/sh\necho \"1|1|unix|$0.socket|grpc\"; read line\n",
			"must use a socket in $PLUGIN_UNIX_SOCKET_DIR"},
	} {
		t.Run(name, func(t *testing.T) {
			h, bin := setup(t)
			script(t, bin, Prefix+name, test.script)
			_, err := h.Open(t.Context(), name)
			wantError(t, err, `adapter "`+name+`"`, test.want)
		})
	}
}

func TestDescriptionsAreChecked(t *testing.T) {
	h, _ := setup(t, "misnamed", "nosy")
	_, err := h.Open(t.Context(), "misnamed")
	wantError(t, err, `describes ["other"]`)
	_, err = h.Open(t.Context(), "nosy")
	wantError(t, err, `it asks about "../secret"`)
}

func TestStartHasADeadline(t *testing.T) {
	h, _ := setup(t, "silent")
	h.deadlines.start = 100 * time.Millisecond
	_, err := h.Open(t.Context(), "silent")
	wantError(t, err, `adapter "silent" did not start: no answer in time: the limit is 100ms`)
}

func TestCloseEndsAStartThatTheCallerGaveUpOn(t *testing.T) {
	h, _ := setup(t, "silent")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := h.Open(ctx, "silent")
	wantError(t, err, "context canceled")
}

func TestPrintingDoesNoHarm(t *testing.T) {
	h, _ := setup(t, "noisy")
	_, err := project(t, h, "noisy")
	check(t, err)
	if kept := len(open(t, h, "noisy").process.child.printed.String()); kept > 3*keptBytes {
		t.Errorf("%d printed bytes are kept", kept)
	}
}

// isOfWindows matches the variables that Go and Wine give to each program.
var isOfWindows = regexp.MustCompile(`(?i)^(SystemRoot|SystemDrive|PROCESSOR_ARCHITECTURE|WINE.*)$`)

func TestAdaptersGetNoneOfTheEnvironment(t *testing.T) {
	h, _ := setup(t, "third")
	t.Setenv("SECRET_TOKEN", "hunter2")
	for _, name := range []string{"good", "third"} {
		result, err := project(t, h, name)
		check(t, err)
		for entry := range strings.SplitSeq(string(result.Files[0].Data), "\x00") {
			variable, _, _ := strings.Cut(entry, "=")
			isKits := strings.HasPrefix(variable, "PLUGIN_") || variable == "KIT_ADAPTER" || variable == "GOCOVERDIR"
			if !isKits && !isOfWindows.MatchString(variable) {
				t.Errorf("%s sees %s", name, entry)
			}
		}
	}
}

func TestAnyTemporaryFolderWorks(t *testing.T) {
	long := filepath.Join(t.TempDir(), strings.Repeat("long", 40))
	check(t, os.Mkdir(long, 0o755))
	for _, dir := range []string{long, "/no/such/folder", "relative"} {
		h, _ := setup(t)
		t.Setenv("TMPDIR", dir)
		_, err := project(t, h, "good")
		check(t, err)
	}
}

func TestNothingOutlivesAKilledKit(t *testing.T) {
	adapters := []string{"good", "third"}
	if runtime.GOOS == "linux" {
		adapters = append(adapters, "deaf")
	}
	setup(t, adapters...)
	t.Setenv("ADAPTERS", strings.Join(adapters, " "))
	kit := exec.Command(self(t), "kit")
	_, err := kit.StdinPipe()
	check(t, err)
	stdout, err := kit.StdoutPipe()
	check(t, err)
	check(t, kit.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	check(t, err)
	check(t, kit.Process.Kill())
	_ = kit.Wait()
	for id := range strings.FieldsSeq(line) {
		pid, err := strconv.Atoi(id)
		check(t, err)
		wantEnded(t, pid)
	}
}

func TestOptionalCallsNeedTheirCapability(t *testing.T) {
	h, _ := setup(t)
	adapter := open(t, h, "good")
	_, err := adapter.DecodeHook(t.Context(), sdk.HookInput{})
	wantError(t, err, `adapter "good" does not support hooks`)
	if findings, err := adapter.Diagnose(t.Context(), &sdk.Exam{}); findings != nil || err != nil {
		t.Errorf("got %v, %v", findings, err)
	}
}

func bundle(items, itemBytes int) *sdk.Request {
	request := &sdk.Request{Scope: sdk.ScopeProject}
	for i := range items {
		item := sdk.Item{Kit: "large", Name: fmt.Sprint("item-", i), Description: strings.Repeat("d", 150)}
		if i%3 == 0 {
			agent := sdk.Agent{Item: item, Body: strings.Repeat("b", 3*itemBytes), Tools: []string{"Read"}}
			request.Agents = append(request.Agents, agent)
		} else {
			skill := sdk.Skill{Item: item, Folder: sdk.Ref(item.Name), Files: []string{"SKILL.md"}}
			request.Skills = append(request.Skills, skill)
		}
	}
	return request
}

func TestRequestsMayPassGRPCsDefaultLimit(t *testing.T) {
	h, _ := setup(t)
	result, err := open(t, h, "copier").Project(t.Context(), bundle(1, 2<<20))
	check(t, err)
	if got := len(result.Files[0].Data); got != 6<<20 {
		t.Errorf("got %d bytes", got)
	}
}

// BenchmarkActivation times launch, five calls at once and shutdown.
func BenchmarkActivation(b *testing.B) {
	for _, items := range []int{0, 2300} {
		b.Run(fmt.Sprint(items, "-items"), func(b *testing.B) {
			request := bundle(items, 750)
			for b.Loop() {
				h := New(Options{Self: []string{self(b), "serve"}, Builtins: []string{"copier"}})
				adapter := open(b, h, "copier")
				var calls sync.WaitGroup
				for range 5 {
					calls.Go(func() {
						if _, err := adapter.Project(b.Context(), request); err != nil {
							b.Error(err)
						}
					})
				}
				calls.Wait()
				h.Close()
			}
		})
	}
}
