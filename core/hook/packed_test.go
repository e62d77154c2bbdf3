package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/internal/cmdline"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/toolmatch"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/pack"
	"github.com/kit/kit/plugins/profile/packing"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// judge prints, for each call on its input, what each packed handler makes of it.
const judge = `
import { readFileSync } from "node:fs"
import { takes } from "./run/filters.mjs"
import { translate } from "./run/input.mjs"
const settings = JSON.parse(readFileSync("run/hooks.json"))
const client = settings.clients["claude-code"]
const judge = (sent) => {
  const call = translate(settings, client, "pre_tool", sent)
  return client.events.pre_tool.handlers.map((handler) => takes(handler, call, sent.cwd) ?? null)
}
console.log(JSON.stringify(JSON.parse(readFileSync(0)).map(judge)))`

type sentCall struct {
	Tool  string         `json:"tool_name"`
	Input map[string]any `json:"tool_input"`
	Dir   string         `json:"cwd"`
}

func shellCall(line string) sentCall {
	return sentCall{"Bash", map[string]any{"command": line}, "/project"}
}

// meaning returns the call as kit's filters see it.
func (sent sentCall) meaning() *toolmatch.Call {
	tool := cmp.Or(clients.Reference().HookTool(sent.Tool), sent.Tool)
	decoded := sdk.HookCall{Tool: tool, ToolInput: textcodec.PlainJSON(sent.Input), Dir: sent.Dir}
	return toolmatch.New(decoded, toolmatch.Circumstances{Home: "/home/me", ClientsName: sent.Tool})
}

// packedMatch is what a plugin's filter has found in a call.
type packedMatch struct{ File string }

// judgePacked returns, for each call and each filter, what a plugin finds, or nil.
func judgePacked(t *testing.T, writtenFor string, filters []string, calls []sentCall) (found [][]*packedMatch) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("a plugin's filters need Node.js")
	}
	request := &packing.Request{Folder: "kits/a"}
	request.Kits = []sdk.Kit{{ID: "a"}}
	for i, text := range filters {
		p := kit.Process{Kind: sdk.KindHook, Name: fmt.Sprintf("h%02d", i), Event: sdk.PreTool, Tools: []string{text}}
		p.WrittenFor = writtenFor
		request.Processes = append(request.Processes, textcodec.PlainJSON(p))
		item := sdk.Item{Kit: "a", Kind: p.Kind, Name: p.Name}
		request.Hooks = append(request.Hooks, sdk.Hook{Item: item, Event: p.Event})
	}
	f := newFixture(t)
	plugin, err := pack.Pack(request)
	f.must(err)
	for _, file := range plugin.Files {
		f.write(file.Path, string(file.Data))
	}
	node := exec.Command("node", "--input-type=module", "--eval", judge)
	node.Dir, node.Env, node.Stderr = f.w.Top, append(node.Environ(), "HOME=/home/me"), t.Output()
	node.Stdin = bytes.NewReader(textcodec.PlainJSON(calls))
	output, err := node.Output()
	f.must(err)
	f.must(json.Unmarshal(output, &found))
	return found
}

// compareWithPacked tells check what kit and a plugin make of each filter and call.
func compareWithPacked(t *testing.T, filters []string, calls []sentCall, check func(what string, own, packed bool)) {
	found := judgePacked(t, "", filters, calls)
	for i, sent := range calls {
		call := sent.meaning()
		for j, text := range filters {
			what := fmt.Sprintf("%s for %s %q", text, sent.Tool, sent.Input)
			check(what, call.Match(toolrule.Parse(text), sent.Dir) != nil, found[i][j] != nil)
		}
	}
}

