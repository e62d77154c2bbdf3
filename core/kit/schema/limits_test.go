package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/e2e/platforms/system"
)

// checked applies one check to YAML files.
func checked(t *testing.T, check string, files map[string]string) (diag.List, error) {
	t.Helper()
	const block = "schema \"s\" {\npath = \"{n}.yaml\"\nplaceholder = \"TODO\"\n" +
		"check \"c\" {\nmessage = \"m\"\n%s\n}\n}\n"
	k := kitOf(t, fmt.Sprintf(block, check))
	_, violations, err := Open(k, &paths.Resolver{FS: folderOf(t, files)}).CheckAll(&k.Schemas[0], nil)
	return violations, err
}

func TestCheckPastItsLimitNeverPasses(t *testing.T) {
	files := map[string]string{"a.yaml": fmt.Sprintf("list: [%s]\ntext: %s\ndigits: \"%s\"",
		strings.Repeat("a,", 30_000), strings.Repeat("a", 100_000), strings.Repeat("1", 4<<20))}
	doubling := func(start, double string) string {
		return "[for x in [" + start + "] : " + strings.Repeat("[for x in ["+double+"] : ", 40) + "x" +
			strings.Repeat("]", 41)
	}
	loops := "[for a in doc.list : [for b in doc.list : [for c in doc.list : [a, b, c]]]]"
	for name, check := range map[string]string{
		"loops":          "condition = length(" + loops + ") > 0",
		"in try":         "condition = try(" + loops + " != [], true)",
		"in can":         "condition = !can(" + loops + ")",
		"final":          "final = true\ncondition = " + loops + " != []",
		"in for_each":    "for_each = " + loops + "\ncondition = true",
		"in field":       "condition = false\nfield = " + loops,
		"in an object":   "condition = {a = " + loops + "}.a != []",
		"in a splat":     "condition = [[1]][*][length(" + loops + ") * 0] != []",
		"doubled text":   "condition = can(" + doubling("file", `"${x}${x}"`) + ")",
		"doubled list":   "condition = can(" + doubling("file", "[x, x]") + ")",
		"squared number": "condition = can(" + doubling("9", "x * x") + ")",
		"directives":     `condition = "%{for a in doc.list}${doc.text}%{endfor}" != ""`,
		"format":         `condition = can(format("%2000000000s", file))`,
		"replace":        `condition = can(replace(doc.text, "a", doc.text))`,
		"join":           `condition = can(join(doc.text, doc.list))`,
		"overlaps":       `condition = overlaps(doc.list, [for a in doc.list : "b"])`,
		"long number":    `condition = doc.digits > 0`,
	} {
		t.Run(name, func(t *testing.T) {
			system.SkipMost(t, name)
			_, err := checked(t, check, files)
			if err == nil || !strings.Contains(err.Error(), `the check "c" of k.s does too much work: The limit`) {
				t.Error(err)
			}
		})
	}
}

func TestMeteringChangesNoValue(t *testing.T) {
	files := map[string]string{"a.yaml": "key: k\nrows: [{cells: [1, 2]}, {cells: [3, 4]}]"}
	for _, condition := range []string{
		`[for i in [0, 1] : doc.rows[*].cells[i]] == [[1, 3], [2, 4]]`,
		`doc.rows[*].cells[*] == [[1, 2], [3, 4]]`,
		`[for k in ["a", "b"] : {k = 1, (k) = 2, "${k}${k}" = 3}][1] == {k = 1, b = 2, bb = 3}`,
		`[for k in ["a"] : {"${k}" = 1}][0] == {a = 1}`,
		`"%{for r in doc.rows}${r.cells[0]}${doc.key}%{endfor}" == "1k3k"`,
		`format(["%s-%d", doc.key, 1]...) == "k-1"`,
		`!can(join(",", doc.absent))`,
		`overlaps({a = [" src ", null, 1]}, "src/a.go") && !overlaps([], "a") && !can(overlaps(null, "a"))`,
		`matches("^k$", doc.key) && matches(1, 12) && !matches("x", doc.key)`,
		`!can(matches("(", doc.key)) && !can(matches("", doc.rows)) && !can(matches("", null))`,
	} {
		if violations, err := checked(t, "condition = "+condition, files); err != nil || violations != nil {
			t.Errorf("%s: %v %v", condition, violations, err)
		}
	}
}

