package packaging

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// published finds what a source offers. Only one tool's layout is read, since a repository
// with manifests for several tools holds the same items for each.
func (r *reader) published() error {
	switch {
	case isFlowKit(r.source):
		return r.flowKit()
	case r.hasFile(EntryFile, referenceManifest()):
		return r.plugin()
	case r.hasFile(extensionManifest()):
		return r.extension()
	case pluginManifest(r.source) != "":
		return r.plugin()
	case isAPMPackage(r.source):
		return r.apmPackage()
	}
	r.identify("", "", "")
	if skillFileIn(r.source, ".") != "" {
		r.findSkills(".")
		// Skills in folders are often the parts of a suite, which the one at the top chooses among.
		for _, folder := range r.skillFoldersBelowTop() {
			if top, _, _ := strings.Cut(folder, "/"); mayOfferSkills(top) && !slices.Contains(ownFolders, top) {
				r.findSkills(folder)
			}
		}
		return nil
	}
	r.findUsual()
	// In a marketplace, what lies outside the usual folders belongs to its plugins.
	if market, _ := ReadMarketplace(r.source); market == nil {
		r.findLoose()
	} else if len(r.items) == 0 {
		return nil
	}
	if len(r.items) == 0 {
		return r.inClientFolders()
	}
	r.findProcesses()
	return nil
}

// ownFolders are those in which a skill keeps its own files.
var ownFolders = []string{"assets", "references", "scripts"}

// findUsual takes the folders that most repositories use.
func (r *reader) findUsual() {
	r.findInUsualFolder(sdk.KindSkill)
	r.findInUsualFolder(sdk.KindCommand)
	r.findInUsualFolder(sdk.KindAgent)
	r.findRules()
	r.findSuffixed("prompts", "chatmodes")
}

// findInUsualFolder looks where kit keeps items of a kind, which is where other tools keep them too.
func (r *reader) findInUsualFolder(name sdk.Kind) {
	if kind := manifest.KindOf(name); kind.Form == manifest.SkillFolder {
		r.findSkills(kind.Folder)
	} else {
		r.findFiles(name, kind.Folder)
	}
}

func (r *reader) findRules() {
	r.findInUsualFolder(sdk.KindRule)
	r.findSuffixed("instructions")
}

// findLoose takes skills that lie in no skills folder, and the files at the top whose names say what they are.
func (r *reader) findLoose() {
	if !slices.ContainsFunc(r.items, func(it *item) bool { return it.kind == sdk.KindSkill }) {
		for _, dir := range skillFolders(r.source, ".") {
			top, _, _ := strings.Cut(dir, "/")
			if mayOfferSkills(top) {
				r.findSkills(dir)
			}
		}
	}
	for _, f := range r.source.Files {
		if kind := kindBySuffix(f.Path); kind != "" && !strings.Contains(f.Path, "/") {
			r.addFile(kind, ".", f.Path)
		}
	}
}

// mayOfferSkills is false for a folder at the top of a repository whose skills are not meant for others to install.
func mayOfferSkills(folder string) bool {
	switch folder {
	case "docs", "example", "examples", "node_modules", "template", "templates", "test", "tests", "testdata", "vendor":
		return false
	case ".curated", ".experimental", ".system":
		return true
	}
	return folder[0] != '.'
}

// skillFolders lists the skills at or under dir. A SKILL.md inside a skill is that skill's own file.
func skillFolders(files *tree.Tree, dir string) []string {
	var found []string
	for _, f := range files.Under(dir) {
		folder := path.Dir(f.Path)
		if !isSkillFile(f.Path) || f.Path != skillFileIn(files, folder) {
			continue
		}
		nested := false
		for above := folder; above != dir && !nested; {
			above = path.Dir(above)
			nested = skillFileIn(files, above) != ""
		}
		if !nested {
			found = append(found, folder)
		}
	}
	return found
}

func isSkillFile(name string) bool { return strings.EqualFold(path.Base(name), skillFile) }

