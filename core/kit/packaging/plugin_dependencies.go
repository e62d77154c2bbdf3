package packaging

import (
	"encoding/json"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file reads the plugins that a plugin depends on.

// dependencyJSON is another plugin that this one needs. It may be written as just its name.
type dependencyJSON struct{ Name, Version, Marketplace string }

// UnmarshalJSON implements [json.Unmarshaler].
func (d *dependencyJSON) UnmarshalJSON(data []byte) error {
	if name, isText := textcodec.As[string](data); isText {
		d.Name, d.Marketplace, _ = strings.Cut(name, "@")
		return nil
	}
	type plain dependencyJSON
	return json.Unmarshal(data, (*plain)(d))
}

func (r *reader) readDependencies(file string, dependencies []dependencyJSON) {
	for _, d := range dependencies {
		id := ID(d.Name)
		if id == "" {
			r.skip("a dependency", file, diag.Errorf("it has no name"))
			continue
		}
		reason := "The plugin depends on the plugin " + d.Name + "."
		if d.Marketplace != "" {
			reason = "The plugin depends on the plugin " + d.Name + " of the marketplace " + d.Marketplace + "."
		}
		if _, err := version.Range(d.Version); d.Version != "" && err != nil {
			r.skip("the version of "+d.Name, file, diag.Errorf("%q is not a range of versions", d.Version))
			d.Version = ""
		}
		r.addDependency(id, attribute{"reason", quote(reason)}, attribute{"version", quote(d.Version)})
	}
}

func (r *reader) addDependency(id string, attributes ...attribute) {
	if key := "dependency." + id; id != r.id && !r.taken[key] {
		r.taken[key] = true
		r.blocks = append(r.blocks, block("dependency "+quote(id), attributes...))
	}
}
