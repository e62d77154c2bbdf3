package packaging

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file makes sure that no key of a source goes unnoticed. A reader claims a key by having a field for it in the
// struct that it decodes into. Every other key is reported, unless it only describes the content to people.

// describingKeys change nothing that a client does. A catalogue shows them, or an editor uses them.
const describingKeys = `$comment $schema _comment author authors category compatibility displayName homepage icon
	interface keywords license logo metadata minClientVersions note owner publisher repository tags title version`

// Describes reports whether a key only describes its content to people.
func Describes(key string) bool { return slices.Contains(strings.Fields(describingKeys), key) }

// readFile decodes a JSON file of the source, and reports the keys that target has no field for.
func (r *reader) readFile(file string, target any) error {
	var data json.RawMessage
	if err := cmp.Or(readJSON(r.source, file, target), readJSON(r.source, file, &data)); err != nil {
		return err
	}
	r.skipUnknownKeys(file, "", data, target)
	return nil
}

// decode is readFile for a part of a file. within leads from the top of the file to that part, as "hooks.Stop" does.
func (r *reader) decode(file, within string, data json.RawMessage, target any) error {
	if err := json.Unmarshal(data, target); err != nil {
		return err
	}
	r.skipUnknownKeys(file, within, data, target)
	return nil
}

func (r *reader) skipUnknownKeys(file, within string, data json.RawMessage, target any) {
	for _, key := range unknownKeys(within, data, reflect.TypeOf(target)) {
		r.skipKey(file, key)
	}
}

func (r *reader) skipKey(file, key string) { r.leaveOut(unknownKey(r.source.Show(file), key)) }

func unknownKey(file, key string) diag.Diagnostic {
	return diag.Warnf("skipped the key %q: kit does not know it", key).In(file)
}

// unknownKeys lists, at any depth, the keys in some JSON that a type has no field for, each with the keys above it.
func unknownKeys(within string, data json.RawMessage, into reflect.Type) (unknown []string) {
	for into.Kind() == reflect.Pointer {
		into = into.Elem()
	}
	// What has another shape than its type has no members or elements here. Its reader reports that.
	switch {
	case into == reflect.TypeFor[json.RawMessage]():
		// Its reader decodes it later.
	case into.Kind() == reflect.Slice:
		elements, _ := textcodec.As[[]json.RawMessage](data)
		for _, element := range elements {
			unknown = append(unknown, unknownKeys(within, element, into.Elem())...)
		}
	case into.Kind() == reflect.Map:
		members, _ := textcodec.As[object](data)
		for key, value := range members {
			unknown = append(unknown, unknownKeys(keyWithin(within, key), value, into.Elem())...)
		}
	case into.Kind() == reflect.Struct:
		members, _ := textcodec.As[object](data)
		for key, value := range members {
			if field := fieldFor(into, key); field != nil {
				unknown = append(unknown, unknownKeys(keyWithin(within, key), value, field)...)
			} else if !Describes(key) {
				unknown = append(unknown, keyWithin(within, key))
			}
		}
	}
	slices.Sort(unknown)
	return slices.Compact(unknown)
}

func keyWithin(within, key string) string {
	if within == "" {
		return key
	}
	return within + "." + key
}

// fieldFor returns the type of the field into which package json decodes a key, or nil.
func fieldFor(structure reflect.Type, key string) reflect.Type {
	for _, field := range reflect.VisibleFields(structure) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.IsExported() && !field.Anonymous && name != "-" && strings.EqualFold(cmp.Or(name, field.Name), key) {
			return field.Type
		}
	}
	return nil
}

// otherKeys returns the members of an object that the struct T has no field for, and that do more than describe.
func otherKeys[T any](members object) object {
	others := maps.Clone(members)
	maps.DeleteFunc(others, func(key string, _ json.RawMessage) bool {
		return fieldFor(reflect.TypeFor[T](), key) != nil || Describes(key)
	})
	return others
}
