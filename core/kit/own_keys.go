package kit

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/setting"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// OwnKeys returns the keys of the frontmatter that kit does not model, by the adapter that gets them.
// Any other client goes without them.
func (i *Item) OwnKeys() map[string][]string {
	var keys map[string][]string
	for _, f := range i.Doc.Fields {
		if !i.isOwnKey(f) {
			continue
		}
		if keys == nil {
			keys = map[string][]string{}
		}
		adapter := i.adapterFor(f.Key)
		keys[adapter] = append(keys[adapter], f.Key)
	}
	return keys
}

func (i *Item) isOwnKey(f content.Field) bool {
	if manifest.KindOf(i.Kind).Models(f.Key) || packaging.Describes(f.Key) || !i.Doc.Has(f.Key) {
		return false
	}
	if !f.IsMap() {
		return f.Key != "<<"
	}
	// In a kit with a manifest, a mapping may be the settings for any adapter, even one that is not installed here.
	isSettings := clients.Named(f.Key) != nil || !i.isConverted && !profile.RunsOrApproves(f.Key, f.JSON())
	return !isSettings && f.Key != "<<"
}

// adapterFor names the adapter whose settings have a key already, or else the one that the item is written for.
func (i *Item) adapterFor(key string) string {
	for _, f := range i.Doc.Fields {
		if f.HasKey(key) && clients.Named(f.Key) != nil {
			return f.Key
		}
	}
	return cmp.Or(i.Doc.String(manifest.WrittenFor), clients.Reference().Name)
}

// Settings returns the item's settings as adapters get them: a JSON object by adapter name.
// The user is not asked about a refused setting, so its value is taken out.
func (i *Item) Settings() map[string]string {
	settings := i.declaredSettings()
	for adapter, keys := range i.OwnKeys() {
		merged := map[string]json.RawMessage{}
		for _, key := range keys {
			merged[key] = json.RawMessage(i.Doc.Field(key).JSON())
			delete(settings, key)
		}
		// What the author has set for this very adapter wins, and there may be none.
		_ = json.Unmarshal([]byte(settings[adapter]), &merged)
		if settings == nil {
			settings = map[string]string{}
		}
		settings[adapter] = string(textcodec.PlainJSON(merged))
	}
	for adapter, object := range settings {
		settings[adapter] = setting.BlankRefused(adapter, object)
	}
	return settings
}

// Features lists the keys and variables of a skill on which only some clients act.
func (i *Item) Features() (features []string) {
	b := clients.Reference().Skills
	for _, key := range b.Features {
		// Every client lets a person start a skill, so only the opposite is a feature.
		isUsual := key == "user-invocable" && i.Doc.Bool(key) || key == "model" && i.Doc.String(key) == "inherit"
		if i.Doc.Has(key) && !isUsual {
			features = append(features, key)
		}
	}
	if !strings.Contains(i.Doc.Body, "${") {
		return features
	}
	for _, variable := range b.Variables {
		if strings.Contains(i.Doc.Body, variable) {
			features = append(features, variable)
		}
	}
	return features
}
