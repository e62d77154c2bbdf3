// Package packaging reads content that has no kit.hcl: skills, plugins, extensions,
// rules and Flow Kits. It yields the manifest that the content would have, and its
// items in kit's own spelling, so the rest of kit knows one kind of kit only.
// It runs at each load, reads nothing but the tree, and writes nothing.
package packaging

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk/secret"
	"github.com/kit/kit/plugins/sdk/wording"
)

const (
	skillFile    = manifest.SkillFile
	rootVariable = "${KIT_ROOT}"
	dataVariable = "${KIT_DATA}"
)

// Overlay is content that was written for another tool, made to look like a kit.
type Overlay struct {
	// Files is the source with a kit.hcl, and with each converted item in its original's place.
	Files *tree.Tree
	// Notes names all that was skipped or changed, as warnings.
	Notes diag.List
	// Skipped holds those of the notes that name something which the kit does not have.
	Skipped diag.List
	// IsPlugin means that the content is a plugin or an extension, which its client would install.
	IsPlugin bool
	// Respell gives any further text of the source the names that its items, servers and folders have in the kit.
	Respell func(string) string
	// flows holds the original of each file of Files that is one converted flow.
	flows map[string]string
}

// HasFlows reports whether a converted flow is among the files.
func (o *Overlay) HasFlows() bool { return len(o.flows) > 0 }

// SkipFlow takes out the converted flow that has a fault, and reports whether the fault was in one.
func (o *Overlay) SkipFlow(fault diag.Diagnostic) bool {
	original, isFlow := o.flows[fault.File]
	if isFlow {
		delete(o.flows, fault.File)
		o.Files = o.Files.Without(func(f *tree.File) bool { return o.Files.Show(f.Path) == fault.File })
		name := strings.TrimSuffix(path.Base(fault.File), ".hcl")
		note := diag.Warnf("skipped flow %q: %s", name, fault.Summary).In(original)
		o.Notes.Add(note)
		o.Skipped.Add(note)
	}
	return isFlow
}

// Read converts a tree that has no kit.hcl.
func Read(source *tree.Tree) (*Overlay, error) {
	r := newReader(source)
	if err := r.read(r.published); err != nil {
		return nil, err
	}
	return new(r.result(r.overlay())), nil
}

func (r *reader) result(files *tree.Tree) Overlay {
	return Overlay{
		Files: files, Notes: r.notes.Sorted(), Skipped: r.leftOut.Sorted(), Respell: r.respell, flows: r.flowSources,
		IsPlugin: r.prefix != "",
	}
}

// reader gathers one kit.
type reader struct {
	source *tree.Tree
	// leftOut holds those of the notes that name something which the kit does not have.
	notes, leftOut diag.List
	// known holds the places of a workspace's clients. It is nil unless that workspace is being imported.
	known *Places

	id, title, version, description string
	// prefix is the name by which the content's texts qualify its items, as in "prefix:item".
	prefix string
	// manifestFile is the manifest that was read, and manifestKeys are its keys that only some clients' manifests have.
	manifestFile string
	manifestKeys []string
	// client is the one that a plugin or an extension was written for, or nil.
	client *profile.Profile
	// options holds the values that a plugin asks for, and passedOn the variables that all its servers get.
	options  map[string]optionJSON
	passedOn []string
	// envOptions lists the options that its servers refer to as variables of the environment.
	envOptions []string
	// projectFolder is the HCL for the project's folder, while a server is read that starts in another.
	projectFolder string
	// respell is [Overlay.Respell]. It is set once all names are settled.
	respell func(string) string
	// renames holds the items that texts call by other names than they have here. It is set with respell.
	renames Renames
	// inline holds the items that a manifest has as text.
	inline []*tree.File
	// standard holds the files of servers that follow the Agent Plugins standard.
	standard map[string]bool
	// claimed holds the files and folders that were read or reported.
	claimed map[string]bool

	items     []*item
	processes []*process
	variables map[string]variable
	// permissionPlaces are where the content may have rules, and permissions the blocks that are made of them.
	permissionPlaces []*permissionPlace
	permissions      []*permissionList
	takenRules       map[takenRule]bool
	// installedPermissions holds the rules that an import leaves out, because an installed kit has them.
	installedPermissions []manifest.Permissions
	// blocks are the manifest's other blocks, ready to print, and comments what stands under them.
	blocks, comments []string
	// flowFiles has a file of the manifest for each flow, so that one can be skipped, and flowSources their originals.
	flowFiles   []*tree.File
	flowSources map[string]string
	// taken holds the names in use, by their [manifest.Kind.NameKey].
	taken map[string]bool
	// visited holds the files of hooks and servers that were read, as "purpose:file".
	visited map[string]bool
	// project means that the content is a project's own, in its clients' folders.
	project bool
	// importing means that the kit is for the project that the content is in.
	importing bool
	// inPlace means that the project's files stay where they are, and are read there at each activation.
	inPlace bool
	// copying means that the items become the files of a new kit, and discovers that its manifest need not list them.
	copying, discovers bool
	// imported holds the servers that are left out, because an installed kit was made of them.
	imported []Original
	// namesakes holds the servers by the name that they have in their files.
	namesakes map[string][]*process
	// deepSkills holds the folders of skills that lie deeper than the plugin's client looks.
	deepSkills []string
	// skippedServers names the servers that were reported.
	skippedServers []string
	scrubber       secret.Scrubber
}

