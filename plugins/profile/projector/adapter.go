// Package projector is an adapter for any profile. For a regular client it is the whole adapter:
//
//	sdk.Serve(&projector.Adapter{Profile: profile.MustParse("acme.hcl", text)})
//
// The other fields of [Adapter] are for what is peculiar to a client, and a profile cannot say.
package projector

import (
	"errors"
	"slices"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/checkup"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/profile/layout"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
)

// Adapter writes what a profile describes. All fields but Profile may be left out.
type Adapter struct {
	Profile *profile.Profile
	// Install is as in [sdk.Description].
	Install string
	// Facts lists the files that the functions below ask about.
	Facts []sdk.FactQuery

	// Start runs before any item is written, and Finish after all are.
	Start, Finish func(*Job) error
	// Syntax replaces the placeholders and escapes of commands.
	Syntax *prompt.Syntax
	// Each of these writes in place of the method of [Job] whose name is "Write" and the field's, and may call that.
	Agent  func(*Job, sdk.Agent) error
	Rule   func(*Job, sdk.Rule) error
	Server func(*Job, sdk.Place, sdk.Server) error
	Hooks  func(*Job, []hooks.Use) error
	// Permissions writes the rules of a dialect other than lists.
	Permissions func(*Job, []Permission) error

	// Decode completes a hook's call, after what the profile says has been done to it.
	Decode func(sdk.HookInput, *sdk.HookCall) error
	// Encode replaces the reply to a verdict, which [hooks.Fit] has adjusted to the client.
	Encode func(sdk.HookCall, sdk.Verdict) []byte
	// Guests are the adapters of the clients that also run the hooks in this one's file.
	Guests []*Adapter

	// Examined lists the files that Check needs. Check adds to the findings of "kit doctor".
	Examined []sdk.FactQuery
	Check    func(*checkup.Report)
}

// Job is one request to an adapter.
type Job struct {
	*sdk.Request
	// Profile is the client's profile as it holds in the request's scope.
	Profile *profile.Profile
	Out     *sdk.Output
	// InstructionFiles lists the files of instructions from which the client gets rules. It is complete in Finish.
	InstructionFiles []InstructionFile

	adapter *Adapter
	// edited lists the files of settings that have an entry.
	edited []string
	// group names the group of items that is being written, and is "" for all other items.
	group string
	// lostRules holds the losses of permissions so far, since many rules may share one.
	lostRules []sdk.Loss
}

// Project implements [sdk.Adapter].
func (a *Adapter) Project(req *sdk.Request, out *sdk.Output) error {
	scoped := a.Profile.In(req.Scope)
	j := &Job{Request: prompt.ExplainNames(req, scoped), Profile: scoped, Out: out, adapter: a}
	j.Layout = a.layoutOf(req)
	var faults []error
	for _, step := range []func(*Job) error{
		a.Start, (*Job).allSkills, (*Job).allCommands, (*Job).agents, (*Job).instructions, (*Job).allRules,
		(*Job).allServers, (*Job).keepHiddenServers, (*Job).permissions, (*Job).hooks, a.Finish,
	} {
		if step != nil {
			faults = append(faults, step(j))
		}
	}
	return errors.Join(faults...)
}

// layoutOf returns a copy of the request's layout. A request without one, as in a test, gets that of the client alone.
func (a *Adapter) layoutOf(req *sdk.Request) *sdk.Layout {
	if req.Layout == nil {
		return layout.Of(req.Scope, req.Moved, a.Profile).Solve(req.Facts).For[a.Profile.Name]
	}
	return new(*req.Layout)
}

// IsUser reports whether the user's own configuration is being written.
func (j *Job) IsUser() bool { return j.Scope == sdk.ScopeUser }

// Entry puts a value into a file of settings, whose format it takes from the file's name.
func (j *Job) Entry(at sdk.Entry, value any, from ...sdk.Item) {
	at.Format = profile.FormatOf(at.Path)
	j.Out.Entry(at, value, from...)
	if !slices.Contains(j.edited, at.Path) {
		j.edited = append(j.edited, at.Path)
	}
}

// Require adds the keys that a file of settings needs at its top. Where the user has a value, that stays.
func (j *Job) Require(file string, keys profile.Object) {
	for _, field := range keys {
		j.Entry(sdk.Entry{Path: file, Key: []string{field.Key}, Default: true, Header: true}, field.Value)
	}
}

// loseAll reports items of a kind that the client does not have in this scope.
func (j *Job) loseAll(items []sdk.Item) {
	if len(items) == 0 {
		return
	}
	kind := items[0].Kind
	why := "the client takes no " + pluralOf(kind) + " from files"
	isInProjects := whereIs(j.adapter.Profile.In(sdk.ScopeProject), kind) != ""
	switch {
	case isInProjects && j.Layout.Personal:
		why = "the project commits each file from which the client takes " +
			pluralOf(kind) + ", so add yours with --global"
	case isInProjects:
		why = "the client takes " + pluralOf(kind) + " only from a project"
	case whereIs(j.adapter.Profile.In(sdk.ScopeUser), kind) != "":
		why = "the client takes " + pluralOf(kind) + " only from your home, so install their kit with --global"
	}
	for _, item := range items {
		j.Out.Lose(item, sdk.WholeItem, why)
	}
}

func pluralOf(kind sdk.Kind) string {
	if kind == sdk.KindServer {
		return "MCP servers"
	}
	return string(kind) + "s"
}

// Examines implements [sdk.Doctor].
func (a *Adapter) Examines() []sdk.FactQuery {
	return slices.Concat(a.Examined, checkup.SkillFolders(a.Profile))
}

// Diagnose implements [sdk.Doctor].
func (a *Adapter) Diagnose(exam *sdk.Exam) []sdk.Finding {
	report := &checkup.Report{Exam: new(*exam), Client: a.Profile.ShortName}
	report.Layout = a.layoutOf(&exam.Request)
	a.checkGuards(report)
	if a.Check != nil {
		a.Check(report)
	}
	if skills := a.Profile.Skills; skills != nil && !skills.Merges {
		report.CheckDuplicates(checkup.SkillFolders(a.Profile), skills.Twice)
	}
	report.CheckRulesTwice()
	return report.Findings
}
