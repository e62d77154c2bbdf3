package diskfs

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/spf13/afero"
)

func TestARenameWaitsForAFileThatIsOpen(t *testing.T) {
	dir := t.TempDir()
	fsys, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	open, err := os.Create(filepath.Join(dir, "settings"))
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(50*time.Millisecond, func() { open.Close() })
	err = Replace(fsys, "settings", 0o666, func(file afero.File) error {
		_, err := file.WriteString("new")
		return err
	})
	if got, _ := afero.ReadFile(fsys, "settings"); err != nil || string(got) != "new" {
		t.Errorf("the file holds %q, after %v", got, err)
	}
}
