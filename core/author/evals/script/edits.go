package script

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/source"
)

func replace(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: replace FILE OLD NEW")
	}
	edit(ts, args[0], args[1], args[2])
}

func accepts(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: accepts FILE OLD NEW")
	}
	undo := edit(ts, args[0], args[1], args[2])
	defer undo()
	if found := violations(ts); len(found) > 0 {
		ts.Fatalf("the files are not valid: %v", found)
	}
}

func rejects(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 4 {
		ts.Fatalf("usage: rejects RULE FILE OLD NEW")
	}
	rule, file := args[0], args[1]
	undo := edit(ts, file, args[2], args[3])
	defer undo()
	schema, check, isCheck := strings.Cut(rule, ".")
	ofCheck := fmt.Sprintf("%q of %s.%s.", check, ts.Getenv(source.TestedIDVariable), schema)
	isOfRule := func(d diag.Diagnostic) bool {
		if isCheck {
			return strings.Contains(d.Detail, ofCheck) && d.Line > 0
		}
		return d.Severity == diag.Error && d.Detail == "" && d.File == file && d.Line > 0
	}
	found := violations(ts)
	if len(found) == 0 {
		ts.Fatalf("%s did not reject it, and neither did any other rule", rule)
	}
	if !slices.ContainsFunc(found, isOfRule) {
		ts.Fatalf("%s did not reject it; the violations are: %v", rule, found)
	}
}

// edit replaces the first place in a file that has the text from. In both texts, \n is a line end.
func edit(ts *testscript.TestScript, file, from, to string) (undo func()) {
	from = strings.ReplaceAll(from, `\n`, "\n")
	to = strings.ReplaceAll(to, `\n`, "\n")
	text := ts.ReadFile(file)
	if !strings.Contains(text, from) {
		ts.Fatalf("%s has no %q", file, from)
	}
	write := func(text string) { ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o644)) }
	write(strings.Replace(text, from, to, 1))
	return func() { write(text) }
}

// violations includes the warnings, which are those of the rules that only a gate enforces.
func violations(ts *testscript.TestScript) diag.List {
	_ = ts.Exec("kit", "runtime", "check", "--format", "json") // the output says whether it failed
	var report struct{ Errors, Warnings diag.List }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &report))
	return append(report.Errors, report.Warnings...)
}
