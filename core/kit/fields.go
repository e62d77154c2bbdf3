package kit

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
)

// maxDescription is the longest description of a skill, in characters, that all clients take.
const maxDescription = 1024

// Tools returns a field that lists tools.
func (i *Item) Tools(key string) []string { return i.Doc.List(key, ", \n") }

// Globs returns the paths that a rule applies to.
func (i *Item) Globs() []string { return i.Doc.List("paths", ",\n") }

// Imports returns the files of the project that belong to a rule.
func (i *Item) Imports() []string { return i.Doc.List("imports", ",\n") }

// AlwaysLoaded returns the part of the item that clients put before the model in every conversation.
// That is nothing for a skill that only a person may invoke, or for a rule that applies only to some paths.
func (i *Item) AlwaysLoaded() manifest.Loaded {
	if i.Kind == sdk.KindSkill && i.Doc.Bool("disable-model-invocation") {
		return manifest.LoadsNothing
	}
	if i.Kind == sdk.KindRule {
		globs := i.Globs()
		if len(globs) > 0 && !slices.Contains(globs, "**") && !slices.Contains(globs, "**/*") {
			return manifest.LoadsNothing
		}
	}
	return manifest.KindOf(i.Kind).AlwaysLoaded
}

// MaxTurns returns an agent's limit on turns, or zero.
func (i *Item) MaxTurns() int {
	turns, _ := strconv.Atoi(i.Doc.String(i.turnsKey()))
	return turns
}

func (i *Item) turnsKey() string {
	if i.Doc.Has("maxTurns") {
		return "maxTurns"
	}
	return "max-turns"
}

func (r *itemReader) reportNoDescription() {
	const example = "description: What it does, and when to use it"
	r.diags.Add(diag.Errorf("%s %q has no description", r.item.Kind, r.item.Name).At(r.item.Doc.At("description")).
		WithDetail("Clients skip it without one.").
		WithFix("Put a line such as `%s` between two --- lines at the top.", example))
}

func (r *itemReader) checkSkill() {
	doc := r.item.Doc
	description := doc.String("description")
	if description == "" {
		r.reportNoDescription()
		return
	}
	if name := doc.String("name"); name != "" && name != r.item.Name {
		r.diags.Add(diag.Warnf("the skill is installed as %q, not %q", r.item.Name, name).At(doc.At("name")).
			WithFix("Give the skill and its folder one name."))
	}
	if utf8.RuneCountInString(description) > maxDescription {
		const message = "the description is cut to %d characters, since clients skip a skill with more"
		r.diags.Add(diag.Warnf(message, maxDescription).
			At(doc.At("description")).WithFix("Shorten it."))
		doc.Set("description", string([]rune(description)[:maxDescription-1])+"…")
	}
}

func (r *itemReader) checkFields() {
	item, doc := r.item, r.item.Doc
	if item.Kind == sdk.KindAgent {
		if doc.String("description") == "" {
			r.reportNoDescription()
		}
		if key := item.turnsKey(); doc.Has(key) && item.MaxTurns() < 1 {
			r.diags.Add(diag.Errorf("%s must be a whole number above zero", key).At(doc.At(key)).
				WithFix("Write one such as 20."))
		}
	}
	for _, key := range []string{"tools", "allowed-tools", "paths"} {
		if f := doc.Field(key); f != nil && f.IsMap() {
			r.diags.Add(diag.Errorf("%s must be a list", key).At(doc.At(key)).WithFix("Write %s: [a, b].", key))
		}
	}
	if item.Kind != sdk.KindRule {
		return
	}
	for _, file := range item.Imports() {
		if err := paths.Confined(file); err != nil {
			r.diags.Add(diag.Errorf("the rule cannot import %q: %v", file, err).At(doc.At("imports")).
				WithFix("Give the path from the top of the project."))
		}
	}
	for _, glob := range item.Globs() {
		if !doublestar.ValidatePattern(glob) {
			r.diags.Add(diag.Errorf("%q is not a valid glob", glob).At(doc.At("paths")).
				WithFix("Close each bracket and brace."))
		}
	}
}
