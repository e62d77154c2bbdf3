// Package system lets a test run on each system, or be skipped with what the system lacks.
package system

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// IsWine reports whether the tests run under Wine.
func IsWine() bool { return os.Getenv("WINEDATADIR") != "" }

// Environment returns the variables of a user who has an empty home, and the folder bin first on the PATH.
func Environment(home, bin string) []string {
	variables := []string{
		"HOME=" + filepath.ToSlash(home), "PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	if runtime.GOOS == "windows" {
		variables = append(variables, "USERPROFILE="+home, "APPDATA="+filepath.Join(home, "AppData", "Roaming"),
			"TMP="+os.TempDir(), "PATHEXT="+os.Getenv("PATHEXT"))
	}
	return variables
}

// Need skips a test if a program is not on the PATH.
func Need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("there is no %s", program)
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