func TestAPackedFilterTakesEachLineThatKitsTakes(t *testing.T) {
	pieces := strings.Split("git push o,git push,git,push,gi,t,pu,sh,o,echo,A=1,A+=1,then,f(),function f,{,},"+
		`',",'a',"a",'',\,$,$',$x,${x},$(,$(a),(,),[,;,&&,|,#,don't,>,2>&1,2>/dev/null,<,<(,<<E,E,`+
		"`,`a`,\n,\\\n,\t,\r\n, ", ",")
	var calls []sentCall
	random := rand.New(rand.NewPCG(1, 2))
	for range 6000 / system.Stride() {
		var line string
		for range 1 + random.IntN(8) {
			// The first few pieces come more often, so that many lines hold the command.
			line += pieces[random.IntN([]int{4, len(pieces), len(pieces)}[random.IntN(3)])]
			line += strings.Repeat(" ", random.IntN(2))
		}
		calls = append(calls, shellCall(line))
	}
	taken := 0
	filters := []string{"Bash(git push *)", "Bash(git push)", "Bash(git * o)", "Bash(*push*)"}
	compareWithPacked(t, filters, calls, func(what string, own, packed bool) {
		if own {
			taken++
		}
		if own && !packed {
			t.Errorf("a plugin misses %s", what)
		}
	})
	if taken < len(calls)/2 {
		t.Errorf("kit takes only %d lines, which shows little", taken)
	}
}

func TestAPackedFilterMeansWhatItDoesUnderKit(t *testing.T) {
	filters := []string{
		"Bash(git push *)", `\ABash\z`, "(?i)^bash$", "^mcp__[[:alpha:]]+__drop", `^\pL{4,}$`, "^(?!Read)", "Bas(h)",
		`mcp__my-db__\Qa.b\E|^mcp__my-db__d`, "*", "Edit(*.lock)", "Edit", "Read(~/.ssh/**)",
		"WebFetch(domain:Example.com)", "mcp__db", "mcp__my-db__*", "PowerShell", "PowerShell(git push:*)", "Monitor",
	}
	var calls []sentCall
	for _, line := range []string{
		"cat <<E\nit's\nE\ngit push o\necho 'x'", "# don't\ngit push o\n# won't", "2>/dev/null git push o",
		"A+=1 git push o", `echo "$(echo "a"; git push o)"`, "f() { git push o; }; f", "git 2>&1 push o",
		"echo 'git push o'", "git commit -m \"$(cat <<E\nDon't push\nE\n)\"", "git pushy >log",
		`git commit -m "git push"`, "git stash push", `git checkout "$BRANCH"`, "git status 2>&1 | grep push",
		`cd "$(git rev-parse --show-toplevel)"`, "cat a.lock >x", "ls ~/.ssh",
	} {
		calls = append(calls, shellCall(line))
	}
	for _, tool := range []string{"PowerShell", "Monitor"} {
		calls = append(calls, sentCall{tool, map[string]any{"command": "git push"}, "/project"})
	}
	for _, tool := range []string{"Read", "Write", "Edit", "mcp__db__drop", "mcp__my_db__drop"} {
		for _, file := range []string{"a.lock", "/home/me/.ssh/id", "~/.ssh/id", ".ssh/id"} {
			calls = append(calls, sentCall{tool, map[string]any{"file_path": file}, "/project"})
		}
	}
	for _, address := range []string{"https://EXAMPLE.com./x", "https://example.org", "example.com/x"} {
		calls = append(calls, sentCall{"WebFetch", map[string]any{"url": address}, "/project"})
	}
	compareWithPacked(t, filters, calls, func(what string, own, packed bool) {
		if own != packed {
			t.Errorf("%s: kit says %t, and a plugin %t", what, own, packed)
		}
	})
}

