package pack

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/profile/packing"
	"github.com/kit/kit/plugins/sdk"
)

// bench is a folder with a kit in "kit", which is packed into "out".
type bench struct {
	*testing.T
	machine workspace.Machine
	request Request
}

func newBench(t *testing.T) *bench {
	machine, err := workspace.ThisMachine()
	if err != nil {
		t.Fatal(err)
	}
	machine.Dir, machine.UserHome = t.TempDir(), "/home/someone"
	b := &bench{T: t, machine: machine, request: Request{Dir: "kit", Out: "out"}}
	b.writeManifest("")
	b.write("kit/rules/short.md", "Keep it short.\n")
	return b
}

func (b *bench) writeManifest(blocks string) {
	b.write("kit/kit.hcl", "kit \"tiny\" {\n  name = \"Tiny\"\n  discover = true\n}\n"+blocks+"\n")
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) write(name, text string) {
	b.must(os.MkdirAll(filepath.Dir(b.machine.Abs(name)), 0o755))
	b.must(os.WriteFile(b.machine.Abs(name), []byte(text), 0o644))
}

// plan takes a packer that makes files of these names.
func (b *bench) plan(names ...string) (*Plan, error) {
	return Make(b.machine, b.request, func(*packing.Request) (*packing.Result, error) {
		result := &packing.Result{Name: "tiny", Loaded: []string{"skills/**/SKILL.md"}}
		result.Clients = []packing.Client{{Adapter: "test"}}
		for _, name := range names {
			result.Files = append(result.Files, sdk.File{Path: name, Data: []byte("packed\n")})
		}
		return result, nil
	})
}

func (b *bench) pack(names ...string) {
	b.Helper()
	plan, err := b.plan(names...)
	b.must(err)
	b.must(plan.Write())
}

// listing holds the text of each file, and "" for each folder and link.
func (b *bench) listing() map[string]string {
	all := map[string]string{}
	b.must(fs.WalkDir(os.DirFS(b.machine.Dir), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(b.machine.Abs(name))
		all[name] = string(data)
		return err
	}))
	return all
}

func (b *bench) wantRefusal(message string, names ...string) {
	b.Helper()
	if _, err := b.plan(names...); err == nil || !strings.Contains(err.Error(), message) {
		b.Errorf("want an error with %q, got %v", message, err)
	}
}

func TestWhatWouldLoseDataIsRefused(t *testing.T) {
	for name, test := range map[string]struct {
		prepare func(*bench)
		want    string
	}{
		"another's file":      {func(b *bench) { b.write("out/new/file", "mine") }, "did not write this one"},
		"an edited file":      {func(b *bench) { b.write("out/kept", "mine") }, "changed since it was packed"},
		"an edited orphan":    {func(b *bench) { b.write("out/old", "mine") }, "changed since it was packed"},
		"a file in the way":   {func(b *bench) { b.write("out/new", "mine") }, "in the way"},
		"a folder in the way": {func(b *bench) { b.write("out/new/file/mine", "mine") }, "in the way"},
		"a link in the way": {
			func(b *bench) { system.Symlink(b.T, "../kit", b.machine.Abs("out/new")) }, "in the way",
		},
		"a stray skill":    {func(b *bench) { b.write("out/skills/x/SKILL.md", "mine") }, "would be loaded"},
		"a damaged record": {func(b *bench) { b.write("out/.kit-pack.json", "<<<<") }, "cannot tell which files"},
		"a record that leaves the folder": {
			func(b *bench) { b.write("out/.kit-pack.json", `{"files": {"../kit/kit.hcl": "x"}}`) },
			"no file of a plugin",
		},
		"a record that lists git's files": {
			func(b *bench) { b.write("out/.kit-pack.json", `{"files": {".git/HEAD": "x"}}`) }, "no file of a plugin",
		},
		"the kit itself":        {func(b *bench) { b.request.Dir = "out/kits/tiny" }, "in the kit's own folder"},
		"a file for the folder": {func(b *bench) { b.request.Out = "out/kept" }, "not a folder"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.pack("kept", "old")
			test.prepare(b)
			b.wantRefusal(test.want, "kept", "new/file")
		})
	}
}

func TestAFileAndAFolderCanChangePlaces(t *testing.T) {
	b := newBench(t)
	b.pack("a", "b/c/d")
	b.pack("a/b", "b")
	if got := b.listing(); got["out/a/b"] != "packed\n" || got["out/b"] != "packed\n" {
		t.Errorf("the folder has %q", got)
	}
}

func TestAFailedWriteIsUndone(t *testing.T) {
	b := newBench(t)
	b.pack("old/file")
	b.write("kit/rules/short.md", "Keep it shorter.\n")
	plan, err := b.plan("a/file", "z/file")
	b.must(err)
	b.write("out/z", "This comes between the plan and the writing.")
	before := b.listing()
	if err := plan.Write(); err == nil || !maps.Equal(before, b.listing()) {
		t.Errorf("after the error %v, the folder has %q", err, b.listing())
	}
}

