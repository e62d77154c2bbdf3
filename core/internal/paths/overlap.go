package paths

import (
	"path"
	"strings"
	"unicode/utf8"
)

// Overlap reports whether some path fits both a glob of the first list and one of the second.
// A plain path covers what is under it. Where the answer would be costly, as for two classes such as [a-c], it is yes.
//
// Work is announced to pay before it is done, counted in comparisons of two characters or segments.
// Once pay has returned false it must keep doing so, and the answer has no meaning.
func Overlap(first, second []string, pay func(work int) bool) bool {
	const pairWork = 16
	o := overlap{pay}
	others := o.parse(second)
	for _, a := range o.parse(first) {
		for _, b := range others {
			if !pay(pairWork + (len(a.segments)+1)*(len(b.segments)+1)) {
				return false
			}
			// Brackets are part of real names too, as in app/[id]/page.tsx.
			if Within(a.path, b.path) || Within(b.path, a.path) || meet(a.segments, b.segments, "**", o.segmentsMeet) {
				return true
			}
		}
	}
	return false
}

type overlap struct{ pay func(work int) bool }

// plainGlob is a glob without braces.
type plainGlob struct {
	path     string
	segments []string
}

func (o overlap) parse(globs []string) (parsed []plainGlob) {
	for _, glob := range globs {
		if glob == "" || !o.payForText(glob) {
			continue
		}
		for _, plain := range o.alternatives(glob) {
			parsed = append(parsed, plainGlob{path: path.Clean(plain), segments: segments(plain)})
		}
	}
	return parsed
}

// payForText pays for making a glob and taking it apart. A long one costs more, which bounds the memory too.
func (o overlap) payForText(glob string) bool {
	const baseWork, long = 32, 256
	return o.pay(baseWork + len(glob)*(1+len(glob)/long))
}

// alternatives spells out the braces of a glob.
func (o overlap) alternatives(glob string) []string {
	const most = 256
	var done []string
	for todo := []string{strings.ReplaceAll(glob, `\`, "/")}; len(todo) > 0; todo = todo[1:] {
		next := todo[0]
		end := strings.IndexByte(next, '}')
		start := strings.LastIndexByte(next[:max(0, end)], '{')
		if start < 0 {
			done = append(done, strings.TrimPrefix(next, "/"))
			continue
		}
		for choice := range strings.SplitSeq(next[start+1:end], ",") {
			spelled := next[:start] + choice + next[end+1:]
			if !o.payForText(spelled) {
				return nil
			}
			todo = append(todo, spelled)
			if len(todo)+len(done) > most {
				return []string{"**"}
			}
		}
	}
	return done
}

// segments cuts a glob at its slashes. A last segment that is plain and has no extension is taken for a folder.
func segments(glob string) []string {
	list := strings.Split(path.Clean(glob), "/")
	last := strings.TrimPrefix(list[len(list)-1], ".")
	if strings.HasSuffix(glob, "/") || !strings.ContainsAny(last, "*?[.") {
		list = append(list, "**")
	}
	return list
}

func (o overlap) segmentsMeet(a, b string) bool {
	const bytesPerWork = 4
	if !o.pay((len(a) + len(b)) / bytesPerWork) {
		return false
	}
	if a == b || isPlain(a) && isPlain(b) {
		return a == b
	}
	return o.pay((len(a)+1)*(len(b)+1)) && meet(characters(a), characters(b), "*", charactersMeet)
}

func isPlain(segment string) bool { return !strings.ContainsAny(segment, "*?[") }

func charactersMeet(x, y string) bool {
	if isClass(y) {
		x, y = y, x
	}
	if x == y || x == "?" || y == "?" || isClass(y) {
		return true
	}
	if !isClass(x) {
		return false
	}
	inClass, _ := path.Match(strings.Replace(x, "[!", "[^", 1), y)
	return inClass
}

func isClass(character string) bool { return len(character) > 1 && character[0] == '[' }

// characters cuts a segment into single characters and classes.
func characters(segment string) []string {
	list := make([]string, 0, len(segment))
	for segment != "" {
		_, length := utf8.DecodeRuneInString(segment)
		if segment[0] == '[' {
			if end := strings.IndexByte(segment, ']'); end > 1 {
				length = end + 1
			}
		}
		list = append(list, segment[:length])
		segment = segment[length:]
	}
	return list
}

// meet reports whether one sequence fits both patterns, in which star stands for any run of elements.
func meet(a, b []string, star string, same func(x, y string) bool) bool {
	// row[j] says whether a[i:] and b[j:] meet, and below is the row for i+1.
	row, below := make([]bool, len(b)+1), make([]bool, len(b)+1)
	for i := len(a); i >= 0; i-- {
		row, below = below, row
		for j := len(b); j >= 0; j-- {
			inA, inB := i < len(a), j < len(b)
			if inA && a[i] == star || inB && b[j] == star {
				row[j] = inA && below[j] || inB && row[j+1]
			} else {
				row[j] = !inA && !inB || inA && inB && below[j+1] && same(a[i], b[j])
			}
		}
	}
	return row[0]
}
