//go:build unix

package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/kit/kit/e2e/program"
)

func TestHomeUnderAFolderThatCannotBeListed(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	// Another user could not enter the folder of t.TempDir.
	top, err := os.MkdirTemp("", "kit-homes") //nolint:usetesting // see above
	check(err)
	t.Cleanup(func() {
		check(os.Chmod(top, 0o700))
		check(os.RemoveAll(top))
	})
	home, kit := filepath.Join(top, "home"), filepath.Join(top, "kit")
	check(os.Mkdir(home, 0o700))
	check(exec.Command("install", "-m", "755", program.Path, kit).Run())
	var user syscall.SysProcAttr
	if os.Getuid() == 0 {
		// Root may list any folder, so kit runs as another user.
		const nobody = 65534
		user.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		if errors.Is(os.Chown(home, nobody, nobody), syscall.EINVAL) {
			t.Skip("this namespace has no user but root")
		}
	}
	check(os.Chmod(top, 0o311))
	run := func(name string, args ...string) (string, error) {
		cmd := exec.Command(name, args...)
		cmd.Dir = home
		cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
		cmd.SysProcAttr = &user
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	succeed := func(args ...string) {
		t.Helper()
		if out, err := run(kit, append(args, "--global")...); err != nil {
			t.Fatalf("kit %s: %v\n%s", args, err, out)
		}
	}
	if _, err := run("ls", top); err == nil {
		t.Fatal("the folder above the home can be listed")
	}

	succeed("install", "builder", "--adapter", "codex-local")
	_, err = os.Stat(filepath.Join(home, ".agents", "skills"))
	check(err)
	succeed("status")
	succeed("deactivate")
	if _, err := os.Stat(filepath.Join(home, ".agents")); err == nil {
		t.Error("the output is still there")
	}

	check(os.Mkdir(filepath.Join(home, ".agents"), 0o755))
	check(os.Symlink(top, filepath.Join(home, ".agents", "skills")))
	out, err := run(kit, "activate", "--global", "--adapter", "codex-local")
	if err == nil || !strings.Contains(out, "where kit does not write") {
		t.Errorf("a link out of the home gave %v:\n%s", err, out)
	}
}
