// Package diag holds the one type in which kit reports a fault in its input,
// from the manifest to the terminal. It does not print.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Severity says whether a diagnostic stops the command.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Position is a place in a file. Line and Column count from one; zero means unknown.
type Position struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Snippet string `json:"snippet,omitempty"`
}

// String formats the position as "file:line".
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Diagnostic is one fault: what is wrong, where, and what to do about it.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Summary  string   `json:"summary"`
	Detail   string   `json:"detail,omitempty"`
	Fix      string   `json:"fix,omitempty"`
	// Field names the value at fault in a data file, as in tasks[2].owner.
	Field string `json:"field,omitempty"`
	Position
}

// Errorf returns an error diagnostic with the given summary.
func Errorf(format string, args ...any) Diagnostic {
	return Diagnostic{Severity: Error, Summary: fmt.Sprintf(format, args...)}
}

// Warnf returns a warning with the given summary.
func Warnf(format string, args ...any) Diagnostic {
	return Diagnostic{Severity: Warning, Summary: fmt.Sprintf(format, args...)}
}

// At places the diagnostic.
func (d Diagnostic) At(p Position) Diagnostic {
	d.Position = p
	return d
}

// In places the diagnostic in a file as a whole.
func (d Diagnostic) In(file string) Diagnostic { return d.At(Position{File: file}) }

// WithDetail adds the rule or the facts behind the summary.
func (d Diagnostic) WithDetail(format string, args ...any) Diagnostic {
	d.Detail = fmt.Sprintf(format, args...)
	return d
}

// WithFix adds what the user can do.
func (d Diagnostic) WithFix(format string, args ...any) Diagnostic {
	d.Fix = fmt.Sprintf(format, args...)
	return d
}

func (d Diagnostic) Error() string {
	parts := []string{d.String(), d.Summary, d.Detail, d.Fix}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ": ")
}

// List is every fault that one run found.
type List []Diagnostic

// From returns the diagnostics inside err, or err as a single one.
func From(err error) List {
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[List](err); ok {
		return list
	}
	if d, ok := errors.AsType[Diagnostic](err); ok {
		return List{d}
	}
	return List{Errorf("%v", err)}
}

// Add appends diagnostics.
func (l *List) Add(d ...Diagnostic) { *l = append(*l, d...) }

// HasErrors reports whether any diagnostic is an error.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(d Diagnostic) bool { return d.Severity == Error })
}

// Err returns the list as an error if it holds one, and otherwise nil.
func (l List) Err() error {
	if l.HasErrors() {
		return l
	}
	return nil
}

// Only returns the diagnostics of one severity. The result is never nil.
func (l List) Only(s Severity) List {
	only := List{}
	for _, d := range l {
		if d.Severity == s {
			only = append(only, d)
		}
	}
	return only
}

// AsWarnings returns a copy in which each error is a warning, for a command that goes on in spite of them.
func (l List) AsWarnings() List {
	warnings := slices.Clone(l)
	for i := range warnings {
		warnings[i].Severity = Warning
	}
	return warnings
}

// Sorted returns the list by file and line, without repeats.
func (l List) Sorted() List {
	return slices.Compact(slices.SortedStableFunc(slices.Values(l), func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	}))
}

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}
