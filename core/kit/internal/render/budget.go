package render

import (
	"errors"
	"reflect"
	"strings"
	"text/template"

	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/search"
)

const (
	// maxWork is counted in the bytes that a template makes. Each step or call counts as stepCost bytes.
	maxWork  = 128 << 20
	stepCost = 256
	nodeSize = 8
)

var (
	errTooLarge = errors.New("too large")
	errTooDeep  = errors.New("too deep")
	errTooLong  = errors.New("the template does too much work: the limit is 500,000 steps, or 128 MiB of values")
)

// budget stops a template that runs or allocates without bound. Its checks
// panic, which text/template turns into the error of the call.
type budget struct {
	work float64
	// calls counts the templates that are being called.
	calls int
}

func (b *budget) call(step int) string {
	b.calls += step
	if b.calls > limit.Nesting {
		panic(errTooDeep)
	}
	return ""
}

func (b *budget) spend(work float64) {
	b.work += work
	if b.work > maxWork {
		panic(errTooLong)
	}
}

func (b *budget) functions() template.FuncMap {
	step := func() string {
		b.spend(stepCost)
		return ""
	}
	metered := template.FuncMap{stepFunction: step, callFunction: b.call}
	for name, function := range allowed() {
		f := reflect.ValueOf(function)
		call := f.Call
		if f.Type().IsVariadic() {
			call = f.CallSlice
		}
		metered[name] = reflect.MakeFunc(f.Type(), func(args []reflect.Value) []reflect.Value {
			checkSize(foreseenSize(name, args))
			b.spend(foreseenWork(name, args))
			b.payForSearch(name, args)
			results := call(args)
			size := sizeOf(results[0])
			checkSize(size)
			b.spend(stepCost + size)
			return results
		}).Interface()
	}
	return metered
}

// payForSearch pays for the work of a function whose first arguments are a regular expression and a text.
func (b *budget) payForSearch(name string, args []reflect.Value) {
	var goal search.Goal
	switch name {
	case "regexMatch":
		goal = search.Any
	case "regexFind":
		goal = search.First
	case "regexReplaceAll":
		goal = search.All
	default:
		return
	}
	b.spend(float64(search.Cost(args[0].String(), args[1].String(), goal, int64(maxWork-b.work))))
}

func checkSize(size float64) {
	if size > float64(limit.TemplateOutput.Bytes) {
		panic(errTooLarge)
	}
}

// foreseenWork is what a call costs beside its result: reading its arguments, and comparing each element with each.
func foreseenWork(name string, args []reflect.Value) (work float64) {
	if len(args) == 0 || name == "get" || name == "hasKey" || name == "dig" {
		return 0
	}
	for _, arg := range args {
		work += sizeOf(arg)
	}
	if list := args[len(args)-1]; name == "uniq" || name == "without" {
		if list.Kind() == reflect.Interface {
			list = list.Elem()
		}
		if list.Kind() == reflect.Slice {
			work *= float64(1 + list.Len())
		}
	}
	return work
}

// foreseenSize bounds the result of the functions that can make far more than they are given.
func foreseenSize(name string, args []reflect.Value) float64 {
	count := func(in reflect.Value, of string) float64 { return float64(strings.Count(in.String(), of)) }
	switch name {
	case "repeat":
		return float64(args[0].Int()) * sizeOf(args[1])
	case "until":
		return max(float64(args[0].Int()), -float64(args[0].Int())) * nodeSize
	case "indent", "nindent":
		return float64(args[0].Int()) * (1 + count(args[1], "\n"))
	case "replace":
		return count(args[2], args[0].String()) * sizeOf(args[1])
	case "regexReplaceAll":
		return sizeOf(args[1]) * sizeOf(args[2]) / nodeSize
	case "splitList":
		return count(args[1], args[0].String()) * nodeSize
	case "join":
		if list := args[1].Elem(); list.Kind() == reflect.Slice {
			return float64(list.Len()) * sizeOf(args[0])
		}
	case "printf":
		return count(args[0], "[")*sizeOf(args[1]) + sizeOf(args[1]) + limit.Padding(args[0].String())
	case "cat", "concat", "print", "println", "quote", "squote", "html", "js", "urlquery":
		return sizeOf(args[0])
	}
	return 0
}

// sizeOf estimates the bytes of a value when printed. It gives up past the
// limit, because lists that share their elements can be vast.
func sizeOf(v reflect.Value) (size float64) {
	var add func(reflect.Value)
	add = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.String:
			size += float64(v.Len())
		case reflect.Interface:
			add(v.Elem())
		case reflect.Slice:
			for i := 0; i < v.Len() && size <= float64(limit.TemplateOutput.Bytes); i++ {
				size += nodeSize
				add(v.Index(i))
			}
		case reflect.Map:
			for entries := v.MapRange(); entries.Next() && size <= float64(limit.TemplateOutput.Bytes); {
				size += nodeSize
				add(entries.Key())
				add(entries.Value())
			}
		default:
		}
	}
	add(v)
	return size
}
