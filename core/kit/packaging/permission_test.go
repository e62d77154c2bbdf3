package packaging_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/plugins/profile"
)

// rulesOf spells each rule of a kit with its decision before it.
func rulesOf(t *testing.T, files *tree.Tree) (rules []string) {
	t.Helper()
	c, diags := kit.Validate(files)
	if diags != nil {
		t.Fatal(diags)
	}
	for _, p := range c.Permissions {
		for i, list := range [][]string{p.Deny, p.Ask, p.Allow} {
			for _, rule := range list {
				rules = append(rules, []string{"deny ", "ask ", "allow "}[i]+rule)
			}
		}
	}
	return rules
}

func exposed(exposure packaging.Exposure) packaging.Exposer {
	return func(names []string) (map[string]packaging.Exposure, error) {
		exposures := map[string]packaging.Exposure{}
		for _, name := range names {
			exposures[name] = exposure
		}
		return exposures, nil
	}
}

func TestRulesOfAnyProfile(t *testing.T) {
	acme := profile.MustParse("acme.hcl", `adapter "acme" {
	  permissions {
	    file        = ".acme/cli.json"
	    key         = ["tools", "rules"]
	    lists       = { deny = "blocked", allow = "trusted" }
	    forms       = { Bash = "Shell(%s)", Read = "Read(%s)", Edit = "Write(%s)", mcp = "Mcp(%s:%s)" }
	    ignore_file = ".acmeignore"
	  }
	}`)
	files := treeOf(".acmeignore", "keys/\nold/\n", ".acme/cli.json", `{"tools": {"rules": {
	  "blocked": ["Shell(rm)", "Shell(git:push *)", "Write(/etc/**)", "Read(./.env)",
	    "Mcp(db:drop)", "Mcp(x:*)", "Fly"],
	  "trusted": ["Shell(ls)", "Shell(git status)", "Write(*.md)", "Read"]}}}`)
	project := packaging.Project{
		Places: packaging.PlacesOf([]*profile.Profile{acme}), Files: files,
		Permissions: []manifest.Permissions{{Deny: []string{"Read(old/)"}}},
	}
	project.Exposures, _ = exposed(packaging.Tracked)(files.Paths())
	imported, err := packaging.ImportProject(project, "")
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"deny Bash(rm *)", "deny Edit(//etc/**)", "deny Read(.env)", "deny mcp__db__drop", "deny mcp__x",
		"allow Bash(ls)", "allow Edit(/*.md)", "allow Read", "deny Read(keys/)",
	}
	if got := rulesOf(t, imported.Files); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if len(imported.Skipped) != 3 || !slices.Equal(imported.Adapters, []string{"acme"}) {
		t.Errorf("the adapters are %q, and these are skipped:\n%v", imported.Adapters, imported.Skipped)
	}
}

func TestACopyHasNoSecretAndOnlyAPluginsRules(t *testing.T) {
	project := treeOf(
		".claude/settings.json", `{"env": {"A": "hunter1"}, "permissions": {
		  "deny": ["Read(.env)"], "allow": ["Bash(API_TOKEN=hunter2 make)", "Bash(ls)"]}}`,
		"opencode.json", `{"provider": {"apiKey": "hunter3"}, "mcp": {"db": {"type": "local", "command": ["db"]}},
		  "permission": {"bash": {"z *": "allow", "login --password hunter4": "allow", "a *": "deny", "*": "ask"}}}`,
		".codex/rules/a.rules", `prefix_rule(pattern=["login", "--password", "hunter5"])`,
		".codex/rules/b.rules", `prefix_rule(pattern=["rm"], decision="forbidden")`,
		".geminiignore", "keys", ".claude/commands/go.md", "Go.",
	)
	plugin := treeOf(".claude-plugin/plugin.json", `{"name": "p"}`,
		"settings.json", `{"permissions": {"deny": ["Bash(API_TOKEN=hunter6 make)", "WebFetch"]}}`)
	for _, test := range []struct {
		files    *tree.Tree
		exposure packaging.Exposure
		want     []string
	}{
		{project, packaging.Tracked, nil},
		{project, packaging.Private, nil},
		{plugin, packaging.Private, []string{"deny WebFetch"}},
	} {
		shared, err := packaging.WithoutPrivate(test.files, exposed(test.exposure))
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range shared.Files {
			if data, _ := f.Read(); strings.Contains(string(data)+shared.LeftOut.Error(), "hunter") {
				t.Errorf("%s or a note has a secret:\n%s\n%v", f.Path, data, shared.LeftOut)
			}
		}
		got := rulesOf(t, shared)
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(test.want))) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

// A file that ends anywhere may lose rules, and must never allow what its whole does not.
func TestRulesThatAreCutShort(t *testing.T) {
	const whole = "prefix_rule(\n  pattern = [r'a', ['b', \"\"\"c\"\"\"]], # d\n  decision = \"forbidden\",\n)"
	for end := range len(whole) {
		files := treeOf(".codex/rules/a.rules", whole[:end], ".geminiignore", "x")
		// Nothing is tracked here, as in a folder outside git.
		imported, err := packaging.ImportProject(packaging.Project{Places: packaging.BuiltInPlaces(), Files: files}, "")
		if err != nil {
			t.Fatal(err)
		}
		if got := rulesOf(t, imported.Files); !slices.Equal(got, []string{"deny Read(x)"}) {
			t.Errorf("%q gives %q", whole[:end], got)
		}
	}
}
