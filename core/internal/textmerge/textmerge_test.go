package textmerge

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestMerges(t *testing.T) {
	const conflicts = "conflict"
	for name, c := range map[string]struct {
		merge                    func(base, ours, theirs string) (string, *Conflict)
		base, ours, theirs, want string
	}{
		"neighbouring lines":      {Lines, "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"},
		"the same change":         {Lines, "a\nb\n", "A\nb\n", "A\nb\n", "A\nb\n"},
		"one line in two ways":    {Lines, "a b\n", "A b\n", "a B\n", conflicts},
		"two additions at a line": {Lines, "a\n", "a\nb\n", "a\nc\n", conflicts},
		"a removal and a change":  {Lines, "a\nb\n", "a\n", "a\nB\n", conflicts},
		"no last line end":        {Lines, "a\nb\n", "A\nb\n", "a\nb", "A\nb"},
		"a translated line":       {Words, "Do {{args}}.\n", "Now do {{args}}.\n", "Do $ALL.\n", "Now do $ALL.\n"},
		"a translated word":       {Words, "Do args.\n", "Do more.\n", "Do ALL.\n", conflicts},
	} {
		got, conflict := c.merge(c.base, c.ours, c.theirs)
		if conflict != nil {
			got = conflicts
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestChangesToDifferentLinesAreBothMade(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var base, ours, theirs, want strings.Builder
		for i := range 1 + random.IntN(12) {
			line := fmt.Sprintf("line %d\n", i)
			our, their, both := line, line, line
			switch random.IntN(3) {
			case 0:
				our, both = "our "+line, "our "+line
			case 1:
				their, both = "their "+line, "their "+line
			}
			base.WriteString(line)
			ours.WriteString(our)
			theirs.WriteString(their)
			want.WriteString(both)
		}
		if got, conflict := Lines(base.String(), ours.String(), theirs.String()); got != want.String() {
			t.Fatalf("%q and %q merge to %q (%v)", ours.String(), theirs.String(), got, conflict)
		}
	}
}
