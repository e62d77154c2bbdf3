package conformance_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/sdk"
)

// qwen is an adapter for Qwen Code as its documents suggest it. With no field set, it gives an agent limited to
// Bash(git *) an empty list, which Qwen takes for all tools, and leaves "!{…}" in a command for Qwen to run.
type qwen struct {
	name string
	// escape holds pairs of literal text and its replacement.
	escape []string
	// noTools is what an agent without tools gets: "" is an empty list.
	noTools string
	// loses is a loss that is reported of such an agent.
	loses                    string
	verbatim, emptyMeansNone bool
	widens                   bool

	// want has words of each failure that the checks must report. With none, the adapter conforms.
	want []string
}

const (
	emptyList = `tool-limits: an agent limited to the tools [] gets an empty list`
	noList    = `tool-limits: an agent limited to the tools [] gets no list`
	ownShell  = `"!{probe.txt}" in a command comes out as the adapter's own placeholder`
	omitted   = "(the key is left out)"
)

var (
	ownEscapes = []string{"!{", "! {", "@{", "@ {", "{{args}}", "{ {args}}", "!\x00", "! \x00", "@\x00", "@ \x00"}
	allEscapes = append([]string{"!`", "! `", "```!", "``` !"}, ownEscapes...)
)

var qwens = map[string]qwen{
	"as-first-written": {want: []string{emptyList, ownShell, `"@{probe.txt}"`, `"{{args}}"`, "\"!`probe.txt`\""}},

	"harmless-tool":      {escape: allEscapes, noTools: `["no_tools"]`},
	"empty-means-none":   {escape: allEscapes, emptyMeansNone: true},
	"loses-the-limit":    {escape: allEscapes, noTools: omitted, loses: "the limit on tools"},
	"loses-the-agent":    {escape: allEscapes, loses: sdk.WholeItem},
	"loses-one-tool":     {escape: allEscapes, loses: "the tool Bash", want: []string{emptyList}},
	"empty-text":         {escape: allEscapes, noTools: `""`, want: []string{emptyList}},
	"no-list":            {escape: allEscapes, noTools: omitted, want: []string{noList}},
	"no-list-yet-stated": {escape: allEscapes, noTools: omitted, emptyMeansNone: true, want: []string{noList}},
	"null-yet-stated":    {escape: allEscapes, noTools: "null", emptyMeansNone: true, want: []string{noList}},
	"widens-a-pattern":   {escape: allEscapes, emptyMeansNone: true, widens: true, want: []string{"gets all of Bash"}},

	"verbatim":          {emptyMeansNone: true, verbatim: true, escape: ownEscapes},
	"verbatim-and-live": {emptyMeansNone: true, verbatim: true, want: []string{ownShell}},
	"others-forms":      {emptyMeansNone: true, escape: ownEscapes, want: []string{"that some clients act on"}},

	"late-space": {emptyMeansNone: true, verbatim: true, escape: []string{"!{", "!{ "}, want: []string{ownShell}},
	"backslash":  {emptyMeansNone: true, verbatim: true, escape: []string{"!{", `\!{`}, want: []string{ownShell}},

	"sign-before-arguments": {
		emptyMeansNone: true, verbatim: true, escape: ownEscapes[:6], want: []string{`"!" before {{args}}`},
	},
}

func TestUnsafeOutputIsCaught(t *testing.T) {
	for name, variant := range qwens {
		t.Run(name, func(t *testing.T) {
			system.SkipMost(t, name)
			t.Parallel()
			report := run(t, name)
			got := failures(report)
			if report.Passed != (variant.want == nil) {
				t.Errorf("passed is %t:\n%s", report.Passed, got)
			}
			for _, want := range variant.want {
				if !strings.Contains(got, want) {
					t.Errorf("want %s, got:\n%s", want, got)
				}
			}
		})
	}
}

func (q qwen) Describe() sdk.Description {
	return sdk.Description{Name: q.name, Client: "Qwen Code", Version: "1", Support: []sdk.Support{
		{Kind: sdk.KindCommand, Verbatim: q.verbatim}, {Kind: sdk.KindAgent, EmptyMeansNone: q.emptyMeansNone},
	}}
}

func (q qwen) Project(req *sdk.Request, out *sdk.Output) error {
	for _, item := range req.Items() {
		if item.Kind != sdk.KindCommand && item.Kind != sdk.KindAgent {
			out.Lose(item, sdk.WholeItem, "this adapter has only commands and agents")
		}
	}
	for _, command := range req.Commands {
		text := fmt.Sprintf("---\ndescription: %q\n---\n%s", command.Description, q.prompt(command))
		out.Write(".qwen/commands/"+command.Name+".md", []byte(text), command.Item)
	}
	for _, agent := range req.Agents {
		text := fmt.Sprintf("---\ndescription: %q\n%s---\n%s", agent.Description, q.tools(out, agent), agent.Body)
		out.Write(".qwen/agents/"+agent.Name+".md", []byte(text), agent.Item)
	}
	return nil
}

func (q qwen) prompt(command sdk.Command) (text string) {
	for _, part := range command.Body {
		switch part.Kind {
		case sdk.PartText:
			// The added byte lets an escape see the end of the text, where a placeholder follows.
			escaped := part.Text + "\x00"
			for i := 0; i < len(q.escape); i += 2 {
				escaped = strings.ReplaceAll(escaped, q.escape[i], q.escape[i+1])
			}
			text += strings.TrimSuffix(escaped, "\x00")
		case sdk.PartShell:
			text += "!{" + part.Text + "}"
		case sdk.PartFile:
			text += "@{" + part.Text + "}"
		default:
			text += "{{args}}"
		}
	}
	return text
}

func (q qwen) tools(out *sdk.Output, agent sdk.Agent) string {
	if !agent.Restricted {
		return ""
	}
	names := map[string]string{"Read": "read_file", "Grep": "grep_search", "Bash": "run_shell_command"}
	if q.widens {
		names["Bash(git *)"] = names["Bash"]
	}
	tools := []string{}
	for _, tool := range agent.Tools {
		if names[tool] == "" {
			out.Lose(agent.Item, "the tool "+tool, "Qwen has no such tool")
		} else {
			tools = append(tools, names[tool])
		}
	}
	if len(tools) == 0 && q.loses != "" {
		out.Lose(agent.Item, q.loses, "Qwen has none of its tools")
	}
	list, _ := json.Marshal(tools)
	switch {
	case len(tools) > 0 || q.noTools == "":
		return "tools: " + string(list) + "\n"
	case q.noTools == omitted:
		return ""
	}
	return "tools: " + q.noTools + "\n"
}
