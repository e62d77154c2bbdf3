package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/author/importer"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/shell"
	"github.com/kit/kit/plugins/sdk/wording"
)

func (a *app) importCommand() *cobra.Command {
	var request importer.Request
	cmd := define(a, &cobra.Command{
		Use:   "import [DIR]",
		Short: "Make a kit of a project's existing content, or of a plugin",
		Long: `Make a kit of what a project has in its clients' folders, such as .claude or
.cursor, or of anything else that installs without a kit.hcl. The originals stay
as they are.`,
		Example: "  kit import\n  kit import .claude\n  kit import ../some-plugin --out ./my-kit --id my-kit",
		Args:    cobra.MaximumNArgs(1),
	}, func(args []string) (*importer.Result, error) {
		machine, err := workspace.ThisMachine()
		if err != nil {
			return nil, err
		}
		request.Dir = a.folderArg(args)
		result, err := importer.Import(machine, request)
		if result != nil {
			a.report(result.Notes)
		}
		return result, err
	}, showImport)
	cmd.Flags().StringVarP(&request.Out, "out", "o", "", "write the kit to `DIR` (default kits/ID)")
	cmd.Flags().StringVar(&request.ID, "id", "", "give the kit this `ID`")
	cmd.Flags().BoolVar(&request.Published, "published", false,
		"take what the folder publishes, and not what it has in its clients' folders")
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "say what the kit would hold, and write nothing")
	return cmd
}

func showImport(p *term.Printer, r *importer.Result) {
	folder := filepath.ToSlash(r.Folder)
	if !source.IsFolder(folder) {
		folder = "./" + folder
	}
	if r.DryRun {
		p.Linef("Would write %s to %s: %s.", term.Bold.Of(r.ID), folder, countItems(r.Items))
		return
	}
	p.Linef("Wrote %s to %s: %s.", term.Bold.Of(r.ID), folder, countItems(r.Items))
	next := []string{"kit", "install", folder, "--link"}
	for _, adapter := range r.Adapters {
		next = append(next, "--adapter", adapter)
	}
	p.Linef("Next: `%s`", shell.Join(next))
}

func showOriginals(p *term.Printer, r *ops.Report) {
	aside := "Moved %s that a kit was imported from to .kit/originals. `kit deactivate` undoes this."
	back := "Put back %s from .kit/originals."
	if r.DryRun {
		aside = "Would move %s that a kit was imported from to .kit/originals."
		back = "Would put back %s from .kit/originals."
	}
	if len(r.SetAside) > 0 {
		p.Linef(aside, wording.Count(len(r.SetAside), "file"))
	}
	if len(r.PutBack) > 0 {
		p.Linef(back, wording.Count(len(r.PutBack), "file"))
	}
}

func showEditedOriginals(p *term.Printer, edited []plan.EditedOriginal) {
	if len(edited) == 0 {
		return
	}
	p.Linef("%s", term.Yellow.Of("Edited since the import, and kept:"))
	var rows [][]string
	for _, e := range edited {
		rows = append(rows, []string{e.Path, "is not in " + e.Copy})
	}
	p.Table(rows)
	p.Text("For all clients to get an edit, carry it over to the kit's file, " +
		"delete the original, and run `kit activate`.")
}
