package content

import (
	"slices"
	"testing"
)

func TestNumbered(t *testing.T) {
	got := Numbered(`$1, \$2 and $5.00 or $1. Not $x, $ 3 or $`)
	if want := []string{"$1", "$5.00", `\$2`}; !slices.Equal(got, want) {
		t.Errorf("got %q, not %q", got, want)
	}
}
