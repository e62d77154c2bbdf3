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
	const pytestFilters = `-k -m --deselect --ignore --ignore-glob --lf --last-failed --sw --stepwise
		-o --override-ini -c --config-file -p --rootdir --pyargs`
	return []optionVariable{
		{"GOFLAGS", "-run -skip -short -list -exec -overlay -test.run -test.skip -test.short -test.list", l.Go},
		{"PYTEST_ADDOPTS", pytestFilters, l.Python},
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
		words := strings.Fields(getenv(variable.name))
		for i, word := range words {
			option := variable.filterIn(word)
			// Any other word without a dash may be the value of the option before it.
			isPath := i == 0 || strings.Contains(word, "test") || strings.HasSuffix(word, ".py")
			if variable.name == "PYTEST_ADDOPTS" && !strings.HasPrefix(word, "-") && isPath {
				option = "a path"
			}
			if variable.applies && option != "" {
				found = append(found, option+" in "+variable.name)
			}
		}
	}
	return slices.Compact(found)
}

// filterIn returns the filter that a word starts with, or "". Go takes two dashes for one, and the value of an option
// of one letter may follow at once.
func (v optionVariable) filterIn(word string) string {
	option, _, _ := strings.Cut(word, "=")
	for filter := range strings.FieldsSeq(v.filters) {
		if option == filter || option == "-"+filter || len(filter) == 2 && strings.HasPrefix(word, filter) {
			return filter
		}
	}
	return ""
}

// WithStoredGoFlags takes GOFLAGS from what [Reporters.Env] has returned, since that has those of "go env -w" too.
func WithStoredGoFlags(getenv func(string) string, env []string) func(string) string {
	return func(name string) string {
		for _, entry := range env {
			if flags, isSet := strings.CutPrefix(entry, "GOFLAGS="); isSet && name == "GOFLAGS" {
				return flags
			}
		}
		return getenv(name)
	}
}
