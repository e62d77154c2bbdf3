package ops_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
)

// activeWorld has the kit "base" and an adapter, so that each install activates.
func activeWorld(t *testing.T) *opstest.World {
	w := opstest.InMemory(t, t.TempDir(), plain())
	w.Must(w.Install(writeKit(w, "base", "", "rules/base.md", "Base.\n")))
	w.Must(w.Activate())
	return w
}

func installing(t *testing.T, w *opstest.World, request resolve.Request) func() (*ops.Report, error) {
	return func() (*ops.Report, error) { return w.Kit().Install(t.Context(), request, ops.Options{}) }
}

func TestDependenciesAreInstalledAlong(t *testing.T) {
	w := activeWorld(t)
	w.Catalog["builtin/kit.hcl"] = &fstest.MapFile{Data: []byte(`kit "builtin" { name = "B" }`)}
	writeKit(w, "near", `dependency "builtin" {}`, "agents/near.md", described("Near."))
	w.Must(w.Install(writeKit(w, "top", `dependency "near" { source = "../near" }`)))
	wantFile(t, w, ".one/agents/near.md", "Near.\n")
	wantPhrases(t, w.Read(".kit/lock.json"), `"id":"builtin"`, `"source":"../near"`)

	refused(t, w, func() (*ops.Report, error) { return w.Uninstall("near") }, `kit "top" needs "near"`)
	w.Must(w.Uninstall("top"))
	w.Must(w.Uninstall("near"))
	wantFile(t, w, ".one/agents/near.md", opstest.Absent)
}

func TestMissingDependencyPutsOffActivation(t *testing.T) {
	w := activeWorld(t)
	source := writeKit(w, "top", `dependency "other" { reason = "it keeps notes" }`, "agents/top.md", described("Top."))
	report := w.Must(w.Install(source))
	wantPhrases(t, report.Diagnostics.Error(), `needs kit "other"`, "it keeps notes")
	wantFile(t, w, ".one/agents/top.md", opstest.Absent)
	refused(t, w, func() (*ops.Report, error) { return w.Activate() }, `needs kit "other"`)
	w.Must(w.Install(writeKit(w, "other", "")))
	wantFile(t, w, ".one/agents/top.md", "Top.\n")
}

func TestUnsoundDependenciesAreRefused(t *testing.T) {
	w := activeWorld(t)
	writeKit(w, "back", `dependency "top" { source = "../top" }`)
	for blocks, phrase := range map[string]string{
		`dependency "base" { version = ">= 2" }`:      "needs base >= 2, and the installed one has version 1.0.0",
		`dependency "back" { source = "../back" }`:    "back -> top -> back",
		`dependency "wrong" { source = "../back" }`:   `holds the kit "back", not "wrong"`,
		`dependency "lost" { source = "../nowhere" }`: `cannot get the dependency "lost"`,
	} {
		refused(t, w, installing(t, w, resolve.Request{Source: writeKit(w, "top", blocks)}), phrase)
	}
}

func TestVariablesReachTemplates(t *testing.T) {
	w := activeWorld(t)
	source := writeKit(w, "demo", `
variable "who" {}
variable "times" {
  default = 1
  validation {
    condition     = var.times < 4
    error_message = "Three is enough."
  }
}`, "agents/a.md.tmpl", described(`{{ repeat .Vars.times .Vars.who }} {{ .Kit.ID }} ${KIT_ROOT}`),
		"agents/b.md", described("{{ .Vars.who }}"))
	with := func(vars map[string]string) func() (*ops.Report, error) {
		return installing(t, w, resolve.Request{Source: source, Vars: vars})
	}
	refused(t, w, with(nil), `needs a value for the variable "who"`)
	refused(t, w, with(map[string]string{"whom": "x"}), `no variable "whom"`, `"who"`)
	refused(t, w, with(map[string]string{"who": "x", "times": "many"}), "which is a number")
	refused(t, w, with(map[string]string{"who": "x", "times": "9"}), "Three is enough.")

	const text = `"${a}" %{b} {{c}} \n`
	w.Must(with(map[string]string{"who": text})())
	w.Must(with(map[string]string{"times": "2"})())
	wantFile(t, w, ".one/agents/a.md", text+text+" demo .kit/kits/demo\n")
	wantFile(t, w, ".one/agents/b.md", "{{ .Vars.who }}\n")
	if report := w.Must(w.Activate()); report.Changed {
		t.Error("the values do not come back from the workspace file as they were given")
	}
}

