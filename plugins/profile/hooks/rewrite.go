package hooks

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Object is a JSON object whose keys are not known beforehand, such as a tool's input.
type Object map[string]json.RawMessage

// ObjectOf returns the members of some JSON. What is no object has none.
func ObjectOf(data []byte) Object {
	var members Object
	_ = json.Unmarshal(data, &members) // It then stays nil.
	if members == nil {
		return Object{}
	}
	return members
}

// Text returns the value of a key, if that is a string.
func (o Object) Text(key string) (text string) {
	_ = json.Unmarshal(o[key], &text) // Any other value leaves it empty.
	return text
}

// Set gives a key a value.
func (o Object) Set(key string, value any) { o[key] = textcodec.PlainJSON(value) }

// Equal reports whether two objects have the same values, however those are spelled.
func (o Object) Equal(other Object) bool { return maps.EqualFunc(o, other, sameValue) }

func sameValue(a, b json.RawMessage) bool {
	var first, second any
	_ = json.Unmarshal(a, &first) // A missing value counts as null.
	_ = json.Unmarshal(b, &second)
	return reflect.DeepEqual(first, second)
}

func addedKeys(sent, translated []byte) []string {
	own := ObjectOf(sent)
	keys := slices.Sorted(maps.Keys(ObjectOf(translated)))
	return slices.DeleteFunc(keys, func(key string) bool { return own[key] != nil })
}

// RefuseRewrite turns a verdict that changes a call into one that refuses it, since the handler did not want the call
// to run as it is. The model is shown the input that it may use.
func RefuseRewrite(verdict sdk.Verdict) sdk.Verdict {
	const notice = "kit: a hook answered with an updatedInput that this client cannot apply, so the call is refused."
	const reason = "A hook wants this call changed, which cannot be done for you. Make the call again with this input: "
	return sdk.Verdict{
		Block: true, Reason: reason + verdict.UpdatedInput,
		Context: verdict.Context, Notice: Join(verdict.Notice, notice),
	}
}

// WithOwnKeys puts a verdict's changed input into the client's keys, or refuses the call if those cannot say the same.
func WithOwnKeys(p *profile.Profile, call sdk.HookCall, verdict sdk.Verdict) sdk.Verdict {
	if verdict.UpdatedInput == "" || verdict.Block {
		return verdict
	}
	input, fits := ownInput(p, call, ObjectOf([]byte(verdict.UpdatedInput)))
	if !fits || p.Hooks.Rewrite == "" {
		return RefuseRewrite(verdict)
	}
	verdict.UpdatedInput = string(textcodec.PlainJSON(input))
	return verdict
}

func ownInput(p *profile.Profile, call sdk.HookCall, updated Object) (input Object, fits bool) {
	shown := ObjectOf(call.ToolInput)
	sent := maps.Clone(shown)
	maps.DeleteFunc(sent, func(key string, _ json.RawMessage) bool { return slices.Contains(call.AddedKeys, key) })
	// A client that merges cannot drop a key. For a server's tool, to drop one may be the handler's whole purpose.
	needsAllKeys := p.Hooks.Rewrite == profile.RewriteMerged && strings.HasPrefix(call.Tool, "mcp__")
	for _, key := range call.AddedKeys {
		own := ownKey(p, key, sent)
		isChanged := updated[key] != nil && !sameValue(updated[key], shown[key])
		switch {
		case own == "" && isChanged:
			return nil, false
		case own == "":
			// The key was worked out from others, such as a patch, so only a change of those counts.
			needsAllKeys = true
		case isChanged || updated[own] == nil && updated[key] != nil:
			updated[own] = updated[key]
		}
		delete(updated, key)
	}
	keys := slices.Sorted(maps.Keys(sent))
	isDropped := func(key string) bool { return updated[key] == nil }
	if needsAllKeys && slices.ContainsFunc(keys, isDropped) {
		return nil, false
	}
	// A patch has no place for a text that the handler puts beside it.
	_, isPatch := shown["file_paths"]
	return updated, !isPatch || len(sent) > 0 && len(updated) == len(sent)
}

// ownKey returns the key of the client's input from which one of Claude Code's was copied, or "".
func ownKey(p *profile.Profile, key string, sent Object) string {
	candidates := profile.Texts(p.Hooks.ToolFields.Get(key))
	for _, pair := range fileKeys {
		if pair.Claude == key {
			candidates = append(candidates, pair.Native)
		}
	}
	for _, candidate := range candidates {
		if sent[candidate] != nil {
			return candidate
		}
	}
	return ""
}
