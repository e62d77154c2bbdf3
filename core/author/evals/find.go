package evals

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk/wording"
)

const extension = ".txtar"

// eval is a script, or else files that kit cannot run.
type eval struct {
	// name is the block's label. A script in a folder has its path there after it: "flows/release".
	name string
	// shown is the path as the user knows it.
	shown string
	// script is nil if there is nothing to run, and whySkipped then says so.
	script     *tree.File
	whySkipped string
}

func isScript(f *tree.File) bool { return strings.EqualFold(path.Ext(f.Path), extension) }

// declared lists all that the kit's eval blocks name.
func declared(c *kit.Content) (evals []*eval) {
	for _, item := range c.Items {
		if item.Kind != manifest.KindEval {
			continue
		}
		var others []string
		for _, f := range item.Files {
			if !isScript(f) {
				others = append(others, path.Base(f.Path))
				continue
			}
			name := item.Name
			if within, isInFolder := strings.CutPrefix(f.Path, item.Path+"/"); isInFolder {
				name += "/" + strings.TrimSuffix(within, path.Ext(within))
			}
			evals = append(evals, &eval{name: name, shown: c.Files.Show(f.Path), script: f})
		}
		if len(others) > 0 {
			skipped := &eval{name: item.Name, shown: c.Files.Show(item.Path), whySkipped: notScripts(others)}
			evals = append(evals, skipped)
		}
	}
	return evals
}

func notScripts(names []string) string {
	if len(names) == 1 {
		return names[0] + " is not a .txtar script"
	}
	return names[0] + " and " + wording.Count(len(names)-1, "other file") + " are not .txtar scripts"
}

// undeclared warns of each script in the folder for evals that no block names.
func undeclared(c *kit.Content) (warnings diag.List) {
	for _, f := range c.Files.Under(manifest.KindOf(manifest.KindEval).Folder) {
		declares := func(item *kit.Item) bool {
			return slices.ContainsFunc(item.Files, func(own *tree.File) bool { return own.Path == f.Path })
		}
		if isScript(f) && !slices.ContainsFunc(c.Items, declares) {
			warnings.Add(diag.Warnf("this script does not run, since no eval block names it").In(c.Files.Show(f.Path)).
				WithFix(`Add a block such as eval "NAME" { path = %q } to %s.`, f.Path, manifest.FileName))
		}
	}
	return warnings
}

// isNamed reports whether a name stands for the eval, or for a folder that holds it.
func (e *eval) isNamed(name string) bool { return strings.HasPrefix(e.name+"/", name+"/") }

// choose returns the evals with the given names, or all if there are none. At least one of them is a script.
func choose(all []*eval, names []string) ([]*eval, error) {
	var known []string
	var chosen []*eval
	for _, e := range all {
		known = append(known, e.name)
		if len(names) == 0 || slices.ContainsFunc(names, e.isNamed) {
			chosen = append(chosen, e)
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(e *eval) bool { return e.isNamed(name) }) {
			return nil, diag.Errorf("the kit has no eval %q", name).Suggest(name, known)
		}
	}
	var skipped []string
	for _, e := range chosen {
		if e.script != nil {
			return chosen, nil
		}
		skipped = append(skipped, "Skipped "+e.name+": "+e.whySkipped+".")
	}
	const fix = "Write a script such as evals/install.txtar, with the step `exec kit install $KIT_TEST_DIR`. " +
		`Then add eval "install" { path = "evals/install.txtar" } to %s.`
	return nil, diag.Errorf("there is no eval to run").
		WithDetail("%s", strings.Join(skipped, "\n")).WithFix(fix, manifest.FileName)
}
