package flowrun

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/toolmatch"
	"github.com/kit/kit/core/run/internal/results"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/wording"
)

// This file runs the commands that a runtime file names. An agent has written those, and the words that a run fills
// into a command, so they obey the permission rules as if the agent ran them itself.

// namedCommands is what a file names, sorted by whether it may run.
type namedCommands struct {
	lines []string
	// faults says why some may not run, and questions has those that need a person's leave.
	faults    []string
	questions []flow.Concern
}

func (w *world) namedBy(e *flow.Expectation) (named namedCommands) {
	lines, err := []string{e.Run.String()}, error(nil)
	if e.Run.Named != nil {
		lines, err = w.query(e.Run.Named)
	}
	if err != nil {
		named.faults = []string{"cannot tell which commands are named: " + err.Error()}
		return named
	}
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if line != "" && !slices.Contains(named.lines, line) {
			named.lines = append(named.lines, line)
		}
	}
	for _, line := range named.lines {
		denial, err := w.ruleFor(sdk.Deny, line)
		question, _ := w.ruleFor(sdk.Ask, line)
		if w.IsImported {
			question = "it may come from the clone in which the run was saved"
		}
		concern := flow.NewConcern("kit runs this only with leave, since "+question, strings.Split(line, "\n"))
		concern.IDs = []string{flow.CommandConcern + flow.ConcernID(line)}
		switch {
		case err != nil:
			named.faults = append(named.faults, "cannot read the permission rules: "+err.Error())
		case denial != "":
			named.faults = append(named.faults, fmt.Sprintf("`%s` is denied, since %s", line, denial))
		case question != "" && !w.IsAccepted(concern):
			named.questions = append(named.questions, concern)
		}
	}
	return named
}

// ruleFor names the first rule with a decision that is for a command line, or returns "".
func (b *bench) ruleFor(decision sdk.Decision, line string) (string, error) {
	top := b.workspace.Top
	input := textcodec.PlainJSON(struct {
		Command string `json:"command"`
	}{line})
	call := toolmatch.New(sdk.HookCall{Tool: "Bash", ToolInput: input},
		toolmatch.Circumstances{Home: b.workspace.Machine.UserHome, Dir: top})
	for scope := range scopes(b.workspace) {
		lock, err := state.ReadLock(scope)
		if err != nil {
			return "", err
		}
		for _, pin := range lock.Kits {
			for _, list := range pin.Permissions {
				if hit := call.First(list.Rules(decision), top); hit != nil {
					return fmt.Sprintf("kit %q has the rule %s", pin.ID, hit.Rule), nil
				}
			}
		}
	}
	return "", nil
}

func (b *bench) isRestricted(line string) bool {
	denial, err := b.ruleFor(sdk.Deny, line)
	question, _ := b.ruleFor(sdk.Ask, line)
	return err != nil || denial != "" || question != ""
}

// Named returns all that decides which of a file's commands run.
func (w *world) Named(e *flow.Expectation) []string {
	named := w.namedBy(e)
	return slices.Concat(named.lines, named.faults, []string{fmt.Sprint(len(named.questions))})
}

// withheld returns the evidence of commands that may not run now, or nil if they may.
func (named namedCommands) withheld() *flow.Evidence {
	switch {
	case named.faults != nil:
		const fix = "Correct the file or the input that they come from."
		return &flow.Evidence{Note: "the commands were not run", Faults: named.faults, Fix: fix, Holds: true}
	case named.questions != nil:
		// Once the questions are answered, [world.Named] differs, so that this no longer counts and the commands run.
		return &flow.Evidence{Met: true, Note: "the commands have not run yet", Concerns: named.questions}
	}
	return nil
}

func (w *world) runNamed(j job, e *flow.Expectation) (flow.Evidence, error) {
	named := w.namedBy(e)
	if evidence := named.withheld(); evidence != nil {
		return *evidence, nil
	}
	if named.lines == nil {
		return flow.Evidence{Met: true, Note: "no command is named, so nothing was checked"}, nil
	}
	all := flow.Evidence{Met: true, Note: wording.Count(len(named.lines), "command") + " of the run's files passed"}
	before, err := w.Tree(j.Watch)
	for round := 0; err == nil && round < 2; round++ {
		all.Lines = nil
		if err := w.runEach(j, named.lines, e.Required, &all); err != nil {
			return all, err
		}
		// One command may have changed what an earlier one has tested.
		var after string
		after, err = w.Tree(j.Watch)
		if !all.Met || after == before || len(named.lines) == 1 {
			break
		}
		before = after
	}
	return all, err
}

// runEach keeps the log of the first command that fails. It stops there if that holds the run, and otherwise goes on,
// since the run would pass with the others unseen.
func (w *world) runEach(j job, lines []string, isRequired bool, all *flow.Evidence) error {
	for _, line := range lines {
		one := *j.Program
		one.Named, one.Shell = nil, sdk.Value{{Text: line}}
		j.Program, j.runsTests = &one, true
		evidence, err := w.pass(j, w.standardForNamed(j))
		if err != nil {
			return err
		}
		all.Wrote = append(all.Wrote, evidence.Wrote...)
		outcome := fmt.Sprintf("`%s` %s", line, evidence.Note)
		if all.Met {
			all.Output = evidence.Output
		}
		if all.Met && !evidence.Met {
			all.Met, all.Note, all.Holds, all.Fix = false, outcome, evidence.Holds, evidence.Fix
			j.output = strings.TrimSuffix(j.output, ".log") + "-later.log"
		}
		if !evidence.Met {
			all.Faults = slices.Concat(all.Faults, []string{"`" + line + "` does not pass"}, evidence.Faults)
			if isRequired {
				return nil
			}
			continue
		}
		if evidence.Tests != nil && evidence.Tests.NewlySkipped != nil {
			outcome += ". Skipped: " + wording.Some(evidence.Tests.NewlySkipped, 5)
		}
		all.Lines = append(all.Lines, outcome)
		const excuse = ", but for tests that fail as at the base"
		if all.Met && evidence.Tests != nil && len(evidence.Tests.Known) > 0 {
			all.Note = strings.TrimSuffix(all.Note, excuse) + excuse
		}
	}
	return nil
}

// standardForNamed lets a named command have the failures that the run's tests had at the base, unless it picks
// those by name.
func (w *world) standardForNamed(j job) standard {
	s := standard{base: &results.Results{}, targets: w.Targets}
	if w.Base == nil {
		return s
	}
	for _, command := range slices.Sorted(maps.Keys(w.Base.Baselines)) {
		s.base = cmp.Or(w.storedBaseline(w.Base.Baselines[command]), s.base)
	}
	s.newerBase = func() (*results.Results, error) {
		changes, err := w.changes()
		if err != nil || changes.Commit == "" || s.base.Tests != nil && changes.Commit == w.Base.Commit {
			return &results.Results{}, err
		}
		return w.baselineAt(j, cmp.Or(changes.Merged, changes.Commit))
	}
	return s
}
