package ops

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/workspace"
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
	// SetAside and PutBack list the files that an imported kit came from, which move to and from .kit/originals.
	SetAside []string `json:"set_aside,omitempty"`
	PutBack  []string `json:"put_back,omitempty"`
	// Backup is the folder that holds what was replaced by force.
	Backup string `json:"backup,omitempty"`
	Diff   string `json:"diff,omitempty"`

	// Diagnostics has the warnings, and the errors of adapters that failed.
	Diagnostics diag.List `json:"-"`

	check bool
	// edited means that an installed copy differs from the lock.
	edited bool
	// releases means that some recorded output is no longer wanted.
	releases bool
}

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
	Action   KitAction         `json:"action"`
	Items    []kit.ItemSummary `json:"items,omitempty"`
	Executes []kit.Action      `json:"executes,omitempty"`
	Context  *Context          `json:"context,omitempty"`
	Ref      string            `json:"ref,omitempty"`
	Commit   string            `json:"commit,omitempty"`
	// Was is what an update moves away from.
	Was *Revision `json:"was,omitempty"`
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

func newReport(options Options) *Report {
	return &Report{
		DryRun: options.readOnly(), check: options.Check,
		Kits: []KitChange{}, Adapters: []AdapterState{}, Files: []plan.Output{}, Skipped: []bundle.Skipped{}, Losses: []Loss{},
	}
}

// Refused reports whether a check said no: an adapter failed, a change was held back, or --check found drift.
func (r *Report) Refused() bool {
	if r.check && (r.Changed || r.edited || r.Count(plan.Edited) > 0) {
		return true
	}
	return r.Count(plan.Held) > 0 || slices.ContainsFunc(r.Adapters, func(a AdapterState) bool { return a.Failed })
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

// usage words what to type in a client, with a name that it now knows. It is "" if there is none.
func usage(p *projection) string {
	var name string
	switch b := p.request.Bundle; {
	case len(b.Flows) > 0:
		name = b.Flows[0].Skill
	case len(b.Commands) > 0:
		name = b.Commands[0].Name
	case len(b.Skills) > 0:
		name = b.Skills[0].Name
	default:
		return ""
	}
	return strings.ReplaceAll(p.description.Usage, "NAME", name)
}

func (r *Report) addAdapter(a *answer) {
	r.Adapters = append(r.Adapters, a.AdapterState)
	groups := map[[2]string]int{}
	for _, loss := range a.Losses {
		i, known := groups[[2]string{loss.What, loss.Why}]
		if !known {
			i = len(r.Losses)
			groups[[2]string{loss.What, loss.Why}], r.Losses = i, append(r.Losses, Loss{Adapter: a.Name, What: loss.What, Why: loss.Why})
		}
		if items := r.Losses[i].Items; len(items) == 0 || items[len(items)-1] != loss.Item {
			r.Losses[i].Items = append(r.Losses[i].Items, loss.Item)
		}
	}
}

// Concerns names a loss's first few items, and counts the rest.
func (l Loss) Concerns() string {
	const shown = 3
	if len(l.Items) <= shown+1 {
		return strings.Join(l.Items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(l.Items[:shown], ", "), len(l.Items)-shown)
}

func (r *Report) strictError() error {
	var faults diag.List
	for _, loss := range r.Losses {
		faults.Add(diag.Errorf("%s loses %s: %s", loss.Adapter, loss.What, loss.Why).WithDetail("This concerns %s.", loss.Concerns()).
			WithFix("Change or exclude these items, or activate without --strict."))
	}
	return faults
}

// diff shows the changes to everything but kit's own bookkeeping.
func (d *draft) diff() error {
	var text strings.Builder
	changes := slices.SortedFunc(slices.Values(d.transaction.Changes), func(a, b apply.Change) int { return strings.Compare(a.Path, b.Path) })
	for _, change := range changes {
		if change.Path == d.Workspace.Path(workspace.RecordFile) || change.Path == d.Workspace.Path(localRecordFile) {
			continue
		}
		name := strings.TrimPrefix(d.Workspace.Show(change.Path), "/")
		from, to := "a/"+name, "/dev/null"
		old, _, err := d.site.Read(change.Path)
		var now []byte
		if err == nil && change.New != nil {
			to = "b/" + name
			now, err = change.New.Read()
		}
		if change.Old == "" {
			from = "/dev/null"
		}
		switch {
		case err != nil:
			return err
		case bytes.IndexByte(old, 0) >= 0 || bytes.IndexByte(now, 0) >= 0:
			text.WriteString("Binary files " + from + " and " + to + " differ\n")
		default:
			text.WriteString(udiff.Unified(from, to, string(old), string(now)))
		}
	}
	d.report.Diff = text.String()
	return nil
}
