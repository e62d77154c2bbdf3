// Package program builds kit for the tests that run it.
package program

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Path is the built program, once [Main] has run. Nothing else is in its folder.
var Path string

// Root returns the folder of the module.
func Root() string { return root }

// root is looked for at the start, since a test may leave its package's folder.
var root = func() string {
	dir, _ := os.Getwd() // Without one, no test finds its files.
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// Main builds kit, runs a package's tests and removes the program. Call it from TestMain.
// Where Go is not at hand, KIT_TEST_PROGRAM names a program that is built already.
func Main(m *testing.M) {
	Path = os.Getenv("KIT_TEST_PROGRAM")
	if Path != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "kit-bin")
	if err == nil {
		defer os.RemoveAll(dir)
		err = build(dir)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func build(dir string) error {
	Path = filepath.Join(dir, "kit")
	if runtime.GOOS == "windows" {
		Path += ".exe"
	}
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", Path, "./cmd/kit")
	cmd.Dir = Root()
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("build kit: %w\n%s", err, out)
	}
	return nil
}
