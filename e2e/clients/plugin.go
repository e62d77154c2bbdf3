//go:build clients && unix

package clients

import (
	"encoding/json"
	"path/filepath"
	"slices"

	profiles "github.com/kit/kit/plugins/clients"
)

// WithPlugins returns the clients in which [Client.InstallPlugin] can install a plugin.
func WithPlugins() []*Client { return []*Client{Claude, Codex, Copilot, Gemini} }

// InstallPlugin installs the plugin in a folder for the project's user, with the client's own commands, and returns
// what they printed. Gemini takes the folder as an extension. The others take each plugin of its marketplace file.
func (c *Client) InstallPlugin(p *Project, dir string) string {
	p.t.Helper()
	dir = p.resolve(dir)
	if c.Name == "gemini" {
		return installExtension(p, dir)
	}
	verb := "install"
	if c.Name == "codex" {
		verb = "add"
	}
	market := c.readMarketplace(p, dir)
	output := p.Must(c.Name, "plugin", "marketplace", "add", dir)
	for _, plugin := range market.Plugins {
		output += p.Must(c.Name, "plugin", verb, plugin.Name+"@"+market.Name)
	}
	return output
}

type marketplace struct {
	Name    string
	Plugins []struct{ Name string }
}

// readMarketplace reads the client's own marketplace file, or else that of Claude Code, which all three take.
func (c *Client) readMarketplace(p *Project, dir string) (market marketplace) {
	p.t.Helper()
	files := slices.Compact([]string{c.profile().Plugin.Marketplace, profiles.Reference().Plugin.Marketplace})
	for _, file := range files {
		if text := p.Read(filepath.Join(dir, file)); text != "" {
			check(p.t, json.Unmarshal([]byte(text), &market))
			return market
		}
	}
	p.t.Fatalf("%s has none of the marketplace files %q", dir, files)
	return market
}

// installExtension first trusts the extension's folder, as a person does when Gemini asks.
func installExtension(p *Project, dir string) string {
	p.t.Helper()
	file := p.Home + "/.gemini/trustedFolders.json"
	var trusted map[string]string
	check(p.t, json.Unmarshal([]byte(p.Read(file)), &trusted))
	trusted[dir] = "TRUST_FOLDER"
	p.Write(file, encode(trusted))
	return p.Must("gemini", "extensions", "install", dir, "--consent")
}
