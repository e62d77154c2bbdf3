package workspace

import (
	"bytes"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kit/kit/core/conflict"
	"github.com/kit/kit/core/diag"
)

// Settled returns the configuration as it is to be stored: itself, unless its file has a merge conflict.
func (c *Config) Settled() *Config {
	if c.settled == nil {
		return c
	}
	return c.settled
}

// ancestor asks git for the workspace file that two branches started from. Without
// it, what one branch removed looks like something that the other added.
func (w *Workspace) ancestor() []byte {
	text, _ := exec.Command("git", "-C", w.Abs(w.State), "cat-file", "blob", ":1:./"+ConfigFile).Output()
	return text
}

// settleConfig reads a file in which two branches added or removed kits and adapters.
func settleConfig(file string, text []byte, sides *conflict.Sides) (*Config, error) {
	settled, dispute := merge(file, sides)
	if dispute != "" {
		return nil, diag.Errorf("this file has a merge conflict").At(diag.Offset(file, text, sides.At)).WithDetail("%s", dispute).
			WithFix("Keep what you want of each side, remove the markers, and run `kit activate`.")
	}
	c := *settled
	c.Text, c.settled = text, settled
	return &c, nil
}

// merge adds their changes to our side, or says why that takes a person.
func merge(file string, sides *conflict.Sides) (merged *Config, dispute string) {
	const unreadable = "One of its sides is not a valid workspace file."
	ours, ourErr := ParseConfig(file, sides.Ours)
	theirs, theirErr := ParseConfig(file, sides.Theirs)
	base, baseErr := ParseConfig(file, sides.Base)
	if ourErr != nil || theirErr != nil || baseErr != nil {
		return nil, unreadable
	}
	e, other := ours.editor(), theirs.editor()
	had, we, they := base.editor().parts(), e.parts(), other.parts()
	all := maps.Clone(we)
	maps.Copy(all, they)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch our, their := we[name], they[name]; {
		case our.words == their.words || their.words == had[name].words:
		case our.words != had[name].words || our.words != "" && their.words != "" || our.block == nil && their.block == nil:
			return nil, "The two sides disagree about " + name + "."
		case their.block == nil:
			e.removeBlock(e.parts()[name].block)
		default:
			e.addBlock(their.block.Type, their.block.Labels[0], other.withComments(their.block))
		}
	}
	adapters := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(slices.Concat(ours.Adapters, theirs.Adapters)))), func(name string) bool {
		return slices.Contains(base.Adapters, name) && (!slices.Contains(ours.Adapters, name) || !slices.Contains(theirs.Adapters, name))
	})
	merged, err := ParseConfig(file, e.text)
	if err == nil {
		merged, err = merged.WithAdapters(adapters)
	}
	if err != nil {
		return nil, unreadable
	}
	for _, comment := range slices.Concat(comments(sides.Ours), comments(sides.Theirs)) {
		if !bytes.Contains(merged.Text, comment) && !bytes.Contains(sides.Base, comment) {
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