// skillFileIn returns the file that makes a folder a skill, or "". Some authors write its name in lower case.
// Such a file counts only with frontmatter, since a page about skills has that name too.
func skillFileIn(files *tree.Tree, folder string) string {
	if name := path.Join(folder, skillFile); files.File(name) != nil {
		return name
	}
	if IsUsualFolder(path.Base(folder)) && path.Base(folder) != "skills" {
		return "" // There it is a command or an agent about skills.
	}
	for _, spelling := range []string{"skill.md", "Skill.md", "SKILL.MD"} {
		if name := path.Join(folder, spelling); files.File(name) != nil && startsWithHeader(files, name) {
			return name
		}
	}
	return ""
}

func startsWithHeader(files *tree.Tree, name string) bool {
	data, _ := files.Read(name, limit.Item) // What cannot be read is no item.
	return bytes.HasPrefix(textcodec.Decode(data), []byte("---"))
}

// skillFoldersBelowTop lists the skills in folders, also where the source is a skill as a whole.
func (r *reader) skillFoldersBelowTop() []string {
	top := skillFileIn(r.source, ".")
	if top == "" {
		return skillFolders(r.source, ".")
	}
	return skillFolders(r.source.Without(func(f *tree.File) bool { return f.Path == top }), ".")
}

func (r *reader) findSkills(dir string) {
	for _, folder := range skillFolders(r.source, dir) {
		file := skillFileIn(r.source, folder)
		r.items = append(r.items, &item{kind: sdk.KindSkill, file: file, written: path.Base(folder)})
	}
}

// findFiles takes the items of one kind at any depth of dir, or dir itself if it is a file.
func (r *reader) findFiles(kind sdk.Kind, dir string) {
	if r.source.File(dir) != nil {
		r.addFile(kind, path.Dir(dir), dir)
	}
	inSkill := filesInSkills(r.source, dir)
	for _, f := range r.source.Under(dir) {
		if isReadable(kind, f.Path) && !inSkill[f.Path] && !isAside(f.Path) {
			r.addFile(kind, dir, f.Path)
		}
	}
}

func filesInSkills(files *tree.Tree, dir string) map[string]bool {
	inSkill := map[string]bool{}
	for _, folder := range skillFolders(files, dir) {
		for _, f := range files.Under(folder) {
			inSkill[f.Path] = true
		}
	}
	return inSkill
}

// findSuffixed is for folders whose names are too common to take every file in them.
func (r *reader) findSuffixed(dirs ...string) {
	for _, dir := range dirs {
		for _, f := range r.source.Under(dir) {
			if kind := kindBySuffix(f.Path); kind != "" {
				r.addFile(kind, dir, f.Path)
			}
		}
	}
}

func (r *reader) addFile(kind sdk.Kind, dir, file string) *item {
	it := &item{kind: kind, file: file, written: strings.TrimSuffix(strings.TrimPrefix(file, dir+"/"), suffix(file))}
	r.items = append(r.items, it)
	return it
}

// findProcesses takes the hooks and servers in a plugin's usual places.
func (r *reader) findProcesses() {
	if r.client == clients.Reference() || !slices.ContainsFunc(r.processes, isHook) {
		r.pluginHookFile(r.client, cmp.Or(firstFile(r.source, usualHooks), "hooks.json"))
	}
	// To the reference client a manifest's servers add to those in the usual file. To the others they replace them.
	if r.client == clients.Reference() && r.hasFile(referenceServers()) || len(r.namesakes) == 0 {
		r.serverFile(r.usualServerFile())
	}
	for _, f := range r.source.Under("hooks") {
		if r.prefix == "" && strings.Count(f.Path, "/") == 2 && path.Base(f.Path) == "hooks.json" {
			r.pluginHookFile(nil, f.Path)
		}
	}
}

// usualServerFile returns the file of servers that needs no mention in a manifest, or "".
func (r *reader) usualServerFile() string {
	switch {
	case r.prefix == "":
		return referenceServers()
	case r.client == nil && r.hasFile(clients.UsualServerFile):
		return clients.UsualServerFile
	}
	return firstFile(r.source, clients.PluginServerFiles()...)
}
