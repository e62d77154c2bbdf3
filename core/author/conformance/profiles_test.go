package conformance_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kit/kit/core/author/conformance"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/clients"
)

func tryFile(t *testing.T, text string) (*conformance.Report, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "acme.hcl")
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return try(t, file, clients.Names()...)
}

// A profile is either refused or safe. In the attributes below, "|" stands for a line break.
func TestNoProfileGivesUnsafeOutput(t *testing.T) {
	const twoUses, notOneTool = "holds an agent's tools, and something else too", "which is not one tool"
	for _, c := range []struct{ block, attributes, refusal string }{
		{"agents", `header = { tools = [] }`, twoUses},
		{"agents", `read_only = { tools = "*" }`, twoUses},
		{"agents", `form = "json"|prompt_key = "tools"`, twoUses},
		{"agents", `turns_key = "tools"`, twoUses},
		{"agents", `tools_key = "model"`, twoUses},
		{"agents", `denied_key = "tools"`, twoUses},
		{"agents", `harmless_tool = "*"`, notOneTool},
		{"agents", `harmless_tool = " "|form = "lines"`, notOneTool},
		{"agents", `harmless_tool = ","|tools_as = "text"`, notOneTool},
		{"agents", `form = "lines"|empty_tools = "none"|tools_as = "text"`, ""},
		{"agents", `form = "toml"|harmless_tool = "none"|suffix = ".agent"`, ""},
		{"agents", `form = "json"|empty_tools = "none"|read_only = { readonly = true }`, ""},

		{"commands", `shell = "! %s;"`, "cannot keep text from running"},
		{"commands", `shell = " !%s;"`, "cannot keep text from running"},
		{"commands", `file = "#%s"`, "cannot keep text from including"},
		{"commands", `file = "%s!"`, "cannot keep text from including"},
		{"commands", `argument = "%d$"`, "cannot keep a number"},
		{"commands", `arguments = "!{id}"`, "may run no program"},
		{"commands", `escape = ["! "]`, "a space cannot break up"},
		{"commands", `verbatim = true|shell = "!{%s}"|arguments = "{{args}}"|form = "toml"`, ""},
		{"commands", `verbatim = true|shell = "!{ %s }"`, ""},
		{"commands", `verbatim = true|shell = "!{sh:%s}"`, ""},
		{"commands", "verbatim = true|shell = \"```!\\n%s\\n```\"", ""},
		{"commands", `verbatim = true|shell = "{{{%s}}}"`, ""},
		{"commands", `verbatim = true|shell = "<!{%s}"|arguments = "{{args}}"`, ""},
		{"commands", `verbatim = true|shell = "$(%s)"|arguments = "$ARGS$"`, ""},
		{"commands", `verbatim = true|argument = "{%d}"`, ""},
		{"commands", `verbatim = true|dialect = "claude"|form = "plain"`, ""},
		{"commands", `verbatim = true|dialect = "gemini"|form = "skill"`, ""},
		{"commands", "shell = \"!`%s`\"|file = \"@%s\"|argument = \"$%d\"", ""},
	} {
		t.Run(c.attributes, func(t *testing.T) {
			system.SkipMost(t, c.attributes)
			t.Parallel()
			report, err := tryFile(t, "adapter \"acme\" {\ntools = { Read = \"read\", Bash = \"shell\" }\n"+
				c.block+" {\ndir = \".acme/items\"\n"+strings.ReplaceAll(c.attributes, "|", "\n")+"\n}\n}\n")
			switch {
			case c.refusal != "":
				if err == nil || !strings.Contains(err.Error(), c.refusal) {
					t.Errorf("want a refusal with %q, got %v", c.refusal, err)
				}
			case err != nil:
				t.Error(err)
			case !report.Passed:
				t.Error(failures(report))
			}
		})
	}
}

// The test's program adds a file to the output of this one profile, as a faulty projector would.
func TestOutputOutsideTheProfilesPlacesFails(t *testing.T) {
	report, err := tryFile(t, `
		adapter "keeps" {
		  skills { reads = [".keeps/skills"] }
		}
		adapter "strays" {
		  skills { reads = [".strays/skills"] }
		}`)
	if err != nil {
		t.Fatal(err)
	}
	second := failures(&conformance.Report{Outcome: report.More[0]})
	if report.Passed || !report.Conforms() || !strings.Contains(second, ".strays/skills-too is none of the places") {
		t.Errorf("%+v", report)
	}
}
