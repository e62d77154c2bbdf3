package runlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/e2e/platforms/system"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func project(t testing.TB) *workspace.Workspace {
	dir := t.TempDir()
	machine := workspace.Machine{Dir: dir, Getenv: func(string) string { return "" }, Open: diskfs.Open}
	return must(workspace.Find(machine, dir))
}

func twoSteps() *flow.Definition {
	return &flow.Definition{ID: "demo.work", Steps: []flow.Step{{Name: "one"}, {Name: "two"}}}
}

func store(t testing.TB, w *workspace.Workspace, name string, data []byte) {
	file := w.Abs(Dir(w, "r", name))
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, data, 0o666)); err != nil {
		t.Fatal(err)
	}
}

// stored is a run as the first version wrote it. It must never be edited: every later version has to open it whole.
func stored() []byte { return must(os.ReadFile("testdata/format-1.jsonl")) }

// unchanged is a world in which every pass is still fresh.
type unchanged struct {
	flow.World
	tree string
}

func (unchanged) Inspect(*flow.Step, *flow.Expectation) (flow.Evidence, error) {
	return flow.Evidence{Met: true}, nil
}

func (unchanged) Changes() (*flow.Changes, error) { return nil, nil }

func started(goal string, f *flow.Definition) flow.Event {
	return flow.Event{Type: flow.EventStarted, Goal: goal, Flow: f}
}

func (u unchanged) Tree([]string) (string, error) { return u.tree, nil }

func TestStoredRunOpensWhole(t *testing.T) {
	w := project(t)
	store(t, w, logFile, stored())
	log := must(Load(w, "r"))
	var tree string
	var again replay
	for line := range bytes.Lines(stored()) {
		var e entry
		if err := json.Unmarshal(line, &e); err != nil {
			t.Fatal(err)
		}
		if e.Evidence != nil && e.Expect == "tests" {
			tree = e.Evidence.Hash
		}
		var was, is any
		renumbered := bytes.Replace(line, []byte(`{"format":1,`), []byte(`{"format":2,`), 1)
		err := errors.Join(json.Unmarshal(renumbered, &was), json.Unmarshal(must(again.encode(e.Event)), &is))
		if err != nil || !reflect.DeepEqual(was, is) {
			t.Errorf("something of this event is lost: %s", line)
		}
		again.count(line)
	}
	report := must(flow.Machine{State: &log.State, World: unchanged{tree: tree}}.Report())
	var standings []string
	for _, c := range report.Evidence {
		standings = append(standings, c.Name+" "+string(c.Standing))
	}
	const want = "plan well-formed, go-ahead approved, red verified, tests verified, slow waived, policy attested"
	if got := strings.Join(standings, ", "); got != want {
		t.Errorf("the standings are %s", got)
	}
	hasHistory := len(report.Routes) == 1 && len(report.Relays) == 1 && len(report.Kept) == 1
	if !hasHistory || report.Phase != flow.Archived || report.Conversation != "conversation-1" {
		t.Errorf("the report is %+v", report)
	}
	if log.Len() != again.lines {
		t.Errorf("%d of %d events were read", log.Len(), again.lines)
	}
}

func TestTornLineLosesNothingBeforeIt(t *testing.T) {
	lines := bytes.SplitAfter(stored(), []byte("\n"))
	whole, last := bytes.Join(lines[:3], nil), lines[3]
	for _, tail := range [][]byte{last[:1], last[:len(last)/2], last[:len(last)-1], make([]byte, 4096)} {
		w := project(t)
		store(t, w, logFile, append(bytes.Clone(whole), tail...))
		if err := must(Load(w, "r")).Record(flow.Event{Type: flow.EventStopped}); err != nil {
			t.Fatal(err)
		}
		data := must(os.ReadFile(w.Abs(Dir(w, "r", logFile))))
		log := must(Load(w, "r"))
		if log.Len() != 4 || !bytes.HasPrefix(data, whole) || int64(len(data)) != log.size {
			t.Errorf("after the tail %q the log is %s", tail, data)
		}
	}
}

func TestDamageIsNamedByItsLine(t *testing.T) {
	lines := bytes.SplitAfter(stored(), []byte("\n"))
	for name, third := range map[string][]byte{
		"garbled":  []byte("{\"n\":3,\n"),
		"missing":  nil,
		"repeated": lines[1],
		"forged":   []byte(`{"n":3,"type":"passed","step":"plan"}` + "\n"),
	} {
		w := project(t)
		store(t, w, logFile, bytes.Join([][]byte{lines[0], lines[1], third, lines[3]}, nil))
		_, err := Status(w, "r")
		if err == nil || !strings.Contains(err.Error(), "events.jsonl:3: the log of this run is damaged") {
			t.Errorf("a %s line gives %v", name, err)
		}
	}
}

