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

// needs works out which files of a source a kit needs.
type needs struct {
	source *tree.Tree
	// isTopSkill means that the whole source is a skill's folder.
	isTopSkill bool
	// kept holds the files for the copy, and needsAll means that the copy is the whole source.
	kept     map[string]bool
	needsAll bool
	// used holds the files that are read or run, so that what they name is needed too. unread has the newest of them.
	used   map[*tree.File]bool
	unread []*tree.File
	// done holds the files and folders that have been used as a whole.
	done map[string]bool
}

// newNeeds starts with what is needed whatever the files say. It reads none of them.
func newNeeds(k *kit.Kit) *needs {
	n := &needs{source: k.Source, kept: map[string]bool{}, used: map[*tree.File]bool{}, done: map[string]bool{}}
	for _, item := range k.Items {
		if item.Path == "." {
			n.useTopSkill()
		} else {
			n.use(item.Path)
		}
	}
	// Converting has made the manifest, which has the hooks and servers, and has given some items another place.
	for _, f := range k.Files.Files {
		if manifest.IsFile(f.Path) {
			n.unread = append(n.unread, f)
		} else if k.Source.File(f.Path) == nil {
			n.use(f.Source())
			if rule, wasRule := strings.CutSuffix(path.Dir(f.Path), ".skill"); wasRule {
				n.use(rule)
			}
			n.unread = append(n.unread, f)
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

// isAlwaysKept picks the files at the top, the licences, and the manifests in hidden folders.
func isAlwaysKept(name string) bool {
	top, rest, isNested := strings.Cut(name, "/")
	isManifest := top[0] == '.' && isData(name) && (!strings.Contains(rest, "/") && path.Ext(name) == ".json" ||
		isPluginManifest(name) || path.Base(name) == "marketplace.json")
	return !isNested || isManifest || isLicence(top)
}

func isPluginManifest(name string) bool {
	return path.Base(name) == "plugin.json" || name == packaging.EntryFile || strings.HasSuffix(name, "-extension.json")
}

func isLicence(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "licen") || strings.HasPrefix(name, "copying") || strings.HasPrefix(name, "notice")
}

// useTopSkill takes the folders beside a SKILL.md, except for those of a program, its tests and its tools.
func (n *needs) useTopSkill() {
	n.isTopSkill = true
	hasCode := map[string]bool{}
	for _, f := range n.source.Files {
		top, _, _ := strings.Cut(f.Path, "/")
		hasCode[top] = hasCode[top] || mention.IsCode(f)
	}
	own := []string{"agents", "assets", "data", "examples", "reference", "references", "resources", "scripts", "templates"}
	for _, f := range n.source.Files {
		switch top, _, isNested := strings.Cut(f.Path, "/"); {
		case strings.EqualFold(f.Path, manifest.SkillFile), isNested && slices.Contains(own, top):
			n.use(f.Path)
		case !hasCode[top] && !mention.IsForDevelopers(top):
			n.kept[f.Path] = true
		}
	}
}

func (n *needs) keep(place string) {
	for _, f := range mention.Files(n.source, place) {
		n.kept[f.Path] = true
	}
}

// use keeps a file or a folder, and in time all that it names.
func (n *needs) use(place string) {
	if n.done[place] {
		return
	}
	n.done[place] = true
	for _, f := range mention.Files(n.source, place) {
		n.useFile(f)
	}
}

func (n *needs) useFile(f *tree.File) {
	n.kept[f.Path] = true
	// Installed packages are many, and name only each other.
	if !n.used[f] && !strings.Contains(f.Path, packagesFolder+"/") {
		n.used[f] = true
		n.unread = append(n.unread, f)
	}
}

// follow reads each file that is used, until none names anything new.
func (n *needs) follow() {
	index := mention.NewIndex(n.source)
	for _, f := range n.source.Files {
		if n.kept[f.Path] && isPluginManifest(f.Path) {
			n.useListed(index, f)
		}
	}
	for len(n.unread) > 0 && !n.needsAll {
		files := n.unread
		n.unread = nil
		readings, _ := parallel.Map(files, func(f *tree.File) (reading, error) { return n.read(index, f), nil })
		for i, r := range readings {
			n.take(files[i], r)
		}
	}
}

// useListed keeps the files that a plugin's manifest lists. They are its hooks and servers, which are followed anyway.
func (n *needs) useListed(index *mention.Index, f *tree.File) {
	for _, m := range index.In(path.Base(f.Path), mention.Text(f), false) {
		if m.Sure && n.source.File(m.Path) != nil {
			n.kept[m.Path] = true
		}
	}
}

// reading is what one file asks for.
type reading struct {
	mentions []mention.Mention
	isCode   bool
	// namesRoot means that it hands on the kit's whole folder, and builds that it runs a project by its manifest.
	namesRoot bool
	builds    []string
}

func (n *needs) read(index *mention.Index, f *tree.File) reading {
	text := mention.Text(f)
	isManifest := n.source.File(f.Path) != f && manifest.IsFile(f.Path)
	isScript := mention.IsCode(f) || strings.HasPrefix(text, "#!")
	r := reading{isCode: isScript || slices.Contains(projectFiles, path.Base(f.Path))}
	r.mentions = index.In(f.Path, text, r.isCode)
	// A script keeps the folder in a variable, and names the parts of it that it uses.
	r.namesRoot = !r.isCode && namesRoot(text)
	if isScript || isManifest || n.isTopSkill {
		r.builds = builtBy(text)
	}
	return r
}

func (n *needs) take(f *tree.File, r reading) {
	n.needsAll = n.needsAll || r.namesRoot
	isProjectFile := slices.Contains(projectFiles, path.Base(f.Path))
	for _, m := range r.mentions {
		file := n.source.File(m.Path)
		switch {
		case isProjectFile && mention.IsForDevelopers(m.Path):
			// A package's manifest also says how to test it.
		case file == nil && !m.Sure && !r.isCode && isInMostProjects(m.Path):
			// The text is about the user's project.
		case file != nil && !mention.IsCode(file) && !m.Sure && !r.isCode,
			file != nil && slices.Contains(projectFiles, path.Base(m.Path)) && !r.isCode:
			n.kept[m.Path] = true
		default:
			n.use(m.Path)
		}
	}
	if r.isCode && !isProjectFile {
		n.useSurroundings(f)
	}
	for _, name := range r.builds {
		n.useProject(f, name)
	}
}

func isInMostProjects(folder string) bool {
	usual := []string{"app", "apps", "build", "dist", "docs", "lib", packagesFolder, "packages", "public", "src"}
	top, _, _ := strings.Cut(folder, "/")
	return slices.Contains(usual, top) || mention.IsForDevelopers(top)
}
