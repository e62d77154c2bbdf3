package results

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk/textcodec"
)

// goReader reads what "go test" prints with -v or -json.
type goReader struct {
	// running has the tests of each package that has not ended. With -v, a package is named only at its end.
	running map[string]*goPackage
	ended   Results
	// isVerbose means that tests were named, and isQuiet that some package passed without naming any.
	isVerbose, isQuiet bool
	// hasCrashed means that some package ended before all its tests had run.
	hasCrashed bool
}

type goPackage struct {
	names    []string
	outcomes map[string]Outcome
	printed  map[string][]string
	// speaker is the test that printed last.
	speaker     string
	hasPanicked bool
}

func (g *goReader) packageNamed(name string) *goPackage {
	if g.running == nil {
		g.running = map[string]*goPackage{}
	}
	if g.running[name] == nil {
		g.running[name] = &goPackage{outcomes: map[string]Outcome{}, printed: map[string][]string{}}
	}
	return g.running[name]
}

// line reports whether the line only says that a test has started or passed.
func (g *goReader) line(line string) (isRoutine bool) {
	if strings.HasPrefix(line, `{"Time":`) || strings.HasPrefix(line, `{"Action":`) {
		g.event(line)
		return false
	}
	p := g.packageNamed("")
	if progress, isProgress := strings.CutPrefix(line, "=== "); isProgress {
		verb, name, _ := strings.Cut(progress, " ")
		p.speaker = strings.TrimSpace(name)
		if verb == "RUN" {
			g.start(p, p.speaker)
		}
		return verb == "RUN" || verb == "PAUSE" || verb == "CONT" || verb == "NAME"
	}
	// A test may have printed something without a line end before this.
	if _, result, isResult := strings.Cut(line, "--- "); isResult {
		verb, rest, _ := strings.Cut(result, ": ")
		name, _, _ := strings.Cut(rest, " (")
		if outcome := goOutcome(strings.ToLower(verb)); outcome != 0 && p.outcomes[name] != 0 {
			p.end(name, outcome)
			return outcome == Passed && strings.HasPrefix(strings.TrimSpace(line), "--- ")
		}
	}
	// What follows is about the package, and not about its last test.
	if line == "FAIL" || line == "PASS" {
		p.speaker = ""
	}
	verdict, rest, hasTab := strings.Cut(line, "\t")
	if hasTab && (verdict == "ok  " || verdict == "FAIL" || verdict == "?   ") {
		hasNone := strings.Contains(rest, "[no test")
		g.isQuiet = g.isQuiet || len(p.names) == 0 && !hasNone && !strings.HasSuffix(rest, "failed]")
		// Go says so also where -run names a subtest that does not exist, and its parent has passed empty.
		if hasNone {
			p.names = nil
		}
		g.endPackage("", strings.Fields(rest + " ?")[0], verdict == "FAIL")
	} else {
		p.print(line)
	}
	return false
}

func goOutcome(verb string) Outcome {
	switch verb {
	case "pass":
		return Passed
	case "fail":
		return Failed
	case "skip":
		return Skipped
	}
	return 0
}

func (g *goReader) event(line string) {
	e, isEvent := textcodec.As[struct{ Action, Package, Test, Output string }]([]byte(line))
	if !isEvent || e.Package == "" {
		return
	}
	p, outcome := g.packageNamed(e.Package), goOutcome(e.Action)
	switch {
	case e.Action == "run":
		g.start(p, e.Test)
	case e.Action == "output" && !strings.HasPrefix(e.Output, "=== "):
		p.speaker = e.Test
		p.print(strings.TrimSuffix(e.Output, "\n"))
	case outcome != 0 && e.Test != "":
		p.end(e.Test, outcome)
	case outcome != 0:
		g.endPackage(e.Package, e.Package, outcome == Failed)
	}
}

// unfinished is the outcome of a test that has started and not ended.
const unfinished Outcome = '?'

func (g *goReader) start(p *goPackage, name string) {
	g.isVerbose = true
	if p.outcomes[name] == 0 {
		p.names, p.outcomes[name] = append(p.names, name), unfinished
	}
}

// end keeps a failure, since -count runs a test several times.
func (p *goPackage) end(name string, outcome Outcome) {
	if p.outcomes[name] != Failed {
		p.outcomes[name] = outcome
	}
}

func (p *goPackage) print(line string) {
	const mostLines = 20
	p.hasPanicked = p.hasPanicked || strings.HasPrefix(line, "panic: ")
	if len(p.printed[p.speaker]) < mostLines {
		p.printed[p.speaker] = append(p.printed[p.speaker], line)
	}
}

func (g *goReader) endPackage(key, name string, hasFailed bool) {
	p := g.packageNamed(key)
	delete(g.running, key)
	g.ended.open()
	// A test whose subtests were all skipped has shown nothing either.
	hasRun := map[string]bool{}
	for _, test := range slices.Backward(p.names) {
		if ran, hasSubtests := hasRun[test]; hasSubtests && !ran && p.outcomes[test] == Passed {
			p.outcomes[test] = Skipped
		}
		if at := strings.LastIndexByte(test, '/'); at > 0 {
			hasRun[test[:at]] = hasRun[test[:at]] || p.outcomes[test] != Skipped
		}
	}
	isExplained := false
	for _, test := range p.names {
		outcome := p.outcomes[test]
		switch {
		case outcome == unfinished && hasFailed:
			outcome = Failed
		case outcome == unfinished:
			outcome = Skipped
		}
		isExplained = isExplained || outcome == Failed
		// A test that never ends has taken the whole package down.
		g.hasCrashed = g.hasCrashed || hasFailed && p.outcomes[test] == unfinished
		g.ended.add(name+separator+test, outcome, strings.Join(p.printed[test], "\n"))
	}
	g.hasCrashed = g.hasCrashed || hasFailed && p.hasPanicked
	if hasFailed && !isExplained {
		g.ended.add(name, Broken, "")
	}
}

// results has none where go ran tests without naming them, as when a makefile sets GOFLAGS itself.
func (g *goReader) results() *Results {
	if g.isQuiet && !g.isVerbose {
		return &Results{}
	}
	return &g.ended
}