func TestChoosingAndRenamingItems(t *testing.T) {
	all := []string{"skills/plan/SKILL.md", "skills/other/SKILL.md", ".one/agents/helper.md", ".one/settings.json"}
	for name, c := range map[string]struct {
		request resolve.Request
		want    []string
	}{
		"only":      {resolve.Request{Only: []string{"skill.plan"}}, all[:1]},
		"bare name": {resolve.Request{Only: []string{"helper"}}, all[2:3]},
		"exclude":   {resolve.Request{Exclude: []string{"skill.*"}}, all[2:]},
		"rename":    {resolve.Request{Rename: map[string]string{"skill.plan": "other"}}, all[1:]},
	} {
		t.Run(name, func(t *testing.T) {
			w := activeWorld(t)
			c.request.Source = writeDemo(w)
			w.Must(w.Install(c.request.Source))
			w.Must(installing(t, w, c.request)())
			isAbsent := func(name string) bool { return w.Read(name) == opstest.Absent }
			got := slices.DeleteFunc(slices.Clone(all), isAbsent)
			if !slices.Equal(got, c.want) {
				t.Errorf("the output is %q, want %q", got, c.want)
			}
		})
	}
	w := activeWorld(t)
	misspelt := resolve.Request{Source: writeDemo(w), Only: []string{"skill.plna"}}
	refused(t, w, installing(t, w, misspelt), "no such item", "skill.plan")
	badName := resolve.Request{Source: writeDemo(w), Rename: map[string]string{"skill.plan": "../up"}}
	refused(t, w, installing(t, w, badName), "not a valid name")
}

func TestOneNameInTwoKits(t *testing.T) {
	addresses := map[string]string{"skills/plan/SKILL.md": "skill.plan", "commands/plan.md": "command.plan"}
	for file, address := range addresses {
		w := activeWorld(t)
		w.Must(w.Install(writeDemo(w)))
		request := resolve.Request{Source: writeKit(w, "rival", "", file, described("Rival."))}
		refused(t, w, installing(t, w, request), `kit "demo"`, `kit "rival"`, "--rename "+address+"=rival-plan")
		request.Rename = map[string]string{address: "rival-plan"}
		w.Must(installing(t, w, request)())
		wantPhrases(t, w.Read("skills/plan/SKILL.md"), "Plan.")
		wantPhrases(t, w.Tree(".", ".kit").String(), "rival-plan")
	}
}

func TestUpdateKeepsAnEditAndDeliversTheRest(t *testing.T) {
	w := activeWorld(t)
	w.Must(w.Install(writeKit(w, "demo", "", "agents/a.md", described("A1"), "agents/b.md", described("B1"))))
	w.Write(".one/agents/a.md", "mine")
	report := w.Must(w.Install(writeKit(w, "demo", "", "agents/a.md", described("A2"), "agents/b.md", described("B2"))))
	wantFile(t, w, ".one/agents/a.md", "mine")
	wantFile(t, w, ".one/agents/b.md", "B2\n")
	wantPhrases(t, report.Diagnostics.Error(), ".one/agents/a.md", "held back")
}

func TestEditedCopyIsNeverLost(t *testing.T) {
	w := activeWorld(t)
	const copied = ".kit/kits/base/rules/base.md"
	w.Write(copied, "Mine.\n")
	refused(t, w, installing(t, w, resolve.Request{Source: "../base"}), copied, "edited by hand")
	wantFile(t, w, w.Must(w.Uninstall("base")).Backup+"/"+copied, "Mine.\n")
}

func TestSkillsKeepAllTheirFiles(t *testing.T) {
	w := activeWorld(t)
	w.Must(w.Install(writeKit(w, "demo", `skill "whole" { path = "." }`, "SKILL.md", described("Root."),
		"references/a.md", "A", "scripts/__init__.py", "", ".env.example", "E")))
	w.Must(w.Install(writeKit(w, "links", "",
		"skills/near/SKILL.md", described("See [a](../../references/a.md)."), "references/a.md", "A")))
	for name, want := range map[string]string{"references/a.md": "A", "scripts/__init__.py": "", ".env.example": "E"} {
		wantFile(t, w, "skills/whole/"+name, want)
	}
	wantPhrases(t, w.Read("skills/near/SKILL.md"), "(.kit/kits/links/references/a.md)")
	wantFile(t, w, ".kit/kits/links/references/a.md", "A")
}

func TestLooseSkillsAreWrittenStrictly(t *testing.T) {
	w := activeWorld(t)
	install := func(text string) *ops.Report {
		return w.Must(w.Install(writeKit(w, "demo", "", "skills/a/SKILL.md", text)))
	}
	install("\ufeff---\r\ndescription: Use when: x\r\n---\r\nBody\r\n")
	wantFile(t, w, "skills/a/SKILL.md", "---\nname: \"a\"\ndescription: \"Use when: x\"\n---\nBody\n")

	install("---\rdescription: Old Mac\r---\rBody\r")
	wantFile(t, w, "skills/a/SKILL.md", "---\nname: \"a\"\ndescription: Old Mac\n---\nBody\n")

	report := install("---\ndescription: " + strings.Repeat("é", 1025) + "\n---\n")
	wantPhrases(t, report.Reading.Error(), "cut to 1024 characters")
	wantPhrases(t, w.Read("skills/a/SKILL.md"), `"`+strings.Repeat("é", 1023)+`…"`)
}
