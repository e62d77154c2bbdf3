package flow

import (
	"fmt"
	"strings"
	"time"

	"github.com/kit/kit/core/internal/digest"
)

// Evidence is what is known of one expectation.
type Evidence struct {
	Met bool `json:"met"`
	// Hash is the hash of the working tree that a command ran on, or of an artifact's files.
	Hash string `json:"hash,omitempty"`
	// Note says how a command ended, or holds a claim's note.
	Note string `json:"note,omitempty"`
	// Output is the file with all that a command printed.
	Output string   `json:"output,omitempty"`
	Files  []string `json:"files,omitempty"`
	// Faults has the first reasons why the expectation is not met, and Fix says what to do about them.
	Faults []string `json:"faults,omitempty"`
	Fix    string   `json:"fix,omitempty"`
	// Concerns hold the run up until a person has accepted them, even if the expectation is met.
	Concerns []Concern `json:"concerns,omitempty"`

	// Digest is of what an artifact says, without its layout and its record of progress.
	Digest string `json:"digest,omitempty"`
	// Code is the digest of the run's changes when an artifact was looked at, or an approval was asked for.
	Code string `json:"code,omitempty"`
	// WrittenBeforeCode is when an artifact about the code was written, if a file of code was written after it.
	WrittenBeforeCode time.Time `json:"written_before_code,omitzero"`
	// Findings has the faults of an artifact that only a change of the code can mend.
	Findings []string `json:"findings,omitempty"`
	// Lines is what the report shows of an artifact, or of the commands that one names.
	Lines []string `json:"lines,omitempty"`

	// Tests is nil if a command's tests are not known by name.
	Tests *Tests `json:"tests,omitempty"`
	// Changed has the id of each file that the run had changed by then. It is for a command that had to fail, and
	// for an artifact with findings.
	Changed map[string]string `json:"changed,omitempty"`
	// Frozen has, for each of those that holds tests, the id that it had without the run's changes.
	Frozen map[string]string `json:"frozen,omitempty"`
	// Wrote lists the files that the command writes anew at each run, and that git does not track.
	Wrote []string `json:"wrote,omitempty"`
	// Holds means that a command's failure is not the code's, so that it takes no route and uses no attempt.
	Holds bool `json:"holds,omitempty"`

	// Time comes from the event.
	Time time.Time `json:"-"`
	// permanent is set once a gate has accepted the failure of a command that must fail.
	// The fix that follows makes that failure impossible to repeat, so it stands while its tests do.
	permanent bool
	// artifacts has what an approval was given for, by the expectations' names.
	artifacts map[string]*Evidence
	// isOutdated means that an artifact says what it said of other code.
	// unmended has the findings that it has dropped although the code is as it was.
	isOutdated bool
	unmended   []string
}

// Tests is what a command's results come to.
type Tests struct {
	Passed  int `json:"passed"`
	Skipped int `json:"skipped,omitempty"`
	// NewlySkipped names those of them that the base did not skip. It is for a command that runs only some tests.
	NewlySkipped []string `json:"newly_skipped,omitempty"`
	// Red has the tests that made a command fail as it must, and Green those of them that pass now.
	Red   []string `json:"red,omitempty"`
	Green []string `json:"green,omitempty"`
	// Added counts the tests that the base does not have, and Failed names the first of those that fail.
	Added  int      `json:"added,omitempty"`
	Failed []string `json:"failed,omitempty"`
	// Known failed at the base too. Flaky both failed and passed on one tree.
	Known []string `json:"known,omitempty"`
	Flaky []string `json:"flaky,omitempty"`
}

// Concern is something that may be right, and that only a person can judge.
type Concern struct {
	// IDs are what the person's acceptance is recorded for.
	IDs   []string `json:"ids"`
	Title string   `json:"title"`
	Lines []string `json:"lines,omitempty"`
}

// NewConcern returns a concern with one id, which is made of the given texts. It keeps only the first lines.
func NewConcern(title string, lines []string, identity ...string) Concern {
	return Concern{IDs: []string{ConcernID(identity...)}, Title: title, Lines: FirstLines(lines, 60)}
}

// ConcernID makes an id of some texts.
func ConcernID(identity ...string) string {
	return digest.Exact([]byte(strings.Join(identity, "\x00")))[:24]
}

// FirstLines returns at most some lines, each cut to a length that can be read, and then one that counts the rest.
func FirstLines(lines []string, most int) (first []string) {
	const longest = 300
	for _, line := range lines[:min(len(lines), most)] {
		if len(line) > longest {
			line = strings.ToValidUTF8(line[:longest], "") + " ..."
		}
		first = append(first, line)
	}
	if len(lines) > most {
		first = append(first, fmt.Sprintf("... and %d more", len(lines)-most))
	}
	return first
}

// Base is where a run began. A run that an earlier release started has none.
type Base struct {
	// Commit is empty outside git, and before the first commit. Stamp identifies it after a rebase.
	Commit string `json:"commit,omitempty"`
	Stamp  string `json:"stamp,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Own has the stamps of the commits that the run had made in other clones.
	Own []string `json:"own,omitempty"`
	// Baselines names, by the command, the file with its results at the base.
	Baselines map[string]string `json:"baselines,omitempty"`
	// Kits names, by a kit's id, the copy of it that the run keeps.
	Kits map[string]string `json:"kits,omitempty"`
	// Wrote is as in [Evidence], for the commands that were run for the baselines.
	Wrote []string `json:"wrote,omitempty"`
	// Earlier has the runs before this one that were left unfinished, and Concerns what they have left behind.
	Earlier  []EarlierRun `json:"earlier,omitempty"`
	Concerns []Concern    `json:"concerns,omitempty"`
	// Accepted has the ids of the concerns that a person has accepted in earlier runs on this base.
	Accepted []string `json:"accepted,omitempty"`
}

// EarlierRun is a run that was left unfinished.
type EarlierRun struct {
	Run     string    `json:"run"`
	Started time.Time `json:"started"`
	Flow    string    `json:"flow"`
	Phase   Phase     `json:"status"`
	Step    string    `json:"step"`
	Why     string    `json:"why,omitempty"`
	// IsElsewhere means that it is in another worktree.
	IsElsewhere bool `json:"in_another_worktree,omitempty"`
	// Failed is as in [State], for a run that no person has cancelled.
	Failed map[string]int `json:"failed,omitempty"`
	// OldReds has the tests that were red in such a run, though its base had them.
	OldReds []string `json:"old_reds,omitempty"`
	// Findings has those that were open in such a run, and Faulted the ids of the files that they were about.
	Findings []string          `json:"findings,omitempty"`
	Faulted  map[string]string `json:"faulted,omitempty"`
}

// HasLeftSomething reports whether a later run has failing tests or findings of it to answer for.
func (r EarlierRun) HasLeftSomething() bool {
	return r.Failed != nil || r.OldReds != nil || r.Findings != nil
}

// Changes is how a tree differs from a run's base.
type Changes struct {
	// Base is the commit that it is compared with, which follows a rebase.
	Base  string        `json:"base,omitempty"`
	Files []ChangedFile `json:"files"`
	// MadeHere has the commits that the base has taken in, though this working tree made them during the run.
	MadeHere []string `json:"made_here,omitempty"`
}

// ChangedFile is one file that differs.
type ChangedFile struct {
	Path string `json:"path"`
	// How is "added", "changed", "deleted", or "undone" for a change from before the run that is gone.
	How string `json:"how"`
	// Before means that it was so already when the run began.
	Before bool `json:"before,omitempty"`
}
