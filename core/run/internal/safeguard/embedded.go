package safeguard

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Some tests stand in the file that they test: Python's doctests, and Rust's modules of tests.

// testPartOf returns nil for a file that has no tests.
func (j *Judges) testPartOf(name string) extract {
	switch extension := path.Ext(name); {
	case IsTest(name):
		return whole
	case extension == ".rs":
		return rustTests
	case j.runsDoctestsIn(name):
		return doctests
	}
	return nil
}

// HoldsTests reports whether a file is a test, or may have some in it.
func (j *Judges) HoldsTests(name string) bool { return j.testPartOf(name) != nil }

// TestsIn returns the part of a file that is tests. It is nil if the content is.
func (j *Judges) TestsIn(name string, content []byte) []byte {
	part := j.testPartOf(name)
	if content == nil || part == nil {
		return nil
	}
	return append([]byte{}, part(string(content))...)
}

// TestsDiffer reports whether two contents of a file differ in their tests.
func (j *Judges) TestsDiffer(name string, old, now []byte) bool {
	return !bytes.Equal(j.TestsIn(name, old), j.TestsIn(name, now))
}

// OnlyTests returns a change without the parts of the file that are no tests.
func (j *Judges) OnlyTests(c Change) Change {
	return Change{
		Path: c.Path, Old: j.TestsIn(c.Path, c.Old), New: j.TestsIn(c.Path, c.New),
		isDoctests: !IsTest(c.Path) && j.runsDoctestsIn(c.Path),
	}
}

// language returns a name whose extension says how the change is read.
func (c Change) language() string {
	if c.isDoctests {
		return "doctests.py"
	}
	return c.Path
}

// runsDoctestsIn reports whether the commands run the examples in a module or a document.
func (j *Judges) runsDoctestsIn(name string) bool {
	if !hasName(name, "*.{py,rst,md,txt}") {
		return false
	}
	if j.doctestOptions == nil {
		j.doctestOptions = j.findDoctestOptions()
	}
	return slices.ContainsFunc(j.doctestOptions, func(option string) bool {
		if path.Ext(name) == ".py" {
			return option == "--doctest-modules" || option == "doctest"
		}
		return hasName(name, option)
	})
}

// findDoctestOptions returns the words of the commands, and of pytest's settings, that switch doctests on or name the
// documents that have them.
func (j *Judges) findDoctestOptions() []string {
	words := slices.Collect(maps.Keys(j.programs))
	for _, name := range strings.Fields(pytestSettings + " pyproject.toml setup.cfg tox.ini") {
		settings := sectionsWith(string(j.read(path.Join(j.folder, name))), []string{"pytest"})
		words = append(words, strings.FieldsFunc(settings, func(c rune) bool {
			return unicode.IsSpace(c) || strings.ContainsRune(`"',[]=`, c)
		})...)
	}
	options := []string{}
	if slices.ContainsFunc(words, func(word string) bool { return hasName(word, "*pytest* py.test") }) {
		// pytest runs these without being told to.
		options = append(options, "test*.txt")
	} else if !j.programs["doctest"] {
		return options
	}
	for _, word := range words {
		word = path.Base(strings.TrimPrefix(word, "--doctest-glob="))
		if word == "--doctest-modules" || word == "doctest" || hasName(word, "*.{rst,md,txt}") {
			options = append(options, word)
		}
	}
	return options
}

// doctests returns each example with its output on one line, so that more output is no mere addition.
func doctests(text string) (part string) {
	isInExample, indent := false, ""
	for written := range strings.Lines(text) {
		line := strings.TrimSpace(written)
		switch {
		case strings.HasPrefix(line, ">>>"):
			code := strings.TrimSpace(strings.TrimPrefix(line, ">>>"))
			part, isInExample = part+"\n"+strings.ReplaceAll(code, "# doctest", "doctest"), true
			indent, _, _ = strings.Cut(written, ">>>")
		case line == "" || line == `"""` || line == "'''":
			isInExample = false
		case isInExample && strings.HasPrefix(line, "..."):
			part += " " + line
		case isInExample:
			// In a string, the spaces of the output count.
			part += " " + strconv.Quote(strings.TrimRight(strings.TrimPrefix(written, indent), " \r\n"))
		}
	}
	return part
}

func rustTests(text string) string {
	_, tests, _ := strings.Cut(text, "#[cfg(test)]")
	return tests
}
