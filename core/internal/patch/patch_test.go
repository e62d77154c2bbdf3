package patch

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/e2e/platforms/system"
)

// randomFile returns a text with repeated lines and lines that look like a diff's, some bytes, or nil.
func randomFile(random *rand.Rand, name string) *tree.File {
	switch random.IntN(10) {
	case 0:
		return nil
	case 1:
		return tree.NewFile(name, []byte{0, 255, byte(random.IntN(3))}, false)
	}
	lines := []string{"a\n", "b\n", "\n", "--- a/x\n", "@@ -1 +1 @@\n", "+c\n", "café\n", "\\ No newline\n"}
	text := ""
	for range random.IntN(12) {
		text += lines[random.IntN(len(lines))]
	}
	if random.IntN(4) == 0 {
		text += "no end"
	}
	return tree.NewFile(name, []byte(text), false)
}

func textOf(f *tree.File) string {
	if f == nil {
		return "no file"
	}
	data, _ := f.Read()
	return strconv.Quote(string(data))
}

func TestAStoredPatchMakesAndUndoesItsChange(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 / system.Stride() {
		name := []string{"a.md", "my notes/é.md"}[random.IntN(2)]
		from, to := randomFile(random, name), randomFile(random, name)
		made, err := Make(name, from, to)
		if err != nil {
			t.Fatal(err)
		}
		if made == nil {
			if textOf(from) != textOf(to) {
				t.Fatalf("there is no patch from %s to %s", textOf(from), textOf(to))
			}
			continue
		}
		stored, err := Read(Set{name: made}.Files(nil))
		if err != nil {
			t.Fatalf("%v:\n%s", err, made.Diff())
		}
		patched, patchErr := stored[name].Apply(from)
		undone, undoErr := stored[name].Reverse().Apply(to)
		if textOf(patched) != textOf(to) || textOf(undone) != textOf(from) {
			t.Fatalf("from %s to %s, the patch makes %s (%v), and undoes to %s (%v)",
				textOf(from), textOf(to), textOf(patched), patchErr, textOf(undone), undoErr)
		}
	}
}

func TestAPatchFindsMovedLinesAndRefusesOthers(t *testing.T) {
	file := func(text string) *tree.File { return tree.NewFile("a.md", []byte(text), false) }
	p, err := Make("a.md", file("a\nb\nc\n"), file("a\nB\nc\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := p.Apply(file("new\r\na\r\nb\r\nc\r\n")); textOf(got) != `"new\r\na\r\nB\r\nc\r\n"` {
		t.Errorf("got %s, %v", textOf(got), err)
	}
	_, err = p.Apply(file("a\nx\nc\n"))
	if _, isMisfit := errors.AsType[*Misfit](err); !isMisfit {
		t.Errorf("the error is %v", err)
	}
}