func newReader(source *tree.Tree) *reader {
	return &reader{
		source:     source,
		taken:      map[string]bool{},
		visited:    map[string]bool{},
		variables:  map[string]variable{},
		options:    map[string]optionJSON{},
		claimed:    map[string]bool{},
		standard:   map[string]bool{},
		namesakes:  map[string][]*process{},
		takenRules: map[takenRule]bool{},
	}
}

func (r *reader) places() *Places {
	if r.known == nil {
		return BuiltInPlaces()
	}
	return r.known
}

func (r *reader) read(find func() error) error {
	if err := find(); err != nil {
		return err
	}
	if !r.project && !isFlowKit(r.source) {
		r.accountForFiles()
	}
	if err := r.readItems(); err != nil {
		return err
	}
	r.noteAddedItems()
	r.finishHooks()
	r.readPermissions()
	if len(r.items)+len(r.processes)+len(r.blocks)+len(r.flowFiles) == 0 {
		return r.nothing()
	}
	return nil
}

const nothingInstallable = "nothing installable"

// IsNothing reports whether a diagnostic says that kit can use no part of some content.
func IsNothing(d diag.Diagnostic) bool { return strings.HasPrefix(d.Summary, nothingInstallable) }

func (r *reader) nothing() error {
	const message = "%s: this folder has no %s, and no skill, command, agent, rule, hook or MCP server"
	d := diag.Errorf(message, nothingInstallable, manifest.FileName).
		In(r.source.Label).WithFix("Name the folder that holds them, or run `kit new NAME` to start a kit.")
	if folder := path.Base(r.source.Label); IsUsualFolder(folder) && len(r.source.Files) > 0 {
		d = diag.Errorf("%s: a folder named %s is a part of a kit, and not a kit", nothingInstallable, folder).
			In(r.source.Label).WithFix("Name the folder above it. --only takes some of its items.")
	}
	if market, _ := ReadMarketplace(r.source); market != nil && len(market.Plugins) > 1 {
		d = d.WithFix("It is a marketplace: name the folder of one plugin, or install it with --plugin NAME.")
	}
	return append(r.notes, d)
}

// identify takes the kit's id from the name that a manifest gives, or else from the folder.
func (r *reader) identify(name, version, description string) {
	r.id = cmp.Or(ID(name), ID(r.source.Name), "imported")
	r.description = description
	r.title = cmp.Or(strings.TrimSpace(name), r.id)
	if _, err := semver.NewVersion(version); err == nil {
		r.version = version
	}
}

// ID makes a kit's id of any name. It is "" for a name without an ASCII letter or digit.
func ID(name string) string {
	id := manifest.Slug(name)
	if id != "" && manifest.CheckID(id, diag.Position{}) != nil {
		return manifest.Slug("kit-" + id)
	}
	return id
}

func (r *reader) notef(file, format string, args ...any) {
	r.notes.Add(diag.Warnf(format, args...).In(r.source.Show(file)))
}

// skipped turns a fault in one part into a note, so that the other parts still install.
func skipped(what, file string, err error) diag.Diagnostic {
	d := diag.From(err)[0]
	d.Severity = diag.Warning
	d.Summary = fmt.Sprintf("skipped %s: %s", what, d.Summary)
	d.File = cmp.Or(d.File, file)
	return d
}

func (r *reader) skip(what, file string, err error) {
	r.leaveOut(skipped(what, r.source.Show(file), err))
}

// leaveOut notes something of the source that the kit does not have.
func (r *reader) leaveOut(note diag.Diagnostic) {
	r.notes.Add(note)
	r.leftOut.Add(note)
}

// hasFile reports whether the source has any of these files.
func (r *reader) hasFile(names ...string) bool { return firstFile(r.source, names...) != "" }

// firstFile returns the first of the names that is a file, or "".
func firstFile(files *tree.Tree, names ...string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return files.File(name) != nil }); i >= 0 {
		return names[i]
	}
	return ""
}

func exists(files *tree.Tree, name string) bool {
	return files.File(name) != nil || len(files.Under(name)) > 0
}

// inside cleans a path that a manifest gives, and reports whether it stays in its folder.
func inside(written string) (string, bool) {
	clean := path.Clean(strings.ReplaceAll(strings.TrimPrefix(written, referenceRoot()+"/"), `\`, "/"))
	return clean, clean != ".." && !strings.HasPrefix(clean, "../") && !path.IsAbs(clean)
}

// Compact folds the notes that say the same of several files into one each.
func Compact(notes diag.List) diag.List {
	const named = 3
	var folded diag.List
	files := map[string][]string{}
	for _, note := range notes {
		if files[note.Summary] == nil {
			folded.Add(note)
		}
		files[note.Summary] = append(files[note.Summary], note.File)
	}
	for i, note := range folded {
		all := slices.Compact(files[note.Summary])
		if len(all) == 1 {
			continue
		}
		folded[i] = diag.Warnf("%s", note.Summary).WithDetail("In %s", wording.Some(all, named))
	}
	return folded
}
