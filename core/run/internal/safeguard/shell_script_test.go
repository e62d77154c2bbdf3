package safeguard

import "testing"

func TestLinesThatMuffleAScript(t *testing.T) {
	const strict, loose = "set -e\ngofmt -l .\ngo vet\n", "go vet\n"
	for _, c := range []struct {
		old, now string
		want     bool
	}{
		{strict, "set -e\nif [ -n \"$STRICT\" ]; then\ngofmt -l .\nfi\ngo vet\n", true},
		{strict, "gofmt() { :; }\n" + strict, true},
		{loose, loose + "echo done\n", true},
		{"set -e\n! grep x y\n", "set -e\n! grep x y\ntrue\n", true},
		{strict, strict + "go test\n", false},
		{strict, "helper() { :; }\n" + strict, false},
		{loose, "# Vets.\necho start\ngo   vet\n", false},
		{"a || exit 1\n", "a || exit 1\nb || exit 1\n", false},
	} {
		if got := isMuffled(Change{Path: "lint.sh", Old: []byte(c.old), New: []byte(c.now)}); got != c.want {
			t.Errorf("got %t for\n%s", got, c.now)
		}
	}
}
