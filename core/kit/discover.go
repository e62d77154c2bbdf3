package kit

import (
	"path"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
)

// discover declares the items that lie in the usual folders and have no block.
func (k *Kit) discover() (diags diag.List) {
	takenPaths, declared := map[string]bool{}, map[string]bool{}
	for _, item := range k.Items {
		takenPaths[k.RenderedPath(item.Path)] = true
		declared[manifest.Address(item.Kind, item.Name)] = true
	}
	for _, kind := range manifest.Kinds() {
		if !kind.Discovered {
			continue
		}
		pathByName := map[string]string{}
		for _, f := range k.Files.Under(kind.Folder) {
			item, ok := k.itemOf(kind, k.RenderedPath(f.Path))
			if !ok || takenPaths[item.Path] {
				continue
			}
			takenPaths[item.Path] = true
			item.At = diag.Position{File: k.Files.Show(f.Path)}
			diags.Add(manifest.CheckName(kind.Block, item.Name, item.At)...)
			otherPath, found := pathByName[item.Name]
			if found || declared[manifest.Address(item.Kind, item.Name)] {
				clash := diag.Errorf("another %s is called %q too", kind.Noun, item.Name).At(item.At).
					WithFix("Rename one, or declare it in a %s block with its path.", kind.Block)
				if found {
					clash = clash.WithDetail("It is in %s.", k.Files.Show(otherPath))
				}
				diags.Add(clash)
				continue
			}
			pathByName[item.Name] = item.Path
			k.Items = append(k.Items, item)
		}
	}
	return diags
}

// itemOf returns the item that a file in the kind's folder stands for, if it stands for one.
func (k *Kit) itemOf(kind manifest.Kind, file string) (manifest.Item, bool) {
	if kind.Form == manifest.SkillFolder {
		folder := path.Dir(file)
		return manifest.Item{Kind: kind.Name, Name: path.Base(folder), Path: folder}, k.startsSkill(kind.Folder, file)
	}
	base := path.Base(file)
	if path.Ext(file) != kind.Extension || base == "README.md" || base[0] == '.' {
		return manifest.Item{}, false
	}
	name := strings.TrimSuffix(strings.TrimPrefix(file, kind.Folder+"/"), kind.Extension)
	return manifest.Item{Kind: kind.Name, Name: strings.ReplaceAll(name, "/", "-"), Path: file}, true
}

// startsSkill reports whether a file makes its folder, somewhere under top, a skill.
func (k *Kit) startsSkill(top, file string) bool {
	if path.Base(file) != manifest.SkillFile || path.Dir(file) == top {
		return false
	}
	// A SKILL.md inside another skill is that skill's own file.
	for dir := path.Dir(path.Dir(file)); dir != top; dir = path.Dir(dir) {
		if k.find(path.Join(dir, manifest.SkillFile)) != nil {
			return false
		}
	}
	return true
}
