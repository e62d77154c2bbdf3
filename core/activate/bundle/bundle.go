// Package bundle resolves a workspace's kits into what adapters are given:
// the chosen items under their final names, checked against each other.
package bundle

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/layout"
	"github.com/kit/kit/plugins/sdk"
)

// Bundle is all kits of a workspace, resolved.
type Bundle struct {
	sdk.Bundle
	// Members has the kits in the order of their ids.
	Members []*Member
	// Beneath has the project's kits, if Members are those of its personal layer. The items are those of both.
	Beneath []*Member
	// Sources holds the files that each reference stands for.
	Sources map[sdk.Ref][]Placed
	// Skipped lists the items that are installed and reach no adapter.
	Skipped []Skipped
	// OwnKeys lists what is a loss for all clients but one.
	OwnKeys []OwnKeys
	// Held lists the items that lie in some client's place already.
	Held []layout.Held
	// Profiles holds the adapters that the kits bring.
	Profiles []*profile.Profile

	// skillBodies holds the text under each skill's frontmatter.
	skillBodies map[sdk.Ref]string
}

// Member is one kit of the bundle.
type Member struct {
	// Content holds only the items that the workspace has chosen.
	*kit.Content
	Spec state.Spec
	// Rendered holds what the templates among its docs, evals and assets yield.
	Rendered []*tree.File
	// LeftOut lists what the kit would execute without no_exec.
	LeftOut []kit.Action

	diags diag.List
	// inputs holds all that the kit's output depends on.
	inputs []*tree.File
}

// Placed is a file at a path relative to a reference, which is "." for the reference itself.
type Placed struct {
	Path string
	File *tree.File
}

// Skipped is an item that no adapter is given.
type Skipped struct {
	Item string `json:"item"`
	Path string `json:"path"`
}

// Build resolves the kits, which are sorted by id. It leaves their dependencies to [CheckDependencies].
func Build(scope sdk.Scope, kits []*installed.Kit) (*Bundle, diag.List) {
	return build(scope, kits, func(m *Member) bool { return m.Spec.InPlace })
}

// build is [Build]. keepsNames picks the kits to whose items another's must give way.
func build(scope sdk.Scope, kits []*installed.Kit, keepsNames func(*Member) bool) (*Bundle, diag.List) {
	b := &builder{
		keepsNames: keepsNames,
		Bundle:     &Bundle{Sources: map[sdk.Ref][]Placed{}, skillBodies: map[sdk.Ref]string{}},
		scope:      scope,
		names:      map[string]sdk.Item{},
	}
	b.Members, _ = parallel.Map(kits, func(k *installed.Kit) (*Member, error) {
		m := &Member{Spec: k.Spec}
		m.Content, m.diags = k.Resolve(k.Vars, k.Root)
		if k.Spec.InPlace {
			m.skipFaultyItems()
		}
		if !m.diags.HasErrors() {
			m.choose()
			m.diags.Add(m.Repoint(m.staysBeside)...)
			m.followRenames()
		}
		return m, nil
	})
	b.nameOthersItems()
	for _, m := range b.Members {
		b.diags.Add(m.diags...)
		if m.Usable() {
			b.add(m)
		}
	}
	b.addFlows()
	return b.Bundle, b.diags
}

type builder struct {
	*Bundle
	scope      sdk.Scope
	keepsNames func(*Member) bool
	// names holds the item that has each name, by its [manifest.Kind.NameKey].
	names map[string]sdk.Item
	diags diag.List
}

func (b *builder) add(m *Member) {
	b.Kits = append(b.Kits, sdk.Kit{
		ID: m.ID, Name: m.Name, Version: m.Version, Description: m.Description, Root: m.Root,
	})
	slices.SortStableFunc(m.Items, func(x, y *kit.Item) int {
		return cmp.Compare(m.NameOf(x.Kind, x.Name), m.NameOf(y.Kind, y.Name))
	})
	for _, item := range m.Items {
		b.addItem(m, item)
	}
	slices.SortStableFunc(m.Processes, func(x, y kit.Process) int {
		return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Name, y.Name))
	})
	for _, p := range m.Processes {
		b.addProcess(m, p)
	}
	b.addPermissions(m)
	b.addGuardHooks(m)
	for _, a := range m.Profiles() {
		b.addProfile(m, a)
	}
}

// Profiles returns the kit's adapters. With no_exec it has none, since they would need consent.
func (m *Member) Profiles() []manifest.Adapter {
	if m.Spec.NoExec {
		return nil
	}
	return m.Adapters
}

