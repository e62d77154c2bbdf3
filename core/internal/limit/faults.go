package limit

import "github.com/kit/kit/core/diag"

// FileFaults is how many errors of one file are kept, and how many warnings.
const FileFaults = 100

// AllFaults is how many faults are shown before each further file gets only one.
const AllFaults = 1000

// Faults collects the first faults of one file, and a note if there are more.
type Faults struct {
	List             diag.List
	errors, warnings int
}

// Add keeps a fault if there is room. Warnings never take the room of an error.
func (f *Faults) Add(faults ...diag.Diagnostic) {
	for _, fault := range faults {
		count := &f.errors
		if fault.Severity == diag.Warning {
			count = &f.warnings
		}
		*count++
		if *count == FileFaults+1 {
			note := diag.Errorf("there are more %ss: the limit is %d for one file", fault.Severity, FileFaults)
			note.Severity = fault.Severity
			f.List.Add(note.At(fault.Position).WithFix("Correct those that are listed, and check again."))
		} else if *count <= FileFaults {
			f.List.Add(fault)
		}
	}
}

// IsFull reports whether a further fault of that severity would be dropped without a trace.
func (f *Faults) IsFull(severity diag.Severity) bool {
	if severity == diag.Warning {
		return f.warnings > FileFaults
	}
	return f.errors > FileFaults
}

// Shown thins out the faults of many files. After [AllFaults] of them it keeps
// one error and one warning of each file, so that no file looks better than it is.
func Shown(faults diag.List) (shown diag.List) {
	type kind struct {
		file     string
		severity diag.Severity
	}
	seen := map[kind]bool{}
	note := diag.Errorf("there are more faults: after the first %d, each file shows only one", AllFaults).
		WithFix("Correct those that are listed, and check again.")
	dropped := map[diag.Severity]bool{}
	for _, fault := range faults {
		k := kind{fault.File, fault.Severity}
		// The list may have been thinned out before, and then has the note already.
		if fault.Summary == note.Summary || len(shown) >= AllFaults && seen[k] {
			dropped[fault.Severity] = true
			continue
		}
		seen[k] = true
		shown.Add(fault)
	}
	if !dropped[diag.Error] {
		note.Severity = diag.Warning
	}
	if len(dropped) > 0 {
		shown.Add(note)
	}
	return shown
}
