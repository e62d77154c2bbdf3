package state

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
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

// committed asks git for the versions that were merged. It returns nil if git knows of no such merge.
func committed(w *workspace.Workspace, text []byte) (*git.Versions, error) {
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

// settleConfig reads a file in which two branches changed kits and adapters.
func settleConfig(w *workspace.Workspace, file string, text []byte, sides *conflict.Sides) (*Config, error) {
	committed, err := committed(w, text)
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

// storedAs returns a settled configuration whose file still has this text.
func (c *Config) storedAs(text []byte) *Config {
	stored := *c
	stored.Text, stored.settled = text, c
	return &stored
}

// withoutRepeats mends a file in which two branches added the very same block at different places,
// where git sees no conflict. It returns nil if the file has any other fault.
func withoutRepeats(faulty *Config) *Config {
	// Only a file that has given kits is within the limits that the editor relies on.
	if len(faulty.Kits) == 0 {
		return nil
	}
	e, seen := faulty.editor(), map[string]bool{}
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

// merge adds their changes to our side, or says why that takes a person. A nil base is one that is not known.
func merge(file string, v git.Versions) (merged *Config, dispute string) {
	const unreadable = "One of its sides is not a valid workspace file."
	ours, ourErr := ParseConfig(file, v.Ours)
	theirs, theirErr := ParseConfig(file, v.Theirs)
	base, baseErr := ParseConfig(file, v.Base)
	if ourErr != nil || theirErr != nil || baseErr != nil {
		return nil, unreadable
	}
	e, other := ours.editor(), theirs.editor()
	had, we, they := base.editor().parts(), e.parts(), other.parts()
	sameWords := func(a, b part) bool { return a.words == b.words }
	if v.Base == nil && (!maps.EqualFunc(we, they, sameWords) || !slices.Equal(ours.Adapters, theirs.Adapters)) {
		return nil, "Git does not have the version that both sides started from, " +
			"so kit cannot tell what one added from what the other removed."
	}
	all := maps.Clone(we)
	maps.Copy(all, they)
	var changedKits []Spec
	for _, name := range slices.Sorted(maps.Keys(all)) {
		disagreement := "The two sides disagree about " + name + "."
		switch our, their := we[name], they[name]; {
		case our.words == their.words || their.words == had[name].words:
		case our.block != nil && their.block != nil && our.block.Type == "kit":
			id := our.block.Labels[0]
			spec, agreed := mergeSpec(*cmp.Or(base.Kit(id), &Spec{}), *ours.Kit(id), *theirs.Kit(id))
			if !agreed {
				return nil, disagreement
			}
			changedKits = append(changedKits, spec)
		case our.words != had[name].words || our.block == nil && their.block == nil:
			return nil, disagreement
		default:
			if our.block != nil {
				e.removeBlock(e.parts()[name].block)
			}
			if their.block != nil {
				e.addBlock(their.block.Type, their.block.Labels[0], other.withComments(their.block))
			}
		}
	}
	merged, err := ParseConfig(file, e.text)
	for _, spec := range changedKits {
		if err == nil {
			merged, err = merged.WithKit(spec)
		}
	}
	if err == nil {
		merged, err = merged.WithAdapters(mergeNames(base.Adapters, ours.Adapters, theirs.Adapters))
	}
	if err != nil {
		return nil, unreadable
	}
	for _, comment := range slices.Concat(comments(v.Ours), comments(v.Theirs)) {
		if !bytes.Contains(merged.Text, comment) && !bytes.Contains(v.Base, comment) {
			return nil, "kit would lose this comment: " + string(comment)
		}
	}
	return merged, ""
}

// withComments returns a block's lines, and the comments above it.
func (e *editor) withComments(block *hclsyntax.Block) string {
	at := block.Range()
	rest, _, _ := bytes.Cut(e.text[at.End.Byte:], []byte("\n"))
	return strings.ReplaceAll(string(e.text[e.commentsAbove(at.Start.Byte):at.End.Byte+len(rest)])+"\n", "\r\n", "\n")
}

// part is a block or a setting at the top of a file. words is its text without spacing and comments.
type part struct {
	block *hclsyntax.Block
	words string
}

// parts returns all but the adapters, by the name that a message gives it.
func (e *editor) parts() map[string]part {
	words := func(at hcl.Range) string {
		var text []byte
		tokens, _ := hclsyntax.LexConfig(at.SliceBytes(e.text), "", hcl.InitialPos)
		for _, token := range tokens {
			if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline {
				text = append(append(text, token.Bytes...), 0)
			}
		}
		return string(text)
	}
	parts := map[string]part{}
	for name, attribute := range e.body().Attributes {
		if name != "adapters" {
			parts[name] = part{words: words(attribute.Range())}
		}
	}
	for _, block := range e.body().Blocks {
		parts[block.Type+` "`+block.Labels[0]+`"`] = part{block, words(block.Range())}
	}
	return parts
}

func comments(text []byte) (found [][]byte) {
	tokens, _ := hclsyntax.LexConfig(text, "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			found = append(found, bytes.TrimSpace(token.Bytes))
		}
	}
	return found
}
