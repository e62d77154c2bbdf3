package results

import (
	"strings"
	"testing"
)

func TestOptionsThatPickTests(t *testing.T) {
	for options, want := range map[string]string{
		"-q -n auto --tb short --maxfail=1": "",
		"-kslow":                            "-k in PYTEST_ADDOPTS",
		"suite/new.py":                      "a path in PYTEST_ADDOPTS",
		"-q tests/unit":                     "a path in PYTEST_ADDOPTS",
		"-o addopts= -p no:x":               "-o in PYTEST_ADDOPTS, -p in PYTEST_ADDOPTS",
	} {
		getenv := func(name string) string { return map[string]string{"PYTEST_ADDOPTS": options}[name] }
		if got := strings.Join(Languages{Python: true}.Filters(getenv), ", "); got != want {
			t.Errorf("%s: got %q, want %q", options, got, want)
		}
	}
}
