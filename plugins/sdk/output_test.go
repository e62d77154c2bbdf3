package sdk

import (
	"errors"
	"reflect"
	"testing"

	"github.com/spf13/afero"
)

func TestWriteAndFsShareTheirFiles(t *testing.T) {
	out, item := NewOutput(), Item{Kit: "k", Kind: KindRule, Name: "r"}
	out.Write("bin/run", []byte("1"), item)
	out.Write("gone", nil)
	err := errors.Join(
		out.Fs().Chmod("bin/run", 0o755),
		out.Fs().Remove("gone"),
		afero.WriteFile(out.Fs(), "a", []byte("2"), 0o644),
	)
	out.Write("./late", []byte("3"))
	result, failure := out.Result()
	want := []File{
		{Path: "a", Data: []byte("2")},
		{Path: "bin/run", Data: []byte("1"), Executable: true, Items: []string{"k/rule.r"}},
		{Path: "late", Data: []byte("3")},
	}
	if err := errors.Join(err, failure); err != nil || !reflect.DeepEqual(result.Files, want) {
		t.Errorf("got %+v, %v", result.Files, err)
	}
}