func (b *builder) addProfile(m *Member, a manifest.Adapter) {
	key := manifest.Address(manifest.KindAdapter, a.Name)
	if other, taken := b.names[key]; taken {
		b.diags.Add(diag.Errorf("the kits %q and %q both have an adapter %q", other.Kit, m.ID, a.Name).At(a.At).
			WithFix("Uninstall one of them, or rename its adapter."))
		return
	}
	b.names[key] = sdk.Item{Kit: m.ID}
	b.Profiles = append(b.Profiles, a.Profile)
}

// claim reserves an item's final name, if its kind needs names that are unique among all kits.
// address is how the workspace file names the item.
func (b *builder) claim(m *Member, item sdk.Item, address string) {
	kind := manifest.KindOf(item.Kind)
	if kind.Namespace == "" {
		return
	}
	key := kind.NameKey(item.Name)
	other, taken := b.names[key]
	if !taken {
		b.names[key] = item
		return
	}
	const message = "the %s of kit %q and the %s of kit %q are both called %q"
	const fix = "Give kit %q this setting: rename = { %q = %q }. Or install it with --rename %s=%s."
	fault := diag.Errorf(message, other.Kind, other.Kit, item.Kind, item.Kit, item.Name)
	// The project's own item keeps its name in the clients that have it, so the other one must give way.
	if b.keepsNames(m) && other.Kit != m.ID {
		m, address = b.Member(other.Kit), manifest.Address(other.Kind, other.Name)
	}
	newName := m.ID + "-" + item.Name
	b.diags.Add(fault.At(m.Spec.At).WithFix(fix, m.ID, address, newName, address, newName))
}

// Member returns the kit with that id, or nil.
func (b *Bundle) Member(id string) *Member {
	compareID := func(m *Member, id string) int { return cmp.Compare(m.ID, id) }
	if i, ok := slices.BinarySearchFunc(b.Members, id, compareID); ok {
		return b.Members[i]
	}
	return nil
}

// Fingerprint is a digest of all that the kit gives the adapters.
// It shows that output is out of date without an adapter being started.
func (m *Member) Fingerprint() (string, error) {
	declared := []any{m.TemplateData().Vars, m.Spec.Rename, m.Spec.NoExec, m.Processes}
	for _, p := range m.Permissions {
		declared = append(declared, p)
	}
	if m.Spec.InPlace {
		declared = append(declared, m.Holders)
	}
	settings, err := digest.JSON(declared)
	if err != nil {
		return "", err
	}
	for _, a := range m.Profiles() {
		settings = append(settings, a.Source...)
	}
	sum, err := (&tree.Tree{Files: m.inputs}).Sum()
	return digest.Exact(append(settings, sum...)), err
}

// Source returns the file that an item of the bundle was read from, as the user knows it, or "".
func (b *Bundle) Source(id string) string {
	if file, isOfProject := strings.CutPrefix(id, "./"); isOfProject {
		return file
	}
	switch m, item := b.Item(id); {
	case m == nil:
		return ""
	case item == nil && len(m.Holders[path.Base(id)]) > 0:
		return m.Holders[path.Base(id)][0].Path
	case item == nil:
		return m.Root
	case manifest.KindOf(item.Kind).Form == manifest.MarkdownFile:
		return path.Join(m.Root, m.OriginalOf(item))
	default:
		return path.Join(m.Root, item.Path)
	}
}

// Item returns the item with an id, if it is one that has files, and its kit. Either may be nil.
func (b *Bundle) Item(id string) (*Member, *kit.Item) {
	m := b.InAnyLayer(path.Dir(id))
	if m == nil {
		return nil, nil
	}
	for _, item := range m.Items {
		if manifest.Address(item.Kind, m.NameOf(item.Kind, item.Name)) == path.Base(id) {
			return m, item
		}
	}
	return m, nil
}

// ActionsNeedingConsent lists all that the kit does which needs consent. fetched says that the kit came from git.
func (m *Member) ActionsNeedingConsent(fetched bool) []kit.Action {
	if fetched && !m.Spec.NoExec {
		return m.ActionsFromGit()
	}
	return m.Actions()
}

// Usable reports whether the kit resolved without an error.
func (m *Member) Usable() bool { return !m.diags.HasErrors() }

// Warnings returns those of reading the kit's items.
func (m *Member) Warnings() diag.List { return m.diags.Only(diag.Warning) }
