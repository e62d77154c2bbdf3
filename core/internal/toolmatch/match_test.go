package toolmatch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

func TestFilters(t *testing.T) {
	for _, c := range []struct {
		filter, tool, input string
		want                bool
	}{
		{"Bash", "Bash", `{}`, true},
		{"Bas", "Bash", `{}`, false},
		{"Edit|Write", "Write", `{}`, true},
		{"Write", "TodoWrite", `{}`, false},
		{"*", "Read", `{}`, true},
		{"", "Read", `{}`, true},
		{"Agent", "Task", `{}`, true},
		{"MultiEdit", "Edit", `{}`, true},
		{"Write", "Edit", `{"file_path":"a"}`, false},
		{"Write", "Edit", `{"file_paths":["a","b"]}`, true},
		{"mcp__(docs|wiki)__.*", "mcp__wiki__find", `{}`, true},
		{"^Notebook", "Read", `{}`, false},
		{"^(?!Read)", "Bash", `{}`, true},
		{"Bash(git *)", "Bash", `{"command":"git"}`, true},
		{"Bash(git *)", "Bash", `{"command":"gitk"}`, false},
		{"Bash(git *)", "Bash", `{"command":"echo 'git push'"}`, false},
		{"Bash(git push:*)", "Bash", `{"command":"cd x && A=1 g\\it  push -f"}`, true},
		{"Bash(git push:*)", "Bash", `{"command":"git pull"}`, false},
		{"Bash(*)", "Bash", `{"command":"ls"}`, true},
		{"Edit(*.go)", "Edit", `{"file_path":"/project/a/b.go"}`, true},
		{"Edit(/*.go)", "Edit", `{"file_path":"/project/a/b.go"}`, false},
		{"Edit(sub/a/**)", "Edit", `{"file_paths":["x.md","a/b.go"]}`, true},
		{"Read(//etc/*)", "Read", `{"file_path":"/etc/x"}`, true},
		{"WebFetch(domain:*.example.com)", "WebFetch", `{"url":"https://a.example.com/x"}`, true},
		{"WebFetch(domain:example.com)", "WebFetch", `{"url":"https://example.org/"}`, false},
		{"WebFetch(domain:example.com)", "WebFetch", `{"url":"https://EXAMPLE.com./x"}`, true},
		{"Read(~/.ssh/**)", "Read", `{"file_path":"/home/me/.ssh/id"}`, true},
		{"Read(~/.ssh/**)", "Read", `{"file_path":"~/.ssh/id"}`, true},
		{"Read(~/.ssh/**)", "Read", `{"file_path":"/project/.ssh/id"}`, false},
		{"Edit(*.lock)", "Write", `{"file_path":"a.lock"}`, true},
		{"Edit(*.ipynb)", "NotebookEdit", `{"notebook_path":"a.ipynb"}`, true},
		{"Edit", "Write", `{"file_path":"a.lock"}`, false},
		{"Bash(git push *)", "Bash", `{"command":"f() { git push o; }; f"}`, true},
		{"Task(reviewer)", "Task", `{"subagent_type":"planner"}`, false},
		{"Bash", "PowerShell", `{}`, true},
		{"mcp__db|mcp__x", "mcp__db__drop", `{}`, true},
		{"mcp__db", "mcp__db__drop", `{}`, true},
		{"mcp__db__*", "mcp__db_two__drop", `{}`, false},
		{"Read(.env)", "Grep", `{"pattern":"KEY","path":"../.env"}`, true},
		{"Read(.env)", "Grep", `{"pattern":"KEY","glob":"**/.env*"}`, true},
		{"Read(*.pem)", "Grep", `{"pattern":"KEY","include":"*.{go,pem}"}`, true},
		{"Read(keys.json)", "Grep", `{"pattern":"KEY","glob":"*.json"}`, false},
		{"Read(.env)", "Grep", `{"pattern":".env"}`, false},
		{"Read(.env)", "mcp__fs__read", `{"paths":["a",".env"]}`, true},
		{"Read(.env)", "Read", `{"file_path":".env.example"}`, false},
		{"Read(tmp/)", "Read", `{"file_path":"/tmp/notes"}`, false},
		{"Edit(*.lock)", "mcp__fs__write_file", `{"path":"a.lock"}`, true},
		{"Edit(*.lock)", "mcp__fs__read_file", `{"path":"a.lock"}`, false},
		{"WebFetch(domain:example.com)", "WebFetch", `{"urls":["https://a.org","https://example.com"]}`, true},
		{"WebFetch(domain:example.com)", "WebFetch", `{"urls":["https://a.org"]}`, false},
		{"WebFetch(domain:example.com)", "WebFetch", `{"prompt":"Sum up https://a.org/example.com."}`, false},
		{"WebFetch(domain:example.com)", "WebFetch", `{"prompt":"Sum up (https://example.com)."}`, true},
		{"Read(/conf/prod.yml)", "Bash", `{"command":"cat prod.yml","workdir":"../conf"}`, true},
	} {
		sent := sdk.HookCall{Tool: c.tool, ToolInput: []byte(c.input), Dir: onDisk("/project/sub")}
		call := New(sent, Circumstances{Home: onDisk("/home/me")})
		if got := call.Match(toolrule.Parse(c.filter), onDisk("/project")) != nil; got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

// onDisk gives a path the drive of the temporary folders, on Windows.
func onDisk(name string) string { return filepath.VolumeName(os.TempDir()) + filepath.FromSlash(name) }

// newProject makes a folder with some secrets in it.
func newProject(t testing.TB) string {
	dir := paths.Real(t.TempDir())
	for _, name := range strings.Fields(".env .env.example secrets/key conf/prod.yml docs/conf/prod.yml a.lock") {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func judge(project, tool, rule, line string) *Hit {
	sent := sdk.HookCall{Tool: "Bash", ToolInput: textcodec.PlainJSON(map[string]string{"command": line}), Dir: project}
	return New(sent, Circumstances{Home: onDisk("/home/me"), ClientsName: tool}).First([]string{rule}, project)
}

// Each file of testdata has rules, and under each the lines that it must match ("+") and must not ("-").
// The file's name is that of the tool, and "⏎" stands for a line end.
func TestLines(t *testing.T) {
	project := newProject(t)
	for _, tool := range []string{"Bash", "PowerShell"} {
		text, err := os.ReadFile("testdata/" + tool + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		var rule string
		for row := range strings.Lines(string(text)) {
			sign, line, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(row), "⏎", "\n"), " ")
			if sign != "+" && sign != "-" {
				rule = strings.TrimSpace(row)
			} else if got := judge(project, tool, rule, line); (got != nil) != (sign == "+") {
				t.Errorf("%s for %s %q: got %+v", rule, tool, line, got)
			}
		}
	}
}

func TestALinkIsNoWayAround(t *testing.T) {
	project := newProject(t)
	system.Symlink(t, ".env", filepath.Join(project, "settings"))
	if judge(project, "Bash", "Read(.env)", "cat settings") == nil {
		t.Error("the link hides the file")
	}
}

func TestOnlyTheRulesOwnSpellingIsPlain(t *testing.T) {
	for line, want := range map[string]bool{
		"terraform apply":                      true,
		"cd infra && terraform apply 'a plan'": true,
		"terraform -chdir=infra apply":         false,
		"X=1 terraform apply":                  false,
		"terraform apply >log":                 false,
		`terraform "apply"`:                    false,
		"sh -c 'terraform apply'":              false,
		"/bin/terraform apply":                 false,
	} {
		if hit := judge("/project", "Bash", "Bash(terraform apply *)", line); hit == nil || hit.IsPlain != want {
			t.Errorf("%s: got %+v", line, hit)
		}
	}
}

func TestALinePastEveryLimitHidesNoCommand(t *testing.T) {
	for name, start := range map[string]string{
		"a long word":        `echo "` + strings.Repeat("x", 4<<20) + `"; `,
		"a long document":    "cat <<END\n" + strings.Repeat("it's long\n", 50_000) + "END\n",
		"deep parentheses":   strings.Repeat("(", 100_000),
		"deep substitutions": strings.Repeat(`"$(`, 50_000),
		"many commands":      strings.Repeat("a;", 100_000),
		"many words":         "echo {1..9}{1..9}{1..9}{1..9}{1..9}{1..9}{1..9}; ",
		"deep wrappers":      strings.Repeat("env ", 10_000),
		"a growing variable": "a=xx;" + strings.Repeat("a=$a$a;", 60),
		"loops in loops":     strings.Repeat("for a in {1..60}; do ", 6) + "b; " + strings.Repeat("done; ", 6),
		"endless recursion":  "f() { f; f; }; f; ",
		"wrong bytes":        "echo \"\xff\"; ",
	} {
		for _, tool := range []string{"Bash", "PowerShell"} {
			if judge("/project", tool, "Bash(git push *)", start+`git push "a b"`) == nil {
				t.Errorf("%s hides the command from %s", name, tool)
			}
		}
	}
}

func FuzzLine(f *testing.F) {
	f.Add("a $(b `c` \"d) <<E\n\\")
	f.Add("xargs -I{} env -S 'sh -c' {} | find -exec cp -t ; $x = @'")
	f.Fuzz(func(t *testing.T, line string) {
		for _, tool := range []string{"Bash", "PowerShell"} {
			for _, rule := range []string{"Read(/a/*.x)", "Edit(b)", "Bash(* -f * x)"} {
				judge("/project", tool, rule, line)
			}
			if judge("/project", tool, "Bash(git push *)", "git push\n"+line) == nil {
				t.Errorf("%q hides the command before it from %s", line, tool)
			}
		}
	})
}
