package pack

import (
	"encoding/json"
	"fmt"

	"github.com/tailscale/hujson"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// credits is what the manifest of a plugin says of where that comes from.
type credits struct {
	Author     author          `json:"author,omitzero"`
	License    json.RawMessage `json:"license,omitempty"`
	Homepage   json.RawMessage `json:"homepage,omitempty"`
	Repository json.RawMessage `json:"repository,omitempty"`
	Keywords   json.RawMessage `json:"keywords,omitempty"`
}

type author struct {
	Name  string `json:"name"`
	Email string `json:"email,omitempty"`
	URL   string `json:"url,omitempty"`
}

// UnmarshalJSON also takes a bare name.
func (a *author) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &a.Name)
	}
	type plain author
	return json.Unmarshal(data, (*plain)(a))
}

// readCredits takes them from the kit's first manifest for a client, if it was a plugin already.
func (p *plugin) readCredits() error {
	var names []string
	for _, c := range targets() {
		names = append(names, clients.Named(c.adapterName).Plugin.Manifest)
	}
	for _, name := range append(names, "plugin.json", clients.OtherPluginFolder+"/plugin.json") {
		if p.KitFiles[name] == nil {
			continue
		}
		// Standardize changes what it is given.
		data, err := hujson.Standardize([]byte(textcodec.Decode(string(p.KitFiles[name]))))
		if err == nil {
			err = json.Unmarshal(data, &p.credits)
		}
		if err != nil {
			return fmt.Errorf("cannot read the author and the licence in %s: %w", name, err)
		}
		break
	}
	return nil
}
