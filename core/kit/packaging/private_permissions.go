package packaging

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file keeps secrets out of the files of rules in an installed copy, and keeps the rules where settings go.

// withoutSecretRules takes the rules that hold a secret out of settings. It leaves out any other file that has one,
// since kit does not write the syntax of those.
func withoutSecretRules(files *tree.Tree, places []*permissionPlace) *tree.Tree {
	notes := files.LeftOut
	for _, at := range places {
		for _, name := range at.filesIn(files) {
			if !slices.ContainsFunc(newReader(files).permissionsIn(at, name), (*permission).holdsSecret) {
				continue
			}
			if text := settingsWithoutSecretRules(files, at); text != nil {
				files = files.With(files.File(name).WithContent(text))
				notes.Add(diag.Warnf("skipped a rule: %s", secretRule).In(files.Show(name)))
				continue
			}
			files = files.Without(func(f *tree.File) bool { return f.Path == name })
			notes.Add(diag.Warnf("left out: one of these rules looks as if it holds a secret").In(files.Show(name)).
				WithFix("Remove that rule, or run `kit import`, which takes the others."))
		}
	}
	files.LeftOut = notes
	return files
}

// settingsWithoutSecretRules returns the new text of a file of settings, or nil.
func settingsWithoutSecretRules(files *tree.Tree, at *permissionPlace) []byte {
	if !at.isInSettings() || len(at.Key) != 1 {
		return nil
	}
	top, _ := readObject(files, at.path) // Its rules have just been read.
	top[at.Key[0]] = withoutSecretTexts(top[at.Key[0]])
	text, _ := encodeObject(at.path, top)
	return text
}

// withoutSecretTexts takes such elements and keys out of some JSON, and keeps the order of the rest.
func withoutSecretTexts(value json.RawMessage) json.RawMessage {
	if members, isObject := membersOf(value); isObject {
		var kept [][]byte
		for _, m := range members {
			if !isSecretRule(m.key) {
				kept = append(kept, slices.Concat(textcodec.PlainJSON(m.key), []byte(":"), withoutSecretTexts(m.value)))
			}
		}
		return slices.Concat([]byte("{"), bytes.Join(kept, []byte(",")), []byte("}"))
	}
	if elements, isList := textcodec.As[[]json.RawMessage](value); isList {
		return textcodec.PlainJSON(slices.DeleteFunc(elements, func(element json.RawMessage) bool {
			text, _ := textcodec.As[string](element)
			return isSecretRule(text)
		}))
	}
	return value
}

// onlyPermissions returns a project's settings with nothing but their permission rules. The places may be nil.
func (ps *Places) onlyPermissions(name string, top object) object {
	if ps == nil {
		return object{}
	}
	at := permissionPlaceOf(ps.permissions, name)
	if at == nil || !at.isInSettings() || len(at.Key) == 0 || top.at(at.Key...) == nil {
		return object{}
	}
	return object{at.Key[0]: nested(at.Key[1:], top.at(at.Key...))}
}

// rulesAlone returns a file with nothing but its permission rules, or nil if it has none.
func (s *sieve) rulesAlone(name string) *tree.File {
	if at := permissionPlaceOf(s.places.permissions, name); at != nil && !at.isInSettings() {
		return s.files.File(name)
	}
	top, _ := readObject(s.files, name) // What cannot be read has no rules.
	rules := s.places.onlyPermissions(name, top)
	text, err := encodeObject(name, rules)
	if len(rules) == 0 || err != nil {
		return nil
	}
	if len(top) == 1 {
		return s.files.File(name)
	}
	return s.files.File(name).WithContent(text)
}
