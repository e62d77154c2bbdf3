package packaging

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/linejson"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/internal/render"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
)

// OriginalsFile lists, in a kit that was imported from a project, the files that it was made of.
const OriginalsFile = "originals.json"

const originalsFormat = 1

// Original is a file of a project that an item came from, or an entry in one.
type Original struct {
	Path string `json:"path"`
	// Item is an address such as "skill.review".
	Item string `json:"item"`
	// Hash is the digest of a whole file. Entry, in its place, is a server's name in a shared file.
	Hash  string `json:"hash,omitempty"`
	Entry string `json:"entry,omitempty"`
}

// Originals is the content of [OriginalsFile].
type Originals struct {
	Format    int        `json:"format"`
	Originals []Original `json:"originals"`
}

// ReadOriginals returns what a kit's items came from, if it was imported from a project.
func ReadOriginals(files *tree.Tree) ([]Original, error) {
	var stored Originals
	if files.File(OriginalsFile) == nil {
		return nil, nil
	}
	data, err := files.Read(OriginalsFile, limit.RuntimeFile)
	if err != nil || !strings.Contains(string(data), `"originals"`) {
		return nil, err // a kit may have a file of this name for its own ends
	}
	_, err = linejson.Decode(files.Show(OriginalsFile), data, &stored, &stored.Format, originalsFormat)
	return stored.Originals, err
}

// Imported is a kit made of content in another tool's layout.
type Imported struct {
	Overlay
	// Adapters names the clients whose folders the content came from.
	Adapters []string
	// OnlyPermissions means that the kit has permission rules, and no other item.
	OnlyPermissions bool
	// Discovering is a manifest that finds the items in their folders, where the one in Files lists them.
	Discovering *tree.File
}

// IsPublished reports whether a folder offers content to others. If not, it may be a project with content of its own.
func IsPublished(files *tree.Tree) bool {
	return firstFile(files, slices.Concat(clientManifests(), []string{flowKitManifest, skillFile})...) != "" ||
		len(skillFolders(files, "skills")) > 0 || isAPMPackage(files)
}

// Import makes a kit of published content. An id replaces the one that the content gives.
func Import(source *tree.Tree, id string) (*Imported, error) {
	r := newReader(source)
	r.copying = true
	if err := r.read(r.published); err != nil {
		return nil, err
	}
	source = r.source
	// An item that is Markdown under a plain name stays where it is, and its links with it.
	place := func(it *item) string {
		usual := manifest.DefaultPath(it.kind, it.name)
		if it.isFolder() || it.kind != sdk.KindSkill && suffix(it.file) == ".md" || exists(source, usual) {
			return it.place()
		}
		return usual
	}
	replaced := map[string]bool{extensionManifest(): true, flowKitManifest: true}
	// The manifest has the rules of these files, less any that holds a secret.
	for _, at := range r.permissionPlaces {
		for _, file := range at.filesIn(source) {
			replaced[file] = true
		}
	}
	var files []*tree.File
	for _, it := range r.items {
		replaced[it.file] = true
		files = append(files, it.at(place(it), source.File(it.file)))
	}
	kept := source.Without(func(f *tree.File) bool { return replaced[f.Path] || isPackaging(f) })
	return r.finishImport(kept.With(files...), id, place), nil
}

// Project is a project's content in its clients' folders.
type Project struct {
	Places *Places
	// Files holds what git does not ignore, and the files of [Places.ServerFiles] even if it does.
	Files *tree.Tree
	// Exposures has an entry for each file that is not private.
	Exposures map[string]Exposure
	// Imported lists the servers that an installed kit was made of, each by its Path and Entry.
	Imported []Original
	// Permissions holds the rules of the installed kits.
	Permissions []manifest.Permissions
}

// withoutPrivate leaves out the private files that are no item, and takes the secrets out of the servers.
func (p Project) withoutPrivate() (*tree.Tree, diag.List) {
	s := sieve{files: p.Files, layout: projectLayout, ownerOnly: ownerOnly(p.Files), places: p.Places}
	servers := serverScrubber{files: p.Files, places: p.Places}
	dropped := map[string]bool{}
	for _, f := range p.Files.Files {
		exposure := p.Exposures[f.Path]
		switch why := s.whyPrivate(f.Path); {
		case s.hasServers(f.Path):
			private := exposure == Private
			servers.add(serverSource{name: f.Path, private: private, onlyServers: private})
		case why != "" && exposure == Private && s.rulesAlone(f.Path) != nil:
			// Outside git, nothing says what is shared. Rules are meant to be, and one with a secret is skipped.
			servers.files = servers.files.With(s.rulesAlone(f.Path))
			if p.Files.File(f.Path) != servers.files.File(f.Path) {
				note := diag.Warnf("left out: all but its permission rules, since %s", why)
				servers.notes.Add(note.In(p.Files.Show(f.Path)))
			}
		case why != "" && (exposure == Private || exposure == Committable && s.isItemFile(f.Path)):
			dropped[f.Path] = true
			servers.notes.Add(diag.Warnf("left out: %s", why).In(p.Files.Show(f.Path)).
				WithFix("If the kit needs it and it holds no secret, add it to git and import again."))
		}
	}
	return servers.scrub().Without(func(f *tree.File) bool { return dropped[f.Path] }), servers.notes
}

