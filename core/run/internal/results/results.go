// Package results knows a command's tests by name. It has the test runners report them, reads JUnit XML,
// Go's test output and TAP, and compares one run with another.
package results

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/kit/kit/core/internal/digest"
)

// Outcome is how a test ended.
type Outcome byte

// The outcomes. Broken is for a file or a package whose tests could not start, as after a syntax error.
const (
	Passed  Outcome = 'p'
	Failed  Outcome = 'f'
	Broken  Outcome = 'b'
	Skipped Outcome = 's'
)

func (o Outcome) isFailure() bool { return o == Failed || o == Broken }

// Results is what one run of a command has reported.
type Results struct {
	// Tests is nil if the command reports nothing that kit can read.
	Tests map[string]Outcome
	// Status is the command's exit status.
	Status int
	// IsFromCopy means that the command ran in a copy of a commit, where a test may fail for want of something that
	// git ignores. Such a failure counts only if the test fails in the same way now.
	IsFromCopy bool

	// HasStoppedEarly means that a failure has kept later tests from running. It is not stored.
	HasStoppedEarly bool
	// reasons has a digest of each failed test's message.
	reasons map[string]string
	// messages has what each test that failed has printed, and repeats how often a name has come again.
	messages map[string]string
	repeats  map[string]int
}

// open notes that a runner has reported, even if it has no test.
func (r *Results) open() {
	if r.Tests == nil {
		r.Tests, r.messages, r.repeats = map[string]Outcome{}, map[string]string{}, map[string]int{}
	}
}

func (r *Results) add(name string, outcome Outcome, message string) {
	r.open()
	name = strings.TrimSpace(strings.ReplaceAll(name, "\n", " "))
	if _, isTaken := r.Tests[name]; isTaken {
		r.repeats[name]++
		name = fmt.Sprintf("%s #%d", name, r.repeats[name]+1)
	}
	r.Tests[name] = outcome
	if outcome.isFailure() {
		r.messages[name] = message
	}
}

