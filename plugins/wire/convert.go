package wire

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
)

// To converts one of the SDK's values to its message, or a message to its
// value. Fields are paired by name, so a new field needs only its line in the
// .proto file; To panics if that is missing. Bytes and lists of strings are
// shared, not copied, and what is empty becomes nil.
func To[T any](from any) T {
	var to T
	dst, src := reflect.ValueOf(&to).Elem(), reflect.ValueOf(from)
	types := [2]reflect.Type{dst.Type(), src.Type()}
	convert, ok := converters.Load(types)
	if !ok {
		convert, _ = converters.LoadOrStore(types, between(dst.Type(), src.Type()))
	}
	convert.(converter)(dst, src)
	return to
}

type converter func(dst, src reflect.Value)

var converters sync.Map

func between(dst, src reflect.Type) converter {
	switch {
	case dst == src:
		return reflect.Value.Set
	case src.Kind() == reflect.Pointer:
		convert := between(dst, src.Elem())
		return func(d, s reflect.Value) {
			if !s.IsNil() {
				convert(d, s.Elem())
			}
		}
	case dst.Kind() == reflect.Pointer:
		convert := between(dst.Elem(), src)
		return func(d, s reflect.Value) {
			d.Set(reflect.New(dst.Elem()))
			convert(d.Elem(), s)
		}
	case dst.Kind() == reflect.Struct && src.Kind() == reflect.Struct:
		return betweenStructs(dst, src)
	// Protobuf has no list of lists, so a message of one field stands for the inner one.
	case dst.Kind() == reflect.Struct && src.Kind() == reflect.Slice:
		field := exported(dst)[0]
		convert := between(field.Type, src)
		return func(d, s reflect.Value) { convert(d.Field(field.Index[0]), s) }
	case dst.Kind() == reflect.Slice && src.Kind() == reflect.Struct:
		field := exported(src)[0]
		convert := between(dst, field.Type)
		return func(d, s reflect.Value) { convert(d, s.Field(field.Index[0])) }
	case dst.Kind() == reflect.Slice && src.Kind() == reflect.Slice:
		return betweenSlices(dst, src)
	case dst.Kind() == reflect.Map && src.Kind() == reflect.Map:
		return betweenMaps(dst, src)
	case dst.Kind() == reflect.String && src.Kind() == reflect.String:
		return func(d, s reflect.Value) { d.SetString(s.String()) }
	case reflect.Zero(dst).CanInt() && reflect.Zero(src).CanInt():
		return func(d, s reflect.Value) { d.SetInt(s.Int()) }
	}
	panic(fmt.Sprintf("wire: %s cannot carry %s", dst, src))
}

func betweenStructs(dst, src reflect.Type) converter {
	type pair struct {
		dst, src int
		convert  converter
	}
	targets := map[string]reflect.StructField{}
	for _, field := range exported(dst) {
		targets[strings.ToLower(field.Name)] = field
	}
	var pairs []pair
	for _, from := range exported(src) {
		to, ok := targets[strings.ToLower(from.Name)]
		if !ok {
			panic(fmt.Sprintf("wire: %s lacks the field %s of %s", dst, from.Name, src))
		}
		pairs = append(pairs, pair{dst: to.Index[0], src: from.Index[0], convert: between(to.Type, from.Type)})
	}
	return func(d, s reflect.Value) {
		for _, p := range pairs {
			p.convert(d.Field(p.dst), s.Field(p.src))
		}
	}
}

func betweenSlices(dst, src reflect.Type) converter {
	convert := between(dst.Elem(), src.Elem())
	return func(d, s reflect.Value) {
		d.Grow(s.Len())
		d.SetLen(s.Len())
		for i := range s.Len() {
			convert(d.Index(i), s.Index(i))
		}
	}
}

func betweenMaps(dst, src reflect.Type) converter {
	convert := between(dst.Elem(), src.Elem())
	return func(d, s reflect.Value) {
		if s.Len() == 0 {
			return
		}
		d.Set(reflect.MakeMapWithSize(dst, s.Len()))
		for key, value := range s.Seq2() {
			element := reflect.New(dst.Elem()).Elem()
			convert(element, value)
			d.SetMapIndex(key.Convert(dst.Key()), element)
		}
	}
}

func exported(t reflect.Type) []reflect.StructField {
	var fields []reflect.StructField
	for field := range t.Fields() {
		if field.IsExported() {
			fields = append(fields, field)
		}
	}
	return fields
}
