//go:build clients && unix

package clients

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
)

// A plugin does the same through kit as when its own client has installed it.
func TestAPluginBehavesAsItDoesNatively(t *testing.T) {
	for _, client := range WithPlugins() {
		t.Run(client.Name, func(t *testing.T) {
			t.Parallel()
			native, plugin := withRichPlugin(t, client)
			native.WithoutKit = true
			client.InstallPlugin(native, plugin)
			want := observe(native, client, "rich:")

			throughKit, plugin := withRichPlugin(t, client)
			throughKit.Kit("install", plugin, "--adapter", client.Adapter)
			got := observe(throughKit, client, "")

			// Two runs in which nothing happens would be alike too.
			for _, sign := range []string{
				"skill rich-plan", "is told of rich-plan", "MARK-greeting", "MARK-denied", "MARK-server-denied",
				"db_query", `"name":"after"`, `"folder":`, "file allowed.txt",
			} {
				if !strings.Contains(want, sign) {
					t.Errorf("the native run shows no %s:\n%s", sign, want)
				}
			}
			if client != Copilot && !strings.Contains(want, "the command brings MARK-deploy-") {
				t.Errorf("the command did not run natively:\n%s", want)
			}
			if got != want {
				t.Errorf("%s", diff.Diff("native", []byte(want), "through kit", []byte(got)))
			}
		})
	}
}

// withRichPlugin returns an empty project, and the folder of a plugin in the client's own format.
func withRichPlugin(t *testing.T, client *Client) (*Project, string) {
	p := NewProjectFor(t, client)
	p.Env = append(p.Env, "RICH_TOKEN=secret")
	archive, err := txtar.ParseFile("testdata/native.txtar")
	check(t, err)
	plugin := p.Home + "/rich"
	for _, f := range archive.Files {
		if owner, name, _ := strings.Cut(f.Name, "/"); owner == "all" || owner == client.Name {
			p.Write(plugin+"/"+name, string(f.Data))
		}
	}
	return p, plugin
}

// observe holds two conversations, and returns a line for each thing that the plugin brought about.
// Some clients put a prefix before the names of a plugin's items.
func observe(p *Project, client *Client, prefix string) string {
	if client == Gemini {
		prefix = ""
	}
	steps := []Step{
		Shell("touch allowed.txt"), Shell("touch forbidden.txt"), Shell("ls missing.txt"), ServerTool("db_query"),
	}
	if client != Codex { // Its plugins have no agents.
		steps = append(steps, Delegate(prefix+"rich-aide", "Lend a hand."))
	}
	work := client.Run(p, Prompt("Begin.", steps...))
	lines := slices.Concat(
		labelled("hook", strings.Split(strings.TrimSpace(p.Read(p.Home+"/hooks.log")), "\n")),
		labelled("server", distinct(strings.Split(strings.TrimSpace(p.Read(p.Home+"/servers.log")), "\n"))),
		labelled("skill", ownNames(work.Skills)),
		labelled("command", ownNames(work.Commands)),
		labelled("agent", ownNames(work.Agents)),
		labelled("file", strings.Fields(p.Must("find", ".", "-maxdepth", "1", "-name", "*.txt", "-printf", "%f\n"))),
	)
	for _, request := range work.Requests {
		who := "the model"
		if request.Agent != "" {
			who = "the agent"
		}
		lines = append(lines, distinct(labelled(who+" reads", markers(request.Text)))...)
		lines = append(lines, labelled(who+" can call", withoutServerPrefixes(request.AllTools()))...)
	}
	// A name with an ending is that of a file, in a client's listing of the project.
	named := captures(work.Requests[0].Text, `\b(rich-[a-z]+)[^a-z.]`)
	lines = append(lines, labelled("the model is told of", named)...)
	// Copilot takes a command only over a protocol for editors, and loads no plugin there.
	if client != Copilot {
		// Gemini takes no command after a greeting, which it puts at the start of the prompt.
		p.Write(p.Home+"/no-greeting", "")
		command := client.Run(p, Prompt(client.Sigil+prefix+"rich-deploy now"))
		lines = append(lines, labelled("the command brings", markers(command.Text()))...)
	}
	// Codex lists a plugin's skills without their descriptions, and a project's with them.
	lines = slices.DeleteFunc(lines, func(line string) bool {
		return client == Codex && strings.HasSuffix(line, "MARK-plan-description")
	})
	return strings.Join(distinctButHooks(lines), "\n") + "\n"
}

func labelled(label string, texts []string) (lines []string) {
	for _, text := range texts {
		lines = append(lines, label+" "+text)
	}
	return lines
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// distinctButHooks sorts the lines, and keeps repeats only of hooks, since each must run as often as it does natively.
func distinctButHooks(lines []string) []string {
	return slices.CompactFunc(slices.Sorted(slices.Values(lines)), func(a, b string) bool {
		return a == b && !strings.HasPrefix(a, "hook ")
	})
}

// ownNames returns the plugin's items among all that a client lists, without the plugin's prefix.
func ownNames(listed []string) []string {
	return captures(strings.Join(listed, "\n"), `(?m)^(?:rich:)?(rich-.*)$`)
}

func markers(text string) []string { return captures(text, `(MARK-[\w${}.-]*\w)`) }

// withoutServerPrefixes gives the tools of the plugin's server the names that they have without a plugin.
func withoutServerPrefixes(tools []string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(tools, " "), "plugin_rich_", ""))
}
