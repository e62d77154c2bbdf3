package manifest

import (
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
)

// MaxName is the longest name that all clients take.
const MaxName = 64

// Slug makes a valid name of any text, or "" if it has no ASCII letter or digit.
func Slug(text string) string {
	isSeparator := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	words := strings.FieldsFunc(strings.ToLower(text), isSeparator)
	slug := strings.Join(words, "-")
	return strings.TrimRight(slug[:min(len(slug), MaxName)], "-")
}

// CheckID checks a kit's id.
func CheckID(id string, at diag.Position) diag.List {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-"
	startsWithLetter := id != "" && id[0] >= 'a' && id[0] <= 'z'
	if !startsWithLetter || len(id) > MaxName || strings.Trim(id, allowed) != "" {
		const fix = "Start with a lower-case letter, " +
			"and go on with lower-case letters, digits and hyphens, up to %d in all."
		return diag.List{diag.Errorf("%q is not a valid kit id", id).At(at).WithFix(fix, MaxName)}
	}
	return checkPortable(id, at)
}

// CheckName checks the name of an item, which becomes a file name and a command in every client.
func CheckName(kind, name string, at diag.Position) diag.List {
	if slug := Slug(name); slug != name || name == "" {
		d := diag.Errorf("%q is not a valid name for this %s", name, kind).At(at).
			WithDetail("A name has up to %d lower-case letters, digits and single hyphens.", MaxName)
		if slug == "" {
			return diag.List{d.WithFix("Choose such a name.")}
		}
		return diag.List{d.WithFix("Call it %q.", slug)}
	}
	return checkPortable(name, at)
}

func checkPortable(name string, at diag.Position) diag.List {
	if err := paths.Check(name); err != nil {
		return diag.List{diag.Errorf("%v", err).At(at).WithFix("Choose another name.")}
	}
	return nil
}
