package plan

import (
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
)

// verdict says who owns a file or a part, and what becomes of it.
type verdict int

const (
	leave       verdict = iota // nothing is there and nothing is wanted, or it is the user's
	keep                       // kit's, and as wanted
	write                      // nothing is there, or kit's own outdated output
	remove                     // kit's, and no longer wanted
	edited                     // edited by hand, and nothing new is wanted
	held                       // edited by hand, and an update or a removal is wanted
	conflicting                // the user's, and not as wanted
)

// needsDecision reports whether someone's own work stands in the way, which only --force replaces.
func (v verdict) needsDecision() bool { return v == edited || v == held || v == conflicting }

// judge gives the verdict on one file or part. Each argument is a
// digest: what is there, what is wanted, and what kit wrote. "" means nothing.
func judge(found, wanted string, recorded []string) verdict {
	switch {
	case found == "" && wanted == "":
		return leave
	case found == "":
		return write
	case len(recorded) == 0 && (found == wanted || wanted == ""):
		return leave
	case len(recorded) == 0:
		return conflicting
	case found == wanted:
		return keep
	case slices.Contains(recorded, found) && wanted == "":
		return remove
	case slices.Contains(recorded, found):
		return write
	case slices.Contains(recorded, wanted):
		return edited
	}
	return held
}

// spareSource lets the user's file stand where it is the very source of the output that is wanted there.
func (p *planner) spareSource(v verdict, name string, origin record.Origin) verdict {
	if v == conflicting && p.isSource != nil && p.isSource(name, origin.Items) {
		return leave
	}
	return v
}

// overrule turns a refusal into a change if the user forces it, and reports whether it did.
func (p *planner) overrule(v verdict, wanted bool) (verdict, bool) {
	switch {
	case !p.force || !v.needsDecision():
		return v, false
	case wanted:
		return write, true
	}
	return remove, true
}

// report tells the user of a verdict that needs a decision: a conflict, or output that was edited by hand.
// what names the file, or the part of it.
func (p *planner) report(v verdict, name, what string, wanted bool) {
	if !v.needsDecision() {
		return
	}
	const adopt = "Run `kit adopt` to keep the edit, and to give it to every client."
	switch file := p.Show(name); {
	case v == conflicting:
		p.faults.Add(diag.Errorf("%s already exists, and kit did not create it", what).In(file).
			WithFix("Move it away, leave the kit's item out (exclude) or give it another name (rename), " +
				"or use --force to replace it after a backup."))
	case v == edited:
		p.plan.Warnings.Add(diag.Warnf("%s was edited by hand, and is kept", what).In(file).
			WithFix("%s %s", adopt, workspace.RepairAdvice))
	case wanted:
		p.plan.Warnings.Add(diag.Warnf("%s was edited by hand, so its update is held back", what).In(file).
			WithFix("%s %s", adopt, workspace.RepairAdvice))
	default:
		p.plan.Warnings.Add(diag.Warnf("%s was edited by hand, so it is not removed", what).In(file).
			WithFix("Move or delete it, or use --force to remove it after a backup. " +
				"`kit adopt` keeps an edit only while its item is active."))
	}
}

// The remaining conflicts are about what kind of thing is at a path, and --force does not settle them.

func (p *planner) fileForFolder(name string) diag.Diagnostic {
	return diag.Errorf("kit needs a folder here, and this is a file").In(p.Show(name)).WithFix("Move it away.")
}

func (p *planner) otherForFile(name string) diag.Diagnostic {
	return diag.Errorf("kit would write a file here, and something else of yours is in the way").
		In(p.Show(name)).WithFix("Move it away.")
}

func (p *planner) otherForSharedFile(name string) diag.Diagnostic {
	return diag.Errorf("kit would write to a file here, and this is not one").In(p.Show(name)).WithFix("Move it away.")
}
