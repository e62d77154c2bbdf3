package paths

import (
	"path"
	"strings"
)

// Overlap reports whether some path fits both globs. A plain path covers what is under it.
// Where the answer would be costly, as for two classes such as [a-c], it is yes.
func Overlap(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	for _, x := range alternatives(a) {
		for _, y := range alternatives(b) {
			// Brackets are part of real names too, as in app/[id]/page.tsx.
			if Within(path.Clean(x), path.Clean(y)) || Within(path.Clean(y), path.Clean(x)) ||
				meet(segments(x), segments(y), "**", segmentsMeet) {
				return true
			}
		}
	}
	return false
}

// alternatives spells out the braces of a glob.
func alternatives(glob string) []string {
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
			todo = append(todo, next[:start]+choice+next[end+1:])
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

func segmentsMeet(a, b string) bool {
	return a == b || meet(characters(a), characters(b), "*", func(x, y string) bool {
		if len(y) > 1 && y[0] == '[' {
			x, y = y, x
		}
		if x == "?" || y == "?" || len(y) > 1 && y[0] == '[' {
			return true
		}
		inClass, _ := path.Match(strings.Replace(x, "[!", "[^", 1), y)
		return x == y || inClass
	})
}

// characters cuts a segment into single characters and classes.
func characters(segment string) (list []string) {
	for segment != "" {
		next := strings.SplitN(segment, "", 2)[0]
		if end := strings.IndexByte(segment, ']'); next == "[" && end > 1 {
			next = segment[:end+1]
		}
		list = append(list, next)
		segment = segment[len(next):]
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
