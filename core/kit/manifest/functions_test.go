package manifest

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func TestFunctionsForChecks(t *testing.T) {
	ctx := &hcl.EvalContext{Functions: Functions()}
	for _, source := range []string{
		`alltrue([]) && alltrue([true, "true"]) && !alltrue([true, null])`,
		`!anytrue([]) && anytrue([null, false, true]) && !can(anytrue([1]))`,
		`sum([1, 2.5]) == 3.5 && sum([]) == 0 && !can(sum([null])) && !can(sum("1"))`,
		`distinct(["b", 1, "1", "b", 1.0]) == ["b", 1, "1"]`,
		`duplicates([{ a = [1] }, { a = [2] }, { b = [1] }, { a = [1] }, { a = [1] }]) == [{ a = [1] }]`,
		`duplicates([[], {}]) == []`,
		`startswith("abc", "ab") && !startswith("abc", "c") && endswith("abc", "c") && strcontains("abc", "b")`,
		`matches("^T\\d$", "T1") && !matches("^T\\d$", "T12") && !can(matches("(", ""))`,
		`strings({ a = ["x", 1, null, { b = "y" }] }) == ["x", "y"]`,
		`overlaps(["docs", "src/*.go"], "src/a.go") && !overlaps([], "src")`,
	} {
		expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		if value, diags := expr.Value(ctx); diags.HasErrors() || !value.RawEquals(cty.True) {
			t.Errorf("%s: got %#v %v", source, value, diags)
		}
	}
}