func TestAModeAndLineEndsMakeAFolderOutOfDate(t *testing.T) {
	for name, change := range map[string]func(*bench){
		"mode":      func(b *bench) { b.must(os.Chmod(b.machine.Abs("kit/rules/short.md"), 0o755)) },
		"line ends": func(b *bench) { b.write("out/file", "packed\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			system.SkipOnWindows(t, "modes, and git converts its line ends")
			b := newBench(t)
			b.pack("file")
			change(b)
			for _, want := range []bool{true, false} {
				plan, err := b.plan("file")
				b.must(err)
				if plan.Changed() != want {
					t.Errorf("out of date is %t, not %t", plan.Changed(), want)
				}
				b.must(plan.Write())
			}
		})
	}
}

func TestWhatIsPrivateIsRefused(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	const server, hook = "mcp \"db\" {\n%s\n}", "hook \"h\" {\n event = \"stop\"\n%s\n}"
	for _, test := range []struct{ block, attributes, want string }{
		{server, `command = ["db"]; env = { API_KEY = "hunter2" }`, "env.API_KEY of mcp.db holds a secret"},
		{server, `command = ["db"]; env = { API_KEY = "hunter2" }; when = false`, "of mcp.db holds a secret"},
		{server, `url = "https://db.example"; headers = { Authorization = "Bearer a" }`, "holds a secret"},
		{server, `command = ["/home/someone/bin/db"]`, "the path /home/someone"},
		{hook, `command = "notify --password hunter2"`, "hook.h holds a secret"},
		{hook, `command = "true"; windows_command = "notify --token hunter2"`, "hook.h holds a secret"},
		{"variable \"api_token\" {\n%s\n}", `default = "hunter2"`, "the default of api_token holds a secret"},
		{"variable \"db\" {\n%s\n}", `default = { password = "hunter2" }`, "the default of db holds a secret"},
		{hook, `command = "true" # ` + token, "this file holds a secret"},
	} {
		b := newBench(t)
		b.writeManifest(fmt.Sprintf(test.block, strings.ReplaceAll(test.attributes, "; ", "\n")))
		b.wantRefusal(test.want)
	}

	b := newBench(t)
	b.writeManifest("variable \"note\" {}\nvariable \"password\" {}")
	b.request.Vars = map[string]string{"note": token, "password": "hunter2"}
	b.wantRefusal("the value of note holds a secret")
	b.wantRefusal("the value of password holds a secret")
	b.request.Vars = map[string]string{"note": "postgres://u:hunter2hunter2@db/x", "password": ""}
	b.wantRefusal("the value of note holds a secret")

	b = newBench(t)
	b.writeManifest(fmt.Sprintf(hook, "command = \"true\"\nwindows_command = \"notify --token $env:TOKEN\""))
	b.pack()
	b.writeManifest(`variable "secret_pattern" { default = "AKIA[0-9A-Z]{16}" }`)
	b.pack()
	b.write("kit/rules/short.md", "Keep it \u202eshort.\n")
	b.wantRefusal("could hide instructions")

	b = newBench(t)
	b.write("kit/rules/short.md", "See "+b.machine.Abs("kit/notes.md")+".\n")
	b.wantRefusal("which is of this machine")

	b = newBench(t)
	b.writeManifest("mcp \"db\" {\n command = [\"db\", \"/home/someone-else\"]\n env = { API_KEY = env(\"KEY\") }\n}")
	b.pack()
}

func TestAnUntrackedFileOfATrackedKitIsRefused(t *testing.T) {
	b := newBench(t)
	git := func(args ...string) {
		b.must(exec.Command("git", append([]string{"-C", b.machine.Dir}, args...)...).Run())
	}
	git("init", "-q")
	b.pack()
	git("add", "kit")
	b.write("kit/node_modules/a/index.js", "")
	b.write("kit/rules/notes.txt", "")
	b.wantRefusal("kit/node_modules: git does not track")
	b.wantRefusal("kit/rules/notes.txt: git does not track")
	b.write(".gitignore", "node_modules\nnotes.txt\n")
	b.pack()
}

func TestATextThatNeedsKitIsALoss(t *testing.T) {
	for text, want := range map[string]int{
		"Run `kit flow next`.": 1, "```sh\nkit runtime check\n```": 1, "Use the kit list below.": 0,
	} {
		b := newBench(t)
		b.write("kit/rules/short.md", text)
		plan, err := b.plan()
		b.must(err)
		if losses := plan.Answers[0].Losses; len(losses) != want {
			t.Errorf("%q loses %v", text, losses)
		}
	}
}
