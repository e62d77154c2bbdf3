//go:build unix

package hook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/kit/kit/core/internal/toolmatch"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/plugins/pack"
	"github.com/kit/kit/plugins/profile/packing"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// judge prints, for each call on its input, whether each packed handler takes it.
const judge = `
import { readFileSync } from "node:fs"
import { takes } from "./run/filters.mjs"
const { handlers } = JSON.parse(readFileSync("run/hooks.json")).clients["claude-code"].events.pre_tool
const judge = (input) => handlers.map((handler) => takes(handler, { input, names: [input.tool_name] }, input.cwd))
console.log(JSON.stringify(JSON.parse(readFileSync(0)).map(judge)))`

type sentCall struct {
	Tool  string            `json:"tool_name"`
	Input map[string]string `json:"tool_input"`
	Dir   string            `json:"cwd"`
}

func shellCall(line string) sentCall {
	return sentCall{"Bash", map[string]string{"command": line}, "/project"}
}

// compareWithPacked tells check what kit and a plugin make of each filter and call.
func compareWithPacked(t *testing.T, filters []string, calls []sentCall, check func(what string, own, packed bool)) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("a plugin's filters need Node.js")
	}
	request := &packing.Request{Folder: "kits/a"}
	request.Kits = []sdk.Kit{{ID: "a"}}
	for i, text := range filters {
		p := kit.Process{Kind: sdk.KindHook, Name: fmt.Sprintf("h%02d", i), Event: sdk.PreTool, Tools: []string{text}}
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
	var taken [][]bool
	f.must(json.Unmarshal(output, &taken))
	for i, sent := range calls {
		decoded := sdk.HookCall{Tool: sent.Tool, ToolInput: textcodec.PlainJSON(sent.Input), Dir: sent.Dir}
		call := toolmatch.New(decoded, toolmatch.Circumstances{Home: "/home/me"})
		for j, text := range filters {
			what := fmt.Sprintf("%s for %s %q", text, sent.Tool, sent.Input)
			check(what, call.Match(toolrule.Parse(text), sent.Dir) != nil, taken[i][j])
		}
	}
}

func TestAPackedFilterTakesEachLineThatKitsTakes(t *testing.T) {
	pieces := strings.Split("git push o,git push,git,push,gi,t,pu,sh,o,echo,A=1,A+=1,then,f(),function f,{,},"+
		`',",'a',"a",'',\,$,$',$x,${x},$(,$(a),(,),[,;,&&,|,#,don't,>,2>&1,2>/dev/null,<,<(,<<E,E,`+
		"`,`a`,\n,\\\n,\t,\r\n, ", ",")
	var calls []sentCall
	random := rand.New(rand.NewPCG(1, 2))
	for range 6000 {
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
		"WebFetch(domain:Example.com)",
	}
	var calls []sentCall
	for _, line := range []string{
		"cat <<E\nit's\nE\ngit push o\necho 'x'", "# don't\ngit push o\n# won't", "2>/dev/null git push o",
		"A+=1 git push o", `echo "$(echo "a"; git push o)"`, "f() { git push o; }; f", "git 2>&1 push o",
		"echo 'git push o'", "git commit -m \"$(cat <<E\nDon't push\nE\n)\"", "git pushy >log",
	} {
		calls = append(calls, shellCall(line))
	}
	for _, tool := range []string{"Read", "Write", "Edit", "mcp__db__drop", "mcp__my_db__drop"} {
		for _, file := range []string{"a.lock", "/home/me/.ssh/id", "~/.ssh/id", ".ssh/id"} {
			calls = append(calls, sentCall{tool, map[string]string{"file_path": file}, "/project"})
		}
	}
	for _, address := range []string{"https://EXAMPLE.com./x", "https://example.org", "example.com/x"} {
		calls = append(calls, sentCall{"WebFetch", map[string]string{"url": address}, "/project"})
	}
	compareWithPacked(t, filters, calls, func(what string, own, packed bool) {
		if own != packed {
			t.Errorf("%s: kit says %t, and a plugin %t", what, own, packed)
		}
	})
}
