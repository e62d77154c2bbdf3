package packaging_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/packaging"
)

var update = flag.Bool("update", false, "rewrite the expected results")

func treeOf(pairs ...string) *tree.Tree {
	var files []*tree.File
	for i := 0; i < len(pairs); i += 2 {
		files = append(files, tree.NewFile(pairs[i], []byte(pairs[i+1]), false))
	}
	t := tree.New(".", files...)
	t.Name = "My Folder"
	return t
}

// outcome spells out the manifest, the converted files and the notes, once the result has passed as a kit.
func outcome(t *testing.T, source *tree.Tree) string {
	t.Helper()
	c, diags := kit.Validate(source)
	if len(diags) > 0 {
		t.Fatalf("the result is not a clean kit:\n%v", diags)
	}
	var out strings.Builder
	for _, f := range c.Files.Files {
		if source.File(f.Path) != f {
			data, _ := f.Read()
			fmt.Fprintf(&out, "== %s\n%s", f.Path, data)
		}
	}
	return out.String() + "== notes\n" + c.Notes.Error() + "\n"
}

// importOutcome is outcome for a project that is imported, and whose files git tracks.
func importOutcome(t *testing.T, source *tree.Tree) string {
	t.Helper()
	project := packaging.Project{Places: packaging.BuiltInPlaces(), Files: source}
	project.Exposures, _ = exposed(packaging.Tracked)(source.Paths())
	imported, err := packaging.ImportProject(project, "")
	if err != nil {
		t.Fatal(err)
	}
	rulesOf(t, imported.Files)
	manifest, _ := imported.Files.File("kit.hcl").Read()
	return "== kit.hcl\n" + string(manifest) + "== notes\n" + imported.Notes.Error() + "\n"
}

// Each archive is a source, and its last file what that is read as.
func TestLayouts(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			var clean, windows []string
			want := &archive.Files[len(archive.Files)-1]
			for _, f := range archive.Files[:len(archive.Files)-1] {
				clean = append(clean, f.Name, string(f.Data))
				windows = append(windows, f.Name, "\ufeff"+strings.ReplaceAll(string(f.Data), "\n", "\r\n"))
			}
			read := outcome
			if strings.Contains(string(archive.Comment), "It is imported.") {
				read = importOutcome
			}
			got := read(t, treeOf(clean...))
			if *update {
				want.Data = []byte(got)
				if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			for _, got := range []string{got, read(t, treeOf(windows...))} {
				if got != string(want.Data) {
					t.Fatalf("%s", diff.Diff("want", want.Data, "got", []byte(got)))
				}
			}
		})
	}
}

func TestArguments(t *testing.T) {
	for written, want := range map[string]string{
		"Fix $0 in $1":                    "Fix $1 in $2",
		"Fix $1 in $2":                    "Fix $1 in $2",
		"Use $ARGUMENTS[1] of $ARGUMENTS": "Use $2 of $ARGUMENTS",
		"---\narguments: [file, goal]\n---\n$goal for $file":    "$2 for $1",
		"It costs $5, or $1.20":                                 `It costs \$5, or $1.20`,
		"Run `awk '{print $1}'`":                                "Run `awk '{print \\$1}'`",
		"```sh\necho $0 $1\n```":                                "```sh\necho $0 \\$1\n```",
		"---\nargument-hint: [file]\n---\n```sh\ncat $1\n```":   "```sh\ncat $1\n```",
		"---\nargument-hint: [a] [b]\n---\nOnly $2, never \\$1": `Only $2, never \$1`,
		"~~~\n```!\ndate\n```\n~~~":                             "~~~\n```!\ndate\n```\n~~~",
		"````\n```\necho $1\n```\n````":                         "````\n```\necho \\$1\n```\n````",
		"```!\ngit status\n```":                                 "!`git status`",
	} {
		c, diags := kit.Validate(treeOf("commands/go.md", written))
		if diags != nil {
			t.Fatal(diags)
		}
		if got := c.Items[0].Doc.Body; got != want {
			t.Errorf("%q is read as %q, want %q", written, got, want)
		}
	}
}

func TestLooseFrontmatterKeepsItsMeaning(t *testing.T) {
	for _, test := range []struct{ header, want string }{
		{"description: Use when: x\nteam: core", "Use when: x"},
		{"description: Ask.\nuser: one\nassistant: two\nuser: three", "Ask.\nuser: one\nassistant: two\nuser: three"},
		{
			"description: Examples:\n\n<example>\nnote: kept\n</example>",
			"Examples:\n\n<example>\nnote: kept\n</example>",
		},
		{"description: For C #include lines", "For C #include lines"},
		{"description: `code` first", "`code` first"},
		{"description: @mentions first", "@mentions first"},
		{"description: |\n  Two\n  lines\nglobs: **/*.ts\nversion: 1.10", "Two\nlines"},
	} {
		header, want := test.header, test.want
		text := "---\n" + header + "\ndisallowed-tools: Bash(rm a, b) Write\n---\nText"
		c, diags := kit.Validate(treeOf("agents/a.md", text))
		if diags != nil {
			t.Fatalf("%q: %v", header, diags)
		}
		agent := c.Items[0]
		denied := strings.Join(agent.Tools("disallowed-tools"), "|")
		if agent.Summary() != want || denied != "Bash(rm a, b)|Write" {
			t.Errorf("%q gives the description %q, and denies %q", header, agent.Summary(), denied)
		}
	}
}

func TestTextStaysTextInTheManifest(t *testing.T) {
	signs := []string{"$", "%", "{", "}", `"`, `\`, "\n", "~", "a"}
	texts := []string{""}
	for from := 0; len(texts[len(texts)-1]) < 4; from++ {
		for _, sign := range signs {
			texts = append(texts, texts[from]+sign)
		}
	}
	for _, text := range append(texts, "$$$${a}", "%%%%{a}", "$$$$${") {
		plugin := fmt.Sprintf(`{"name": "p", "description": %q}`, text)
		c, diags := kit.Validate(treeOf("skills/a/SKILL.md", "Text", "plugin.json", plugin))
		if diags != nil || c.Description != text {
			t.Fatalf("%q does not come back: %v", text, diags)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, source := range map[string]*tree.Tree{
		"nothing installable":           treeOf("README.md", "Hello"),
		"language servers":              treeOf(".claude-plugin/plugin.json", `{"name": "p", "lspServers": {}}`),
		"plugin.json:2: this is not va": treeOf(".claude-plugin/plugin.json", "{\n\"name\" 1}"),
		"upgrade kit":                   treeOf(packaging.EntryFile, `{"format": 2, "name": []}`),
		`kit reads "1.0"`:               treeOf("kit.json", `{"schema_version": "2.0"}`),
		"nested too deeply":             treeOf("plugin.json", strings.Repeat("[", 20_000)),
	} {
		if _, err := packaging.Read(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCompact(t *testing.T) {
	notes := diag.List{diag.Warnf("alone").In("z")}
	for _, file := range []string{"a", "b", "c", "d", "e"} {
		notes.Add(diag.Warnf("same").In(file))
	}
	if got, want := packaging.Compact(notes).Error(), "z: alone\nsame: In a, b, c and 2 more"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnImportInAFenceStaysText(t *testing.T) {
	got := outcome(t, treeOf("gemini-extension.json", `{"name": "x", "contextFileName": "GEMINI.md"}`,
		"GEMINI.md", "~~~\n@./a.md\n~~~\n@./b.md\n", "a.md", "Text of a.", "b.md", "Text of b."))
	if !strings.Contains(got, "~~~\n@./a.md\n~~~\nText of b.") {
		t.Errorf("got:\n%s", got)
	}
}
