package manifest_test

import (
	"strings"
	"testing"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
)

const header = "kit \"demo\" { name = \"Demo\" }\n"

func load(text string) (*manifest.Manifest, diag.List) {
	return manifest.Load(tree.New("demo", tree.NewFile(manifest.FileName, []byte(text), false)))
}

// Each text has one fault, on the line that ends in a comment with some of its words.
var faulty = []string{
	`kit "Demo" { name = "x" } # not a valid kit id`,
	`kit "con" { name = "x" } # reserved on Windows`,
	`kit "demo" {} # "name" is required`,
	`kit "demo" { name = " " } # name is blank`,
	`kit "demo" { name = ["x"] } # string required`,
	"kit \"demo\" {\n name = \"x\"\n version = \"one\" # not a version\n}",
	"kit \"demo\" {\n name = \"x\"\n verzion = \"1\" # Did you mean \"version\"\n}",
	"kit \"demo\" {\n name = \"x\"\n requires = \">= 99\" # upgrade kit\n}\ngadget {}",
	"kit \"demo\" {\n name = \"x\"\n executable = [\"[a\"] # not a valid glob\n}",
	header + `kit "two" { name = "x" } # one kit block`,
	header + `skill "a" { path = = } # Invalid expression`,
	header + "permissions \"a\" {\n deny = [\n\"Bash\",\n\"Bash(git push\", # Write one such as Bash(git push)\n]\n}",
	header + `permissions "a" {} # have no rule`,
	header + `permissions "a" { deny = ["git push"] } # names no tool`,
	header + `permissions "a" { deny = [".env"] } # names no tool`,
	header + `permissions "a" { deny = ["bash(ls)"] } # Did you mean "Bash"`,
	header + `permissions "a" { ask = ["Webfetch"] } # Did you mean "WebFetch"`,
	header + `permissions "a" { deny = ["Read()"] } # empty pattern`,
	header + `permissions "a" { deny = ["Read(!.env.example)"] } # exception`,
	header + `permissions "a" { deny = ["Read(conf\\prod.yml)"] } # backslash`,
	header + `permissions "a" { deny = ["Edit([a)"] } # no valid glob`,
	header + `permissions "a" { deny = ["WebFetch(https://example.com)"] } # more than a host`,
	header + `permissions "a" { allow = ["*"] } # nor a regular expression`,
	header + `skil "a" {} # Did you mean "skill"`,
	header + `skill {} # Missing name`,
	header + `skill "My Skill" {} # Call it "my-skill"`,
	header + `rule "nul" {} # reserved on Windows`,
	header + "rule \"a\" {}\nrule \"a\" {} # declared twice",
	header + `rule "a" { path = "../a.md" } # stays inside`,
	header + `rule "a" { path = "/etc/a.md" } # stays inside`,
	header + `rule "a" { path = "a\\b.md" } # forward slashes`,
	header + `rule "a" { path = ".git/config" } # .git`,
	header + `rule "a" { path = "a:b.md" } # on Windows`,
	header + `rule "a" { path = "${var.x}.md" } # Variables not allowed`,
	header + `dependency "demo" {} # depends on itself`,
	header + "dependency \"a\" {}\ndependency \"a\" {} # declared twice",
	header + `dependency "a" { version = "newest" } # newest`,
	header + `variable "1a" {} # not a valid name`,
	header + `variable "a" { type = lisst(string) } # lisst`,
	header + "variable \"a\" {\n type = list(number)\n default = [\"x\"] # does not fit its type\n}",
	header + "variable \"a\" {\n validation { condition = true } # \"error_message\" is required\n}",
	header + "hook \"a\" {\n event = \"pre_tol\" # pre_tool\n command = \"x\"\n}",
	header + "hook \"a\" {\n event = \"stop\"\n command = \"x\"\n timeout = 0 # out of range\n}",
	header + "hook \"a\" {\n event = \"stop\"\n command = \"x\"\n tools = [\"Bash\"] # only pre_tool, post_tool\n}",
	header + "hook \"a\" {\n event = \"stop\"\n command = \"x\"\n required = true # only pre_tool and prompt\n}",
	header + "hook \"a\" {\n event = \"stop\"\n command = \"x\"\n matcher = \"x\" # take no matcher\n}",
	header + "hook \"a\" {\n event = \"pre_tool\"\n command = \"x\"\n matcher = \"x\" # take tools\n}",
	header + "hook \"a\" {\n event = \"stop\"\n command = \"x\"\n order = 0 # out of range\n}",
	header + "hook \"a\" {\n event = \"stop\"\n command = \"x\"\n written_for = \"vi\" # runs no handlers\n}",
	header + "hook \"a\" {\n event = \"stop\"\n command = \"x\"\n written_event = \"x\" # other events\n}",
	header + "hook \"a\" {\n event = \"tool_failure\"\n command = \"x\"\n written_for = \"gemini\" # has no\n}",
	header + `mcp "a" {} # either a command or a url`,
	header + "mcp \"a\" {\n url = \"https://example.com\"\n env = {} # takes no env\n}",
}

func TestFaultsAreReportedOnTheirLine(t *testing.T) {
	for _, text := range faulty {
		before, after, _ := strings.Cut(text, " # ")
		phrase, _, _ := strings.Cut(after, "\n")
		line := 1 + strings.Count(before, "\n")
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			_, diags := load(saved)
			onItsLine := len(diags) == 1 && diags[0].File == "demo/kit.hcl" && diags[0].Line == line
			if !onItsLine || diags[0].Fix == "" || !strings.Contains(diags.Error(), phrase) {
				t.Errorf("%s\nwant one fault on line %d, with a fix; got:\n%v", text, line, diags)
			}
		}
	}
}

const sound = header + `
variable "limits" {
  type    = object({ size = optional(number, 3), tags = list(string) })
  default = { tags = [for n in [1, 2] : "t${n}"] }
  validation {
    condition = (
      can(regex("^t", var.limits.tags[0])) &&
      join("-", var.limits.tags) == format("%s-%s", split(",", "t1,t2")...)
    )
    error_message = "Unexpected: %{for tag in var.limits.tags[*]}${tag}%{endfor}"
  }
}
`

func TestExpressionsKeepTheirMeaning(t *testing.T) {
	m, diags := load(sound)
	if diags != nil {
		t.Fatal(diags)
	}
	values, diags := m.Bind(nil, m.At)
	if got := manifest.Key(values["limits"]); diags != nil || got != `[{"size"3,"tags"["t1","t2",],]` {
		t.Errorf("the value is %s: %v", got, diags)
	}
}

func FuzzLoad(f *testing.F) {
	for _, text := range append(faulty, sound) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, diags := load(text)
		if m == nil && !diags.HasErrors() {
			t.Error("no manifest, and no reason")
		}
		if m != nil {
			_, faults := m.Bind(m.Placeholders(), m.At)
			diags.Add(faults...)
		}
		for _, d := range diags {
			if d.Fix == "" {
				t.Errorf("no fix for: %v", d)
			}
		}
	})
}