// ImportProject makes a kit of a project's content. An id replaces the one that its folder gives.
func ImportProject(project Project, id string) (*Imported, error) {
	source, notes := project.withoutPrivate()
	r := newReader(source)
	r.known, r.installedPermissions = project.Places, project.Permissions
	r.copying = true
	r.importing, r.imported, r.notes = true, project.Imported, notes
	if err := r.read(r.inClientFolders); err != nil {
		return nil, err
	}
	place := func(it *item) string { return manifest.DefaultPath(it.kind, it.name) }
	var files []*tree.File
	var originals []Original
	for _, it := range r.items {
		files = append(files, it.at(place(it), source.File(it.file)))
		for _, f := range r.filesOf(it) {
			if f.Path != it.file && !isPackaging(f) {
				files = append(files, f.At(place(it)+f.Path[len(it.place()):]))
			}
		}
		address := manifest.Address(it.kind, it.name)
		for _, from := range append(it.twins, it) {
			// No client reads the files that a tool generates from, so they can stay.
			if generatorOf(from) != "" {
				continue
			}
			for _, f := range r.filesOf(from) {
				sum, err := f.Sum()
				if err != nil {
					return nil, err
				}
				originals = append(originals, Original{Path: f.Path, Item: address, Hash: sum})
			}
		}
	}
	for _, p := range r.processes {
		for _, file := range append([]string{p.file}, p.alsoIn...) {
			originals = append(originals, Original{Path: file, Item: "mcp." + p.name, Entry: p.written})
		}
	}
	slices.SortStableFunc(originals, func(a, b Original) int { return cmp.Compare(a.Path, b.Path) })
	w := linejson.NewWriter(originalsFormat)
	linejson.List(w, "originals", originals)
	list, err := w.Bytes()
	files = append(files, tree.NewFile(OriginalsFile, list, false))
	result := r.finishImport(tree.New(source.Label, files...), id, place)
	for _, o := range originals {
		adapter, _ := project.Places.ReaderOf(o.Path)
		if client := project.Places.clientOf(sdk.KindServer, o.Path); client != nil && o.Path != referenceServers() {
			adapter = client.Name
		}
		if adapter != "" && !slices.Contains(result.Adapters, adapter) {
			result.Adapters = append(result.Adapters, adapter)
		}
	}
	for _, list := range r.permissions {
		if list.client != nil && !slices.Contains(result.Adapters, list.client.Name) {
			result.Adapters = append(result.Adapters, list.client.Name)
		}
	}
	return result, err
}

func (r *reader) filesOf(it *item) []*tree.File {
	if it.isFolder() {
		return r.source.Under(it.place())
	}
	return []*tree.File{r.source.File(it.file)}
}

func (r *reader) finishImport(files *tree.Tree, id string, place func(*item) string) *Imported {
	if id != "" && r.title == r.id {
		r.title = id
	}
	r.id = cmp.Or(id, r.id)
	// Only the files that are there now are exempt, so the author can add templates.
	var verbatim []string
	for _, f := range files.Files {
		if strings.HasSuffix(f.Path, render.Suffix) {
			verbatim = append(verbatim, escapeBrackets(f.Path))
		}
	}
	text := hclwrite.Format(r.manifest(place, verbatim))
	files = files.With(r.flowFiles...).With(tree.NewFile(manifest.FileName, text, false))
	onlyPermissions := r.permissions != nil && len(r.items)+len(r.processes) == 0
	r.discovers = true
	discovering := tree.NewFile(manifest.FileName, hclwrite.Format(r.manifest(place, verbatim)), false)
	return &Imported{Overlay: r.result(files), OnlyPermissions: onlyPermissions, Discovering: discovering}
}

// projectHook handles a hook in a project's settings, where it goes on running and may use the project's scripts.
func (r *reader) projectHook(p *process) {
	if !r.importing {
		r.skip("the hooks", p.file, diag.Errorf("they are that project's own"))
		return
	}
	if secret.Suspect(strings.ReplaceAll(p.block(), "$${", "${")) {
		r.skip("a hook", p.file, diag.Errorf("its command looks as if it holds a secret"))
		return
	}
	if r.inPlace {
		r.addUnlessRepeated(p)
		return
	}
	r.notef(p.file, "the hooks are in %s as comments, since they would run twice: "+
		"remove them here, then uncomment them", manifest.FileName)
	lines := strings.Split(strings.TrimSpace(string(hclwrite.Format([]byte(p.block())))), "\n")
	heading := "# From " + p.file + ". Remove it there before you uncomment it.\n"
	r.comments = append(r.comments, heading+"# "+strings.Join(lines, "\n# ")+"\n")
}
