package ops

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/hidden"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Person is the user at a terminal.
type Person interface {
	// Pick returns the names of the plugins to install.
	Pick(ctx context.Context, plugins []packaging.Plugin) ([]string, error)
	// Consent asks whether the kits may execute these things.
	Consent(ctx context.Context, kits []consent.Kit) bool
}

// review checks what the incoming kits bring before any of it is written: text that hides, and things
// to execute. What the lock already pins has been through this, unless an edit of the workspace file lets in more of it.
func (d *draft) review(b *bundle.Bundle) error {
	var faults, notes diag.List
	var given, needed, optional []consent.Kit
	for _, m := range b.Members {
		faults.Add(d.literalTokens(m)...)
		in, old := d.incoming[m.ID], d.lock.Pin(m.ID)
		widened := old != nil && old.Fetched() && (old.Choice != m.Spec.Choice() || gainsServer(m, old))
		if in == nil && !d.restores && !widened {
			continue
		}
		known, fetched := !widened, old != nil && old.Fetched()
		if in != nil {
			sum, err := m.Source.Sum()
			if err != nil {
				return err
			}
			was := d.stored.Kit(m.ID)
			known = known && (in.pinned || old != nil && old.Hash == sum && was != nil && was.SameSettings(m.Spec))
			if fetched = in.pin.Fetched(); !known {
				notes.Add(in.notes...)
			}
		}
		if !known {
			faults.Add(d.hiddenText(m)...)
		}
		switch k := (consent.Kit{ID: m.ID, Source: m.Spec.Source, Actions: m.Consentable(fetched)}); {
		case !fetched && in != nil && in.named:
			given = append(given, k)
		case fetched && !known:
			needed = append(needed, k)
		default:
			optional = append(optional, k)
		}
	}
	d.report.Diagnostics.Add(packaging.Compact(notes)...)
	if faults != nil {
		return faults
	}
	d.consented = given
	return d.seekConsent(needed, optional)
}

// gainsServer reports whether a variable has changed a server or switched one on. A client may start it without kit.
func gainsServer(m *bundle.Member, pin *state.Pin) bool {
	return slices.ContainsFunc(m.Processes, func(p kit.Process) bool {
		return p.Kind == sdk.KindServer && !slices.ContainsFunc(pin.Processes, func(pinned kit.Process) bool {
			return pinned.Name == p.Name && pinned.Action() == p.Action()
		})
	})
}

// withFlag names a flag for a kit that the command brings in. For any other, it names the command that takes the flag.
func (d *draft) withFlag(id, flag string) string {
	if d.incoming[id] != nil {
		return flag
	}
	if d.Workspace.Scope == sdk.ScopeUser {
		flag += " --global"
	}
	return "`kit install " + flag + "`"
}

// withoutExec names a way to disarm one kit, and no other.
func (d *draft) withoutExec(id string) string {
	switch {
	case d.incoming[id] == nil || d.restores:
		return "`no_exec = true` in its block in " + workspace.ConfigFile
	case d.updates && d.stored.Kit(id) != nil:
		return "`kit update " + id + " --no-exec`"
	}
	return "--no-exec"
}

// seekConsent fails without consent for the needed kits. The optional ones are installed either way, and do not run.
func (d *draft) seekConsent(needed, optional []consent.Kit) error {
	all := slices.DeleteFunc(slices.Concat(needed, optional), func(k consent.Kit) bool { return len(k.Actions) == 0 })
	if len(all) == 0 {
		return nil
	}
	record, err := consent.Read(d.Workspace)
	if err != nil {
		return err
	}
	lacking := record.Lacking(all...)
	if len(lacking) == 0 {
		return nil
	}
	if d.AllowExec || !d.readOnly() && d.ask(lacking) {
		d.consented = append(d.consented, lacking...)
		return nil
	}
	var faults diag.List
	for _, k := range lacking {
		var lines []string
		for _, action := range k.Actions {
			lines = append(lines, fmt.Sprintf("%s: %s", action.Name, action.Shown))
		}
		switch isNeeded := slices.ContainsFunc(needed, func(other consent.Kit) bool { return other.ID == k.ID }); {
		case isNeeded && !d.readOnly():
			faults.Add(diag.Errorf("kit %q from %s needs your consent to run", k.ID, k.Source).WithDetail("%s", strings.Join(lines, "\n")).
				WithFix("Accept this with %s, or take the kit without it with %s.", d.withFlag(k.ID, "--allow-exec"), d.withoutExec(k.ID)))
		case isNeeded:
			d.report.Diagnostics.Add(diag.Warnf("kit %q would need your consent to run", k.ID).WithDetail("%s", strings.Join(lines, "\n")))
		case !d.readOnly():
			d.report.Diagnostics.Add(diag.Warnf("you have not accepted what kit %q runs", k.ID).WithFix("Run `%s` to see it, and to accept it.", consent.Command(d.Workspace)))
		}
	}
	return faults.Err()
}

