// Package bundle resolves a workspace's kits into what adapters are given:
// the chosen items under their final names, checked against each other.
package bundle

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/plugins/sdk"
)

// Bundle is all kits of a workspace, resolved.
type Bundle struct {
	sdk.Bundle
	// Members has the kits in the order of their ids.
	Members []*Member
	// Sources holds the files that each reference stands for. A skill's last is its SKILL.md.
	Sources map[sdk.Ref][]Placed
	// Skipped lists the items that are installed and reach no adapter.
	Skipped []Skipped
}

// Member is one kit of the bundle.
type Member struct {
	// Content holds only the items that the workspace has chosen.
	*kit.Content
	Spec state.Spec
	// Rendered holds what the templates among its docs, evals and assets yield.
	Rendered []*tree.File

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
	b := &builder{Bundle: &Bundle{Sources: map[sdk.Ref][]Placed{}}, scope: scope, claims: map[claim]sdk.Item{}}
	b.Members, _ = parallel.Map(kits, func(k *installed.Kit) (*Member, error) {
		m := &Member{Spec: k.Spec}
		m.Content, m.diags = k.Resolve(k.Vars, k.Root)
		if !m.diags.HasErrors() {
			m.choose()
		}
		return m, nil
	})
	for _, m := range b.Members {
		if b.diags.Add(m.diags...); !m.diags.HasErrors() {
			b.add(m)
		}
	}
	b.addFlows()
	return b.Bundle, b.diags
}

type builder struct {
	*Bundle
	scope  sdk.Scope
	claims map[claim]sdk.Item
	diags  diag.List
}

// claim is a name in one of the namespaces that all kits share.
type claim struct {
	kind sdk.Kind
	name string
}

func (b *builder) add(m *Member) {
	b.Kits = append(b.Kits, sdk.Kit{ID: m.ID, Name: m.Name, Version: m.Version, Description: m.Description, Root: m.Root})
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
}

// claim gives an item its final name, which no other may have. address is how the workspace file names it.
func (b *builder) claim(m *Member, item sdk.Item, address string) {
	name := claim{item.Kind, item.Name}
	if item.Kind == sdk.KindCommand {
		name.kind = sdk.KindSkill
	}
	other, taken := b.claims[name]
	if !taken {
		b.claims[name] = item
		return
	}
	b.diags.Add(diag.Errorf("the %s of kit %q and the %s of kit %q are both called %q", other.Kind, other.Kit, item.Kind, item.Kit, item.Name).
		At(m.Spec.At).WithFix("Give kit %q this setting: rename = { %q = %q }. Or install it with --rename %s=%s.",
		m.ID, address, m.ID+"-"+item.Name, address, m.ID+"-"+item.Name))
}

// Member returns the kit with that id, or nil.
func (b *Bundle) Member(id string) *Member {
	if i, ok := slices.BinarySearchFunc(b.Members, id, func(m *Member, id string) int { return cmp.Compare(m.ID, id) }); ok {
		return b.Members[i]
	}
	return nil
}

// Fingerprint is a digest of all that the kit gives the adapters. It tells, without them, that output is out of date.
func (m *Member) Fingerprint() (string, error) {
	settings, err := json.Marshal([]any{m.TemplateData().Vars, m.Spec.Rename, m.Spec.NoExec, m.Processes})
	if err != nil {
		return "", err
	}
	sum, err := (&tree.Tree{Files: m.inputs}).Sum()
	return digest.Exact(append(settings, sum...)), err
}

// Source returns the file that an item of the bundle was read from, as the user knows it, or "".
func (b *Bundle) Source(id string) string {
	m := b.Member(path.Dir(id))
	if m == nil {
		return ""
	}
	for _, item := range m.Items {
		if string(item.Kind)+"."+m.NameOf(item.Kind, item.Name) == path.Base(id) {
			if item.Main != nil && item.Kind != sdk.KindSkill {
				return path.Join(m.Root, item.Main.Path)
			}
			return path.Join(m.Root, item.Path)
		}
	}
	return m.Root
}

// Consentable lists all that the kit does which needs consent. fetched says that the kit came from git.
func (m *Member) Consentable(fetched bool) []kit.Action {
	if fetched && !m.Spec.NoExec {
		return append(m.Actions(), m.GeneratedPaths()...)
	}
	return m.Actions()
}

// Usable reports whether the kit resolved without an error.
func (m *Member) Usable() bool { return !m.diags.HasErrors() }
