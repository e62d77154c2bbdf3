package results_test

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/run/internal/results"
)

// collect reads some output in pieces of three bytes, and a file of results unless that is empty.
func collect(t *testing.T, output, file string, log io.Writer) *results.Results {
	t.Helper()
	c := &results.Collector{Log: log, Dir: t.TempDir()}
	for piece := range slices.Chunk([]byte(output), 3) {
		_, _ = c.Write(piece)
	}
	if file != "" {
		if err := os.WriteFile(filepath.Join(c.Dir, "out.xml"), []byte(file), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	found, err := c.Finish(1, nil)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func spell(r *results.Results) string {
	if r.Tests == nil {
		return "no results"
	}
	var all []string
	for _, name := range slices.Sorted(maps.Keys(r.Tests)) {
		all = append(all, string(r.Tests[name])+" "+name)
	}
	return strings.Join(all, "; ")
}

const goText = `=== RUN   TestA
=== RUN   TestA/one
no line end--- FAIL: TestA (0.00s)
    --- PASS: TestA/one (0.00s)
=== RUN   TestB
    b_test.go:4: --- FAIL: TestInner (0.00s)
--- SKIP: TestB (0.00s)
=== RUN   TestHangs
FAIL	a	0.1s
FAIL	b [build failed]
?   	c	[no test files]
`

func TestFormats(t *testing.T) {
	for _, c := range []struct{ output, file, want string }{
		{goText, "", "f a > TestA; p a > TestA/one; s a > TestB; f a > TestHangs; b b"},
		{"ok  \ta\t0.1s\n", "", "no results"},
		{"ok  \ta\t0.1s [no tests to run]\n", "", ""},
		{`{"Time":"x","Action":"run","Package":"a","Test":"TestA"}
{"Time":"x","Action":"pass","Package":"a","Test":"TestA"}
{"Time":"x","Action":"pass","Package":"a"}`, "", "p a > TestA"},
		{"1..1\n\x1b[32mok 1 - green\x1b[0m\n", "", "p green"},
		{"=== RUN   TestA\n--- PASS: TestA (0s)\nok  \ta\t0.1s [no tests to run]\n", "", ""},
		{"=== RUN   T\n=== RUN   T/a\n--- PASS: T (0s)\n  --- SKIP: T/a (0s)\nok  \ta\t1s\n", "", "s a > T; s a > T/a"},
		{"ok, all is well\n", "", "no results"},
		{"ok 1 is no TAP without a plan\n", "", "no results"},
		{"1..4\r\nok 1 - one\r\nnot ok 2 one\r\nnot ok 3 - later # TODO\r\n", "",
			"b (planned tests that did not run); s later; p one; f one #2"},
		{"TAP version 14\n# Subtest: group\n    ok 1 - inner\n    1..1\nok 1 - group\n1..1\n",
			"", "p group; p group > inner"},
		{"", "\ufeff<?xml version='1.0' encoding='ISO-8859-1'?><testsuites><testsuite name='s'><testcase name='a'/>" +
			"<testcase classname='c' name='b'><failure>\x1b[31mno</failure></testcase>" +
			"<testcase classname='c' name='d'><skipped/></testcase>" +
			"<testcase classname='' name='m'><error message='collection failure'/></testcase></testsuite></testsuites>",
			"f c > b; s c > d; p s > a; b s > m"},
	} {
		found := collect(t, c.output, c.file, io.Discard)
		stored, err := results.Decode(found.Encode())
		if err != nil || spell(found) != c.want || spell(stored) != c.want {
			t.Errorf("%q gives %q, and stored %q, %v", c.output+c.file, spell(found), spell(stored), err)
		}
	}
}

func TestTheLogLacksOnlyGosRoutine(t *testing.T) {
	var log strings.Builder
	collect(t, goText+"--- the end", "", &log)
	if text := log.String(); strings.Contains(text, "RUN") || strings.Contains(text, "PASS") ||
		!strings.Contains(text, "no line end--- FAIL: TestA") || !strings.Contains(text, "--- the end") {
		t.Error(text)
	}
}

func TestCompare(t *testing.T) {
	base := &results.Results{Tests: map[string]results.Outcome{
		"a > Known": 'f', "a > Breaks": 'p', "a > Gone": 'p', "a > Skips": 'p', "a > Port/8080": 'p', "a > Moves": 'p',
	}}
	now := &results.Results{Tests: map[string]results.Outcome{
		"a > Known": 'f', "a > Breaks": 'f', "a > New": 'f', "a > Skips": 's', "a > Port/9090": 'p', "b > Moves": 'p',
		"a > Other": 'p',
	}}
	c := now.Compare(base)
	got := strings.Join(slices.Concat(c.New, []string{"|"}, c.Regressed, []string{"|"},
		c.Known, []string{"|"}, c.Lost), " ")
	if got != "a > New | a > Breaks | a > Known | a > Gone a > Skips" {
		t.Error(got)
	}
}

func TestAFailureInACopyExcusesOnlyTheSameFailure(t *testing.T) {
	failing := func(message string) *results.Results {
		return collect(t, "", "<testcase classname='c' name='a'><failure message='"+message+"'/></testcase>",
			io.Discard)
	}
	base := failing("wanted 2 in /tmp/one")
	base.IsFromCopy = true
	if c := failing("wanted 2 in /work/two").Compare(base); len(c.Known) != 1 {
		t.Errorf("got %+v", c)
	}
	if c := failing("division by zero").Compare(base); len(c.Regressed) != 1 {
		t.Errorf("got %+v", c)
	}
}
