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

// certainty says how sure it is that a file is read or run. What a file names is never surer than the file itself.
type certainty int

const (
	// remote is for a file that only lies near a guessed one. It keeps no application.
	remote certainty = iota + 1
	// guessed is for a script that prose may want run. It keeps its own folder at the top, and what it imports.
	guessed
	// nearby is for a file that lies in a folder from which a program loads something.
	nearby
	// named is for the items, the hooks and servers, and each file that they plainly name.
	named
)

// needs works out which files of a source a kit needs. A text needs the files that it names. What a program
// loads cannot be known file by file, so it needs each folder at the top whose name it has as a word.
type needs struct {
	source *tree.Tree
	index  *mention.Index
	// tops holds the files and folders at the top, by each word that may stand for them in a program.
	tops map[string][]string
	// modules holds the files of code by the word under which a program imports them.
	modules map[string][]string
	// applications holds the folders at the top that no guess keeps whole.
	applications map[string]bool
	// itemTops holds the folders at the top in which items lie.
	itemTops map[string]bool
	// depthInSkill says of each file in a skill's folder how many steps up lead out of that.
	depthInSkill map[string]int
	// isTopSkill means that the whole source is a skill's folder.
	isTopSkill bool

	// kept holds the files for the copy.
	kept map[string]bool
	// weight is that of the kept files, and keptFor has the part of it that each file has asked for.
	weight  int
	keptFor map[string]int
	// used holds the places that are read or run, so that what they name is needed too.
	used map[string]certainty
	// unread has the used files that have not been looked into since they became as certain as they are.
	unread      []*tree.File
	runsProgram bool
}

// newNeeds starts with what is needed whatever the files say. It reads none of them.
func newNeeds(k *kit.Kit) *needs {
	n := &needs{
		source: k.Source, tops: topsByWord(k.Source), applications: applicationsIn(k.Source),
		itemTops: map[string]bool{}, depthInSkill: map[string]int{}, kept: map[string]bool{},
		keptFor: map[string]int{}, used: map[string]certainty{},
	}
	for _, item := range k.Items {
		n.useItem(item.Path)
	}
	// Converting has made the manifest, which has the hooks and servers, and has given some items another place.
	for _, f := range k.Files.Files {
		if manifest.IsFile(f.Path) || k.Source.File(f.Path) == nil {
			n.unread = append(n.unread, f)
			n.used[f.Path] = named
			n.use(f.Source(), named)
		}
		if rule, wasRule := strings.CutSuffix(path.Dir(f.Path), ".skill"); wasRule {
			n.use(rule, named)
		}
	}
	// A client puts a plugin's bin on PATH, so that nothing need name it.
	for _, f := range k.Source.Under("bin") {
		n.useFile(f, named)
	}
	if len(k.Hooks) > 0 {
		n.use("hooks", named)
	}
	for _, f := range k.Source.Files {
		if isAlwaysKept(f.Path) {
			n.keepFile(f)
		}
	}
	for _, name := range packaging.PermissionFiles(k.Source) {
		n.keep(name)
	}
	// A note about a file is made only while that file is there.
	for _, note := range k.Notes {
		if place, isInside := strings.CutPrefix(note.File, k.Source.Show(".")+"/"); isInside {
			n.keep(place)
		}
	}
	return n
}

func (n *needs) useItem(place string) {
	if place != "." {
		for _, f := range n.source.Under(place) {
			n.depthInSkill[f.Path] = strings.Count(f.Path[len(place):], "/")
		}
		n.itemTops[topOf(place)] = true
		n.use(place, named)
		return
	}
	// All beside a SKILL.md is the skill's, except for a program that it does not name.
	n.isTopSkill = true
	n.keepFoldersWithoutCode()
	n.keep("docs")
	for _, place := range append([]string{manifest.SkillFile}, resourceFolders...) {
		n.use(place, named)
	}
}

