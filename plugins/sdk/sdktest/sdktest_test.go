package sdktest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/sdktest"
)

type recorder struct{ failures []string }

func (*recorder) Helper() {}
func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}
func (r *recorder) Fatalf(format string, args ...any) { r.Errorf(format, args...) }

func TestGoldenSeesEveryKindOfChange(t *testing.T) {
	result := func() *sdk.Result {
		return &sdk.Result{
			Files:   []sdk.File{{Path: "a/b.md", Data: []byte("b\n")}, {Path: "empty"}},
			Copies:  []sdk.Copy{{Path: "skills/x", Source: "demo/skills/x"}},
			Blocks:  []sdk.Block{{Path: "AGENTS.md", Name: "demo", Text: "rule\n"}},
			Entries: []sdk.Entry{{Path: "c.json", Format: sdk.JSON, Key: []string{"k"}, Value: []byte("1")}},
			Losses:  []sdk.Loss{{Item: "demo/agent.a", What: "tools", Why: "none"}},
		}
	}
	dir := filepath.Join(t.TempDir(), "testdata", "golden")
	t.Setenv("UPDATE_GOLDEN", "1")
	sdktest.Golden(t, dir, &sdk.Result{Files: []sdk.File{{Path: "stale"}}})
	sdktest.Golden(t, dir, result())
	t.Setenv("UPDATE_GOLDEN", "")
	sdktest.Golden(t, dir, result())

	for file, change := range map[string]func(*sdk.Result){
		"a/b.md":           func(r *sdk.Result) { r.Files[0].Data = []byte("c\n") },
		"empty":            func(r *sdk.Result) { r.Files = r.Files[:1] },
		"new":              func(r *sdk.Result) { r.Files = append(r.Files, sdk.File{Path: "new"}) },
		"EXECUTABLE":       func(r *sdk.Result) { r.Files[0].Executable = true },
		"skills/x.copy":    func(r *sdk.Result) { r.Copies[0].Source = "other" },
		"AGENTS.md.blocks": func(r *sdk.Result) { r.Blocks[0].Text = "other" },
		"c.json.entries":   func(r *sdk.Result) { r.Entries[0].Default = true },
		"LOSSES":           func(r *sdk.Result) { r.Losses = nil },
		"SHARED":           func(r *sdk.Result) { r.Shared = []string{"demo/skill.x"} },
	} {
		changed, got := result(), &recorder{}
		change(changed)
		sdktest.Golden(got, dir, changed)
		if len(got.failures) != 1 || !strings.HasPrefix(got.failures[0], file+" is") {
			t.Errorf("%s: got %q", file, got.failures)
		}
	}
}

func TestUpdateSparesFoldersOutsideTestdata(t *testing.T) {
	dir, got := t.TempDir(), &recorder{}
	source := filepath.Join(dir, "main.go")
	if err := os.WriteFile(source, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv("UPDATE_GOLDEN", "1")
	sdktest.Golden(got, dir, &sdk.Result{})
	if _, err := os.Stat(source); err != nil || len(got.failures) != 1 {
		t.Errorf("got %v and %q", err, got.failures)
	}
}
