package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/linejson"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

const lockFormat = 1

// Lock is lock.json. It says exactly what each kit of the workspace file resolved to.
type Lock struct {
	Format int   `json:"format"`
	Kits   []Pin `json:"kits"`
	// Adapters has the active adapters that are programs of their own.
	Adapters []AdapterPin `json:"adapters,omitempty"`

	// Conflicted means that a merge has left the file unsettled. Kits then has the pins of both sides.
	Conflicted bool `json:"-"`
	// Text is the file as it is stored, or nil if there is none.
	Text []byte `json:"-"`
}

// Pin is one resolved kit.
type Pin struct {
	ID      string `json:"id"`
	Version string `json:"version,omitempty"`
	source.Origin
	// Hash covers the kit's files. A linked kit has none, as it is meant to change.
	Hash string `json:"hash,omitempty"`
	Link bool   `json:"link,omitempty"`
	// Choice is a digest of only, exclude, no_exec and Withheld. A kit from git has one, because the user
	// reviewed only the items that those settings let in.
	Choice string `json:"choice,omitempty"`
	// Withheld lists the items that no client gets, because they hold hidden text.
	Withheld []string `json:"withheld,omitempty"`
	// Processes are the kit's hooks and servers. They stand here so that a review
	// shows them, and so that a hook can run without loading any kit.
	Processes []kit.Process `json:"processes,omitempty"`
	// Permissions and Adapters, the kit's profiles, stand here for the same reasons.
	Permissions []manifest.Permissions `json:"permissions,omitempty"`
	Adapters    []AdapterPin           `json:"adapters,omitempty"`
	// Native names, by an item's address, the adapters whose clients run a hook without kit.
	Native map[string][]string `json:"native,omitempty"`
	// PathRules tell a hook when to give the model a rule, in a client that cannot do that itself.
	PathRules []PathRule `json:"path_rules,omitempty"`
}

// Restricts reports whether the kit has a deny or an ask rule.
func (p Pin) Restricts() bool {
	return slices.ContainsFunc(p.Permissions, manifest.Permissions.Restricts)
}

// IsNative reports whether an adapter's client has one of the kit's hooks without kit.
func (p Pin) IsNative(name, adapter string) bool {
	return p.Native != nil && slices.Contains(p.Native[manifest.Address(sdk.KindHook, name)], adapter)
}

// PathRule is a rule for some paths, under its name in the kit.
type PathRule struct {
	Name  string   `json:"name"`
	Paths []string `json:"paths"`
}

// ReadLock reads lock.json. A workspace without one has an empty lock.
func ReadLock(w *workspace.Workspace) (*Lock, error) {
	text, err := w.ReadState(workspace.LockFile)
	lock := &Lock{Text: text}
	if err != nil || text == nil {
		return lock, err
	}
	file := w.Show(w.Path(workspace.LockFile))
	lock.Conflicted, err = linejson.Decode(file, text, lock, &lock.Format, lockFormat)
	pinned := make(map[string]bool, len(lock.Kits))
	for _, pin := range lock.Kits {
		lock.Conflicted = lock.Conflicted || pinned[pin.ID]
		pinned[pin.ID] = true
	}
	return lock, withRepairAdvice(w, err, "install", "Each kit then comes from its source as that is now.")
}

// Pin returns the pin of a kit, or nil.
func (l *Lock) Pin(id string) *Pin {
	if i := slices.IndexFunc(l.Kits, func(p Pin) bool { return p.ID == id }); i >= 0 {
		return &l.Kits[i]
	}
	return nil
}

// EncodeLock returns the text of a lock with these pins.
func EncodeLock(pins []Pin, adapters ...AdapterPin) ([]byte, error) {
	w := linejson.NewWriter(lockFormat)
	byID := func(a, b Pin) int { return strings.Compare(a.ID, b.ID) }
	linejson.List(w, "kits", slices.SortedFunc(slices.Values(pins), byID))
	if len(adapters) > 0 {
		linejson.List(w, "adapters", adapters)
	}
	return w.Bytes()
}

// Choice returns what [Pin.Choice] is for a kit from git with these settings.
func (s Spec) Choice() string {
	if len(s.Only)+len(s.Exclude)+len(s.Withheld) == 0 && !s.NoExec {
		return ""
	}
	only := slices.Sorted(slices.Values(s.Only))
	exclude := slices.Sorted(slices.Values(slices.Concat(s.Exclude, s.Withheld)))
	return digest.Exact(fmt.Appendf(nil, "%q %q %t", only, exclude, s.NoExec))[:16]
}

// PinsIn returns the pins in the text of another commit's lock, or none if that cannot be read.
func PinsIn(text []byte) []Pin {
	var lock Lock
	if _, err := linejson.Decode(workspace.LockFile, text, &lock, &lock.Format, lockFormat); err != nil {
		return nil
	}
	// An id becomes the name of a folder, so a pin with an invalid one is left out.
	return slices.DeleteFunc(lock.Kits, func(p Pin) bool { return manifest.CheckID(p.ID, diag.Position{}) != nil })
}

// SameFiles reports whether two pins have a kit from one place, and with the same content.
func (p *Pin) SameFiles(other Pin) bool {
	return p.ID == other.ID && p.Source == other.Source && p.Plugin == other.Plugin && p.Link == other.Link &&
		p.Ref == other.Ref && p.Commit == other.Commit && p.PluginCommit == other.PluginCommit && p.Hash == other.Hash
}

// Fits reports whether the pin still satisfies what the workspace file asks for.
func (p *Pin) Fits(spec Spec) bool {
	switch {
	case p.Source != spec.Source || p.Plugin != spec.Plugin || p.Link != spec.Link:
		return false
	case p.Commit == "":
		return spec.Ref == "" && (spec.Version == "" || version.Satisfies(p.Version, spec.Version))
	case spec.Ref != "":
		const shortestHash = 7
		namesCommit := len(spec.Ref) >= shortestHash && strings.HasPrefix(p.Commit, strings.ToLower(spec.Ref))
		return p.Ref == spec.Ref || p.Ref == "" && namesCommit
	}
	return spec.Version == "" || version.Satisfies(cmp.Or(git.VersionOf(p.Ref), "none"), spec.Version)
}
