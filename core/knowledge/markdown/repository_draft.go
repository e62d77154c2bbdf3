package markdown

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/knowledge"
	"github.com/kit/kit/plugins/sdk/markdown"
)

// Render implements [knowledge.Provider].
func (r Repository) Render(draft knowledge.Draft) (*knowledge.Proposal, error) {
	proposal := &knowledge.Proposal{Type: cmp.Or(draft.Type, knowledge.Decision)}
	isGap := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }
	slug := stem(strings.Join(strings.FieldsFunc(strings.ToLower(draft.Title), isGap), "-"))
	var fields []field
	var body string
	switch proposal.Type {
	case knowledge.Decision:
		proposal.Path = path.Join(decisionsDir, slug+".md")
		fields = decisionFields(draft)
		body = "# " + draft.Title + "\n\n" + withSections(draft.Body, "Decision", "Rationale")
	case learning:
		proposal.Path = path.Join(learningsDir, slug+".md")
		body = withSections(draft.Body, "What happened", "What to do")
		fields = append([]field{{"title", draft.Title}, {"date", draft.Date}}, linkFields(draft.Links, spell)...)
	case term:
		if len(draft.Links) > 0 {
			return nil, diag.Errorf("a term takes no --link").WithFix("Put a Markdown link in its definition.")
		}
		proposal.Path = glossaryFile
		proposal.Append = true
		proposal.Content = "\n## " + draft.Title + "\n\n" + cmp.Or(draft.Body, placeholder) + "\n"
		return proposal, nil
	default:
		return nil, diag.Errorf("a repository holds no %q", proposal.Type).
			Suggest(proposal.Type, []string{knowledge.Decision, learning, term})
	}
	if !isRecord(proposal.Path) {
		return nil, diag.Errorf("%s would not be read as a record", proposal.Path).
			WithFix("Start the title with a word that names the subject.")
	}
	err := checkNewFile(r.Folder, proposal.Path)
	if err == nil {
		proposal.Content, err = compose(fields, body)
	}
	return proposal, err
}

// placeholder is what the knowledge kit's checks look for in a record that is not finished.
const placeholder = "(fill in)"

// withSections puts a body under the first of two headings, and adds those that it lacks.
func withSections(body, first, second string) string {
	if !markdown.HasHeading(body, first, 2) {
		body = "## " + first + "\n\n" + cmp.Or(body, placeholder)
	}
	if !markdown.HasHeading(body, second, 2) {
		body += "\n\n## " + second + "\n\n" + placeholder
	}
	return body
}

type evidence struct {
	Kind string `yaml:"kind"`
	Ref  string `yaml:"ref"`
}

func decisionFields(draft knowledge.Draft) []field {
	status := "current"
	links := linkFields(draft.Links, spell)
	has := func(key string) bool { return slices.ContainsFunc(links, func(f field) bool { return f.key == key }) }
	if has("superseded_by") {
		status = "superseded"
	} else if has("merged_into") {
		status = "merged"
	}
	if !has("evidence") {
		links = append(links, field{"evidence", []evidence{{"doc", placeholder}}})
	}
	return append([]field{{"status", status}, {"subject", draft.Title}, {"date", draft.Date}}, links...)
}

// spell returns a link's target as a record's frontmatter has it.
func spell(l knowledge.Link) any {
	isSuccession := l.Type == knowledge.Supersedes || l.Type == knowledge.MergedInto
	switch {
	case l.Name != "evidence" && path.Dir(l.Target) == decisionsDir && isSuccession:
		return strings.TrimSuffix(path.Base(l.Target), ".md")
	case l.Name != "evidence":
		return l.Target
	case (link{target: l.Target}).remote():
		return evidence{"url", l.Target}
	case l.Target[0] == '#':
		return evidence{"issue", l.Target}
	case len(l.Target) >= 7 && strings.Trim(l.Target, "0123456789abcdef") == "":
		return evidence{"commit", l.Target}
	}
	return evidence{"doc", l.Target}
}
