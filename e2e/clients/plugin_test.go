//go:build clients && unix

package clients

import (
	"strings"
	"testing"
)

func TestInstallPlugin(t *testing.T) {
	for _, client := range WithPlugins() {
		t.Run(client.Name, func(t *testing.T) {
			p := NewProjectFor(t, client)
			p.WithoutKit = true
			dir := p.Home + "/plugin"
			p.Write(dir+"/.claude-plugin/plugin.json", `{"name": "tiny", "version": "1.0.0"}`)
			p.Write(dir+"/.claude-plugin/marketplace.json",
				`{"name": "market", "owner": {"name": "Tiny"}, "plugins": [{"name": "tiny", "source": "./"}]}`)
			p.Write(dir+"/gemini-extension.json", `{"name": "tiny", "version": "1.0.0"}`)
			p.Write(dir+"/skills/greet/SKILL.md", "---\nname: greet\ndescription: Greets.\n---\nSay hello.\n")

			output := client.InstallPlugin(p, dir)
			session := client.Run(p, Prompt("Hello."))
			if !strings.Contains(strings.Join(session.Skills, " "), "greet") {
				t.Errorf("the plugin's skill is not among %q, after:\n%s", session.Skills, output)
			}
		})
	}
}
