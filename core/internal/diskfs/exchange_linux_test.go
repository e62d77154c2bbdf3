package diskfs_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/diskfs"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestMovesStayInsideTheFolder(t *testing.T) {
	dir := t.TempDir()
	inside, outside := filepath.Join(dir, "inside"), filepath.Join(dir, "theirs")
	check(t, os.Mkdir(inside, 0o755), os.WriteFile(outside, []byte("theirs"), 0o644))
	fsys, err := diskfs.Open(inside)
	check(t, err, os.Symlink("..", filepath.Join(inside, "up")))
	check(t, afero.WriteFile(fsys, "a", []byte("a"), 0o644), afero.WriteFile(fsys, "b", []byte("b"), 0o644))
	for _, name := range []string{"../theirs", "up/theirs", "..", outside} {
		if diskfs.Exchange(fsys, "a", name) == nil || diskfs.RenameNew(fsys, name, "c") == nil {
			t.Errorf("%s was moved", name)
		}
	}
	if err := diskfs.RenameNew(fsys, "a", "b"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a rename onto a file returned %v", err)
	}
	check(t, diskfs.Exchange(fsys, "a", "b"))
	if text, _ := afero.ReadFile(fsys, "a"); string(text) != "b" {
		t.Errorf("after the exchange, a holds %q", text)
	}
}

// The clock is a fake one, so the writer is sure to be slower than a look and quicker than kit's patience.
func TestAwaitWritersSeesASlowSave(t *testing.T) {
	fsys, err := diskfs.Open(t.TempDir())
	check(t, err)
	file, err := fsys.Create("a")
	check(t, err)
	synctest.Test(t, func(t *testing.T) {
		time.AfterFunc(10*time.Millisecond, func() {
			_, _ = file.WriteString("late") // the text is checked below
			_ = file.Close()
		})
		diskfs.AwaitWriters(fsys, "a")
		if text, _ := afero.ReadFile(fsys, "a"); string(text) != "late" {
			t.Errorf("the file holds %q", text)
		}
	})
}
