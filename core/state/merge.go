package state

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kit/kit/core/internal/git"
)

// merge adds their changes to our side, or says why the user has to do that. A nil base is one that is not known.
func merge(file string, v git.Versions) (merged *Config, dispute string) {
	const unreadable = "One of its sides is not a valid workspace file."
	ours, ourErr := ParseConfig(file, v.Ours)
	theirs, theirErr := ParseConfig(file, v.Theirs)
	base, baseErr := ParseConfig(file, v.Base)
	if ourErr != nil || theirErr != nil || baseErr != nil {
		return nil, unreadable
	}
	e, other := ours.editor(), theirs.editor()
	baseParts, ourParts, theirParts := base.editor().parts(), e.parts(), other.parts()
	sameWords := func(a, b part) bool { return a.words == b.words }
	sidesAgree := maps.EqualFunc(ourParts, theirParts, sameWords) && slices.Equal(ours.Adapters, theirs.Adapters)
	if v.Base == nil && !sidesAgree {
		return nil, "Git does not have the version that both sides started from, " +
			"so kit cannot tell what one added from what the other removed."
	}
	all := maps.Clone(ourParts)
	maps.Copy(all, theirParts)
	var changedKits []Spec
	for _, name := range slices.Sorted(maps.Keys(all)) {
		disagreement := "The two sides disagree about " + name + "."
		switch our, their := ourParts[name], theirParts[name]; {
		case our.words == their.words || their.words == baseParts[name].words:
		case our.block != nil && their.block != nil && our.block.Type == "kit":
			id := our.block.Labels[0]
			spec, agreed := mergeSpec(*cmp.Or(base.Kit(id), &Spec{}), *ours.Kit(id), *theirs.Kit(id))
			if !agreed {
				return nil, disagreement
			}
			changedKits = append(changedKits, spec)
		case our.words != baseParts[name].words || our.block == nil && their.block == nil:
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

// parts returns the file's blocks and settings, except the adapters, by the names that messages give them.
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
		parts[block.Type+` "`+block.Labels[0]+`"`] = part{block: block, words: words(block.Range())}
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
