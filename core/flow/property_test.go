package flow_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

func TestMain(m *testing.M) {
	err := errors.Join(
		flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1500"), flag.Set("rapid.nofailfile", "true"),
	)
	if err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func randomSteps(t *rapid.T) (steps []flow.Step) {
	sometimes := func(label string) bool { return rapid.IntRange(0, 3).Draw(t, label) == 3 }
	for i := range rapid.IntRange(1, 4).Draw(t, "steps") {
		s := step(fmt.Sprint("s", i))
		for j := range rapid.IntRange(0, 3).Draw(t, "expectations") {
			e := expect(rapid.SampledFrom(flow.Kinds()).Draw(t, "kind"), fmt.Sprint("e", i, "-", j))
			e.Required = !sometimes("optional")
			e.Lasting = e.Lasting && !sometimes("passing")
			e.CoversTree = e.Kind == flow.Artifact && sometimes("covers")
			if e.Scope != nil && sometimes("routes") {
				e.Scope.OnFail = "defect"
			}
			if e.Run != nil {
				e.Run.Fails = sometimes("fails")
				e.Run.OnFail = rapid.SampledFrom([]string{"", "defect", "other"}).Draw(t, "on_fail")
				e.Lasting = e.Lasting && !e.Run.Fails
			}
			s.Gate.Expects = append(s.Gate.Expects, e)
		}
		s.Gate.MaxAttempts = rapid.IntRange(0, 2).Draw(t, "attempts")
		s.Gate.RouteBack = rapid.MapOf(rapid.SampledFrom([]string{"defect", "default"}),
			rapid.Map(rapid.IntRange(0, i), func(n int) string { return fmt.Sprint("s", n) })).Draw(t, "routes")
		if sometimes("when") {
			s.When = &flow.Query{Text: "it applies"}
		}
		if sometimes("for_each") {
			s.Each = &flow.Query{Text: "its elements"}
		}
		steps = append(steps, s)
	}
	return steps
}

// referee keeps its own account of what has happened, and judges each event by the promises that flows make.
type referee struct {
	*world
	t *rapid.T
	// steps has those up to the position as they were settled, and the later ones as declared has them.
	steps, declared []flow.Step
	position        int
	// last is the step at which the run has completed.
	last   string
	verb   string
	waived map[string]bool
	// said has an entry for each claim and approval. For an approval, it holds the artifacts that were approved.
	// asked has each step's artifacts as the run last saw them.
	said, asked map[string]string
	// unrevised has a step's artifacts as they were when the run came back to it.
	unrevised map[string]string
	attempts  map[string]int
	// excused has the expectations for which a person has accepted a gap, and shown counts the changed tests
	// that they have accepted. writtenFor has the tree on which the run first saw each version of an artifact.
	excused    map[string]bool
	shown      int
	writtenFor map[string]int
	// bound has, for each approval, the lasting artifacts that were approved.
	bound, lasting map[string]string
}

func (r *referee) artifacts(s flow.Step) (versions string) {
	for _, e := range s.Gate.Expects {
		if e.Kind == flow.Artifact {
			versions += fmt.Sprint(r.versions[e.Name], " ")
		}
	}
	return versions
}

func (r *referee) lastingArtifacts(s flow.Step) string {
	s.Gate.Expects = slices.DeleteFunc(slices.Clone(s.Gate.Expects), func(e flow.Expectation) bool {
		return !e.Lasting
	})
	return r.artifacts(s)
}

func (r *referee) versionOf(name string) string { return fmt.Sprint(name, " ", r.versions[name]) }

func (r *referee) index(name string) int {
	return slices.IndexFunc(r.steps, func(s flow.Step) bool { return s.Name == name || flow.Declared(s.Name) == name })
}

// settle does to the referee's steps what the world's conditions and lists call for.
func (r *referee) settle(isWanted bool) {
	for r.position < len(r.steps) && r.steps[r.position].IsOpen() {
		step := r.steps[r.position]
		reached, _ := r.Settle(&step, nil, isWanted)
		if reached.Skipped == "" {
			r.steps = slices.Replace(r.steps, r.position, r.position+1, reached.Passes...)
			return
		}
		r.steps[r.position] = flow.Step{Name: step.Name}
		r.position++
	}
}

func (r *referee) judge(e flow.Event) {
	isPersons := e.Type == flow.EventApproved || e.Type == flow.EventWaived || e.Type == flow.EventAccepted
	if isPersons && e.By == "" {
		r.t.Fatalf("an agent recorded %s", e.Type)
	}
	switch e.Type {
	case flow.EventWaived:
		r.waived[e.Expect] = true
	case flow.EventClaimed:
		r.said[e.Expect] = ""
	case flow.EventObserved:
		// An approval is for the artifacts that the run last looked at.
		r.asked[e.Step] = r.artifacts(r.steps[r.index(e.Step)])
		r.lasting[e.Step] = r.lastingArtifacts(r.steps[r.index(e.Step)])
		if r.writtenFor[r.versionOf(e.Expect)] == 0 {
			r.writtenFor[r.versionOf(e.Expect)] = r.tree
		}
		if len(e.Evidence.Concerns) > 0 {
			r.asked[e.Expect+e.Step] = fmt.Sprint(len(e.Evidence.Concerns))
		}
	case flow.EventApproved:
		r.said[e.Expect], r.bound[e.Expect] = r.asked[e.Step], r.lasting[e.Step]
	case flow.EventAccepted:
		r.excused[e.Expect] = true
		if count, err := strconv.Atoi(r.asked[e.Expect+e.Step]); err == nil {
			r.shown = max(r.shown, count)
		}
	case flow.EventPassed:
		r.judgePass(e)
	case flow.EventRouted:
		r.judgeRoute(e.Route)
	case flow.EventReopened:
		r.position = r.index(r.last)
	case flow.EventResumed:
		if block := r.state.Block; block != nil && e.By == "" {
			r.t.Fatal("an agent resumed a blocked run")
		} else if block != nil {
			r.attempts[block.From] = 0
		}
	default:
	}
}

func (r *referee) judgePass(event flow.Event) {
	s := r.steps[r.position]
	if event.Step != s.Name {
		r.t.Fatalf("%s passed while the run was at %s", event.Step, s.Name)
	}
	for _, e := range s.Gate.Expects {
		said, wasSaid := r.said[e.Name]
		met := map[flow.Kind]bool{
			flow.Claim:    wasSaid,
			flow.Approval: wasSaid && said == r.artifacts(s),
			flow.Artifact: r.valid(e.Name) && r.unrevised[s.Name] != r.artifacts(s),
			flow.Command:  r.passedOn[e.Name] > 0,

			flow.ChangedFiles: r.valid(e.Name),
			flow.Safeguards:   r.shown >= r.weakened,
		}[e.Kind]
		if e.Required && !r.waived[e.Name] && !r.excused[e.Name] && !met {
			r.t.Fatalf("%s passed without %s", s.Name, e.Name)
		}
	}
	delete(r.unrevised, s.Name)
	r.position++
	r.settle(false)
	if r.position < len(r.steps) {
		return
	}
	r.last = s.Name
	isGuarded := false
	for step, e := range (&flow.Definition{Steps: r.steps}).Expectations {
		isGuarded = isGuarded || e.Kind == flow.Command
		isCurrent := !e.CoversTree || r.writtenFor[r.versionOf(e.Name)] == r.tree
		holds := e.Kind == flow.Command && r.passedOn[e.Name] == r.tree ||
			e.Kind != flow.Command && r.valid(e.Name) && isCurrent
		switch {
		case !e.Required || r.waived[e.Name]:
		case e.Kind == flow.Approval && r.bound[e.Name] != r.lastingArtifacts(*step):
			r.t.Fatalf("the run completed with other files than %s approved", e.Name)
		case e.Lasting && !r.excused[e.Name] && !holds:
			r.t.Fatalf("the run completed with %s stale", e.Name)
		}
	}
	if isGuarded && r.shown < r.weakened && !r.waived[string(flow.Safeguards)] {
		r.t.Fatal("the run completed with a changed test that nobody saw")
	}
}

func (r *referee) judgeRoute(route *flow.Route) {
	target := r.index(route.To)
	r.attempts[route.From]++
	if r.attempts[route.From] > r.steps[r.index(route.From)].Attempts() || target > r.position {
		r.t.Fatalf("route %d from %s leads to %s", r.attempts[route.From], route.From, route.To)
	}
	r.position = target
	for _, s := range r.steps[target:] {
		for _, e := range s.Gate.Expects {
			delete(r.said, e.Name)
			if e.Run == nil || !e.Run.Fails {
				delete(r.passedOn, e.Name)
			}
		}
	}
	// The passes beside one that is named stay. All else from the target on is settled again.
	name, kept := flow.Declared(route.To), r.steps[:target]
	rest := r.declared[slices.IndexFunc(r.declared, func(s flow.Step) bool { return s.Name == name }):]
	if name != route.To {
		kept = slices.DeleteFunc(slices.Clone(r.steps), func(s flow.Step) bool {
			return r.index(s.Name) > target && flow.Declared(s.Name) != name
		})
		rest = rest[1:]
	}
	r.steps = slices.Concat(kept, rest)
	r.settle(true)
	if r.position != target {
		r.t.Fatalf("the route leads to %s, where there is nothing to do", route.To)
	}
	r.unrevised[r.steps[target].Name] = r.artifacts(r.steps[target])
}

// act does one thing at random. Most moves help the run on, so that many runs complete.
func (r *referee) act(names []string) error {
	t := r.t
	name := rapid.SampledFrom(names).Draw(t, "name")
	m := r.agent()
	if rapid.Bool().Draw(t, "person") {
		m = r.person()
	}
	var err error
	verb := rapid.SampledFrom([]string{
		"next", "work", "next", "work", "next", "approve", "edit", "break", "spoil", "write",
		"claim", "back", "waive", "interrupt", "pause", "resume", "end", "ask", "weaken", "approve", "replan",
	}).Draw(t, "verb")
	r.verb = verb
	switch verb {
	case "next", "interrupt":
		r.interrupted = verb == "interrupt"
		_, err = m.Next()
	case "work":
		r.work()
	case "edit":
		r.tree++
	case "break":
		r.tree++
		r.failing[name] = !r.failing[name]
	case "spoil":
		r.versions[name]++
	case "write":
		r.writes[name] = !r.writes[name]
	case "replan":
		for _, step := range r.declared {
			r.skips[step.Name] = rapid.Bool().Draw(t, "skips")
			r.elements[step.Name] = rapid.SampledFrom([]int{2, -1, 1, 0}).Draw(t, "elements")
		}
	case "weaken":
		r.weakened++
	case "ask":
		err = m.Admit(name, "it cannot be done")
	case "claim":
		err = m.Claim(name, "seen")
	case "approve":
		_, err = m.Approve("")
	case "back":
		_, err = m.Back(rapid.SampledFrom([]string{"defect", "other", "defetc", "s0", "s1"}).Draw(t, "reason"), "")
	case "waive":
		err = m.Waive(name, "agreed")
	case "pause":
		err = m.Pause("")
	case "resume":
		err = m.Resume()
	default:
		promote := func() error { return m.Promote(nil, "none") }
		cancel := func() error { return m.Cancel("") }
		end := rapid.SampledFrom([]func() error{m.Archive, promote, cancel}).Draw(t, "end")
		err = end()
	}
	return err
}

// work supplies what the current gate lacks, as far as an agent can.
func (r *referee) work() {
	for _, c := range r.state.Status().Checks {
		switch {
		case c.Standing.Satisfied():
		case c.Kind == flow.Claim:
			_ = r.agent().Claim(c.Name, "seen") // refused unless the run is active
		case c.Kind == flow.Artifact || c.Kind == flow.ChangedFiles:
			r.versions[c.Name] += 2 - r.versions[c.Name]%2
		case c.Kind == flow.Command:
			r.tree++
			r.failing[c.Name] = r.steps[r.index(c.Step)].Expectation(c.Name).Run.Fails
		}
	}
}

func TestRandomRunsKeepThePromises(t *testing.T) {
	seen := map[flow.EventType]int{}
	completed, passCounts := 0, map[int]int{}
	rapid.Check(t, func(t *rapid.T) {
		w := start(randomSteps(t)...)
		steps := firstFlow(w).Steps
		r := &referee{
			world: w, t: t, steps: slices.Clone(steps), declared: steps, waived: map[string]bool{},
			said: map[string]string{}, asked: map[string]string{},
			unrevised: map[string]string{}, attempts: map[string]int{}, excused: map[string]bool{},
			writtenFor: map[string]int{}, bound: map[string]string{}, lasting: map[string]string{},
		}
		r.settle(false)
		r.watch = func(e flow.Event) {
			seen[e.Type]++
			for _, reached := range e.Reached {
				passCounts[len(reached.Passes)]++
			}
			r.judge(e)
		}
		for range 50 {
			names := []string{"unknown"}
			for step, e := range (&flow.Definition{Steps: r.steps}).Expectations {
				if step.Each == nil {
					names = append(names, e.Name)
				}
			}
			events := len(r.log)
			attempts := maps.Clone(r.attempts)
			err := r.act(names)
			switch {
			case errors.Is(err, errInterrupted) && !maps.Equal(attempts, r.attempts):
				t.Fatal("an interruption used an attempt")
			case err != nil && !errors.Is(err, errInterrupted) && slices.ContainsFunc(r.log[events:], r.isChange):
				t.Fatalf("a refused verb changed the run: %v", err)
			}
			own := &flow.Definition{Steps: r.steps}
			if r.state.Position != r.position || !slices.Equal(r.state.Flow.StepNames(), own.StepNames()) {
				t.Fatalf("the run is at %d of %v, not at %d of %v",
					r.state.Position, r.state.Flow.StepNames(), r.position, own.StepNames())
			}
		}
		if r.last != "" {
			completed++
		}
		var replayed flow.State
		for _, line := range r.log {
			var e flow.Event
			if err := errors.Join(json.Unmarshal(line, &e), replayed.Apply(e)); err != nil {
				t.Fatal(err)
			}
		}
		got, want := reportOf(replayed, r.world), reportOf(r.state, r.world)
		if got != want || !reflect.DeepEqual(replayed.Asks, r.state.Asks) {
			t.Fatalf("the replay gives\n%s\nand the run\n%s", got, want)
		}
	})
	rarest := min(seen[flow.EventExhausted], seen[flow.EventApproved], seen[flow.EventAccepted],
		seen[flow.EventReopened], passCounts[0], passCounts[3])
	if completed < 100 || rarest < 20/system.Stride() {
		t.Errorf("the runs explore too little: %d completed, with the events %v and the passes %v",
			completed, seen, passCounts)
	}
}

// firstFlow returns the flow that a run has started with.
func firstFlow(w *world) *flow.Definition {
	started, _ := textcodec.As[flow.Event](w.log[0])
	return started.Flow
}

// isChange leaves out the evidence that "ask" gathers before it can tell that there is nothing to ask for.
func (r *referee) isChange(line []byte) bool {
	e, _ := textcodec.As[flow.Event](line)
	return r.verb != "ask" || e.Type != flow.EventObserved && e.Type != flow.EventBegan
}

func reportOf(state flow.State, w *world) string {
	report, err := flow.Machine{State: &state, World: w}.Report()
	if err != nil {
		panic(err)
	}
	text, _ := json.Marshal(report)
	return string(text) + report.Markdown() + report.Handoff()
}
