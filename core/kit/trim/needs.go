package trim

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/mention"
	"github.com/kit/kit/core/kit/packaging"
)

// needs works out which files of a source a kit needs. A text needs the files that it names. What a program
// loads cannot be known file by file, so it needs each folder at the top whose name it has as a word.
type needs struct {
	source *tree.Tree
	index  *mention.Index
	// tops holds the files and folders at the top, by each word that may stand for them in a program.
	tops map[string][]string
	// depthInSkill says of each file in a skill's folder how many steps up lead out of that.
	depthInSkill map[string]int
	// isTopSkill means that the whole source is a skill's folder.
	isTopSkill bool

	// kept holds the files for the copy.
	kept map[string]bool
	// used holds the places that are read or run, so that what they name is needed too.
	used map[string]bool
	// unread has the used files that have not been looked into yet.
	unread      []*tree.File
	runsProgram bool
}

// newNeeds starts with what is needed whatever the files say. It reads none of them.
func newNeeds(k *kit.Kit) *needs {
	n := &needs{
		source: k.Source, tops: topsByWord(k.Source),
		depthInSkill: map[string]int{}, kept: map[string]bool{}, used: map[string]bool{},
	}
	for _, item := range k.Items {
		n.useItem(item.Path)
	}
	// Converting has made the manifest, which has the hooks and servers, and has given some items another place.
	for _, f := range k.Files.Files {
		if manifest.IsFile(f.Path) || k.Source.File(f.Path) == nil {
			n.unread = append(n.unread, f)
			n.use(f.Source())
		}
		if rule, wasRule := strings.CutSuffix(path.Dir(f.Path), ".skill"); wasRule {
			n.use(rule)
		}
	}
	// A client puts a plugin's bin on PATH, so that nothing need name it.
	n.use("bin")
	if len(k.Hooks) > 0 {
		n.use("hooks")
	}
	for _, f := range k.Source.Files {
		if isAlwaysKept(f.Path) {
			n.kept[f.Path] = true
		}
	}
	// A note about a file is made only while that file is there.
	for _, note := range k.Notes {
		if place, isInside := strings.CutPrefix(note.File, k.Source.Show(".")+"/"); isInside {
			n.keep(place)
		}
	}
	return n
}

// resourceFolders are where plugins and skills usually have the files that they use.
var resourceFolders = []string{"assets", "data", "reference", "references", "resources", "scripts", "templates"}

// isAlwaysKept picks the files at the top, the usual folders of resources, licences, and manifests in hidden folders.
func isAlwaysKept(name string) bool {
	top, rest, isNested := strings.Cut(name, "/")
	isManifest := path.Ext(name) == ".json" && !strings.Contains(rest, "/") || name == packaging.EntryFile ||
		path.Base(name) == "plugin.json" || path.Base(name) == "marketplace.json"
	isLicence := strings.HasPrefix(strings.ToLower(top), "licen")
	return !isNested || top[0] == '.' && isManifest || isLicence || slices.Contains(resourceFolders, top)
}

func (n *needs) useItem(place string) {
	if place != "." {
		for _, f := range n.source.Under(place) {
			n.depthInSkill[f.Path] = strings.Count(f.Path[len(place):], "/")
		}
		n.use(place)
		return
	}
	// All beside a SKILL.md is the skill's, except for a program that it does not name.
	n.isTopSkill = true
	n.keepFoldersWithoutCode()
	n.keep("docs")
	for _, place := range append([]string{manifest.SkillFile}, resourceFolders...) {
		n.use(place)
	}
}

func (n *needs) keep(place string) {
	for _, f := range mention.Files(n.source, place) {
		n.kept[f.Path] = true
	}
}

// use keeps a file or a folder, and in time all that it names.
func (n *needs) use(place string) {
	if f := n.source.File(place); f != nil {
		n.useFile(f)
		return
	}
	if n.used[place] {
		return
	}
	n.used[place] = true
	for _, f := range n.source.Under(place) {
		n.kept[f.Path] = true
		// Nothing runs the tests in a folder. Installed packages are many, and name only each other.
		isIdle := mention.IsTest(strings.TrimPrefix(f.Path, place+"/")) || strings.Contains(f.Path, packagesFolder+"/")
		if !isIdle && (!isForPeople(f) || n.depthInSkill[f.Path] > 0) {
			n.useFile(f)
		}
	}
}

