package results

import (
	"slices"
	"strings"
)

// This file is about runs of only some of the tests.

// Picked returns those of some tests that a command has picked by name. That shows in its leaving out others of the
// same file or package, which all has.
func (r *Results) Picked(all *Results, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	isPartial := map[string]bool{}
	for name := range all.Tests {
		if r.Tests[name] == 0 {
			isPartial[GroupOf(name)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isPartial[GroupOf(name)] })
}

// GroupOf returns a test's file or package, or "" if its runner names none.
func GroupOf(name string) string {
	return name[:max(0, strings.Index(name, separator))]
}

// optionVariable is one from which a runner takes options. filters has those of them that leave tests out.
type optionVariable struct {
	name, filters string
	applies       bool
}

func (l Languages) optionVariables() []optionVariable {
	return []optionVariable{
		{"GOFLAGS", "-run -skip -short -test.run -test.skip -test.short", l.Go},
		{"PYTEST_ADDOPTS", "-k -m --deselect --ignore --ignore-glob --lf --last-failed --sw --stepwise", l.Python},
		{"NODE_OPTIONS", "--test-name-pattern --test-skip-pattern --test-only --test-shard", l.Node},
		{"MOCHA_OPTIONS", "-g --grep -f --fgrep --ignore --exclude", l.Node},
	}
}

// Options returns all that the environment tells the runners.
func Options(getenv func(string) string) (options string) {
	for _, variable := range (Languages{}).optionVariables() {
		options += getenv(variable.name)
	}
	return options
}

// Filters names the options in the environment that leave tests out. It omits their values, since reports are shared.
func (l Languages) Filters(getenv func(string) string) (found []string) {
	for _, variable := range l.optionVariables() {
		for word := range strings.FieldsSeq(getenv(variable.name)) {
			option, _, _ := strings.Cut(word, "=")
			if variable.applies && slices.Contains(strings.Fields(variable.filters), option) {
				found = append(found, option+" in "+variable.name)
			}
		}
	}
	return slices.Compact(found)
}