// With lists the tests that ended in one of some ways, sorted.
func (r *Results) With(outcomes ...Outcome) (names []string) {
	for name, outcome := range r.Tests {
		if slices.Contains(outcomes, outcome) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Count returns how many tests ended in a way.
func (r *Results) Count(wanted Outcome) (count int) {
	for _, outcome := range r.Tests {
		if outcome == wanted {
			count++
		}
	}
	return count
}

// Explain returns what the first few of some failed tests have printed.
func (r *Results) Explain(names []string) (text string) {
	const mostTests, mostLines = 3, 7
	for _, name := range names[:min(len(names), mostTests)] {
		lines := slices.DeleteFunc(strings.Split(r.messages[name], "\n"), func(line string) bool {
			return strings.TrimSpace(line) == ""
		})
		if len(lines) > 0 {
			text += "FAIL " + name + "\n" + strings.Join(lines[:min(len(lines), mostLines)], "\n") + "\n"
		}
	}
	return text
}

// Comparison sorts the tests of a run by how they stood at the base. Each list is sorted.
type Comparison struct {
	// New fail and did not run at the base. Regressed fail and passed there. Known failed there too.
	New, Regressed, Known []string
	// Lost passed at the base, and no longer run.
	Lost []string
}

// Compare takes a base that may have no results.
func (r *Results) Compare(base *Results) (c Comparison) {
	for _, name := range r.With(Failed, Broken) {
		switch was := base.Tests[name]; {
		case was.isFailure() && (!base.IsFromCopy || base.reason(name) == r.reason(name)):
			c.Known = append(c.Known, name)
		case was.isFailure() || was == Passed:
			c.Regressed = append(c.Regressed, name)
		default:
			c.New = append(c.New, name)
		}
	}
	var gone []string
	for name, was := range base.Tests {
		switch now, runs := r.Tests[name]; {
		case was != Passed:
		case now == Skipped:
			c.Lost = append(c.Lost, name)
		case !runs:
			gone = append(gone, name)
		}
	}
	c.Lost = append(c.Lost, r.withoutSuccessors(gone, base)...)
	slices.Sort(c.Lost)
	return c
}

// reason returns a digest of why a test failed, without the paths and the numbers that differ from run to run.
func (r *Results) reason(name string) string {
	if r.reasons != nil {
		return r.reasons[name]
	}
	const mostWords = 30
	varying := `/\0123456789`
	// Python prints a set of strings in another order each time, and pytest shows only its first few.
	if strings.Contains(r.messages[name], "{'") {
		varying += "'"
	}
	words := slices.DeleteFunc(strings.Fields(r.messages[name]), func(word string) bool {
		return strings.ContainsAny(word, varying)
	})
	return digest.Exact([]byte(strings.Join(words[:min(len(words), mostWords)], " ")))[:reasonLength]
}

const reasonLength = 8

// withoutSuccessors drops the names that a new test of the same family has taken the place of. A test may be named
// after a time, a port or a random value, or may have moved to another file.
func (r *Results) withoutSuccessors(gone []string, base *Results) []string {
	if gone == nil {
		return nil
	}
	successors := map[string]int{}
	for name, outcome := range r.Tests {
		if _, isOld := base.Tests[name]; !isOld && outcome == Passed {
			successors[familyOf(name)]++
		}
	}
	slices.Sort(gone)
	return slices.DeleteFunc(gone, func(name string) bool {
		successors[familyOf(name)]--
		return successors[familyOf(name)] >= 0
	})
}

// separator stands between a test's file or package and its own name.
const separator = " > "

// familyOf returns a test's name without its file, its parameters and its digits.
func familyOf(name string) string {
	if _, own, hasFile := strings.Cut(name, separator); hasFile {
		name = own
	}
	if at := strings.IndexAny(name, "/["); at > 0 {
		name = name[:at+1]
	}
	return withoutDigits(name)
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

// Has reports whether there is a test of that name.
func (r *Results) Has(name string) bool { return r.Tests[name] != 0 }

// NewlySkipped lists the skipped tests that were not skipped at a base.
func (r *Results) NewlySkipped(base *Results) (names []string) {
	for _, name := range r.With(Skipped) {
		if base.Tests[name] != Skipped {
			names = append(names, name)
		}
	}
	return names
}

// Moved lists the tests that have the name of one, in another file or package.
func (r *Results) Moved(name string) (names []string) {
	own := strings.TrimPrefix(name, GroupOf(name))
	for other := range r.Tests {
		if other != name && strings.TrimPrefix(other, GroupOf(other)) == own {
			names = append(names, other)
		}
	}
	slices.Sort(names)
	return names
}

// Renumbered lists the cases of a test whose names differ from one case's name in their numbers at most.
// A runner numbers the rows of a table, so a new row renames those below it.
func (r *Results) Renumbered(name string) (names []string) {
	own := strings.Index(name, separator) + 1
	at := strings.IndexAny(name[own:], "/[")
	if at < 0 {
		return nil
	}
	test, row := name[:own+at], withoutDigits(name[own+at:])
	for other := range r.Tests {
		if rest, isCase := strings.CutPrefix(other, test); isCase && withoutDigits(rest) == row {
			names = append(names, other)
		}
	}
	slices.Sort(names)
	return names
}

// Restore takes each test that passed in an earlier run for passed in this one, unless it has been removed since.
func (r *Results) Restore(earlier *Results) {
	hasBroken := r.Count(Broken) > 0
	for name, was := range earlier.Tests {
		if now, runs := r.Tests[name]; was == Passed && (now.isFailure() || !runs && hasBroken) {
			r.Tests[name] = Passed
		}
	}
	for name, now := range r.Tests {
		if now == Broken && earlier.Count(Passed) > 0 && earlier.Tests[name] != Broken {
			delete(r.Tests, name)
		}
	}
}

// Matching lists the tests that a name stands for: the one that has it, or else those whose names hold it.
func (r *Results) Matching(typed string) []string {
	if _, isExact := r.Tests[typed]; isExact {
		return []string{typed}
	}
	own := typed[strings.LastIndex(typed, ":")+1:] // pytest's own form is "FILE::NAME".
	names := slices.Sorted(maps.Keys(r.Tests))
	return slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(name, own) })
}

// Encode returns the results as text, with a line for each test.
func (r *Results) Encode() []byte {
	text := fmt.Appendf(nil, "%d %t\n", r.Status, r.Tests != nil)
	for name, outcome := range r.Tests {
		text = append(text, byte(outcome))
		if outcome.isFailure() {
			text = append(text, r.reason(name)...)
		}
		text = append(append(text, name...), '\n')
	}
	return text
}

// Decode reads what [Results.Encode] has made.
func Decode(text []byte) (*Results, error) {
	r := &Results{reasons: map[string]string{}}
	header, lines, _ := strings.Cut(string(text), "\n")
	var hasTests bool
	if _, err := fmt.Sscan(header, &r.Status, &hasTests); err != nil || !hasTests {
		return r, err
	}
	r.Tests = make(map[string]Outcome, strings.Count(lines, "\n"))
	for line := range strings.Lines(lines) {
		outcome, name := Outcome(line[0]), strings.TrimSuffix(line[1:], "\n")
		if outcome.isFailure() && len(name) >= reasonLength {
			r.reasons[name[reasonLength:]] = name[:reasonLength]
			name = name[reasonLength:]
		}
		r.Tests[name] = outcome
	}
	return r, nil
}
