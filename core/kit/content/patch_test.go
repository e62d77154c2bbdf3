package content

import "testing"

func TestAPatchChangesOnlyTheLinesThatMust(t *testing.T) {
	toPaths := func(d *Document) {
		d.Delete("applyTo")
		d.SetList("paths", []string{"*.go"})
	}
	rename := func(d *Document) { d.Set("name", "new") }
	for name, c := range map[string]struct {
		original string
		change   func(*Document)
		want     string
	}{
		"loose frontmatter with no change": {
			"\n---\ndescription: Use when: asked # always\n---  \nText", func(*Document) {},
			"\n---\ndescription: Use when: asked # always\n---  \nText",
		},
		"a value that is set to what it is": {"---\nname:   'new'\n---\n", rename, "---\nname:   'new'\n---\n"},
		"a key for another": {
			"---\n# Why\ndescription:   'Go'  # kept\napplyTo: >\n  *.go\n\n# Also\ntags: [a,b]\n---\nText\n", toPaths,
			"---\n# Why\ndescription:   'Go'  # kept\n\n# Also\ntags: [a,b]\npaths:\n  - \"*.go\"\n---\nText\n",
		},
		"a mark, line ends, quotes and a comment": {
			"\ufeff---\r\nname: 'Old' # mine\r\nx: a: b\r\n---\r\nText\r\n", rename,
			"\ufeff---\r\nname: 'new' # mine\r\nx: a: b\r\n---\r\nText\r\n",
		},
		"the body alone": {
			"---\r\nx:  [a,b]\r\n---\r\nOld\r\n", func(d *Document) { d.Body = "New\n" },
			"---\r\nx:  [a,b]\r\n---\r\nNew\r\n",
		},
		"no frontmatter": {"Text\n", rename, "---\nname: \"new\"\n---\nText\n"},
		"the last key": {"---\r\napplyTo: x\r\n---\r\nText\r\n", func(d *Document) { d.Delete("applyTo") },
			"Text\r\n"},
		"an anchor in use": {"---\nname: &n old\nx: *n\n---\n", rename, "---\nname: \"new\"\nx: old\n---\n"},
		"one line":         {"---\n{name: old, x: 1}\n---\n", rename, "---\nname: \"new\"\nx: 1\n---\n"},
	} {
		doc, err := Parse("item.md", []byte(c.original))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		c.change(doc)
		if got, err := doc.Patch([]byte(c.original)); err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}