func TestLargeFilesAreHeldOnlyIfShared(t *testing.T) {
	text := "[" + strings.Repeat("1,", limit.Values*2/5) + "1]"
	files := map[string]string{"a.yaml": text, "b.yaml": text, "c.yaml": text}
	if violations, err := checked(t, `condition = file != "c.yaml"`, files); err != nil || len(violations) != 1 {
		t.Errorf("one at a time: %v %v", violations, err)
	}
	_, err := checked(t, "condition = all.s != []", files)
	if err == nil || !strings.Contains(err.Error(), "too large together") {
		t.Errorf("all at once: %v", err)
	}
}

func TestViolationsAreBoundedAndHideNoInvalidFile(t *testing.T) {
	files := map[string]string{}
	for i := range 30 {
		files[fmt.Sprint(i, ".yaml")] = strings.Repeat("- TODO\n", 300)
	}
	violations, err := checked(t, "for_each = doc\ncondition = false", files)
	if err != nil {
		t.Fatal(err)
	}
	errorsIn := map[string]int{}
	for _, v := range violations.Only(diag.Error) {
		errorsIn[v.File]++
	}
	for name := range files {
		if errorsIn[name] == 0 || errorsIn[name] > limit.FileFaults+1 {
			t.Errorf("%s has %d errors", name, errorsIn[name])
		}
	}
	if len(violations) > limit.AllFaults+2*len(files) || errorsIn[""] != 1 {
		t.Errorf("%d violations, with %d notes that there are more", len(violations), errorsIn[""])
	}
}

func TestRegularExpressionsPayForTheirSearch(t *testing.T) {
	// Reading the text many times uses up most of the limit, so that the searches reach it soon.
	const useUp = `alltrue([for i in range(1000) : !startswith(doc.pad, "x${i}")])`
	files := map[string]string{"a.yaml": fmt.Sprintf("text: %s\npad: %s",
		strings.Repeat("OPEN write the thing ", 8000), strings.Repeat("a", 1_750_000))}
	for call, refused := range map[string]bool{
		`regexall("(?s)OPEN(.*DONE)?", doc.text)`:                    true,
		`matches("(\\w+\\s*){500}DONE", doc.text)`:                   true,
		`regex("(\\w+\\s*){500}DONE", doc.text)`:                     true,
		`[for i in range(1000) : matches("a{1000}b{1000}${i}", "")]`: true,
		`regexall("\\w+", doc.text)`:                                 false,
		`regex("(?s)OPEN(.*DONE)?", doc.text)`:                       false,
		`matches("[0-9a-f]{500}", doc.text)`:                         false,
	} {
		violations, err := checked(t, "condition = "+useUp+" && can("+call+")", files)
		namesTheCause := err != nil && strings.Contains(err.Error(), "A regular expression passed it")
		if namesTheCause != refused || !refused && (err != nil || violations != nil) {
			t.Errorf("%s: %v %v", call, violations, err)
		}
	}
}

func TestGlobsPayForTheirComparisons(t *testing.T) {
	work := func(a, b string) int64 {
		m := meter{memory: &memory{}}
		m.allowFor(0)
		if manifest.Overlaps(cty.StringVal(a), cty.StringVal(b), m.compareGlobs) {
			t.Errorf("%.40s overlaps %.40s", a, b)
		}
		return m.work / stepCost
	}
	if steps := work("src/m100/**", "src/m200/**"); steps > 4 {
		t.Errorf("two plain globs take %d steps", steps)
	}
	braces, stars := strings.Repeat("{a,b}", 7), strings.Repeat("*a", 100)
	for _, globs := range [][2]string{{braces + ".go", braces + ".md"}, {stars + ".go", stars + ".md"}} {
		if steps := work(globs[0], globs[1]); steps < 900 {
			t.Errorf("%.40s takes only %d steps", globs[0], steps)
		}
	}
}

func TestSetsCostMoreThanLists(t *testing.T) {
	steps := func(function string) int64 {
		m := meter{memory: &memory{}}
		m.allowFor(0)
		list := &hclsyntax.LiteralValueExpr{Val: cty.TupleVal([]cty.Value{cty.StringVal("a"), cty.StringVal("b")})}
		call := m.call(&hclsyntax.FunctionCallExpr{Name: function, Args: []hclsyntax.Expression{list}})
		if _, diags := call.Value(&hcl.EvalContext{Functions: manifest.Functions()}); diags.HasErrors() {
			t.Fatal(diags)
		}
		return m.work / stepCost
	}
	for _, function := range []string{"toset", "setunion", "setintersection"} {
		if set, list := steps(function), steps("tolist"); set < 2*list {
			t.Errorf("%s takes %d steps, and tolist %d", function, set, list)
		}
	}
}