func (n *needs) keep(place string) {
	for _, f := range mention.Files(n.source, place) {
		n.keepFile(f)
	}
}

func (n *needs) keepFile(f *tree.File) {
	if !n.kept[f.Path] {
		n.kept[f.Path] = true
		n.weight += 1 + int(f.Size/(manyBytes/manyFiles))
	}
}

// use keeps a file or a folder, and in time all that it names.
func (n *needs) use(place string, c certainty) {
	if f := n.source.File(place); f != nil {
		n.useFile(f, c)
		return
	}
	if n.used[place] >= c {
		return
	}
	n.used[place] = c
	for _, f := range n.source.Under(place) {
		within, isInSkill := f.Path[len(place):], n.depthInSkill[f.Path] > 0
		if !isInSkill && !n.isTopSkill && isByproduct(f.Path) {
			continue
		}
		n.keepFile(f)
		// Nothing runs the tests in a folder. Installed packages are many, and name only each other.
		isIdle := mention.IsTest(within) || containsAny(within, "/evals/", "/fixtures/") ||
			strings.Contains(f.Path, packagesFolder+"/")
		switch {
		case isIdle:
		case isInSkill || n.isTopSkill && !isForPeople(f):
			n.useFile(f, c)
		case isForPeople(f):
		case c >= nearby:
			n.useFile(f, nearby)
		default:
			n.useFile(f, remote)
		}
	}
}

