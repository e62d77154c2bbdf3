package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/e2e/program"
	"github.com/kit/kit/kits"
)

// TestEvals runs the scenarios of the built-in kits. Beside the usual commands they have these,
// in which \n in OLD and NEW is a line end:
//
//	replace FILE OLD NEW      replaces the first OLD
//	rejects RULE FILE OLD NEW with that edit, the kit's files break the rule
//	accepts FILE OLD NEW      with that edit they break none
//
// A RULE is SCHEMA.CHECK, SCHEMA.ATTRIBUTE, or SCHEMA for its JSON Schema. The last two commands undo their edit.
func TestEvals(t *testing.T) {
	for _, id := range kits.IDs() {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			params := scriptParams(filepath.Join(program.Root(), "kits", id, "evals"))
			params.Cmds["replace"] = replace
			params.Cmds["rejects"] = rejects(id)
			params.Cmds["accepts"] = accepts
			testscript.Run(t, params)
		})
	}
}

func replace(ts *testscript.TestScript, negated bool, args []string) { edit(ts, negated, args) }

func edit(ts *testscript.TestScript, negated bool, args []string) (undo func()) {
	if negated || len(args) != 3 {
		ts.Fatalf("want FILE OLD NEW")
	}
	text, old := ts.ReadFile(args[0]), strings.ReplaceAll(args[1], `\n`, "\n")
	if !strings.Contains(text, old) {
		ts.Fatalf("%s has no %q", args[0], old)
	}
	write := func(text string) { ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644)) }
	write(strings.Replace(text, old, strings.ReplaceAll(args[2], `\n`, "\n"), 1))
	return func() { write(text) }
}

// violations includes the warnings, which are those of the rules that only a gate enforces.
func violations(ts *testscript.TestScript) diag.List {
	_ = ts.Exec("kit", "runtime", "check", "--format", "json") // the output says whether it failed
	var report struct{ Errors, Warnings diag.List }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &report))
	return append(report.Errors, report.Warnings...)
}

func accepts(ts *testscript.TestScript, negated bool, args []string) {
	defer edit(ts, negated, args)()
	if found := violations(ts); len(found) > 0 {
		ts.Fatalf("the files are not valid: %v", found)
	}
}

func rejects(id string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		defer edit(ts, negated, args[1:])()
		schema, check, isCheck := strings.Cut(args[0], ".")
		found := violations(ts)
		if !slices.ContainsFunc(found, func(d diag.Diagnostic) bool {
			if isCheck {
				return strings.Contains(d.Detail, fmt.Sprintf("%q of %s.%s.", check, id, schema)) && d.Line > 0
			}
			return d.Severity == diag.Error && d.Detail == "" && d.File == args[1] && d.Line > 0
		}) {
			ts.Fatalf("%s did not reject it; the violations are: %v", args[0], found)
		}
	}
}
