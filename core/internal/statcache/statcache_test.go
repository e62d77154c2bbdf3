package statcache

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/spf13/afero"
)

func TestACacheIsReadBackWholeOrNotAtAll(t *testing.T) {
	fsys, name := afero.NewOsFs(), filepath.Join(t.TempDir(), "cache")
	info, err := os.Stat(filepath.Dir(name))
	if err != nil || SignatureOf(filepath.Dir(name), info).Changed == 0 {
		t.Fatalf("this system tells no change time: %v", err)
	}
	saved := &Cache{Note: []byte("note"), Entries: []Entry{
		{Path: "folder", Signature: SignatureOf(filepath.Dir(name), info), Listed: true},
		{Path: "file", Signature: Signature{Mode: 0o644, Size: 3}, Sum: "\x00\xff"},
	}}
	if err := saved.Save(fsys, name); err != nil {
		t.Fatal(err)
	}
	if got := Load(fsys, name); !reflect.DeepEqual(got, saved) {
		t.Errorf("got %+v, want %+v", got, saved)
	}
	data, _ := os.ReadFile(name)
	for size := range len(data) {
		if err := os.WriteFile(name, data[:size], 0o600); err != nil || Load(fsys, name) != nil {
			t.Fatalf("a cache that was cut to %d bytes was read: %v", size, err)
		}
	}
}
