package consent

import (
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/audit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// Review returns all that one kit of a workspace can execute, or all that its kits can if id is "".
// Hooks and servers run from the lock, so those are listed even if a kit's files say otherwise or cannot be read.
// The record is the user's, with the scripts that consent from the first release covers.
func Review(w *workspace.Workspace, id string) (kits []Kit, record Record, warnings diag.List, err error) {
	if !w.HasPersonal() {
		return reviewLayer(w, id)
	}
	lock, _ := state.ReadLock(w) // Its fault is reported below.
	personal, _ := state.ReadLock(w.Personal())
	if lock.Pin(id) == nil && personal.Pin(id) != nil {
		return reviewLayer(w.Personal(), id)
	}
	kits, record, warnings, err = reviewLayer(w, id)
	if err != nil || id != "" {
		return kits, record, warnings, err
	}
	own, _, more, err := reviewLayer(w.Personal(), id)
	own = slices.DeleteFunc(own, func(k Kit) bool { return lock.Pin(k.ID) != nil })
	return append(kits, own...), record, append(warnings, more...), err
}

func reviewLayer(w *workspace.Workspace, id string) (kits []Kit, record Record, warnings diag.List, err error) {
	config, err := state.ReadConfig(w)
	if err != nil {
		return nil, record, nil, err
	}
	lock, err := state.ReadLock(w)
	if err != nil {
		return nil, record, nil, err
	}
	if id != "" && lock.Pin(id) == nil {
		return nil, record, nil, config.NotInstalled(id)
	}
	record, err = Read(w)
	if err != nil {
		return nil, record, nil, err
	}
	for i := range lock.Kits {
		k := declaredIn(&lock.Kits[i])
		if id != "" && k.ID != id {
			continue
		}
		k.Actions = audit.MaskActions(lock.Pin(k.ID).Processes, k.Actions)
		if spec := config.Kit(k.ID); spec != nil && !spec.NoExec {
			declared, err := declaredBy(w, *spec, lock.Pin(k.ID).Fetched())
			if err != nil {
				warnings.Add(diag.Warnf("only the hooks and servers of %q are listed, as the kit cannot be read", k.ID).
					WithDetail("%v", diag.From(err).Only(diag.Error)[0]))
			}
			for _, action := range declared {
				isListed := slices.ContainsFunc(k.Actions, func(a kit.Action) bool { return a.Digest == action.Digest })
				if !isListed && !slices.Contains(lock.Withheld(k.ID), action.Name) {
					k.Actions = append(k.Actions, action)
				}
			}
		}
		inherited, err := record.Inherited(w, &lock.Kits[i])
		if err != nil {
			return nil, record, nil, err
		}
		record = record.With(inherited...)
		k, err = record.withInstalledScripts(w, &lock.Kits[i], k)
		if err != nil {
			return nil, record, nil, err
		}
		if len(k.Actions) > 0 {
			kits = append(kits, k)
		}
	}
	return kits, record, warnings, nil
}

func declaredBy(w *workspace.Workspace, spec state.Spec, fetched bool) ([]kit.Action, error) {
	k, diags := installed.Load(w, spec)
	if k == nil {
		return nil, diags
	}
	content, diags := k.Resolve(k.Vars, k.Root)
	if diags.HasErrors() {
		return nil, diags
	}
	if fetched {
		return audit.MaskActions(content.Processes, content.ActionsFromGit()), nil
	}
	return audit.MaskActions(content.Processes, content.Actions()), nil
}
