package consent

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/workspace"
)

func project(home, top string) *workspace.Workspace {
	return &workspace.Workspace{Machine: workspace.Machine{Home: home}, Top: top, State: workspace.StateDir}
}

func asking(id, source, digest string) Kit {
	return Kit{ID: id, Source: source, Actions: []kit.Action{{Digest: digest}}}
}

func TestConsentIsForOneThingInOnePlace(t *testing.T) {
	home, given := t.TempDir(), asking("a", "./a", "1")
	if err := Give(project(home, "/p"), given); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		w       *workspace.Workspace
		k       Kit
		lacking int
	}{
		"the same":          {project(home, "/p"), given, 0},
		"another workspace": {project(home, "/q"), given, 1},
		"another user":      {project(t.TempDir(), "/p"), given, 1},
		"another command":   {project(home, "/p"), asking("a", "./a", "2"), 1},
		"another source":    {project(home, "/p"), asking("a", "owner/repo", "1"), 1},
	} {
		record, err := Read(c.w)
		if err != nil || len(record.Lacking(c.k)) != c.lacking || len(record.Given(c.k)) != 1-c.lacking {
			t.Errorf("%s: got %+v, %v", name, record, err)
		}
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	w := project(t.TempDir(), "/p")
	var kits []Kit
	var writers sync.WaitGroup
	for i := range 16 {
		k := asking("a", "./a", strconv.Itoa(i))
		kits = append(kits, k)
		writers.Go(func() {
			if err := Give(w, k); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if record, err := Read(w); err != nil || record.Lacking(kits...) != nil {
		t.Errorf("got %+v, %v", record, err)
	}
}

func TestUnreadableRecordIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 2, "data": []}`: "upgrade kit",
		`{"format": 1, "da`:         "delete it",
	} {
		w := project(t.TempDir(), "/p")
		if err := Give(w, asking("a", "./a", "1")); err != nil {
			t.Fatal(err)
		}
		name := filepath.Join(w.Machine.Home, fileByPath(w, mainStateDir(w)).Name)
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		err := Give(w, asking("a", "./a", "2"))
		now, _ := os.ReadFile(name)
		if err == nil || !strings.Contains(strings.ToLower(err.Error()), want) || string(now) != text {
			t.Errorf("%s: got %v, and the file holds %s", text, err, now)
		}
	}
}
