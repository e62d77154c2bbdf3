package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/author/reformat"
	"github.com/kit/kit/core/author/starter"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/shell"
	"github.com/kit/kit/plugins/sdk/wording"
)

type newKit struct {
	ID    string   `json:"id"`
	Dir   string   `json:"dir"`
	Files []string `json:"files"`
}

func (a *app) newCommand() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:     "new NAME",
		Short:   "Start a kit, with one item of each kind and a flow",
		Example: "  kit new review\n  kit new review --dir kits/review",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&dir, "dir", "", "write to `DIR`, not to a folder with the kit's name")
	return define(a, cmd, func(args []string) (*newKit, error) {
		id := filepath.Base(args[0])
		folder := cmp.Or(dir, filepath.Join(a.dest, args[0]))
		files, err := starter.CreateKit(folder, id)
		if err != nil {
			return nil, err
		}
		return &newKit{ID: id, Dir: folder, Files: files}, nil
	}, func(p *term.Printer, made *newKit) {
		source := filepath.ToSlash(made.Dir)
		if filepath.IsLocal(made.Dir) {
			source = "./" + filepath.ToSlash(filepath.Clean(made.Dir))
		}
		files := wording.Count(len(made.Files), "file")
		p.Linef("Started the kit %s in %s, with %s. Next, edit them, and run:", term.Bold.Of(made.ID), made.Dir, files)
		p.Linef("  kit validate %s", shell.Quote(source))
		p.Linef("  kit test %s", shell.Quote(source))
		p.Linef("  kit install --link %s", shell.Quote(source))
	})
}

func (a *app) fmtCommand() *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:     "fmt [DIR]",
		Short:   "Format a kit's HCL files",
		Example: "  kit fmt ./my-kit\n  kit fmt --check",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and exit with status 3 if a file needs formatting")
	return define(a, cmd, func(args []string) (*reformat.Result, error) {
		dir := a.folderArg(args)
		machine, err := workspace.ThisMachine()
		if err != nil {
			return nil, err
		}
		fsys, err := machine.Open(dir)
		if err != nil {
			return nil, diag.Errorf("%v", err).WithFix("Name the folder that holds the kit.")
		}
		return reformat.Kit(fsys, filepath.ToSlash(filepath.Clean(dir)), check)
	}, func(p *term.Printer, r *reformat.Result) {
		for _, file := range r.Files {
			if r.Checked {
				p.Linef("%s needs formatting.", file)
			} else {
				p.Linef("Formatted %s.", file)
			}
		}
		if len(r.Files) == 0 {
			p.Text("All files are formatted.")
		}
	})
}
