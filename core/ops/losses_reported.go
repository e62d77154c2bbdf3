package ops

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/workspace"
)

// reportedFile has a line with a digest for each loss of the last activation in this clone.
// It only keeps those from being printed again, so a fault in reading or writing it is passed over.
const reportedFile = workspace.LocalDir + "/losses"

// sortOutLosses fills in the report's new losses. It returns the next content of reportedFile, or nil if that stays.
func (c *command) sortOutLosses(current *plan.Snapshot, b *bundle.Bundle, report *Report) []byte {
	stored, _ := c.Workspace.ReadState(reportedFile)
	reported := map[string]bool{}
	for line := range strings.Lines(string(stored)) {
		reported[line] = true
	}
	// A fresh clone has no such file. There a loss is old if its kit has been activated just as it is now.
	wasActivated := map[string]bool{}
	if stored == nil && len(report.Losses) > 0 {
		for _, m := range b.Members {
			wasActivated[m.ID] = isActivated(current, m)
		}
	}
	next := []byte{}
	for _, loss := range report.Losses {
		wasActive := stored == nil && current.Record.HasOutputOf(loss.Adapter)
		var items []string
		for _, item := range loss.Items {
			line := lineFor(loss.Adapter, item, loss.What, loss.Why)
			next = append(next, line...)
			if isOld := reported[line] || wasActive && wasActivated[kitOf(item)]; !isOld {
				items = append(items, item)
			}
		}
		if items != nil {
			loss.Items = items
			report.NewLosses = append(report.NewLosses, loss)
		}
	}
	// The project's own files never arrive, so each note on them is given when it is new.
	for _, m := range cmp.Or(b, &bundle.Bundle{}).Members {
		if !m.Spec.InPlace || len(m.Notes) == 0 {
			continue
		}
		wasNoted := stored == nil && isActivated(current, m)
		for _, note := range m.Notes {
			line := lineFor(note.File, note.Summary)
			next = append(next, line...)
			isOld := reported[line] || wasNoted || slices.Contains(report.Reading, note)
			if !isOld {
				report.Reading.Add(note)
			}
		}
	}
	if bytes.Equal(next, stored) {
		return nil
	}
	return next
}

func lineFor(parts ...string) string {
	return digest.Exact([]byte(strings.Join(parts, "\n")))[:16] + "\n"
}

// noteLosses stores what [command.sortOutLosses] has returned.
func (c *command) noteLosses(text []byte) {
	w := c.Workspace
	if text == nil {
		return
	}
	_ = diskfs.Replace(w.FS, w.Path(reportedFile), 0o644, func(file afero.File) error {
		_, err := file.Write(text)
		return err
	})
}

// OldLosses returns the losses, or the part of each, that an earlier command has reported.
func (r *Report) OldLosses() (old []Loss) {
	for _, loss := range r.Losses {
		for _, fresh := range r.NewLosses {
			if fresh.Adapter == loss.Adapter && fresh.What == loss.What && fresh.Why == loss.Why {
				isNew := func(item string) bool { return slices.Contains(fresh.Items, item) }
				loss.Items = slices.DeleteFunc(slices.Clone(loss.Items), isNew)
			}
		}
		if len(loss.Items) > 0 {
			old = append(old, loss)
		}
	}
	return old
}
