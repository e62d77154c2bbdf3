package script

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// The library does not say which step it is at, but it asks about each condition that it does not know.
// So each step gets the condition [step:LINE], which also shows where that step starts in the log.
const stepCondition = "step:"

func markOf(line int) string { return fmt.Sprintf("[%s%d] ", stepCondition, line) }

// markSteps returns the script with that condition before each step, or else the fault that keeps it from running.
func markSteps(text string) ([]byte, *Outcome) {
	archive := txtar.Parse([]byte(text))
	lines := strings.Split(string(archive.Comment), "\n")
	steps := 0
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") {
			lines[i] = markOf(i+1) + line
			steps++
		}
	}
	if steps == 0 {
		return nil, &Outcome{Status: Failed, Reason: "the script has no steps, so it checks nothing"}
	}
	for _, file := range archive.Files {
		// The library takes each variable in a name as empty, so it would write $HOME/a to /a.
		if !filepath.IsLocal(file.Name) || strings.Contains(file.Name, "$") {
			const reason = "cannot write %s: name a file by its path in the script's folder, without variables"
			line := slices.Index(strings.Split(text, "\n"), "-- "+file.Name+" --") + 1
			return nil, &Outcome{Status: Failed, Line: line, Reason: fmt.Sprintf(reason, file.Name)}
		}
	}
	archive.Comment = []byte(strings.Join(lines, "\n"))
	return txtar.Format(archive), nil
}

// shownSteps makes the library's log fit to be shown. Unless all of it is wanted, it starts
// at the last step that ran a program, since the steps that follow one check its output.
func shownSteps(log string, all bool) string {
	mark := `(?m)^> \[` + stepCondition + `\d+\] `
	steps := regexp.MustCompile(mark).FindAllStringIndex(log, -1)
	if len(steps) == 0 {
		return ""
	}
	start := steps[0][0]
	if !all {
		programs := regexp.MustCompile(mark + `(\[.*?\] +)*(! +)?(exec|exits|accepts|rejects|wait)\b`)
		if ran := programs.FindAllStringIndex(log, -1); len(ran) > 0 {
			start = ran[len(ran)-1][0]
		}
	}
	return regexp.MustCompile(mark).ReplaceAllString(log[start:], "> ")
}
