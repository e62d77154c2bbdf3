// Package system lets a test run on each system, or be skipped with what the system lacks.
package system

import (
	"os"
	"os/exec"
	"runtime"
	"testing"
)

// IsWine reports whether the tests run under Wine.
func IsWine() bool { return os.Getenv("WINEDATADIR") != "" }

// Need skips a test if a program is not on the PATH.
func Need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip("there is no " + program)
	}
}

// SkipOnWindows skips a test of something that Windows does not have.
func SkipOnWindows(t testing.TB, lack string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no " + lack)
	}
}

// SkipUnderWine skips a test of something that Windows has, and Wine does not.
func SkipUnderWine(t testing.TB, lack string) {
	t.Helper()
	if IsWine() {
		t.Skip("Wine has no " + lack)
	}
}

// Symlink makes a symbolic link. Wine says that it has made one, and does nothing.
func Symlink(t testing.TB, target, link string) {
	t.Helper()
	SkipUnderWine(t, "symbolic links")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
}
