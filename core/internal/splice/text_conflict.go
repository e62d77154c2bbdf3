package splice

import (
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/conflict"
)

// mergeConflict is what git leaves where two branches changed one place. When each
// side only added whole blocks, keeping both settles it.
type mergeConflict struct {
	cuts   []cut // git's lines
	blocks int   // how many came before it
	inBase bool  // in the part that shows the common ancestor
	split  bool  // past the line between the two sides
	unsafe bool  // it has the user's text, or something from the ancestor
}

// cut replaces a range of a text.
type cut struct {
	start, end int
	with       string
}

// followConflict takes each line that is outside blocks and fences.
func (p *textParser) followConflict(line string, offset int) error {
	c := p.conflict
	drop := cut{start: offset, end: offset + len(line)}
	sign, size := conflict.MarkerStart(line)
	switch {
	case sign == '<':
		p.conflict = &mergeConflict{cuts: []cut{drop}, blocks: len(p.blocks), unsafe: c != nil}
	case c == nil || isBlank(line):
	case !c.split && sign == '|':
		c.cuts = append(c.cuts, drop)
		c.inBase = true
	case !c.split && sign == '=' && size == conflict.MarkerSize && isBlank(line[size:]):
		c.unsafe = c.unsafe || c.inBase && c.cuts[len(c.cuts)-1].end != offset
		next, _, _ := strings.Cut(p.text[drop.end:], "\n")
		if _, isMarker := p.readMarker(next); isMarker && len(p.blocks) > c.blocks {
			drop.with = p.eol
		}
		c.cuts = append(c.cuts, drop)
		c.split = true
	case c.split && sign == '>':
		if len(p.blocks) > c.blocks {
			if c.unsafe {
				return p.conflictError()
			}
			p.settled = append(append(p.settled, c.cuts...), drop)
		}
		p.conflict = nil
	default:
		c.unsafe = true
	}
	return nil
}

func (p *textParser) conflictError() error {
	return diag.Errorf("a merge conflict runs through kit's blocks").At(p.at(p.text, p.conflict.cuts[0].start)).
		WithFix("Keep your own text. Delete git's conflict lines and each block that they touch, with its markers. " +
			"Then run `kit activate`, which writes the blocks again.")
}

func applyCuts(text string, cuts []cut) string {
	var b strings.Builder
	taken := 0
	for _, c := range cuts {
		b.WriteString(text[taken:c.start] + c.with)
		taken = c.end
	}
	return b.String() + text[taken:]
}
