package safeguard

import (
	"path"
	"slices"
	"strings"
)

// Some tests stand in the file that they test: Python's doctests, and Rust's modules of tests.

// testPartOf returns nil for a file that has no tests.
func (j *Judges) testPartOf(name string) extract {
	switch extension := path.Ext(name); {
	case IsTest(name):
		return whole
	case extension == ".rs":
		return rustTests
	case extension == ".py" && j.runsDoctests():
		return doctests
	}
	return nil
}

// HoldsTests reports whether a file is a test, or may have some in it.
func (j *Judges) HoldsTests(name string) bool { return j.testPartOf(name) != nil }

// TestsIn returns the part of a file that is tests. It is nil if the content is.
func (j *Judges) TestsIn(name string, content []byte) []byte {
	if content == nil || !j.HoldsTests(name) {
		return nil
	}
	return append([]byte{}, j.testPartOf(name)(string(content))...)
}

func (j *Judges) runsDoctests() bool {
	if j.doctests == nil {
		j.doctests = new(j.programs["--doctest-modules"] || j.programs["doctest"] ||
			slices.ContainsFunc(strings.Fields("pytest.ini pyproject.toml setup.cfg tox.ini"), func(name string) bool {
				return strings.Contains(string(j.read(path.Join(j.folder, name))), "--doctest-")
			}))
	}
	return *j.doctests
}

// doctests returns each example with its output on one line, so that more output is no mere addition.
func doctests(text string) (part string) {
	isInExample := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, ">>>"):
			part, isInExample = part+"\n"+strings.ReplaceAll(line, "# doctest", "doctest"), true
		case line == "" || line == `"""` || line == "'''":
			isInExample = false
		case isInExample:
			part += " " + line
		}
	}
	return part
}

func rustTests(text string) string {
	_, tests, _ := strings.Cut(text, "#[cfg(test)]")
	return tests
}
