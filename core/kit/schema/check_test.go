package schema

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
)

func kitOf(t testing.TB, blocks string) Kit {
	t.Helper()
	const shape = `{"type": "object", "required": ["subject"], "properties": {"subject": {"type": "string"}}}`
	files := tree.New("k", tree.NewFile("kit.hcl", []byte("kit \"k\" { name = \"K\" }\n"+blocks), false),
		tree.NewFile("s.json", []byte(shape), false))
	m, diags := manifest.Load(files)
	if diags != nil {
		t.Fatal(diags)
	}
	return Kit{Manifest: m, Files: files, Context: m.Context(nil, "")}
}

func folderOf(t testing.TB, files map[string]string) afero.Fs {
	fsys := afero.NewMemMapFs()
	for name, text := range files {
		if err := afero.WriteFile(fsys, name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return fsys
}

func violationsOf(t testing.TB, k Kit, fsys afero.Fs) diag.List {
	t.Helper()
	_, violations, err := Open(k, &paths.Resolver{FS: fsys}).CheckAll(&k.Schemas[0], nil)
	if err != nil {
		t.Fatal(err)
	}
	return violations
}

func TestChecks(t *testing.T) {
	fsys := folderOf(t, map[string]string{
		"a/plan.md": "---\ntasks:\n  - id: T1\n    owner: ann\n  - id: T2\n    owner: bob\n" +
			"  - id: T1\n    owner: ann\nshare: 0.1\n---\n# Plan\n## Proof\nVERIFY: x\n## Risks\n",
		"b/plan.md": "---\ntasks:\n  - id: T9\n    owner: bob\nshare: 0.1\n---\n" +
			"## Proof\nVERIFY: x\nVERIFY: y\n## Risks\nNone.\n",
		"a/roster.yaml": "v: 1\n---\nagents: [ann]\n",
		"b/roster.yaml": "agents: [bob]\n",
		"b/torn.json":   "{",
		".c/plan.md":    "hidden",
	})
	for _, c := range []struct{ check, want string }{
		{
			"for_each = doc.tasks\ncondition = contains(flatten(docs.roster[*].agents), each.value.owner)",
			"a/plan.md:6 tasks[1].owner",
		},
		{
			"for_each = doc.tasks\n" +
				"condition = anytrue([for r in docs.roster : contains(r.agents, each.value.owner)])",
			"a/plan.md:6 tasks[1].owner",
		},
		{"for_each = doc.tasks\ncondition = contains(flatten(all.roster[*].doc.agents), each.value.owner)", ""},
		{
			"for_each = doc.tasks\ncondition = !contains(duplicates(doc.tasks[*].id), each.value.id)",
			"a/plan.md:3 tasks[0].id|a/plan.md:7 tasks[2].id",
		},
		{
			"for_each = doc.tasks\ncondition = length([for t in doc.tasks : t if each.value.id == t.id]) == 1",
			"a/plan.md:3 tasks[0].id|a/plan.md:7 tasks[2].id",
		},
		{
			"for_each = [for t in doc.tasks : t if t.id == \"T2\"]\ncondition = false\nfield = \"notes\"",
			"a/plan.md:5 tasks[1].notes",
		},
		{
			"condition = alltrue([for doc in [1, 2] : doc + 0 == 1]) || doc.tasks[0].id == \"T9\"",
			"a/plan.md:3 tasks[0].id",
		},
		{
			"condition = [for r in all.roster : try(r.meta.v, 0) if r.params.scope == params.scope] == [1]",
			"b/plan.md:1 ",
		},
		{"condition = length(regexall(\"VERIFY\", text[\"Proof\"])) >= 2", "a/plan.md:12 Proof"},
		{"for_each = headings\ncondition = each.value.text != \"\"", "a/plan.md:14 Risks"},
		{"condition = contains(sections, \"Plan\")", "b/plan.md:7 body"},
		{
			"condition = doc.share == 0.1 && fileexists(file) && fileexists(\"a/\") && " +
				"!fileexists(\"../a\") && !fileexists(\"a/nothing\")",
			"",
		},
		{
			"for_each = [for s in [\"Steps\"] : s if doc.share > 0]\ncondition = can(text[each.value])",
			"a/plan.md:11 body|b/plan.md:7 body",
		},
		{"for_each = [\"v\"]\ncondition = can(meta[each.value])\nfield = each.value", "a/plan.md:1 v|b/plan.md:1 v"},
		{
			"condition = (doc.share > 0 || doc.absent) && !(doc.share < 0 && doc.absent) && " +
				"(doc.share < 0 || doc.share > 0)",
			"",
		},
		{"condition = doc.share < 0 || doc.absent", "a/plan.md:9 share|b/plan.md:5 share"},
		{"condition = doc.absent == 1", "a/plan.md:1 absent|b/plan.md:1 absent"},
		{"for_each = [doc.share]\ncondition = false\nfield = \"tasks\"", "a/plan.md:2 tasks|b/plan.md:2 tasks"},
		{"for_each = [doc.share]\ncondition = can(each.value.text)", "a/plan.md:9 share|b/plan.md:5 share"},
		{"condition = null", "a/plan.md:1 |b/plan.md:1 "},
		{"for_each = doc.share\ncondition = true", "a/plan.md:9 share|b/plan.md:5 share"},
		{"condition = length(docs.torn) > 0", "a/plan.md:1 |b/torn.json:1 "},
	} {
		k := kitOf(t, `schema "plan" {
			path = "{scope}/plan.md"
			check "c" {
				message = "no"
				`+c.check+`
			}
		}
		schema "roster" { path = "{scope}/roster.yaml" }
		schema "torn" { path = "{scope}/torn.json" }`)
		var got []string
		for _, v := range violationsOf(t, k, fsys) {
			got = append(got, v.String()+" "+v.Field)
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", c.check, strings.Join(got, "|"), c.want)
		}
	}
}

func TestSectionsAndPlaceholders(t *testing.T) {
	k := kitOf(t, `schema "plan" {
		path              = "plan.md"
		required_sections = ["Goal", "Risks", "Proof"]
		placeholder       = "TBD"
	}`)
	text := "---\nstatus: draft\ntags: [a, TBD]\n---\nTBD\n# Plan\n## Goal\n### Detail\nfirst\nTBD\n## Risks\n\n"
	var got []string
	for _, v := range violationsOf(t, k, folderOf(t, map[string]string{"plan.md": text})) {
		got = append(got, fmt.Sprintf("%d %v %s", v.Line, v.Severity == diag.Error, v.Summary))
	}
	slices.Sort(got)
	want := []string{
		"10 false Detail: a TBD placeholder is left",
		"11 true Risks: this section is empty",
		"3 false tags[1]: a TBD placeholder is left",
		"5 false body: a TBD placeholder is left",
		"5 true Proof: this section is missing",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFilesThatAreNotOfASchema(t *testing.T) {
	k := kitOf(t, `schema "record" {
		path        = "d/{topic}.md"
		exclude     = ["**/README.md"]
		json_schema = "s.json"
	}
	schema "about" { path = "d/about.md" }
	generate "index" {
		path     = "d/index.md"
		template = "s.json"
	}`)
	fsys := folderOf(t, map[string]string{
		"d/index.md": "", "d/README.md": "", "d/about.md": "", "d/.#lock.md": "", "d/deep/x.md": "", "d/x.md": "",
	})
	got := violationsOf(t, k, fsys)
	if len(got) != 1 || got[0].File != "d/x.md" || !strings.Contains(got[0].Detail, "no frontmatter") {
		t.Errorf("got %v", got)
	}
	if name, err := k.PathOf(&k.Schemas[0], map[string]string{"topic": "index"}); err == nil {
		t.Errorf("would scaffold %s", name)
	}
}

// BenchmarkChecksAcrossFiles should take ten times as long for ten times the files.
func BenchmarkChecksAcrossFiles(b *testing.B) {
	k := kitOf(b, `schema "record" {
		path        = "d/{topic}.yaml"
		json_schema = "s.json"
		check "target-exists" {
			condition = contains(all.record[*].params.topic, doc.next)
			message   = "no such topic"
		}
		check "unique" {
			condition = !contains(duplicates(all.record[*].doc.subject), doc.subject)
			message   = "the subject is taken"
		}
		check "no-loop" {
			condition = !anytrue([for r in all.record : r.doc.next == params.topic if r.params.topic == doc.next])
			message   = "it leads back"
		}
	}`)
	for _, count := range []int{1_000, 10_000} {
		files := map[string]string{}
		for i := range count {
			files[fmt.Sprintf("d/t%d.yaml", i)] = fmt.Sprintf("subject: Subject %d\nnext: t%d\n", i, i+1)
		}
		fsys := folderOf(b, files)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if got := violationsOf(b, k, fsys); len(got) != 1 { // the last has no next
					b.Fatal(got)
				}
			}
		})
	}
}

// BenchmarkChecksWithinAFile has one long list in which every element is at fault.
func BenchmarkChecksWithinAFile(b *testing.B) {
	k := kitOf(b, `schema "tasks" {
		path = "tasks.yaml"
		check "known" {
			for_each  = [for t in doc.tasks : t if t.id != "T0"]
			condition = contains(distinct(doc.tasks[*].id), each.value.after)
			message   = "no such task"
		}
	}`)
	for _, count := range []int{1_000, 10_000} {
		var text strings.Builder
		for i := range count + 1 {
			fmt.Fprintf(&text, "- {id: T%d, after: X}\n", i)
		}
		fsys := folderOf(b, map[string]string{"tasks.yaml": "tasks:\n" + text.String()})
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if got := violationsOf(b, k, fsys); len(got) != count {
					b.Fatal(len(got))
				}
			}
		})
	}
}
