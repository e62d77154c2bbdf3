package flowrun

import (
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/afero"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// A run uses the schemas and the scripts that it started with. So it keeps a copy of their kits, which all runs
// of the same version share. A copy's name is the digest of its files, a hyphen, and that of its settings.

const copiesDir = "run-kits"

// binding is how a workspace had set a kit up.
type binding struct {
	Root string                  `json:"root"`
	Vars ctyjson.SimpleJSONValue `json:"vars"`
}

// keepKits copies each kit whose files a flow needs, and returns the copies' names by the kits' ids.
func keepKits(w *workspace.Workspace, c *Catalog, f *flow.Definition) (map[string]string, error) {
	var ids []string
	for _, step := range f.Steps {
		for _, q := range step.Queries() {
			ids = append(ids, q.Kit)
		}
	}
	for _, e := range f.Expectations {
		ids = append(ids, e.Schema.Kit)
		if e.Run != nil && usesKitsFiles(e.Run) {
			ids = append(ids, e.Run.Kit)
		}
	}
	names := map[string]string{}
	for _, id := range ids {
		if id == "" || names[id] != "" {
			continue
		}
		name, err := keepKit(w, c.kit(id))
		if err != nil {
			return nil, diag.Errorf("cannot keep a copy of kit %q for the run: %v", id, err).
				WithFix("Check the permissions and the free space of .kit/local.")
		}
		names[id] = name
	}
	return names, nil
}

func keepKit(w *workspace.Workspace, k *installed.Kit) (string, error) {
	sum, err := k.Source.Sum()
	if err != nil {
		return "", err
	}
	settings, err := textcodec.JSON(binding{k.Root, ctyjson.SimpleJSONValue{
		Value: cty.ObjectVal(k.Spec.VarsFor(k.Manifest))},
	})
	if err != nil {
		return "", err
	}
	name := flow.ConcernID(sum) + "-" + flow.ConcernID(string(settings))
	dir := w.Path(workspace.LocalDir, copiesDir, name)
	// The settings are written last, and so show that the copy is whole.
	if _, err := w.FS.Stat(dir + ".json"); err == nil {
		return name, nil
	}
	for _, f := range k.Source.Files {
		content, err := f.Read()
		mode := os.FileMode(0o666)
		if f.Executable {
			mode = 0o777
		}
		target := path.Join(dir, f.Path)
		if err == nil {
			err = errors.Join(w.FS.MkdirAll(path.Dir(target), 0o777), afero.WriteFile(w.FS, target, content, mode))
		}
		if err != nil {
			return "", err
		}
	}
	return name, afero.WriteFile(w.FS, dir+".json", settings, 0o600)
}

// copyOf returns the folder of the run's copy of a kit, or "" if it has none.
func (w *world) copyOf(id string) string {
	if w.Base == nil || w.Base.Kits[id] == "" {
		return ""
	}
	return w.workspace.Path(workspace.LocalDir, copiesDir, path.Base(w.Base.Kits[id]))
}

// kit loads a kit as it was when the run started. A run of an earlier release takes it as it is installed now.
func (w *world) kit(id string) (k *installed.Kit, err error) {
	switch {
	case w.kits[id] != nil:
		return w.kits[id], nil
	case w.copyOf(id) != "":
		k, err = w.loadCopy(id)
	default:
		k, err = w.installedKit(id)
	}
	if err == nil {
		w.kits[id] = k
	}
	return k, err
}

func (w *world) loadCopy(id string) (*installed.Kit, error) {
	dir := w.copyOf(id)
	var bound binding
	settings, err := afero.ReadFile(w.workspace.FS, dir+".json")
	if err == nil {
		err = json.Unmarshal(settings, &bound)
	}
	files, diags := tree.Scan(w.workspace.FS, dir, w.workspace.Show(dir))
	if err != nil || files == nil {
		return nil, w.damagedCopy(id)
	}
	if sum, err := files.Sum(); err != nil || !strings.HasPrefix(path.Base(dir), flow.ConcernID(sum)) {
		return nil, w.damagedCopy(id)
	}
	files.Name = id
	loaded, faults := kit.Load(files)
	diags.Add(faults...)
	if diags.HasErrors() {
		return nil, diags
	}
	spec := state.Spec{Vars: bound.Vars.AsValueMap()}
	spec.ID = id
	k, diags := installed.Bind(w.workspace, loaded, spec)
	k.Root = bound.Root
	return k, diags.Err()
}

func (w *world) damagedCopy(id string) error {
	return diag.Errorf("the copy of kit %q that run %s started with is gone, or has been edited", id, w.id).
		In(w.workspace.Show(w.copyOf(id))).
		WithFix("Undo the edit. Or run `kit flow cancel --run %s`, delete that folder and its .json, and start again.",
			w.id)
}

func (w *world) installedKit(id string) (*installed.Kit, error) {
	for scope := range scopes(w.workspace) {
		config, err := state.ReadConfig(scope)
		if err != nil {
			return nil, err
		}
		if spec := config.Kit(id); spec != nil {
			k, diags := installed.Load(scope, *spec)
			return k, diags.Err()
		}
	}
	return nil, diag.Errorf("run %s needs a schema of kit %q, which is no longer installed", w.id, id).
		WithFix("Install the kit again, or run `kit flow cancel --run %s`.", w.id)
}

// rootAtStart returns the folder with a command's scripts as they were when the run started. That is the kit's own
// while nothing in it has changed, since a script may reach for files beside it.
func (w *world) rootAtStart(p *flow.Program) (string, error) {
	root := state.SourceFolder(w.workspace, p.Root)
	// A kit that holds the workspace holds the work too, which must not be tested as it was at the start.
	if !usesKitsFiles(p) || w.copyOf(p.Kit) == "" || paths.Inside(w.workspace.Top, root) != "" {
		return root, nil
	}
	if now, err := w.installedKit(p.Kit); err == nil {
		if sum, _ := now.Source.Sum(); strings.HasPrefix(w.Base.Kits[p.Kit], flow.ConcernID(sum)) {
			return root, nil
		}
	}
	_, err := w.kit(p.Kit)
	return filepath.Clean(w.workspace.Abs(w.copyOf(p.Kit))), err
}
