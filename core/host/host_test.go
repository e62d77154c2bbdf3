package host

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/kit/kit/plugins/sdk"
)

// fake is an adapter whose Project is given.
type fake struct {
	name    string
	project func(*sdk.Request, *sdk.Output) error
}

func (f fake) Describe() sdk.Description                       { return sdk.Description{Name: f.name} }
func (f fake) Project(req *sdk.Request, out *sdk.Output) error { return f.project(req, out) }

func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] == "serve" {
		sdk.Serve(
			fake{"good", func(_ *sdk.Request, out *sdk.Output) error { out.Write("a/b.md", []byte("b")); return nil }},
			fake{"panics", func(*sdk.Request, *sdk.Output) error { panic(errors.New("boom")) }},
		)
	}
	os.Exit(m.Run())
}

func TestPanicFailsOneCall(t *testing.T) {
	self, _ := os.Executable()
	h := New(Options{Self: []string{self, "serve"}, Builtins: []string{"good", "panics"}})
	defer h.Close()
	bad, err := h.Open(t.Context(), "panics")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := bad.Project(t.Context(), &sdk.Request{}); err == nil || !strings.Contains(err.Error(), `adapter "panics" failed: panic: boom`) {
		t.Errorf("got %v", err)
	}
	good, err := h.Open(t.Context(), "good")
	if err != nil {
		t.Fatal(err)
	}
	if result, err := good.Project(t.Context(), &sdk.Request{}); err != nil || result.Files[0].Path != "a/b.md" {
		t.Errorf("got %v, %v", result, err)
	}
}
