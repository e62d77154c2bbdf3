package shell

import "testing"

func TestJoin(t *testing.T) {
	if got := Join([]string{"gh", "--repo=o/r", "", "a$b", "it's"}); got != `gh --repo=o/r '' 'a$b' 'it'\''s'` {
		t.Errorf("got %s", got)
	}
	if got := Join([]string{"~/a", "#a", "=a", "{a,b}", `a\b`, "`a`"}); got != "'~/a' '#a' '=a' '{a,b}' 'a\\b' '`a`'" {
		t.Errorf("got %s", got)
	}
}
