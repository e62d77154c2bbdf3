// Package pack makes one folder that several clients install as a plugin of their own.
//
// Each client has a manifest, and that names the client's own folder under "clients". The client's adapter fills
// that folder as it would a project. The scripts under "run" do what kit itself does for hooks and servers.
package pack

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/packing"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// plugin is the folder that is being made.
type plugin struct {
	*packing.Request
	name  string
	kit   sdk.Kit
	files map[string]sdk.File
	// processes holds the hooks and servers by their items' ids.
	processes map[string]*process
	runner    runnerSettings
	credits   credits
	faults    []error
}

// job is the work for one client.
type job struct {
	*plugin
	client
	// profile has the plugin's folders in place of a project's.
	profile *profile.Profile
	adapter *projector.Adapter
	// report takes the losses.
	report *sdk.Output
	// rules is the text of the rules, for a client whose plugins have no file for each.
	rules string
	// servers holds the client's entry for each server.
	servers profile.Object
}

// Pack is a [packing.Packer].
func Pack(req *packing.Request) (*packing.Result, error) {
	// A kit's id may end in a hyphen or have two in a row, which some clients refuse.
	words := strings.FieldsFunc(req.Kits[0].ID, func(c rune) bool { return c == '-' })
	p := &plugin{Request: req, name: strings.Join(words, "-"), kit: req.Kits[0], files: map[string]sdk.File{}}
	if err := p.readProcesses(); err != nil {
		return nil, err
	}
	if err := p.readCredits(); err != nil {
		return nil, err
	}
	result := &packing.Result{Name: p.name, Loaded: p.loaded()}
	for _, c := range targets() {
		j := &job{plugin: p, client: c, profile: c.movedProfile(p.name), report: sdk.NewOutput()}
		j.adapter = builtin.Projector(j.profile)
		if err := errors.Join(j.project(), j.writePermissions()); err != nil {
			return nil, fmt.Errorf("packing for %s: %w", j.profile.Client, err)
		}
		j.writeHooks()
		j.writeManifest()
		report, _ := j.report.Result() // It has only losses.
		result.Clients = append(result.Clients,
			packing.Client{Adapter: c.adapterName, Name: j.profile.Client, Losses: report.Losses})
	}
	p.writeRunner()
	p.keepLineEnds()
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		result.Files = append(result.Files, p.files[name])
	}
	return result, errors.Join(p.faults...)
}

// loaded has globs of what the clients, and kit, take from a plugin without its manifests naming each file.
func (p *plugin) loaded() []string {
	return []string{
		sharedSkills + "/**/" + skillFile, "{agents,commands,output-styles,policies}/**/*.{md,toml}",
		"clients/**/*.{md,mdc}", p.Folder + "/**/*.{md,hcl,tmpl}",
		"hooks/hooks.json", ".mcp.json", ".lsp.json", "GEMINI.md",
	}
}

// keepLineEnds tells git to leave the files as they are, since sh cannot run a script with CRLF. Each folder gets
// a file of its own: that outweighs one at the top, which is the author's to write.
func (p *plugin) keepLineEnds() {
	for _, name := range append(slices.Collect(maps.Keys(p.files)), p.Folder) {
		folder, _, isInFolder := strings.Cut(name, "/")
		if isInFolder && !strings.HasPrefix(folder, ".") {
			p.write(folder+"/.gitattributes", "* -text\n")
		}
	}
}

func (p *plugin) write(name, text string) { p.files[name] = sdk.File{Path: name, Data: []byte(text)} }

func (p *plugin) writeJSON(name string, value any) {
	data, err := textcodec.IndentedJSON(value)
	p.faults = append(p.faults, err)
	p.write(name, string(data))
}

// filesUnder lists the files that a folder has so far.
func (p *plugin) filesUnder(folder string) []string {
	isElsewhere := func(name string) bool { return !strings.HasPrefix(name, folder+"/") }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.files)), isElsewhere)
}

func braced(variable string) string { return "${" + variable + "}" }
