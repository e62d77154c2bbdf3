package ops

import (
	"slices"

	"github.com/kit/kit/core/activate/adopt"
	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/audit"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/kit/trim"
)

// Report is what a command did or, if it was to write nothing, would do.
type Report struct {
	// DryRun means that nothing was written.
	DryRun bool `json:"dry_run"`
	// Changed means that some file's content changes.
	Changed  bool             `json:"changed"`
	Kits     []KitChange      `json:"kits"`
	Adapters []AdapterState   `json:"adapters"`
	Files    []plan.Output    `json:"generated_files"`
	Skipped  []bundle.Skipped `json:"skipped_assets"`
	Losses   []Loss           `json:"losses"`
	// Notes says what the layout means for tools that have no active adapter.
	Notes []string `json:"notes,omitempty"`
	// SetAside and PutBack list the files that an imported kit came from, which move to and from .kit/originals.
	SetAside []string `json:"set_aside,omitempty"`
	PutBack  []string `json:"put_back,omitempty"`
	// Newer has the updated kits that have a newer version than their range or tag allows.
	Newer []OutdatedKit `json:"newer,omitempty"`
	// Instructions has the project's own files of instructions that kit passes on to some client.
	Instructions []SharedFile `json:"instructions,omitempty"`
	// Nested has the workspaces within this one that the command has run in too.
	Nested []Nested `json:"nested,omitempty"`
	// Adopted has the edits that a kit now keeps, and Added the file that an item was added to.
	Adopted []adopt.Kept `json:"adopted,omitempty"`
	Added   string       `json:"added,omitempty"`
	// PersonalChanged means that a command on a project has changed the output of its personal layer too.
	PersonalChanged bool `json:"personal_changed,omitempty"`
	// SubfolderGuards lists the user's own files that gain the hook for clients that are started in a subfolder,
	// and SubfolderGuardsRemoved those that lose it.
	SubfolderGuards        []string `json:"subfolder_guards,omitempty"`
	SubfolderGuardsRemoved []string `json:"subfolder_guards_removed,omitempty"`
	// Backup is the folder that holds what was replaced by force.
	Backup string `json:"backup,omitempty"`
	Diff   string `json:"diff,omitempty"`

	// Diagnostics has the warnings, and the errors of adapters that failed.
	Diagnostics diag.List `json:"-"`
	// Reading has the warnings of reading the new kits, which [Manager.Inspect] can give again.
	// Those about what is withheld or skipped come first.
	Reading diag.List `json:"-"`
	// NewLosses has those of Losses that no earlier command has reported.
	NewLosses []Loss `json:"-"`

	check bool
	// edited means that an installed copy differs from the lock, or an original from the kit that was made of it.
	edited bool
	// lacksParts means that something of some kit is skipped or withheld.
	lacksParts bool
}

// SharedFile is a file of instructions, and the adapters whose clients get it through kit.
type SharedFile struct {
	Path     string   `json:"path"`
	Adapters []string `json:"adapters"`
}

// Nested is how a command has ended in a workspace within another.
type Nested struct {
	Path string `json:"path"`
	// OK means that the command by itself would have exited with status 0 there.
	OK bool `json:"ok"`
}

func (n Nested) isRefused() bool { return !n.OK }

// KitAction is what became of a kit.
type KitAction string

// What can become of a kit.
const (
	Installed KitAction = "installed"
	Updated   KitAction = "updated"
	Restored  KitAction = "restored"
	Unchanged KitAction = "unchanged"
	Removed   KitAction = "removed"
)

// KitChange is one kit that a command installed or removed.
type KitChange struct {
	ID       string            `json:"id"`
	Version  string            `json:"version,omitempty"`
	Source   string            `json:"source"`
	InPlace  bool              `json:"in_place,omitempty"`
	Action   KitAction         `json:"action"`
	Items    []kit.ItemSummary `json:"items,omitempty"`
	Executes []kit.Action      `json:"executes,omitempty"`
	LeftOut  []kit.Action      `json:"left_out,omitempty"`
	Context  *Context          `json:"context,omitempty"`
	Ref      string            `json:"ref,omitempty"`
	Commit   string            `json:"commit,omitempty"`
	// TrimmedFiles counts the files of the source that no item needs, and that the installed copy lacks.
	TrimmedFiles int `json:"trimmed_files,omitempty"`
	// Large is the size of the installed copy, if that is large.
	Large *trim.Size `json:"large,omitempty"`
	// Findings are the places that deserve a look in what its hooks and servers execute.
	Findings []audit.Finding `json:"findings,omitempty"`
	// Withheld lists the items that no client gets, because they hold hidden text.
	Withheld []string `json:"withheld,omitempty"`
	// Environment lists the variables that the kit's servers need.
	Environment []string `json:"environment,omitempty"`
	// Was is what an update moves away from.
	Was *Revision `json:"was,omitempty"`
	// TestCommand is how the kit's flows run the project's tests. LacksTestCommand means that they need one.
	TestCommand      string `json:"-"`
	LacksTestCommand bool   `json:"-"`
}

// Revision is one state of a kit's source.
type Revision struct {
	Version string `json:"version,omitempty"`
	Ref     string `json:"ref,omitempty"`
	Commit  string `json:"commit,omitempty"`
}

// AdapterState is one active adapter.
type AdapterState struct {
	Name   string `json:"name"`
	Client string `json:"client,omitempty"`
	// Usage says what to type in the client.
	Usage string `json:"usage,omitempty"`
	// Failed means that the adapter gave no answer, and that its output was left as it was.
	Failed bool `json:"failed,omitempty"`
}

// Loss is one thing that a client cannot express, and all the items that it concerns.
type Loss struct {
	Adapter string   `json:"adapter"`
	What    string   `json:"what"`
	Why     string   `json:"why"`
	Items   []string `json:"items"`
}

// NewReport returns the report of a command that has done nothing.
func NewReport(options Options) *Report {
	return &Report{
		DryRun: options.readOnly(), check: options.Check,
		Kits: []KitChange{}, Adapters: []AdapterState{}, Files: []plan.Output{},
		Skipped: []bundle.Skipped{}, Losses: []Loss{},
	}
}

// failure returns the errors of a command that has failed, after the warnings that were found until then.
func (r *Report) failure(faults diag.List) diag.List {
	return slices.Concat(r.Diagnostics, packaging.Compact(r.Reading), faults)
}

// Refused reports whether a check said no: an adapter failed, a change was held back, or --check found drift.
func (r *Report) Refused() bool {
	if r.check && (r.Changed || r.edited || r.Count(plan.Edited) > 0) {
		return true
	}
	failed := slices.ContainsFunc(r.Adapters, func(a AdapterState) bool { return a.Failed })
	return failed || r.Count(plan.Held) > 0 || slices.ContainsFunc(r.Nested, Nested.isRefused)
}

// DropHints takes out what helps only the first time: the notes on the layout, and what to type in each client.
func (r *Report) DropHints() {
	r.Notes, r.Instructions = nil, nil
	for i := range r.Adapters {
		r.Adapters[i].Usage = ""
	}
}

// Count returns the number of files with that action.
func (r *Report) Count(action plan.Action) (n int) {
	for _, f := range r.Files {
		if f.Action == action {
			n++
		}
	}
	return n
}
