package ops

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/ops/internal/watch"
)

// shortcut lets an activation use what the last one saw. With nothing changed, it gives that one's
// report. With only files changed that adapters have copied unread, it gives the adapters' answers.
type shortcut struct {
	// adapters are those that the command adds.
	adapters []string
	watch    *watch.Watch
	// last is the last activation's consultation, encoded, if only skills may have changed since.
	last []byte
	this consultation
}

// consultation is what the adapters said, and a digest of the bundle that they were given.
type consultation struct {
	Bundle  string
	Answers [][]*answer
}

// take returns the last report if it still holds. Otherwise it returns a manager whose reading is watched.
func (s *shortcut) take(m *Manager, options Options) (*Report, *Manager) {
	if s == nil {
		return nil, m
	}
	if s.watch, s.last = watch.Start(m.Workspace, m.Program), nil; s.watch == nil {
		return nil, m
	}
	memo, edited := s.watch.Memo()
	lastReport, last, _ := bytes.Cut(memo, []byte("\n"))
	if len(edited) > 0 {
		// This only guesses whether the adapters will be needed. The digest decides.
		if len(s.adapters) == 0 && !slices.ContainsFunc(edited, func(path string) bool { return !strings.Contains(path, "skills/") }) {
			s.last = bytes.Clone(last)
		}
		return nil, m.under(s.watch)
	}
	report := newReport(options)
	isNew := func(name string) bool {
		return !slices.ContainsFunc(report.Adapters, func(a AdapterState) bool { return a.Name == name })
	}
	if json.Unmarshal(lastReport, report) == nil && !slices.ContainsFunc(s.adapters, isNew) && (!options.Strict || len(report.Losses) == 0) {
		report.DryRun, s.watch = options.readOnly(), nil
		return report, nil
	}
	return nil, m.under(s.watch)
}

func (s *shortcut) mayRecall() bool { return s != nil && len(s.last) > 0 }

// answers returns what the adapters say. They are pure, so for the same bundle and facts that is what they said before.
func (s *shortcut) answers(d *draft, b *bundle.Bundle) (_ [][]*answer, err error) {
	if s == nil || s.watch == nil {
		return d.consultAll(b)
	}
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(b.Bundle); err != nil {
		return nil, err
	}
	s.this = consultation{Bundle: hex.EncodeToString(hash.Sum(nil))}
	var last consultation
	if s.mayRecall() && json.Unmarshal(s.last, &last) == nil && last.Bundle == s.this.Bundle && last.revive(d.site) {
		// The facts were not looked at this time, and must stay under watch.
		s.watch.KeepAsked()
		s.this = last
	} else {
		s.this.Answers, err = d.consultAll(b)
	}
	return s.this.Answers, err
}

// revive takes the content of the adapters' files from the disk, where the last
// activation left it. It reports whether the answers can serve again.
func (c *consultation) revive(site *plan.Site) bool {
	for _, a := range slices.Concat(c.Answers...) {
		if a.ReadsSkills {
			return false
		}
		for i, f := range a.Files {
			place, err := site.Resolve(f.Path)
			if err != nil || place.Info == nil {
				return false
			}
			a.Files[i].content = tree.OnDisk(site.FS, place.Path, place.Info)
		}
	}
	return true
}

// under returns the manager with its reading under watch.
func (m *Manager) under(w *watch.Watch) *Manager {
	if w == nil {
		return m
	}
	watched := *m
	watched.Workspace = w.Workspace()
	return &watched
}

// keep stores what the activation saw and, if doing it again would find nothing to do or to say, its report.
func (s *shortcut) keep(d *draft, staged time.Time) {
	if s == nil || s.watch == nil || d.readOnly() {
		return
	}
	// What another program makes of a request can change with any file that it reads.
	isOther := func(name string) bool {
		executable, err := d.Adapters.Locate(name)
		return err != nil || executable != d.Program
	}
	var memo []byte
	if len(d.report.Diagnostics) == 0 && !d.report.releases && !slices.ContainsFunc(d.config.Adapters, isOther) {
		var encoded bytes.Buffer
		if encoder := json.NewEncoder(&encoded); encoder.Encode(d.report.settled()) == nil && encoder.Encode(s.this) == nil {
			memo = encoded.Bytes()
		}
	}
	_ = s.watch.Save(&d.transaction, staged, memo) // without it the next activation only takes longer
}

// settled returns the report that the same command would give if it ran again.
func (r *Report) settled() *Report {
	again := &Report{Kits: []KitChange{}, Adapters: r.Adapters, Files: make([]plan.Output, 0, len(r.Files)), Skipped: r.Skipped, Losses: r.Losses}
	for _, f := range r.Files {
		if f.Action != plan.Yours {
			f.Action = plan.Unchanged
		}
		again.Files = append(again.Files, f)
	}
	return again
}
