package results

import (
	"strconv"
	"strings"
)

// tapReader reads the Test Anything Protocol.
type tapReader struct {
	read Results
	// isTAP means that a version or a plan was seen. Without one, a line that starts with "ok" may be anything.
	isTAP bool
	// groups has the name of the open subtest at each depth. comment is the last one, by which tape names a test.
	groups  []string
	comment string
	// planned and seen count the tests at the top.
	planned, seen int
}

func (t *tapReader) line(line string) {
	const indent = 4
	text := strings.TrimLeft(line, " ")
	depth := (len(line) - len(text)) / indent
	rest, hasFailed := strings.CutPrefix(text, "not ")
	rest, isResult := strings.CutPrefix(rest+" ", "ok ")
	switch {
	case isResult && !strings.HasPrefix(rest, " \t"):
		t.result(depth, rest, hasFailed)
	case strings.HasPrefix(text, "# Subtest: "):
		t.groups = append(t.groups[:min(depth, len(t.groups))], strings.TrimPrefix(text, "# Subtest: "))
	case strings.HasPrefix(line, "# "):
		t.comment = line[len("# "):]
	case strings.HasPrefix(line, "TAP version "):
		t.isTAP = true
	case strings.HasPrefix(line, "1.."):
		count, _, _ := strings.Cut(line[len("1.."):], " ")
		if planned, err := strconv.Atoi(count); err == nil {
			t.isTAP, t.planned = true, t.planned+planned
		}
	case strings.HasPrefix(line, "Bail out!"):
		t.read.add("(the run was given up)", Broken, line)
	}
}

func (t *tapReader) result(depth int, rest string, hasFailed bool) {
	name, directive, _ := strings.Cut(" "+rest, " # ")
	name = strings.TrimPrefix(strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(name), "0123456789")), "- ")
	if t.groups == nil && t.comment != "" && strings.HasPrefix(name, "should ") {
		name = t.comment + separator + name
	}
	outcome := Passed
	switch directive := strings.ToUpper(directive); {
	case strings.HasPrefix(directive, "SKIP") || strings.HasPrefix(directive, "TODO"):
		outcome = Skipped
	case hasFailed:
		outcome = Failed
	}
	if depth == 0 {
		t.seen++
	}
	above := t.groups[:min(depth, len(t.groups))]
	t.read.add(strings.Join(append(above[:len(above):len(above)], name), separator), outcome, "")
}

func (t *tapReader) results() *Results {
	if !t.isTAP {
		return &Results{}
	}
	t.read.open()
	if t.seen < t.planned {
		t.read.add("(planned tests that did not run)", Broken, "")
	}
	return &t.read
}
