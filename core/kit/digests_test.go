package kit_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/plugins/sdk"
)

// A field that is added later is held to this too.
func TestConsentCoversEachFieldOfAHookButItsNames(t *testing.T) {
	uncovered := []string{"Servers", "Agents", "Skills", "Description"}
	accepted := kit.Process{Kind: sdk.KindHook}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[kit.Process]()) {
		changed := accepted
		value := reflect.ValueOf(&changed).Elem().FieldByIndex(field.Index)
		switch value.Kind() {
		case reflect.String:
			value.SetString("x")
		case reflect.Bool:
			value.SetBool(true)
		case reflect.Int:
			value.SetInt(1)
		case reflect.Slice:
			value.Set(reflect.MakeSlice(field.Type, 1, 1))
		default:
			value.Set(reflect.MakeMap(field.Type))
			value.SetMapIndex(reflect.ValueOf("x"), reflect.Zero(field.Type.Elem()))
		}
		action := changed.Action()
		stillCounts := slices.Contains(append(action.FormerDigests[:], action.Digest), accepted.Action().Digest)
		if stillCounts != slices.Contains(uncovered, field.Name) {
			t.Errorf("after a change of %s, consent still counts: %t", field.Name, stillCounts)
		}
	}
}
