package kit_test

import (
	"strings"
	"testing"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
)

func TestNamesThatSomeSystemCannotStoreAreRefused(t *testing.T) {
	for names, phrase := range map[string]string{
		"a/Read.md,a/read.md":        "only by case",
		"Docs/a.md,docs/b.md":        "only by case",
		"caf\u00e9.md,cafe\u0301.md": "would take them for one",
		"aux.md":                     "reserved on Windows",
		"a:b.md":                     "not allowed in file names on Windows",
		"notes./a.md":                "dot or a space",
	} {
		files := []*tree.File{tree.NewFile("kit.hcl", []byte(`kit "demo" { name = "Demo" }`), false)}
		for name := range strings.SplitSeq(names, ",") {
			files = append(files, tree.NewFile(name, nil, false))
		}
		_, diags := kit.Validate(tree.New("demo", files...))
		if !diags.HasErrors() || !strings.Contains(diags.Error(), phrase) {
			t.Errorf("%s gives %q, want %q", names, diags, phrase)
		}
	}
}
