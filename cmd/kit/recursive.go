package main

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/activate/nested"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/workspace"
)

// recursion runs a command in a workspace and, with --recursive, in all workspaces within it.
type recursion[R any] struct {
	*app
	do   managerWork[R]
	show func(*term.Printer, *R)
	// nestedIn returns the list of a result that says how the others have ended.
	nestedIn func(*R) *[]ops.Nested
	// empty is the result for a root that is no workspace itself.
	empty *R

	isOn bool
	// results holds one for each workspace, and folders its path.
	results []*R
	folders []string
}

// define is [define] for such a command.
func (r *recursion[R]) define(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVarP(&r.isOn, "recursive", "r", false, "do the same in each workspace within this one")
	return define(r.app, cmd, inWorkspace(r.app, r.run), r.showAll)
}

func (r *recursion[R]) run(w *workspace.Workspace, args []string) (*R, error) {
	if !r.isOn {
		return manage(r.app, w, r.do, args)
	}
	if r.global || r.personal || len(args) > 0 {
		return nil, usageError{diag.Errorf("--recursive is for all kits of a project").
			WithFix("Leave out --global, --personal and the kit's id.")}
	}
	folders, err := nested.Workspaces(w)
	if err != nil {
		return nil, err
	}
	r.report(nested.Unsearched(w, folders))
	root := r.empty
	var faults diag.List
	if folders == nil || workspace.Is(w.Top) {
		result, err := r.runIn(w, ".")
		root, faults = cmp.Or(result, root), diag.From(err)
	}
	for _, folder := range folders {
		inner, err := workspace.Find(w.Machine, w.Abs(folder))
		var result *R
		if err == nil {
			result, err = r.runIn(inner, folder)
		}
		check, isCheck := any(result).(refusal)
		isOK := err == nil && (!isCheck || !check.Refused())
		*r.nestedIn(root) = append(*r.nestedIn(root), ops.Nested{Path: folder, OK: isOK})
		faults.Add(diag.From(err)...)
	}
	return root, faults.Err()
}

// runIn does the work in one workspace, and gives its diagnostics paths that start at the root.
func (r *recursion[R]) runIn(w *workspace.Workspace, folder string) (*R, error) {
	before := len(r.diags)
	result, err := manage(r.app, w, r.do, nil)
	faults := slices.Clone(diag.From(err))
	for _, diags := range []diag.List{r.diags[before:], faults} {
		for i, d := range diags {
			if folder != "." && !filepath.IsAbs(d.File) {
				diags[i].File = path.Join(folder, d.File)
			}
		}
	}
	if result != nil {
		r.results, r.folders = append(r.results, result), append(r.folders, folder)
	}
	return result, faults.Err()
}

func (r *recursion[R]) showAll(p *term.Printer, root *R) {
	if !r.isOn {
		r.show(p, root)
	}
	for i, result := range r.results {
		p.Linef("%s", term.Bold.Of("In "+r.folders[i]+"/"))
		r.show(p, result)
	}
}