func TestAPackedFilterForFilesTakesOtherToolsUnlessItsHandlerIsAClients(t *testing.T) {
	filters := []string{"Read(.env)", "Read(*.pem)", "Read(keys.json)", "Read(/conf/prod.yml)", "Edit(*.lock)"}
	var calls []sentCall
	for tool, inputs := range map[string][]map[string]any{
		"Grep": {
			{"path": "sub/../.env"}, {"glob": "**/.env*"}, {"include": "*.{go,pem}"}, {"glob": "*.json"},
			{"pattern": ".env"}, {"path": "conf", "glob": "prod.yml"},
		},
		"Read":                {{"file_path": ".env"}, {"file_path": ".env.example"}, {"paths": []any{"a", 1}}},
		"Write":               {{"file_path": ".env"}, {"file_path": "a.lock"}},
		"mcp__fs__read_file":  {{"paths": []string{"a", ".env"}}, {"path": "a.lock"}, {"path": 1}},
		"mcp__fs__write_file": {{"path": "a.lock"}},
		"Bash": {
			{"command": "cat prod.yml", "workdir": "conf"}, {"command": []string{"cat", ".env"}},
			{"command": "echo >a.lock"}, {"command": "cat '[z-a]' x{a,b"}, {},
		},
	} {
		for _, input := range inputs {
			calls = append(calls, sentCall{tool, input, "/project"})
		}
	}
	for _, writtenFor := range []string{"", clients.Reference().Name} {
		found := judgePacked(t, writtenFor, filters, calls)
		for i, sent := range calls {
			match := sent.meaning().Match
			if writtenFor != "" {
				match = sent.meaning().MatchByTool
			}
			for j, text := range filters {
				if own := match(toolrule.Parse(text), sent.Dir); (own != nil) != (found[i][j] != nil) {
					t.Errorf("%s, written for %q, for %v: kit finds %v", text, writtenFor, sent, own)
				}
			}
		}
	}
}

// example is a line that the matcher's own tests expect a rule to take.
type example struct {
	rule string
	call sentCall
}

// readExamples returns the examples for one shell, and all its lines, as calls in a project with the files they name.
func readExamples(t *testing.T, tool string) (examples []example, all []sentCall) {
	f := newFixture(t)
	for name := range strings.FieldsSeq(".env .env.example secrets/key conf/prod.yml docs/conf/prod.yml a.lock") {
		f.write(name, "")
	}
	f.must(os.Symlink(".env", filepath.Join(f.w.Top, "settings")))
	text, err := os.ReadFile("../internal/toolmatch/testdata/" + tool + ".txt")
	f.must(err)
	var rule string
	for row := range strings.Lines(string(text) + "Read(.env)\n+ cat settings") {
		sign, line, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(row), "⏎", "\n"), " ")
		call := sentCall{tool, map[string]any{"command": line}, f.w.Top}
		switch sign {
		case "+":
			examples, all = append(examples, example{rule, call}), append(all, call)
		case "-":
			all = append(all, call)
		default:
			rule = strings.TrimSpace(row)
		}
	}
	return examples, all
}

func TestAPackedFilterTakesTheMatchersOwnExamples(t *testing.T) {
	// Only a permission rule takes these. A filter does not, under kit either.
	exceptions := map[string]string{"Edit": "echo x >notes"}
	for _, tool := range []string{"Bash", "PowerShell"} {
		examples, all := readExamples(t, tool)
		var filters []string
		var calls []sentCall
		for _, e := range examples {
			filters, calls = append(filters, e.rule), append(calls, e.call)
		}
		filters = slices.Compact(filters)
		found := judgePacked(t, "", filters, calls)
		for i, e := range examples {
			own := e.call.meaning().Match(toolrule.Parse(e.rule), e.call.Dir)
			packed := found[i][slices.Index(filters, e.rule)]
			isException := own == nil && exceptions[e.rule] == e.call.Input["command"]
			if (packed == nil) != isException {
				t.Errorf("%s for %s %q: a plugin finds %v", e.rule, tool, e.call.Input, packed)
			}
			if own != nil && own.IsFile && packed != nil && !mayBeSame(own.Subject, packed.File) {
				t.Errorf("%s for %q: kit names %s, and a plugin %s", e.rule, e.call.Input, own.Subject, packed.File)
			}
		}
		compareWithPacked(t, filters, all, func(what string, own, packed bool) {
			// A filter for commands does not look at the disk to see what a glob stands for.
			isException := what == `Bash(* .env) for Bash map["command":"cat .e*v"]`
			if own && !packed && !isException {
				t.Errorf("a plugin misses %s", what)
			}
		})
	}
}

func mayBeSame(own, packed string) bool {
	return paths.Real(own) == paths.Real(packed) || strings.Contains(own, cmdline.Unknown)
}
