package safeguard

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// isMuffled reports whether a shell script has gained lines that can keep an old command from failing it: lines
// around or within that command, a new meaning for one of its names, or another command in its place as the last.
func isMuffled(c Change) bool {
	if !slices.Contains([]string{".sh", ".bash", ""}, path.Ext(c.Path)) {
		return false
	}
	old, now := shellStatements(c.Old), shellStatements(c.New)
	if len(old) == 0 || len(now) == 0 {
		return false
	}
	if slices.ContainsFunc(old, func(statement string) bool { return !slices.Contains(now, statement) }) {
		return true
	}
	oldWords := regexp.MustCompile(`[\w-]+`).FindAllString(strings.Join(old, "\n"), -1)
	definition := regexp.MustCompile(`^(?:function |alias |export )?([\w-]+) ?[(={]`)
	for _, statement := range now {
		name := definition.FindStringSubmatch(statement)
		if name != nil && !slices.Contains(old, statement) && slices.Contains(oldWords, name[1]) {
			return true
		}
	}
	last := old[len(old)-1]
	// "set -e" does not hold for a negated command, nor for the left side of "&&".
	stopsAtErrors := regexp.MustCompile(`(?m)^(set|#!\S+) -\w*e`).Match(c.Old) &&
		!strings.HasPrefix(last, "!") && !strings.Contains(last, "&&")
	endsByItself := regexp.MustCompile(`\b(exit|fail|die)\b`).MatchString(last)
	return last != now[len(now)-1] && !stopsAtErrors && !endsByItself
}

// shellStatements returns the outermost statements of a script without their layout, or nil if it is no shell script.
func shellStatements(script []byte) (statements []string) {
	file, err := syntax.NewParser().Parse(bytes.NewReader(script), "")
	if err != nil {
		return nil
	}
	for _, statement := range file.Stmts {
		var text strings.Builder
		_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, statement) // A builder takes all.
		statements = append(statements, text.String())
	}
	return statements
}