func TestSummaryCountsOnlyIfItIsOfTheLog(t *testing.T) {
	w := project(t)
	log := must(Create(w, "r", started("goal", twoSteps())))
	if summary := readSummary(w, "r"); !reflect.DeepEqual(summary, log.Status()) {
		t.Fatalf("the summary is %+v", summary)
	}
	old := must(os.ReadFile(w.Abs(Dir(w, "r", summaryFile))))
	if err := log.Record(flow.Event{Type: flow.EventPassed, Step: "one"}); err != nil {
		t.Fatal(err)
	}
	current := must(os.ReadFile(w.Abs(Dir(w, "r", summaryFile))))
	edited := bytes.Replace(current, []byte(`"active"`), []byte(`"paused"`), 1)
	for _, summary := range [][]byte{old, edited, nil} {
		store(t, w, summaryFile, summary)
		if status := must(Status(w, "r")); status.Step != "two" || status.Phase != flow.Active {
			t.Errorf("with the summary %s the run is %+v", summary, status)
		}
	}
}

func TestWritersDoNotLoseEachOthersEvents(t *testing.T) {
	w := project(t)
	release := must(must(Create(w, "r", started("", twoSteps()))).Lock())
	defer release()
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			log := must(Load(w, "r"))
			for range 5 {
				if err := log.Record(flow.Event{Type: flow.EventStopped}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	if stops := must(Status(w, "r")).Stops; stops != 20 {
		t.Errorf("%d of 20 events are in the log", stops)
	}
}

func TestWhichRunIsMeant(t *testing.T) {
	w := project(t)
	env := map[string]string{}
	w.Machine.Getenv = func(name string) string { return env[name] }
	want := func(id string) {
		t.Helper()
		if got, err := Current(w); got != id || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, id)
		}
	}
	want("")
	first, second := must(Create(w, "first", started("", twoSteps()))),
		must(Create(w, "second", started("", twoSteps())))
	if got, err := Current(w); got != "" || err == nil {
		t.Errorf("got %q, %v; want an error, since two runs are open", got, err)
	}
	env["CODEX_THREAD_ID"] = "mine"
	must(0, second.Record(flow.Event{Type: flow.EventDriven, Conversation: "mine"}))
	want("second")
	env[RunEnv] = "first"
	want("first")
	env[RunEnv] = "of-another-workspace"
	must(0, second.Record(flow.Event{Type: flow.EventCancelled}))
	want("first")
	must(0, first.Record(flow.Event{Type: flow.EventCancelled}))
	want("")
	if AnyOpen(w) {
		t.Error("a cancelled run counts as open")
	}
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	w, outside := project(t), t.TempDir()
	must(0, os.MkdirAll(w.Abs(w.Path(workspace.LocalDir)), 0o777))
	system.Symlink(t, outside, w.Abs(Dir(w)))
	if _, err := Create(w, "r", started("", twoSteps())); err == nil || len(must(os.ReadDir(outside))) > 0 {
		t.Errorf("got %v", err)
	}
}

// FuzzRead checks that any log either is refused, or gives a state that can be shown.
func FuzzRead(f *testing.F) {
	data := stored()
	for end := len(data); end > 0; end = bytes.LastIndexByte(data[:end-1], '\n') + 1 {
		f.Add(data[:end])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var r, prefix replay
		_ = r.read("log", data)
		if err := prefix.read("log", data[:r.size]); err != nil || !reflect.DeepEqual(prefix, r) {
			t.Fatalf("a refused line changed the state: %v", err)
		}
		if r.Flow != nil {
			report := must(flow.Machine{State: &r.State, World: unchanged{}}.Report())
			_, _ = report.Handoff(), report.Markdown()
		}
	})
}

func BenchmarkStatusOfALongRun(b *testing.B) {
	definition := &flow.Definition{ID: "demo.long"}
	for i := range 200 {
		step := flow.Step{Name: fmt.Sprint("step-", i), Instructions: strings.Repeat("Work. ", 40)}
		definition.Steps = append(definition.Steps, step)
	}
	w := project(b)
	log := must(Create(w, "r", started("", definition)))
	for i := range 5000 {
		must(0, log.Record(flow.Event{Type: flow.EventDriven, Conversation: fmt.Sprint("conversation-", i)}))
	}
	for b.Loop() {
		must(Pick(w, ""))
	}
}
