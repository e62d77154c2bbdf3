package consent

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// This file makes consent cover the content of what an installed copy runs. A linked kit is the project's own code,
// so there it covers only the declared commands.

// content is the scripts of one installed copy.
type content struct {
	// hash is that of the whole copy, as in its pin, and sums holds the digest of each script.
	hash string
	sums map[string]string
}

// acceptedScripts is what a user has accepted of one kit's copies. It may be nil.
type acceptedScripts struct {
	// Copies lists the hashes of whole copies, and Files the digests that each script has had in them.
	Copies []string            `json:"copies"`
	Files  map[string][]string `json:"files"`
}

func (c *content) accepted() *acceptedScripts {
	a := &acceptedScripts{Copies: []string{c.hash}, Files: map[string][]string{}}
	for name, sum := range c.sums {
		a.Files[name] = []string{sum}
	}
	return a
}

func (a *acceptedScripts) has(name, sum string) bool {
	return a != nil && slices.Contains(a.Files[name], sum)
}

func (a *acceptedScripts) hasCopy(hash string) bool {
	return a != nil && slices.Contains(a.Copies, hash)
}

func (a *acceptedScripts) with(other *acceptedScripts) *acceptedScripts {
	both := &acceptedScripts{Copies: []string{}, Files: map[string][]string{}}
	for _, part := range []*acceptedScripts{a, other} {
		if part == nil {
			continue
		}
		both.Copies = union(both.Copies, part.Copies)
		for name, sums := range part.Files {
			both.Files[name] = union(both.Files[name], sums)
		}
	}
	return both
}

func (k Kit) mayRunScripts() bool { return slices.ContainsFunc(k.Actions, kit.Action.MayRunScripts) }

// isScript is true for any file that a program may load, since there is no telling which ones a script does.
// Prose and pictures count only if a command names them, and what a manifest runs is among the actions.
func (k Kit) isScript(name string) bool {
	if k.names(name) {
		return true
	}
	inert := strings.Fields(".md .mdc .mdx .rst .png .jpg .jpeg .gif .svg .webp .ico .pdf .pyc")
	base := strings.ToLower(strings.TrimSuffix(path.Base(name), ".tmpl"))
	isAbout := slices.Contains([]string{"license", "notice", "readme", "changelog"}, strings.TrimSuffix(base, ".txt"))
	return !slices.Contains(inert, path.Ext(base)) && !isAbout && !strings.HasPrefix(base, ".git") &&
		!packaging.IsManifest(name)
}

// WithScripts returns the kit with the scripts among the files of its copy, if its actions may run any.
func (k Kit) WithScripts(files *tree.Tree) (Kit, error) {
	if !k.mayRunScripts() {
		return k, nil
	}
	hash, err := files.Sum()
	if err != nil {
		return k, err
	}
	sums := map[string]string{}
	for _, f := range files.Files {
		if k.isScript(f.Path) {
			sums[f.Path], _ = f.Sum() // The hash of all files has it.
		}
	}
	return k.with(&content{hash: hash, sums: sums}), nil
}

func (k Kit) with(c *content) Kit {
	k.content, k.Scripts = c, slices.Sorted(maps.Keys(c.sums))
	// The scripts that the commands name come first, since only a few are shown.
	others := slices.DeleteFunc(slices.Clone(k.Scripts), k.names)
	k.Scripts = append(slices.DeleteFunc(k.Scripts, func(name string) bool { return !k.names(name) }), others...)
	return k
}

// names reports whether a command names a file of the kit.
func (k Kit) names(file string) bool {
	return slices.ContainsFunc(k.Actions, func(a kit.Action) bool { return strings.Contains(a.Shown, "/"+file) })
}

// withInstalledScripts returns the kit with its scripts as they are on the disk.
func (r Record) withInstalledScripts(w *workspace.Workspace, pin *state.Pin, k Kit) (Kit, error) {
	if pin.Link || !k.mayRunScripts() {
		return k, nil
	}
	hash, err := copyHash(w, pin)
	if err != nil {
		return k, err
	}
	// In a copy that was accepted, a further file is one that the kit's own programs have made on this machine.
	if accepted := r.Scripts[k.key()]; accepted.hasCopy(hash) {
		sums, err := sumsInCopy(w, pin.ID, slices.Sorted(maps.Keys(accepted.Files)))
		return k.with(&content{hash: hash, sums: sums}), err
	}
	files, diags := installed.ScanCopy(w, pin.ID)
	if files == nil {
		return k, diags.Err()
	}
	k, err = k.WithScripts(files)
	if err == nil {
		k.content.hash = hash
	}
	return k, err
}

// copyHash tells one installed copy from another. A patch can add a script, so it makes a copy another.
func copyHash(w *workspace.Workspace, pin *state.Pin) (string, error) {
	applied, err := installed.ReadPatches(w, installed.AppliedDir(w, pin.ID))
	return pin.Hash + applied.Sum(), err
}

// Inherited returns an installed kit's scripts if the user's consent to it is from the first release, which did not
// note them. That consent covers them as they are now.
func (r Record) Inherited(w *workspace.Workspace, pin *state.Pin) ([]Kit, error) {
	k := declaredIn(pin)
	if len(r.Accepted[k.key()]) == 0 || r.Scripts[k.key()] != nil {
		return nil, nil
	}
	k, err := r.withInstalledScripts(w, pin, k)
	if err != nil || k.content == nil {
		return nil, err
	}
	k.Actions = nil
	return []Kit{k}, nil
}

// With returns the record as it would be with consent to some kits.
func (r Record) With(kits ...Kit) Record {
	if len(kits) == 0 {
		return r
	}
	wider := Record{Workspace: r.Workspace}
	wider.merge(r)
	for _, k := range kits {
		wider.add(k)
	}
	return wider
}