func (n *needs) useFile(f *tree.File, c certainty) {
	if n.used[f.Path] < c {
		n.keepFile(f)
		n.used[f.Path] = c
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
	// A file comes up again each time it becomes more certain.
	known := map[*tree.File]reading{}
	read := func(f *tree.File) (reading, error) {
		if r, isKnown := known[f]; isKnown {
			return r, nil
		}
		return n.read(f), nil
	}
	for len(n.unread) > 0 && !n.isNearlyAll() {
		if n.index == nil {
			n.index, n.modules = mention.NewIndex(n.source), modulesByWord(n.source)
		}
		files := n.unread
		n.unread = nil
		readings, _ := parallel.Map(files, read)
		for i, r := range readings {
			known[files[i]] = r
			before := n.weight
			n.take(files[i], r)
			n.keptFor[files[i].Source()] += n.weight - before
		}
	}
}

// take adds what one file asks for.
func (n *needs) take(f *tree.File, r reading) {
	c := n.certaintyOf(f)
	for _, m := range r.mentions {
		n.takeMention(m, c, r)
	}
	for _, m := range r.commands {
		switch {
		case m.ByName || isLikeReadme(m.Path) || c < guessed:
		case m.Sure && c > guessed:
			n.use(m.Path, c)
		case n.source.File(m.Path) != nil && !isInMostProjects(m.Path):
			n.use(m.Path, guessed)
		}
	}
	for _, m := range r.remarks {
		if m.Sure && n.source.File(m.Path) != nil {
			n.keep(m.Path)
		}
	}
	for _, top := range r.tops {
		isLikely := c == named || !n.applications[top] || c == nearby && slices.Contains(r.topsInPaths, top)
		if isLikely && (r.shell == "" || top != topOf(f.Path)) {
			n.use(top, min(c, nearby))
		}
	}
	for _, place := range r.imports {
		if c > remote {
			n.use(place, c)
		}
	}
	if r.needsAll && c == named {
		n.useAll()
	}
	if !r.isProgram {
		return
	}
	if top := topOf(f.Path); !mention.IsForDevelopers(top) && !isShowcase(top) {
		n.useNeighbours(top, c, r)
	} else if top != f.Path && c > remote {
		n.useNeighbours(path.Dir(f.Path), c, r)
	}
	if !n.runsProgram {
		n.runsProgram = true
		n.keep(packagesFolder)
		n.keepFoldersWithoutCode()
	}
}

// useNeighbours keeps the folder in which a program lies. A shell script runs only the kinds of code that it names.
func (n *needs) useNeighbours(folder string, c certainty, by reading) {
	if by.shell == "" || c < nearby {
		n.use(folder, c)
		return
	}
	n.use(folder, guessed)
	for _, f := range n.source.Under(folder) {
		mayRun := isShell(f.Path) || !mention.IsCode(f) || strings.Contains(by.shell, path.Ext(f.Path))
		if mayRun && n.used[f.Path] > 0 {
			n.useFile(f, nearby)
		}
	}
}

// certaintyOf says how far to believe what a used file names.
func (n *needs) certaintyOf(f *tree.File) certainty {
	c := n.used[f.Path]
	switch {
	case n.isTopSkill:
		return c
	case c < named && mention.IsTest(f.Path):
		return remote
	case isForPeople(f) && !n.itemTops[f.Path], strings.Contains(f.Path, "/evals/"):
		return min(c, guessed)
	case packaging.IsData(f.Path) && c == guessed, path.Base(f.Path) == ".gitignore", f.Path == "Makefile":
		return remote
	case packaging.IsData(f.Path):
		return min(c, nearby)
	}
	return c
}

// takeMention adds a place that a file of some certainty names.
func (n *needs) takeMention(m mention.Mention, c certainty, by reading) {
	file, top := n.source.File(m.Path), topOf(m.Path)
	isUsualFolder := file == nil && isInMostProjects(m.Path)
	// The agent and a skill's own scripts work in the user's project, so that is where their paths mostly lead.
	isInProject := !by.isProgram && !by.isManifest && !n.isTopSkill
	isGuess := (isInProject || c == guessed) && (m.ByName || !m.Sure) ||
		c == guessed && by.isProse || by.staysBelowTop
	switch {
	case !n.isTopSkill && isLikeReadme(m.Path):
		// Mostly the user's own is meant, and the repository's names all that its developers work on.
	case m.ByName && (mention.IsTest(m.Path) || isShowcase(top)):
		// A test or an example only happens to have a file of that name.
	case isByproduct(m.Path) && (c < named || !m.Sure), c == remote && mention.IsForDevelopers(m.Path):
		// Only developers have a use for it.
	case file == nil && c < named && mention.IsTest(m.Path+"/"), isUsualFolder && (c <= guessed || !m.Sure):
		// This is about the user's project, or it is a tool with which developers check their repository.
	case n.applications[top] && !n.itemTops[top] && (c == remote || isGuess):
		// A skill about the application that lies around it speaks of the user's checkout.
		if file != nil {
			n.keep(m.Path)
		}
	case m.Sure && m.ByName && by.isManifest && !strings.Contains(m.Path, " "):
		// The command names a file that is not there, and this one does not run in its place.
		n.keep(m.Path)
	case m.Sure && isInProject && by.isProse && path.Ext(m.Path) != ".md":
		n.use(m.Path, min(c, guessed))
	case m.Sure:
		n.use(m.Path, c)
	case file != nil && isForPeople(file), (isShowcase(top) || mention.IsTest(m.Path)) && !n.isTopSkill:
		n.keep(m.Path)
	case file != nil && !by.isProgram && (!mention.IsCode(file) || isInMostProjects(m.Path)):
		n.keep(m.Path)
	case isInProject:
		n.use(m.Path, min(c, guessed))
	default:
		n.use(m.Path, c)
	}
}

// useAll is for a file that may need anything. Tests and hidden folders still stay out unless they are named.
func (n *needs) useAll() {
	const all = "*"
	if n.used[all] == named {
		return
	}
	n.used[all] = named
	for _, f := range n.source.Files {
		// The files at the top are kept anyway.
		if !mention.IsForDevelopers(f.Path) && (topOf(f.Path) != f.Path || mention.IsCode(f)) {
			n.use(topOf(f.Path), nearby)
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
			n.keepFile(f)
		}
	}
}
