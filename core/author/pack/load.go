package pack

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/hidden"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/profile/packing"
	"github.com/kit/kit/plugins/sdk"
)

// load reads the kit as a bundle of its own.
func load(m workspace.Machine, request Request, out *folder) (*bundle.Bundle, diag.List) {
	files, diags := scan(m, request.Dir, out)
	if diags.HasErrors() {
		return nil, diags
	}
	k, faults := kit.Load(files)
	diags.Add(faults...)
	if diags.HasErrors() {
		return nil, diags
	}
	diags.Add(k.Notes...)
	diags.Add(k.CheckFiles()...)
	vars, faults := bind(k, request.Vars)
	diags.Add(faults...)
	if diags.HasErrors() {
		return nil, diags
	}
	k.Data = packing.Data
	spec := state.Spec{}
	spec.ID = k.ID
	b, faults := bundle.Build(sdk.ScopeProject, []*installed.Kit{{Kit: k, Spec: spec, Vars: vars, Root: packing.Root}})
	diags.Add(faults...)
	if diags.HasErrors() {
		return nil, diags
	}
	// To withhold the item would not do, since the plugin has all of the kit's files.
	for _, found := range hidden.InKit(b.Members[0].Content) {
		diags.Add(found.Fault.WithFix("Remove the character, since a plugin is handed out."))
	}
	if !b.Members[0].ForAgents() {
		diags.Add(diag.Errorf("the kit has nothing for a client to install").In(files.Label).
			WithFix("Add a skill, a command, an agent, a rule, a hook or a server."))
	}
	return b, diags
}

func bind(k *kit.Kit, typed map[string]string) (vars manifest.Values, faults diag.List) {
	given := manifest.Values{}
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		variable := k.Variable(name)
		if variable == nil {
			faults.Add(k.UnknownVariable(name))
			continue
		}
		value, err := variable.Parse(typed[name])
		given[name] = value
		faults.Add(diag.From(err)...)
	}
	if faults.HasErrors() {
		return nil, faults
	}
	vars, faults = k.Bind(given, k.At)
	for i := range faults {
		faults[i].Fix = strings.Replace(faults[i].Fix, "Install the kit", "Pack the kit", 1)
	}
	return vars, k.Files.Quote(faults)
}

// scan lists the kit's files, without the output and without those that are private.
func scan(m workspace.Machine, typed string, out *folder) (*tree.Tree, diag.List) {
	dir, label := paths.Real(m.Abs(typed)), filepath.ToSlash(filepath.Clean(typed))
	if dir == out.dir {
		return nil, diag.List{diag.Errorf("the output folder is the kit's own folder").In(out.label).
			WithFix("Name another with --out, such as %s.", path.Join(label, "dist"))}
	}
	out.kit = paths.Inside(dir, out.dir)
	outInKit := paths.Inside(out.dir, dir)
	isWanted := func(name string) bool { return out.record == nil || outInKit == "" || !paths.Within(name, outInKit) }
	files, diags := installed.ScanOnly(m, dir, label, isWanted)
	if diags.HasErrors() {
		return nil, diags
	}
	if outInKit != "" {
		if at := slices.IndexFunc(files.Under(outInKit), mayBeOfKit); at >= 0 {
			name := files.Show(files.Under(outInKit)[at].Path)
			return nil, diag.List{diag.Errorf("the output folder holds files of the kit, such as %s", name).
				In(out.label).WithFix("Name a new or an empty folder with --out.")}
		}
		diags.Add(files.LeftOut...)
		files = files.Without(func(f *tree.File) bool { return paths.Within(f.Path, outInKit) })
	}
	files, err := packaging.WithoutPrivate(files, onlyTracked(m, dir))
	if err != nil {
		return nil, diag.From(err)
	}
	diags.Add(files.LeftOut...)
	diags.Add(checkTracked(m, dir, files)...)
	// These would outweigh the plugin's own, which keep git from changing the line ends of scripts.
	files = files.Without(func(f *tree.File) bool { return path.Base(f.Path) == ".gitattributes" })
	isOutput := func(d diag.Diagnostic) bool { return outInKit != "" && paths.Within(d.File, files.Show(outInKit)) }
	return files, slices.DeleteFunc(diags, isOutput)
}

// checkTracked refuses the untracked files of a kit that git tracks. To publish one could leak it,
// and to leave it out could take a guard's script away.
func checkTracked(m workspace.Machine, dir string, files *tree.Tree) (faults diag.List) {
	places := map[string]bool{}
	for _, f := range files.Files {
		for place := f.Path; place != "."; place = path.Dir(place) {
			places[place] = true
		}
	}
	names := slices.Sorted(maps.Keys(places))
	tracked, err := m.GitFolder(dir).Tracks(names...)
	if err != nil || !slices.ContainsFunc(names, func(name string) bool { return tracked[name] }) {
		return diag.From(err)
	}
	for _, name := range names {
		parent := path.Dir(name)
		if !tracked[name] && (parent == "." || tracked[parent] && !isTrackedWhole(filepath.Join(dir, parent))) {
			faults.Add(diag.Errorf("git does not track this, and a plugin is handed out").In(files.Show(name)).
				WithFix("To publish it, run git add. To leave it out, name it in .gitignore."))
		}
	}
	return faults
}

// isTrackedWhole reports whether a folder is a link or a submodule, whose files git does not list.
func isTrackedWhole(dir string) bool {
	_, notLink := os.Readlink(dir)
	_, notSubmodule := os.Lstat(filepath.Join(dir, ".git"))
	return notLink == nil || notSubmodule == nil
}

// mayBeOfKit is false for the files with which a new repository starts.
func mayBeOfKit(f *tree.File) bool {
	name := strings.ToUpper(path.Base(f.Path))
	return name[0] != '.' && !strings.HasPrefix(name, "README") && !strings.HasPrefix(name, "LICEN")
}

// onlyTracked counts a file as shared only if git tracks it, since a plugin is handed out wherever it lies.
func onlyTracked(m workspace.Machine, dir string) packaging.Exposer {
	return func(names []string) (map[string]packaging.Exposure, error) {
		exposures, err := installed.Exposure(m, dir, dir)(names)
		maps.DeleteFunc(exposures, func(_ string, e packaging.Exposure) bool { return e != packaging.Tracked })
		return exposures, err
	}
}
