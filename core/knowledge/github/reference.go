package github

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/core/knowledge"
)

// reference matches #12, OWNER/NAME#12 and a URL.
// Its first group is the phrase that states a relation, if there is one, and its second is the reference.
var reference = sync.OnceValue(func() *regexp.Regexp {
	const (
		phrases = `blocks|blocked[ -]by|depends[ -]on|supersedes|superseded[ -]by|merged[ -]into|duplicate[ -]of|` +
			`evidence[ -]of|evidence|relate[sd](?:[ -]to)?`
		number = `(?:[\w.-]+/[\w.-]+)?#\d+\b`
		url    = `https?://[^\s<>()\[\]]*[^\s<>()\[\].,;]`
	)
	return regexp.MustCompile(`(?i)(?:\b(` + phrases + `)[:*_\s]*|^|[^\w&/])(` + number + `|` + url + `)`)
})

func (i issue) edges(isIssue map[string]bool, at knowledge.Provenance) (edges []knowledge.Edge) {
	home, _, _ := strings.Cut(i.URL, "/issues/")
	for line := range (&datafile.File{Body: i.Body, BodyLine: 1}).Prose() {
		text := content.WithoutCode(line.Text)
		at.Line = line.Number
		relation := knowledge.Mention()
		previousEnd := 0
		for _, match := range reference().FindAllStringSubmatchIndex(text, -1) {
			phraseStart, phraseEnd := match[2], match[3]
			start, end := match[4], match[5]
			// In "blocked by #1, #2 and #3", the phrase holds for the whole list.
			between := strings.Trim(text[previousEnd:start], " ,&")
			if phraseStart >= 0 {
				relation, _ = knowledge.RelationOf(text[phraseStart:phraseEnd])
			} else if between != "" && between != "and" {
				relation = knowledge.Mention()
			}
			previousEnd = end
			target := localID(home, text[start:end])
			isNode, known := isIssue[target]
			isLocal := strings.HasPrefix(target, "#")
			// A bare number that is no issue may be a discussion, or no reference at all.
			isDoubtful := isLocal && !known && relation.Type == knowledge.Mentions
			if target != i.id() && !isDoubtful {
				external := !isLocal || known && !isNode
				edges = append(edges, relation.Edge(i.id(), target, external, at))
			}
		}
	}
	return edges
}

// localID shortens a reference to an issue of the repository at the URL home.
func localID(home, reference string) string {
	number, ok := strings.CutPrefix(reference, home+"/issues/")
	if ok && number != "" && number[0] >= '1' && number[0] <= '9' {
		return "#" + number[:len(number)-len(strings.TrimLeft(number, "0123456789"))]
	}
	repo, number, _ := strings.Cut(reference, "#")
	if strings.HasSuffix(strings.ToLower(home), "/"+strings.ToLower(repo)) {
		return "#" + number
	}
	return reference
}
