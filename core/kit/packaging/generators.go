package packaging

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
)

// This file reads the folders from which the tools rulesync and ruler generate the clients' files.

const (
	rulesyncFolder = ".rulesync"
	rulerFolder    = ".ruler"
)

// addGenerators takes the places of both tools.
func (ps *Places) addGenerators() {
	ps.add(nil, sdk.KindSkill, rulesyncFolder+"/skills", rulerFolder+"/skills")
	ps.add(nil, sdk.KindCommand, rulesyncFolder+"/commands")
	ps.add(nil, sdk.KindAgent, rulesyncFolder+"/subagents", rulerFolder+"/agents")
	ps.add(nil, sdk.KindRule, rulesyncFolder+"/rules", rulerFolder)
	ps.add(nil, sdk.KindHook, rulesyncFolder+"/hooks.json")
	for _, name := range []string{clients.UsualServerFile, clients.UsualServerFile + "c", referenceServers()} {
		ps.add(nil, sdk.KindServer, rulesyncFolder+"/"+name)
	}
	ps.add(nil, sdk.KindServer, rulerSettings, rulerFolder+"/"+clients.UsualServerFile)
	ps.addGeneratorPermissions()
}

// generatorFolder returns the folder of the tool that a path belongs to, or "".
func generatorFolder(name string) string {
	if top, _, _ := strings.Cut(name, "/"); top == rulesyncFolder || top == rulerFolder {
		return top
	}
	return ""
}

// generatorOf is generatorFolder for an item of a project.
func generatorOf(it *item) string {
	if it.home == nil {
		return ""
	}
	return generatorFolder(it.file)
}

// isGeneratedFrom reports whether an item in a client's folder is a tool's copy of another of the same name.
func isGeneratedFrom(source, copied *item) bool {
	return generatorOf(source) != "" && generatorOf(copied) == ""
}

// IsGeneratorFolder reports whether a source is one of the tools' folders itself.
func IsGeneratorFolder(files *tree.Tree) bool { return generatorFolder(path.Base(files.Label)) != "" }

// InGeneratorFolder returns such a source as a project that has nothing but that folder.
func InGeneratorFolder(files *tree.Tree) *tree.Tree {
	var moved []*tree.File
	for _, f := range files.Files {
		moved = append(moved, f.At(path.Join(path.Base(files.Label), f.Path)))
	}
	project := tree.New(path.Dir(files.Label), moved...)
	project.Name = files.Name
	return project
}

// noteOtherGeneratorFiles reports what lies in rulesync's folder beside its items and rules,
// and the tools' folders further down.
func (r *reader) noteOtherGeneratorFiles() {
	for _, f := range r.source.Files {
		for _, name := range []string{rulesyncFolder, rulerFolder} {
			above, _, isNested := strings.Cut(f.Path, "/"+name+"/")
			if top, _, _ := strings.Cut(above, "/"); isNested && mayOfferSkills(top) {
				r.skipUnclaimed(above+"/"+name, "these items are for the folder "+above+"; install them there")
			}
		}
	}
	for _, f := range r.source.Under(rulesyncFolder) {
		isPlace := func(at *place) bool { return paths.Within(f.Path, at.path) }
		isScript := paths.Within(f.Path, rulesyncFolder+"/hooks")
		isRead := slices.ContainsFunc(r.places().all, isPlace) || r.places().holdsPermissions(f.Path)
		if !isRead && !isScript && !strings.HasPrefix(path.Base(f.Path), ".git") {
			r.leaveOut(diag.Warnf(Unread).In(r.source.Show(f.Path)))
		}
	}
}

// convertGeneratorKeys puts the frontmatter of an item of rulesync into kit's spelling.
func convertGeneratorKeys(it *item) error {
	if generatorOf(it) != rulesyncFolder {
		return nil
	}
	doc := it.doc
	if doc.Bool("localRoot") {
		return diag.Errorf("it is one person's own")
	}
	if doc.Bool("root") {
		doc.SetBool("alwaysApply", true)
	}
	if targets := doc.List("targets", ","); doc.Has("targets") && len(targets) == 0 {
		return diag.Errorf("it is for no client")
	} else if doc.Has("targets") && !slices.Contains(targets, "*") {
		it.skipf("it is meant only for %s, and a kit gives an item to every client", strings.Join(targets, ", "))
	}
	for _, key := range []string{"root", "localRoot", "targets"} {
		doc.Delete(key)
	}
	for _, f := range slices.Clone(doc.Fields) {
		switch adapter := cmp.Or(clients.Aliases()[f.Key], f.Key); {
		case !f.IsMap() || Describes(f.Key):
		case adapter == clients.Reference().Name:
			doc.Hoist(f.Key) // kit spells its own keys as this client does.
		case clients.Named(adapter) != nil:
			doc.Rename(f.Key, adapter)
		default:
			doc.Delete(f.Key)
			it.skipf("skipped the settings for %s: kit has no such adapter", f.Key)
		}
	}
	return nil
}
