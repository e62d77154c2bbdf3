package state

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/kit/kit/core/internal/hcldoc"
)

const newConfig = `# The kits and clients of this workspace. After an edit, run ` + "`kit install`" + `.
format   = %d
adapters = []
`

// WithAdapters returns the configuration with this list of adapters. Like the
// other edits, it changes only the bytes that it must.
func (c *Config) WithAdapters(names []string) (*Config, error) {
	if slices.Equal(c.Adapters, names) {
		return c, nil
	}
	e := c.editor()
	if e.body().Attributes["adapters"] == nil {
		at := len(e.text)
		if blocks := e.body().Blocks; len(blocks) > 0 {
			at = e.commentsAbove(blocks[0].Range().Start.Byte)
		}
		e.insertLines(at, "adapters = []\n\n")
	}
	e.setValue(func() hclsyntax.Expression { return e.body().Attributes["adapters"].Expr }, textList(names))
	return ParseConfig(c.file, e.text)
}

// WithKit returns the configuration with a kit added, or its settings changed.
func (c *Config) WithKit(spec Spec) (*Config, error) {
	e := c.editor()
	if c.Kit(spec.ID) == nil {
		e.addBlock("kit", spec.ID, fmt.Sprintf("kit %q {\n}\n", spec.ID))
	}
	block := func() *hclsyntax.Block { return e.kitBlock(spec.ID) }
	written := block().Range().SliceBytes(e.text)
	wasFormatted := bytes.Equal(written, hclwrite.Format(written))
	before := e.text
	for _, setting := range spec.settings() {
		e.setAttribute(block, setting.name, setting.value)
	}
	for name, text := range map[string]string{"source": spec.Source, "ref": spec.Ref, "plugin": spec.Plugin} {
		// cty composes accented letters, but a path or a ref must keep the exact bytes that it was given.
		if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
			at := block().Body.Attributes[name].Expr.Range()
			e.replace(at.Start.Byte, at.End.Byte, hcldoc.Quote(text))
		}
	}
	if at := block().Range(); wasFormatted && !bytes.Equal(before, e.text) {
		e.text = slices.Concat(e.text[:at.Start.Byte], hclwrite.Format(at.SliceBytes(e.text)), e.text[at.End.Byte:])
	}
	return ParseConfig(c.file, e.text)
}

// WithoutKit returns the configuration without a kit's block. Comments around the block stay.
func (c *Config) WithoutKit(id string) (*Config, error) {
	e := c.editor()
	e.removeBlock(e.kitBlock(id))
	return ParseConfig(c.file, e.text)
}
