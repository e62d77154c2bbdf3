package packaging

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file reads a package of the tool apm, which has its items in .apm.

const (
	apmManifest = "apm.yml"
	apmFolder   = ".apm"
)

type apmJSON struct {
	Name, Description string
	Version           text
	Dependencies      struct {
		APM []json.RawMessage
		MCP []json.RawMessage
	}
	// These say how apm builds and publishes the package, and what only its own developers need.
	Type, Target, Targets, Includes, Compilation, DevDependencies, Marketplace json.RawMessage
}

// isAPMPackage is false for a project that only uses apm, and so has a manifest and no items of its own.
func isAPMPackage(files *tree.Tree) bool {
	return files.File(apmManifest) != nil && len(files.Under(apmFolder)) > 0
}

func (r *reader) apmPackage() error {
	top, err := readObject(r.source, apmManifest)
	if err != nil {
		return err
	}
	var m apmJSON
	if err := r.decode(apmManifest, "", top.at(), &m); err != nil {
		return diag.Errorf("this is not the manifest of a package: %v", wrongType(err)).In(r.source.Show(apmManifest)).
			WithFix("Correct the file.")
	}
	r.identify(m.Name, string(m.Version), m.Description)
	if skillFileIn(r.source, ".") != "" && !exists(r.source, apmFolder+"/skills") {
		r.findSkills(".")
	}
	r.findSkills(apmFolder + "/skills")
	for _, place := range []struct {
		kind    sdk.Kind
		folders []string
	}{
		{sdk.KindCommand, []string{"prompts", "commands"}},
		{sdk.KindAgent, []string{"agents", "chatmodes"}},
		{sdk.KindRule, []string{"instructions"}},
	} {
		for _, folder := range place.folders {
			r.findFiles(place.kind, apmFolder+"/"+folder)
		}
	}
	r.findUsual()
	for _, f := range r.source.Under(apmFolder + "/hooks") {
		if path.Ext(f.Path) == ".json" {
			r.pluginHookFile(nil, f.Path)
		}
	}
	for _, listed := range m.Dependencies.APM {
		r.apmDependency(listed)
	}
	for _, listed := range m.Dependencies.MCP {
		r.apmServer(listed)
	}
	r.findProcesses()
	r.accountForAPMFolder()
	return nil
}

// apmDependency names a package that this one needs. A kit's id cannot be told from an address, so it is not fetched.
func (r *reader) apmDependency(listed json.RawMessage) {
	address, isText := textcodec.As[string](listed)
	if !isText {
		described, _ := textcodec.As[struct{ Git, Path string }](listed) // Any other form is shown as it is written.
		address = cmp.Or(strings.Trim(described.Git+"//"+described.Path, "/"), string(listed))
	}
	r.leaveOut(diag.Warnf("skipped the dependency %s", address).In(r.source.Show(apmManifest)).
		WithFix("Install it with `kit install`."))
}

// apmServer takes a server that the manifest defines. One that it only names is in a registry.
func (r *reader) apmServer(listed json.RawMessage) {
	entry, _ := textcodec.As[object](listed)
	name, isOnlyName := textcodec.As[string](listed)
	if !isOnlyName {
		name, _ = textcodec.As[string](entry["name"]) // A server without a name is called "server".
	}
	if entry["command"] == nil && entry["url"] == nil {
		r.skip(fmt.Sprintf("MCP server %q", name), apmManifest,
			diag.Errorf("kit does not look servers up in a registry"))
		return
	}
	entry["type"] = entry["transport"]
	for _, key := range []string{"name", "registry", "transport"} {
		delete(entry, key)
	}
	r.servers(apmManifest, textcodec.PlainJSON(map[string]object{name: entry}))
}

// accountForAPMFolder passes over the files of hooks and of context, which stay where the items find them.
func (r *reader) accountForAPMFolder() {
	for _, it := range r.items {
		r.claimFile(it.place())
	}
	for _, folder := range []string{"hooks", "context", "memory"} {
		r.claimFile(apmFolder + "/" + folder)
	}
	for _, f := range r.source.Under(apmFolder) {
		if !isAside(f.Path) && (path.Ext(f.Path) == ".md" || IsData(f.Path)) {
			r.skipUnclaimed(f.Path, "kit cannot make an item of this")
		}
	}
}