// ask puts a question once, though the command may be planned again.
func (d *draft) ask(kits []consent.Kit) bool {
	question := fmt.Sprint(kits)
	answer, asked := d.answers[question]
	if !asked && d.Person != nil {
		answer = d.Person.Consent(d.ctx, kits)
		d.answers[question] = answer
	}
	return answer
}

// hiddenText checks the files that are new, but for those of items that the workspace leaves out.
func (d *draft) hiddenText(m *bundle.Member) diag.List {
	if d.AllowHidden || d.sources().IsBuiltin(m.Spec.Source) {
		return nil
	}
	// strict holds the files that a model gets unasked, and false for those that are not checked.
	strict := map[string]bool{}
	for _, item := range m.Kit.Items {
		if !m.Chosen(string(item.Kind) + "." + item.Name) {
			strict[item.Path] = false
			for _, f := range m.Source.Under(item.Path) {
				strict[f.Path] = false
			}
		}
	}
	files := slices.Clone(m.Source.Files)
	for _, item := range m.Items {
		for _, f := range item.Files {
			if delete(strict, f.Path); path.Ext(f.Path) == ".md" {
				strict[f.Path] = true
			}
		}
		if item.Main != nil {
			if strict[item.Main.Path] = true; m.Source.File(item.Main.Path) == nil {
				files = append(files, item.Main)
			}
		}
	}
	accepted := d.acceptedFiles(m)
	found, _ := parallel.Map(files, func(f *tree.File) (*diag.Diagnostic, error) {
		isStrict, listed := strict[f.Path]
		if listed && !isStrict {
			return nil, nil
		}
		data, _ := f.Read() // it has been read for its sum
		fault := hidden.Find(m.Source.Show(f.Path), data, isStrict || manifest.IsFile(f.Path))
		if fault != nil && accepted(f) {
			return nil, nil
		}
		return fault, nil
	})
	var faults diag.List
	for _, fault := range found {
		if fault != nil {
			faults.Add(fault.WithFix("Read the file with this in mind. Then leave its item out with --exclude, or accept it with %s.", d.withFlag(m.ID, "--allow-hidden")))
		}
	}
	return faults
}

// acceptedFiles tells the files that were installed before under the same choice of items, so that an update asks only about new text.
func (d *draft) acceptedFiles(m *bundle.Member) func(*tree.File) bool {
	old, _ := installed.Copy(d.Workspace, m.ID)
	was := d.stored.Kit(m.ID)
	sameChoice := was != nil && slices.Equal(was.Only, m.Spec.Only) && slices.Equal(was.Exclude, m.Spec.Exclude)
	if pin := d.lock.Pin(m.ID); sameChoice && pin != nil && pin.Fetched() {
		sameChoice = pin.Choice == was.Choice()
	}
	return func(f *tree.File) bool {
		if !sameChoice || old == nil || old.File(f.Path) == nil {
			return false
		}
		before, _ := old.File(f.Path).Sum()
		now, _ := f.Sum()
		return before == now
	}
}

// Context is how much text, in characters, a kit puts before the model in every conversation.
type Context struct {
	// Rules is the text of the rules that apply to everything.
	Rules int `json:"rules"`
	// Descriptions is that of the skills and agents that the model chooses among.
	Descriptions int `json:"descriptions"`
}

func contextOf(m *bundle.Member) *Context {
	var c Context
	for _, item := range m.Items {
		switch {
		case item.Kind == sdk.KindRule:
			if globs := item.Globs(); len(globs) == 0 || slices.Contains(globs, "**") || slices.Contains(globs, "**/*") {
				c.Rules += utf8.RuneCountInString(strings.TrimSpace(item.Doc.Body))
			}
		case item.Kind == sdk.KindAgent || item.Kind == sdk.KindSkill && !item.Doc.Bool("disable-model-invocation"):
			c.Descriptions += len(item.Name) + utf8.RuneCountInString(item.Summary())
		}
	}
	for _, flow := range m.Flows {
		c.Descriptions += len(flow.SkillName()) + utf8.RuneCountInString(flow.Description)
	}
	return &c
}
