package ops

import (
	"os/exec"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// This file says which guards are not running, and what enforces the permissions in each client.

func hasGuardHooks(pin state.Pin) bool {
	return slices.ContainsFunc(pin.Processes, func(p kit.Process) bool { return p.IsGuard() })
}

// skipped has a warning for one kit, or for each if id is "", whose hooks or servers lack consent.
func skipped(current *plan.Snapshot, id string) (warnings diag.List) {
	for _, skip := range consent.NewKeeper(current.Workspace).Skipped(current.Lock) {
		message := "some hooks or servers of kit %q are skipped, because %s"
		if skip.HasGuards() {
			message = "the guards of kit %q are off, because %s"
		}
		if id == "" || id == skip.Kit {
			warnings.Add(diag.Warnf(message, skip.Kit, skip.Why).WithFix("Run `%s`.", skip.Remedy))
		}
	}
	return warnings
}

// guardsOff adds, to what is skipped, all else that keeps a guard from running. It starts no adapter.
func guardsOff(current *plan.Snapshot, id string) diag.List {
	warnings := skipped(current, id)
	guards := func(pin state.Pin) bool { return (id == "" || id == pin.ID) && (pin.Restricts() || hasGuardHooks(pin)) }
	if !slices.ContainsFunc(current.Lock.Kits, guards) || len(current.Active()) == 0 {
		return warnings
	}
	if _, err := exec.LookPath("kit"); err != nil {
		warnings.Add(diag.Warnf("the guards are off, because kit is not on PATH").
			WithFix("Put the folder that holds kit on PATH, and restart the clients."))
	}
	warnings.Add(GuardsOffInSubfolders(current.Workspace)...)
	var unguarded []string
	for _, p := range state.Profiles(current.Workspace) {
		if slices.Contains(current.Active(), p.Name) && !p.In(current.Scope).RunsGuards() {
			unguarded = append(unguarded, p.Name)
		}
	}
	if unguarded != nil {
		warnings.Add(diag.Warnf("no guard can refuse a call in %s", strings.Join(unguarded, ", ")).
			WithFix("`kit doctor` says what holds there."))
	}
	return warnings
}

// Enforcement says what makes the deny and ask rules hold in one client.
type Enforcement struct {
	Adapter string `json:"adapter"`
	// By is a sentence, and each of Gaps names something that can still get through.
	By   string   `json:"by"`
	Gaps []string `json:"gaps"`
}

// PastEveryMatcher is what no client's rules stop, nor kit's.
const PastEveryMatcher = "a rule does not stop a search of a whole folder, such as grep -r, " +
	"or a script that reads the file or runs the command. Only a sandbox does."

func enforcement(current *plan.Snapshot, answers []*project.Answer) (all []Enforcement) {
	if !slices.ContainsFunc(current.Lock.Kits, state.Pin.Restricts) {
		return nil
	}
	for _, answer := range answers {
		e := Enforcement{Adapter: answer.Name, By: "its adapter does not say what enforces them.", Gaps: []string{}}
		if p := answer.Description.Profile; p != nil {
			e.By, e.Gaps = enforcers(p.In(current.Scope)), gapsOf(p.In(current.Scope), current)
		}
		for _, loss := range answer.Losses {
			gap := loss.What + ": " + loss.Why + "."
			isOfRules := strings.Contains(loss.Item, "/"+string(sdk.KindPermissions)+".")
			if isOfRules && !strings.HasPrefix(loss.What, string(sdk.Allow)) && !slices.Contains(e.Gaps, gap) {
				e.Gaps = append(e.Gaps, gap)
			}
		}
		all = append(all, e)
	}
	return all
}

func enforcers(p *profile.Profile) string {
	var all []string
	if p.RunsGuards() {
		all = append(all, "kit's hook")
	}
	if b := p.Permissions; b != nil && b.Dialect != "" && !b.Replaces {
		all = append(all, "its own rules in "+b.File)
	}
	if b := p.Permissions; b != nil && b.IgnoreFile != "" {
		all = append(all, b.IgnoreFile+" for its own file tools")
	}
	if all == nil {
		return "enforced by nothing."
	}
	return "enforced by " + strings.Join(all, ", and by ") + "."
}

func gapsOf(p *profile.Profile, current *plan.Snapshot) []string {
	gaps := []string{}
	if !p.RunsGuards() {
		return gaps
	}
	const inSubfolder = "any rule, when it is started in a subfolder"
	switch {
	case !p.Hooks.RootOnly:
	case clients.Named(p.Name) == nil:
		gaps = append(gaps, inSubfolder+".")
	case state.LeavesSubfoldersOpen(current.Machine):
		gaps = append(gaps, inSubfolder+", since guard_subfolders is false.")
	case state.IsOpenInSubfolders(current.Workspace, p.Name):
		gaps = append(gaps, inSubfolder+", until `kit activate` has added its hook to your settings.")
	}
	asks := func(pin state.Pin) bool {
		return slices.ContainsFunc(pin.Permissions, func(list manifest.Permissions) bool { return len(list.Ask) > 0 })
	}
	canAsk := p.Hooks.Asks || p.Permissions != nil && p.Permissions.AsksIn != ""
	if !canAsk && slices.ContainsFunc(current.Lock.Kits, asks) {
		gaps = append(gaps, "asking: its hooks cannot ask, so a call that needs approval is refused.")
	}
	if p.Permissions != nil && p.Permissions.Gap != "" {
		gaps = append(gaps, p.Permissions.Gap+".")
	}
	return gaps
}
