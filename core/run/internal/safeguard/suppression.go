package safeguard

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/codetext"
)

// suppressions lists the comments by which code switches off a tool that the commands run.
func (j *Judges) suppressions() (comments []string) {
	for _, tool := range [][]string{
		{"c8", "c8 ignore", "v8 ignore"}, {"nyc", "istanbul ignore"}, {"--coverage", "istanbul ignore", "v8 ignore"},
		{"coverage", "pragma: no cover"}, {"--cov", "pragma: no cover"},
		{"eslint", "eslint-disable"}, {"tsc", "@ts-ignore", "@ts-nocheck"}, {"golangci-lint", "//nolint"},
		{"ruff", "noqa"}, {"flake8", "noqa"}, {"mypy", "type: ignore"},
	} {
		if j.programs[tool[0]] {
			comments = append(comments, tool[1:]...)
		}
	}
	return comments
}

// suppressed returns a concern if a file has more such comments than it had, or more tests that are expected to fail.
func (j *Judges) suppressed(c Change) *flow.Concern {
	if !codetext.IsCode(c.Path) || IsKits(c.Path) || isUnder(c.Path, "vendor") {
		return nil
	}
	comments, what := j.suppressions(), "switches off a check that the gate runs"
	if IsTest(c.Path) {
		// The runners report such a test as passed when it fails.
		comments = []string{"it.fails", "test.fails", "it.failing", "test.failing", "expectFailure"}
		what = "has a test that passes when it fails"
	}
	find := func(content []byte) (lines []string) {
		for line := range strings.Lines(string(content)) {
			if slices.ContainsFunc(comments, func(comment string) bool { return strings.Contains(line, comment) }) {
				lines = append(lines, "+"+strings.TrimSpace(line))
			}
		}
		return lines
	}
	old, now := find(c.Old), find(c.New)
	if len(now) <= len(old) {
		return nil
	}
	identity := []string{"suppressed", strconv.Itoa(len(now) - len(old))}
	added := slices.DeleteFunc(slices.Clone(now), func(line string) bool { return slices.Contains(old, line) })
	if len(added) > 0 {
		now = added
	}
	return concernAbout(c, what, now, identity)
}
