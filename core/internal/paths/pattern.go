package paths

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// Pattern is a relative path in which {name} stands for text within one segment.
type Pattern string

// parts alternates between literal text and the names of captures.
func (p Pattern) parts() []string { return strings.Split(strings.ReplaceAll(string(p), "}", "{"), "{") }

// Captures lists the names in braces, in written order.
func (p Pattern) Captures() (names []string) {
	for i, part := range p.parts() {
		if i%2 == 1 && !slices.Contains(names, part) {
			names = append(names, part)
		}
	}
	return names
}

// Check refuses a pattern whose braces are unsound, or that gives no allowed path.
func (p Pattern) Check() error {
	if len(p.parts())%2 == 0 || p.Bind(nil) != p || strings.Contains(string(p), "}{") {
		return errors.New("each { needs its }, and two captures need text between them")
	}
	sample := map[string]string{}
	for _, name := range p.Captures() {
		if name == "" || name[0] < 'a' || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
			return errors.New("a capture is a name of lower-case letters, digits and underscores in braces")
		}
		sample[name] = "x"
	}
	return Check(string(p.Bind(sample)))
}

// Bind puts in the captures that have a value.
func (p Pattern) Bind(values map[string]string) Pattern {
	parts := p.parts()
	for i := 1; i < len(parts); i += 2 {
		value, ok := values[parts[i]]
		if !ok {
			value = "{" + parts[i] + "}"
		}
		parts[i] = value
	}
	return Pattern(strings.Join(parts, ""))
}

// Reaches reports whether the pattern starts in the given top folder, whatever its case.
func (p Pattern) Reaches(folder string) bool {
	first, _, _ := strings.Cut(string(p), "/")
	return strings.EqualFold(first, folder)
}

// Matcher returns a function that gives the captures of a path that fits. As in
// a shell, a capture does not match the dot that starts a hidden name.
func (p Pattern) Matcher() func(name string) (map[string]string, bool) {
	parts := p.parts()
	source := "(?s)^"
	for i, part := range parts {
		switch {
		case i%2 == 0:
			source += regexp.QuoteMeta(part)
		case parts[i-1] == "" || strings.HasSuffix(parts[i-1], "/"):
			source += `([^/.][^/]*?)`
		default:
			source += `([^/]+?)`
		}
	}
	compiled := regexp.MustCompile(source + "$")
	return func(name string) (map[string]string, bool) {
		found := compiled.FindStringSubmatch(name)
		if found == nil {
			return nil, false
		}
		values := make(map[string]string, len(found)-1)
		for i, value := range found[1:] {
			if earlier, repeated := values[parts[2*i+1]]; repeated && earlier != value {
				return nil, false
			}
			values[parts[2*i+1]] = value
		}
		return values, true
	}
}
