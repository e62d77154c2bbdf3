package state

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/kit/manifest"
)

// All kits of a workspace share its test command, so that it is set once.

// The variables by which kits take a project's test command, and the files of its results.
const (
	TestCommand = "test_command"
	TestResults = "test_results"
)

// SetsTestCommand reports whether the kit's own settings have a test command.
func (s *Spec) SetsTestCommand() bool {
	value, isSet := s.Vars[TestCommand]
	return isSet && !value.RawEquals(cty.StringVal(""))
}

// shareTests gives the first test command to each kit that sets none.
func (c *Config) shareTests() {
	var tests manifest.Values
	for _, spec := range c.Kits {
		if tests != nil || !spec.SetsTestCommand() || spec.Vars[TestCommand].Type() != cty.String {
			continue
		}
		tests = manifest.Values{TestCommand: spec.Vars[TestCommand]}
		if results, isSet := spec.Vars[TestResults]; isSet {
			tests[TestResults] = results
		}
	}
	for i := range c.Kits {
		c.Kits[i].Tests = tests
	}
}

// VarsFor returns the values for a kit's variables: its own, and the workspace's test command if it lacks one.
// A kit that has a default command keeps that.
func (s *Spec) VarsFor(m *manifest.Manifest) manifest.Values {
	command := m.Variable(TestCommand)
	if s.Tests == nil || s.SetsTestCommand() || command == nil ||
		!command.Required() && !command.Default.RawEquals(cty.StringVal("")) {
		return s.Vars
	}
	vars := manifest.Values{}
	for name, value := range s.Tests {
		if m.Variable(name) != nil {
			vars[name] = value
		}
	}
	maps.Copy(vars, s.Vars)
	vars[TestCommand] = s.Tests[TestCommand]
	return vars
}
