package ops

import (
	"context"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/plugins/sdk"
)

// Checkup is what would stop the active clients from loading the output.
type Checkup struct {
	Adapters []string  `json:"adapters"`
	Findings []Finding `json:"findings"`
}

// Finding is one obstacle. It has no adapter if it concerns all.
type Finding struct {
	Adapter  string `json:"adapter,omitempty"`
	Blocking bool   `json:"blocking"`
	Problem  string `json:"problem"`
	Fix      string `json:"fix"`
}

// Refused reports whether some of the output would not load.
func (c *Checkup) Refused() bool {
	return slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.Blocking })
}

func (c *Checkup) block(problem, fix string) {
	c.Findings = append(c.Findings, Finding{Blocking: true, Problem: problem, Fix: fix})
}

// Doctor examines the workspace and this machine. It writes nothing.
func (m *Manager) Doctor(ctx context.Context) (*Checkup, error) {
	c := &Checkup{Adapters: []string{}, Findings: []Finding{}}
	return c, m.look(ctx, func(d *draft) error {
		c.Adapters = append(c.Adapters, d.config.Adapters...)
		switch {
		case len(d.config.Kits) == 0:
			c.block("No kit is installed here.", "Run `kit init`, or `kit install SOURCE`.")
		case len(d.config.Adapters) == 0:
			c.block("No adapter is active, so no client sees the kits.", "Run `kit activate --adapter NAME`.")
		default:
			return d.examine(c)
		}
		return nil
	})
}

func (d *draft) examine(c *Checkup) error {
	d.needsKits = true
	b, _, err := d.resolve()
	if err != nil {
		return err
	}
	if err := d.examineOwn(c, b); err != nil {
		return err
	}
	all, err := d.prepare(b, nil)
	for _, p := range all {
		findings, failure := d.diagnose(p)
		for _, fault := range diag.From(failure) {
			findings = append(findings, sdk.Finding{Blocking: true, Problem: fault.Summary, Fix: fault.Fix})
		}
		for _, f := range findings {
			c.Findings = append(c.Findings, Finding{p.name, f.Blocking, f.Problem, f.Fix})
		}
	}
	return err
}

// examineOwn finds the obstacles that are the same for all clients.
func (d *draft) examineOwn(c *Checkup, b *bundle.Bundle) error {
	for _, fault := range diag.From(d.planOutput(b)) {
		c.block(strings.TrimPrefix(fault.String()+": "+fault.Summary, ": "), fault.Fix)
	}
	if n := d.report.Count(plan.Create) + d.report.Count(plan.Update) + d.report.Count(plan.Remove); n > 0 {
		c.block(fmt.Sprintf("The output is out of date in %d of its files.", n), "Run `kit activate`.")
	}
	runsKit := len(b.Hooks) > 0 || slices.ContainsFunc(b.Servers, func(s sdk.Server) bool {
		return len(s.Command) > 0 && slices.Equal(s.Command[0], sdk.Value{{Text: "kit"}})
	})
	if _, err := exec.LookPath("kit"); err != nil && runsKit {
		c.block("kit is not on PATH, so clients cannot run the kits' hooks, gates and servers.", "Put the folder that holds kit on PATH, and restart the clients.")
	}
	for _, server := range b.Servers {
		unset := slices.DeleteFunc(slices.Clone(server.Secrets), func(name string) bool {
			return d.Workspace.Machine.Getenv(name) != ""
		})
		if len(unset) > 0 {
			c.Findings = append(c.Findings, Finding{
				Problem: fmt.Sprintf("The MCP server %q needs %s, which this shell does not set.", server.Name, strings.Join(unset, ", ")),
				Fix:     "Set each variable where your clients start.",
			})
		}
	}
	skipped, err := consent.Skipped(d.Workspace)
	for _, k := range skipped {
		c.block(fmt.Sprintf("The hooks and servers of kit %q are skipped, since you have not accepted them.", k.ID), "Run `"+consent.Command(d.Workspace)+"`.")
	}
	return err
}

func (d *draft) diagnose(p *projection) ([]sdk.Finding, error) {
	if p.failure != nil {
		return nil, p.failure
	}
	adapters, hosted := d.Adapters.(Hosted)
	if !hosted {
		return nil, nil
	}
	w := d.Workspace
	exam := &sdk.Exam{Request: p.request, Roots: map[string]string{}, Project: map[string]string{}, User: map[string]string{}}
	if w.Scope == sdk.ScopeProject {
		exam.Workspace, exam.StartDir = w.Top, w.Top
		exam.Checkout, exam.Repository = git.Checkouts(w.Top)
		if dir, err := filepath.EvalSymlinks(w.Machine.Dir); err == nil && strings.HasPrefix(dir, w.Top+string(filepath.Separator)) {
			exam.StartDir = dir
		}
	}
	for _, root := range p.description.Roots {
		exam.Roots[root.Name] = rootFolder(w.Machine, root)
	}
	adapter, err := adapters.Open(d.ctx, p.name)
	if err != nil {
		return nil, err
	}
	for _, query := range adapter.Examines {
		if query.Scope == sdk.ScopeUser {
			root, rest, _ := strings.Cut(query.Path, "/")
			collect(exam.User, afero.NewOsFs(), filepath.Join(exam.Roots[root], rest), query)
		} else if w.Scope == sdk.ScopeProject {
			collect(exam.Project, w.FS, query.Path, query)
		}
	}
	return adapter.Diagnose(d.ctx, exam)
}

// collect adds what a query asks for. What cannot be read counts as absent, as it does for the client.
func collect(texts map[string]string, fsys afero.Fs, name string, query sdk.FactQuery) {
	add := func(file, key string) (isDir bool) {
		info, err := fsys.Stat(file)
		switch {
		case err != nil:
		case info.IsDir():
			texts[key+"/"] = ""
		case query.Text && info.Mode().IsRegular() && info.Size() <= limit.RuntimeFile.Bytes:
			data, _ := afero.ReadFile(fsys, file)
			texts[key] = strings.ToValidUTF8(string(data), "?")
		default:
			texts[key] = ""
		}
		return err == nil && info.IsDir()
	}
	if add(name, query.Path) {
		entries, _ := afero.ReadDir(fsys, name)
		for _, entry := range entries {
			add(path.Join(name, entry.Name()), query.Path+"/"+entry.Name())
		}
	}
}
