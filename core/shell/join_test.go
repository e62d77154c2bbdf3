package shell

import "testing"

func TestJoin(t *testing.T) {
	if got := Join([]string{"gh", "--repo=o/r", "", "a$b", "it's"}); got != `gh --repo=o/r '' 'a$b' 'it'\''s'` {
		t.Errorf("got %s", got)
	}
}
