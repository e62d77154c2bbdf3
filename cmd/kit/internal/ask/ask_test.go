package ask

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"pgregory.net/rapid"

	"github.com/kit/kit/cmd/kit/internal/term"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

var fruit = []Option{
	{Name: "pineapple", Detail: "Has a crown"},
	{Name: "pear", Detail: "Not an apple"},
	{Name: "apple", Label: "Malus"},
	{Name: "plum"},
}

// typeInto presses the keys of some input, and reports whether they have answered the question.
func typeInto(t *testing.T, l *list, input string) (done bool) {
	t.Helper()
	keys := &keyboard{in: strings.NewReader(input)}
	for !done {
		pressed, err := keys.next(t.Context())
		if err != nil {
			return false
		}
		done = l.press(pressed)
	}
	return true
}

func TestKeysChoose(t *testing.T) {
	const up, down, all, none = string(keyUp), string(keyDown), string(keyRight), string(keyLeft)
	for name, c := range map[string]struct {
		isMany      bool
		input, want string
	}{
		"the first":                    {false, "\r", "pineapple"},
		"past the top":                 {false, up + "\r", "plum"},
		"an exact name first":          {false, "APPLE\r", "Malus"},
		"a name before a detail":       {false, "apple" + down + down + "\r", "pear"},
		"words of a detail":            {false, "not an\r", "pear"},
		"a corrected filter":           {false, "plé\x7fu\r", "plum"},
		"no match is no answer":        {false, "kiwi\r", ""},
		"nothing chosen is no answer":  {true, "\r", ""},
		"ticks":                        {true, " " + down + down + "\t\r", "pineapple, Malus"},
		"a tick taken back":            {true, "  " + down + " \r", "pear"},
		"one filter after another":     {true, "plu pea \r", "pear, plum"},
		"a search with no tick":        {true, "plu\r", "plum"},
		"all that match":               {true, "apple" + all + "\r", "pineapple, pear, Malus"},
		"all but those that match":     {true, all + "crown" + none + "\r", "pear, Malus, plum"},
		"the end, as rxvt sends it":    {true, "\x1b[8~ \r", "plum"},
		"unknown keys type no letters": {true, "\x1b[15;2~\x1bx \r", "pineapple"},
	} {
		t.Run(name, func(t *testing.T) {
			l, got := newList("Which?", fruit, c.isMany), ""
			if typeInto(t, l, c.input) {
				got = l.summary()
			}
			if got != c.want {
				t.Errorf("the answer is %q, want %q", got, c.want)
			}
		})
	}
}

func TestAKeyMayArriveInPieces(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		keys := &keyboard{in: iotest.OneByteReader(strings.NewReader("\x1bOB語\x1b[6~"))}
		for _, want := range []key{keyDown, "語", keyPageDown} {
			if got, err := keys.next(t.Context()); got != want {
				t.Errorf("the key is %q (%v), want %q", got, err, want)
			}
		}
	})
}

func TestEscAloneInterrupts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silence, end := io.Pipe()
		defer end.Close()
		keys := &keyboard{in: io.MultiReader(strings.NewReader("\x1b"), silence)}
		if _, err := keys.next(t.Context()); !errors.Is(err, ErrInterrupted) {
			t.Errorf("the error is %v", err)
		}
	})
}

func TestTheWindowFollowsTheCursor(t *testing.T) {
	var options []Option
	for i := 1; i <= 40; i++ {
		options = append(options, Option{Name: fmt.Sprint("row", i), Detail: "Some words about it", Chosen: i == 13})
	}
	l := newList("Which?", options, true)
	typeInto(t, l, string(keyPageDown+keyDown))
	want := []string{
		"? Which? ",
		"  [ ] row12  Some words about…",
		"  [x] row13  Some words about…",
		"> [ ] row14  Some words about…",
		"  rows 12 to 14 of 40, 1 of 40…",
		"  Type to filter. Space…",
	}
	if got := l.view(term.New(io.Discard), 31, 6); !slices.Equal(got, want) {
		t.Errorf("the view is:\n%s", strings.Join(got, "\n"))
	}
}

func TestAnyTextFitsAndCannotSteerTheTerminal(t *testing.T) {
	pieces := []string{"a", "word ", "語", "👍", "\x1b[2J", "\u009b", "\n", "\r", "\t", "\u202e", "\xff", "%s"}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40), func(parts []string) string {
		return strings.Join(parts, "")
	})
	rapid.Check(t, func(r *rapid.T) {
		option := Option{Name: text.Draw(r, "name"), Detail: text.Draw(r, "detail")}
		l := newList(text.Draw(r, "question"), append(fruit, option), rapid.Bool().Draw(r, "many"))
		typeInto(t, l, string(keyEnd)+rapid.SampledFrom(pieces).Draw(r, "typed"))
		width, height := rapid.IntRange(10, 100).Draw(r, "width"), rapid.IntRange(4, 30).Draw(r, "height")
		lines := l.view(term.New(io.Discard), width, height)
		if len(lines) > height {
			r.Fatalf("there are %d lines", len(lines))
		}
		for _, line := range lines {
			if term.Width(line) > width || strings.ContainsAny(line, "\x1b\u009b\n\r\t\u202e") {
				r.Fatalf("a line is %q", line)
			}
		}
	})
}

func TestWithNoTerminalEachProposalIsTaken(t *testing.T) {
	var shown strings.Builder
	a, ctx := New(strings.NewReader("typed\n"), &shown), t.Context()
	options := []Option{{Name: "a"}, {Name: "b", Chosen: true}, {Name: "c", Chosen: true}}
	one, _ := a.One(ctx, "?", options)
	many, _ := a.Many(ctx, "?", options)
	line, _ := a.Line(ctx, "?", "proposed")
	yes, _ := a.YesNo(ctx, "?", true)
	if got := fmt.Sprintf("%s %s %s %t%s", one, many, line, yes, &shown); got != "b [b c] proposed true" {
		t.Errorf("the answers are %s", got)
	}
	if _, err := a.Many(ctx, "?", fruit); !errors.Is(err, ErrNoAnswer) {
		t.Errorf("with no proposal, the error is %v", err)
	}
}
