package state

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/conflict"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/workspace"
)

const configFormat = 1

// Config is workspace.hcl, in which the user lists the kits and adapters that they want.
type Config struct {
	Adapters   []string
	AdaptersAt diag.Position
	// KeepsInstructionsApart means that share_instructions is false.
	KeepsInstructionsApart bool

	// KeepsOutputOut means that commit_output is false.
	KeepsOutputOut bool
	// LeavesSubfoldersOpen means that guard_subfolders is false.
	LeavesSubfoldersOpen bool
	// Kits is sorted by id.
	Kits []Spec
	// Extensions is in the order of the file. It may be for the kits of another scope.
	Extensions []manifest.Extension
	// Catalogs is in the order of the file.
	Catalogs []Catalog
	// Models holds a model's name by role, and then by adapter.
	Models map[string]map[string]string

	// Text is the file as it is stored, or nil if there is none.
	Text []byte
	file string
	// settled is set if Text has a merge conflict. See [Config.Settled].
	settled *Config
}

// Spec is one kit that the user wants.
type Spec struct {
	source.Request
	// NoExec leaves out all that the kit could execute.
	NoExec bool
	Vars   manifest.Values
	// Only, Exclude and the keys of Rename are addresses such as "skill.review".
	Only, Exclude []string
	Rename        map[string]string
	// Tests has the workspace's test command and its results, for a kit that sets no command of its own.
	Tests manifest.Values
	// Extensions is what the workspace adds to the kit's flows.
	Extensions []manifest.Extension
	// Withheld lists the items with hidden text. The lock stores it. See [Lock.Apply].
	Withheld []string
}

// ReadConfig reads workspace.hcl. A workspace without one has an empty configuration.
func ReadConfig(w *workspace.Workspace) (*Config, error) {
	text, err := w.ReadState(workspace.ConfigFile)
	if err != nil {
		return nil, err
	}
	file := w.Show(w.Path(workspace.ConfigFile))
	sides := conflict.Split(text)
	if sides != nil {
		return settleConfig(w, file, text, sides)
	}
	c, err := ParseConfig(file, text)
	if err != nil {
		if settled := withoutRepeats(c); settled != nil {
			return settled.storedAs(text), nil
		}
	}
	return c, err
}

// Kit returns the wanted kit with that id, or nil.
func (c *Config) Kit(id string) *Spec {
	i, found := slices.BinarySearchFunc(c.Kits, id, func(s Spec, id string) int { return strings.Compare(s.ID, id) })
	if !found {
		return nil
	}
	return &c.Kits[i]
}

// IDs lists the wanted kits.
func (c *Config) IDs() []string {
	ids := make([]string, len(c.Kits))
	for i, spec := range c.Kits {
		ids[i] = spec.ID
	}
	return ids
}

// NotInstalled is the error for an id that the workspace does not have.
func (c *Config) NotInstalled(id string) error {
	return diag.Errorf("no kit %q is installed here", id).
		WithFix("Run `kit list` to see the kits, and `kit install` to add one.").Suggest(id, c.IDs())
}
