package search

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/kit/kit/e2e/platforms/system"
)

func TestAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(pieces []string, most int) (text string) {
		for range random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	parts := strings.Fields(`a b ab é . * + ? *? | ( ) ( ) (a|) (|b)
		^ $ \b \B \s [^a] {2} {0,2} (?m) (?s) (?i) \x{fffd}`)
	letters := []string{"a", "a", "b", "A", "é", " ", "\n", "\xff"}
	matched := 0
	for range 20_000 / system.Stride() {
		pattern := draw(parts, 8)
		library, wantErr := regexp.Compile(pattern)
		compiled, err := Compile(pattern)
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("%q: got %v, want %v", pattern, err, wantErr)
		}
		for i := 0; err == nil && i < 4; i++ {
			text := draw(letters, 10)
			all := int64(len(library.FindAllStringIndex(text, -1)))
			matched += int(min(all, 1))
			for goal, want := range map[Goal]int64{Any: min(all, 1), First: min(all, 1), All: all} {
				if got := compiled.Run(text, goal, 1<<20).Matches; got != want {
					t.Fatalf("%q on %q with goal %d: got %d matches, want %d", pattern, text, goal, got, want)
				}
			}
		}
	}
	if matched < 5000/system.Stride() {
		t.Errorf("only %d texts matched", matched)
	}
}

func TestWorkIsWhatTheSearchTakes(t *testing.T) {
	text := strings.Repeat("- TODO write the thing\n", 2000)
	most := 20 * int64(len(text))
	for _, c := range []struct {
		pattern string
		goal    Goal
		costly  bool
	}{
		{`(?s)TODO(.*DONE)?`, All, true},
		{`(?s)TODO(.*DONE)?`, First, false},
		{`TODO(.*DONE)?`, All, false},
		{`(\w+\W*){500}DONE`, Any, true},
		{`[0-9a-f]{500}`, Any, false},
		{`^(?s).{0,1000}$`, Any, false},
		{`\S+`, All, false},
		{strings.Repeat("()", 200) + `\d`, First, true},
	} {
		visits := Cost(c.pattern, text, c.goal, most)
		if visits > most != c.costly || visits > 2*most {
			t.Errorf("%.40s with goal %d: %d visits, with a limit of %d", c.pattern, c.goal, visits, most)
		}
	}
}
