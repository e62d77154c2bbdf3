package state

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/conflict"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/workspace"
)

// Settled returns the configuration as it is to be stored: itself, unless its file has a merge conflict.
func (c *Config) Settled() *Config {
	if c.settled == nil {
		return c
	}
	return c.settled
}

// settleConfig reads a file in which two branches changed kits and adapters.
func settleConfig(w *workspace.Workspace, file string, text []byte, sides *conflict.Sides) (*Config, error) {
	committed, err := mergedVersions(w, text)
	if err != nil {
		return nil, err
	}
	var settled *Config
	var dispute string
	marked := git.Versions{Base: sides.Base, Ours: sides.Ours, Theirs: sides.Theirs}
	if committed != nil {
		// An empty file, since nil would say that the ancestor is not known.
		committed.Base = append([]byte{}, committed.Base...)
		marked.Base = committed.Base
		// Git pairs lines, not blocks, so the branches' own files say more than the sides of a conflict.
		if isUnedited(text, committed) {
			committed.Ours = conflict.LineEndsLike(text, committed.Ours)
			settled, dispute = merge(file, *committed)
		}
	}
	if settled == nil {
		var reason string
		settled, reason = merge(file, marked)
		dispute = cmp.Or(dispute, reason)
	}
	if settled == nil {
		return nil, diag.Errorf("this file has a merge conflict").At(diag.Offset(file, text, sides.At)).
			WithDetail("%s", dispute).
			WithFix("Keep what you want of each side, remove the markers, and run `kit activate`.")
	}
	return settled.storedAs(text), nil
}

// mergedVersions asks git for the versions that were merged. It returns nil if git knows of no such merge.
func mergedVersions(w *workspace.Workspace, text []byte) (*git.Versions, error) {
	repository := w.Repository()
	if repository == nil {
		return nil, nil
	}
	ctx, dir := context.Background(), w.Abs(w.State)
	if unmerged, err := git.Unmerged(ctx, dir, workspace.ConfigFile); err != nil || unmerged != nil {
		return unmerged, err
	}
	found, err := repository.FindMerge(ctx, dir, workspace.ConfigFile, text)
	if err != nil || found == nil {
		return nil, err
	}
	files, err := found.Read(ctx, []string{workspace.ConfigFile})
	return files[workspace.ConfigFile], err
}

// isUnedited reports whether a file has no line but the branches', and lacks none that git would have kept.
func isUnedited(text []byte, v *git.Versions) bool {
	present := conflict.LinesOf(text)
	base, ours, theirs := conflict.LinesOf(v.Base), conflict.LinesOf(v.Ours), conflict.LinesOf(v.Theirs)
	for line := range conflict.LinesOf(v.Ours, v.Theirs) {
		if !present[line] && (!base[line] || ours[line] && theirs[line]) {
			return false
		}
	}
	return conflict.LinesOf(v.Base, v.Ours, v.Theirs).Covers(text)
}

// storedAs returns a settled configuration whose file still has this text.
func (c *Config) storedAs(text []byte) *Config {
	stored := *c
	stored.Text = text
	stored.settled = c
	return &stored
}

// withoutRepeats mends a file in which two branches added the very same block at different places,
// where git sees no conflict. It returns nil if the file has any other fault.
func withoutRepeats(faulty *Config) *Config {
	// Only a file that has given kits is within the limits that the editor relies on.
	if len(faulty.Kits) == 0 {
		return nil
	}
	e := faulty.editor()
	seen := map[string]bool{}
	var repeats []*hclsyntax.Block
	for _, block := range e.body().Blocks {
		text := string(block.Range().SliceBytes(e.text))
		if seen[text] {
			repeats = append(repeats, block)
		}
		seen[text] = true
	}
	for _, block := range slices.Backward(repeats) {
		e.removeBlock(block)
	}
	settled, err := ParseConfig(faulty.file, e.text)
	if err != nil {
		return nil
	}
	return settled
}