func (n *needs) useFile(f *tree.File) {
	if !n.used[f.Path] {
		n.kept[f.Path], n.used[f.Path] = true, true
		n.unread = append(n.unread, f)
	}
}

// isNearlyAll reports whether so little is left that to leave it out is not worth the time and the risk.
// Of a skill that fills the source, each client gets a copy, so there a small share counts too.
func (n *needs) isNearlyAll() bool {
	const fewFiles, smallShare = 20, 10
	spare := len(n.source.Files) - len(n.kept)
	return spare < fewFiles || spare*smallShare < len(n.source.Files) && !n.isTopSkill
}

// follow reads each file that is used, until none names anything new.
func (n *needs) follow() {
	for len(n.unread) > 0 && !n.isNearlyAll() {
		if n.index == nil {
			n.index = mention.NewIndex(n.source)
		}
		files := n.unread
		n.unread = nil
		readings, _ := parallel.Map(files, func(f *tree.File) (reading, error) { return n.read(f), nil })
		for i, r := range readings {
			n.take(files[i], r)
		}
	}
}

// take adds what one file asks for.
func (n *needs) take(f *tree.File, r reading) {
	for _, m := range r.mentions {
		n.takeMention(m, r.isProgram)
	}
	for _, top := range r.tops {
		n.use(top)
	}
	if r.needsAll {
		n.useAll()
	}
	if !r.isProgram {
		return
	}
	if top := topOf(f.Path); !mention.IsForDevelopers(top) {
		n.use(top)
	} else if top != f.Path {
		n.use(path.Dir(f.Path))
	}
	if !n.runsProgram {
		n.runsProgram = true
		n.keep(packagesFolder)
		n.keepFoldersWithoutCode()
	}
}

func (n *needs) takeMention(m mention.Mention, byProgram bool) {
	file := n.source.File(m.Path)
	switch {
	case !n.isTopSkill && isLikeReadme(m.Path):
		// Mostly the user's own is meant, and the repository's names all that its developers work on.
	case m.Sure:
		n.use(m.Path)
	case file == nil && (mention.IsForDevelopers(m.Path) || isInMostProjects(m.Path)):
		// The text is about the user's project. If a program means its own folder, it has that name as a word.
	case file != nil && isForPeople(file):
		n.keep(m.Path)
	case file != nil && !byProgram && (!mention.IsCode(file) || isInMostProjects(m.Path)):
		n.keep(m.Path)
	default:
		n.use(m.Path)
	}
}

// useAll is for a file that may need anything. Tests and hidden folders still stay out unless they are named.
func (n *needs) useAll() {
	const all = "*"
	if n.used[all] {
		return
	}
	n.used[all] = true
	for _, f := range n.source.Files {
		// The files at the top are kept anyway.
		if !mention.IsForDevelopers(f.Path) && (topOf(f.Path) != f.Path || mention.IsCode(f)) {
			n.use(topOf(f.Path))
		}
	}
}

// keepFoldersWithoutCode keeps the data that a program may find without naming it. Documentation is none.
func (n *needs) keepFoldersWithoutCode() {
	hasCode := map[string]bool{}
	for _, f := range n.source.Files {
		if mention.IsCode(f) {
			hasCode[topOf(f.Path)] = true
		}
	}
	for _, f := range n.source.Files {
		if top := topOf(f.Path); !hasCode[top] && !mention.IsForDevelopers(top) && top != "docs" {
			n.kept[f.Path] = true
		}
	}
}

// isForPeople picks the documentation, which names much that nothing needs.
func isForPeople(f *tree.File) bool {
	return path.Ext(f.Path) == ".md" && (topOf(f.Path) == "docs" || topOf(f.Path) == f.Path)
}

// isLikeReadme picks a README.md at the top, and the other files that are named in that way.
func isLikeReadme(name string) bool {
	stem, isMarkdown := strings.CutSuffix(name, ".md")
	return isMarkdown && topOf(name) == name && stem == strings.ToUpper(stem)
}

func topOf(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

func isInMostProjects(name string) bool {
	usual := []string{"app", "apps", "build", "dist", "docs", "lib", packagesFolder, "packages", "public", "src"}
	return slices.Contains(usual, topOf(name)) || mention.IsForDevelopers(name)
}
