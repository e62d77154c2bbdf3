package bundle

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/kit/kit/plugins/sdk"
)

// OwnKeys are the keys of an item that kit does not model, and that only one client gets.
type OwnKeys struct {
	Item    sdk.Item
	Adapter string
	Keys    []string
}

// noteServerSettings notes a server's settings, since they often say how to sign in to it.
func (b *builder) noteServerSettings(server sdk.Item) {
	for _, adapter := range slices.Sorted(maps.Keys(server.Settings)) {
		var settings map[string]json.RawMessage
		_ = json.Unmarshal([]byte(server.Settings[adapter]), &settings) // The manifest has checked it.
		b.OwnKeys = append(b.OwnKeys, OwnKeys{server, adapter, slices.Sorted(maps.Keys(settings))})
	}
}

func (b *builder) noteOwnKeys(item sdk.Item, byAdapter map[string][]string) {
	for _, adapter := range slices.Sorted(maps.Keys(byAdapter)) {
		b.OwnKeys = append(b.OwnKeys, OwnKeys{item, adapter, byAdapter[adapter]})
	}
}
