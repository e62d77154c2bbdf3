package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kit/kit/e2e/program"
)

// The script's program holds a named pipe open, so the pipe's end shows that the program has ended.
func TestAnEvalLeavesNothingBehind(t *testing.T) {
	const holds = `exec sh -c 'exec 3>"$0"; echo started >&3; sleep 600 >/dev/null 2>&1 END' $KIT_TEST_DIR/../pipe`
	for name, test := range map[string]struct {
		end, want   string
		interrupted bool
	}{
		"after it passes": {end: "&", want: "1 passed"},
		"after Ctrl-C":    {end: "& wait", want: "interrupted", interrupted: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := &reader{T: t, dir: t.TempDir()}
			r.write("demo/kit.hcl", "kit \"demo\" { name = \"Demo\" }\neval \"a\" { path = \"a.txtar\" }\n")
			r.write("demo/a.txtar", strings.Replace(holds, "END", test.end, 1))
			check := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			path := filepath.Join(r.dir, "pipe")
			check(syscall.Mkfifo(path, 0o600))
			pipe, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
			check(err)
			defer pipe.Close()
			check(pipe.SetReadDeadline(time.Now().Add(time.Minute)))
			// A pipe with no writer reads as ended, so the test is one until the program has started.
			writer, err := os.OpenFile(path, os.O_WRONLY, 0)
			check(err)

			var out strings.Builder
			temp := t.TempDir()
			cmd := exec.CommandContext(t.Context(), program.Path, "test", "demo")
			cmd.Dir = r.dir
			cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.dir, "TMPDIR=" + temp}
			cmd.Stdout, cmd.Stderr = &out, &out
			check(cmd.Start())
			_, err = bufio.NewReader(pipe).ReadString('\n')
			check(err)
			check(writer.Close())
			if test.interrupted {
				check(cmd.Process.Signal(os.Interrupt))
			}
			err = cmd.Wait()
			if (err != nil) != test.interrupted || !strings.Contains(out.String(), test.want) {
				t.Errorf("kit test: %v\n%s", err, &out)
			}
			if _, err := io.ReadAll(pipe); err != nil {
				t.Errorf("the script's program still runs: %v", err)
			}
			if left, _ := os.ReadDir(temp); len(left) > 0 {
				t.Errorf("temporary files are left: %v", left)
			}
		})
	}
}
