package packaging

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// In some clients the order or a priority decides between two rules, and in a kit the stricter one always wins.
// This file refuses the rules whose meaning that would change.

const anyText = "*"

func settleRanks(rules []*permission) {
	for _, p := range rules {
		isException := func(other *permission) bool {
			return other.rank > p.rank && p.isStricterThan(other) && p.overlaps(other)
		}
		if p.isForWholeTool() && slices.ContainsFunc(rules, isException) {
			p.refuse("it has exceptions, and without them it would stop every call in every client")
		}
	}
	for _, weak := range rules {
		if weak.decision == sdk.Deny {
			continue
		}
		for _, strict := range rules {
			if weak.isCarried() && strict.isStricterThan(weak) && strict.overlaps(weak) {
				settlePair(strict, weak)
			}
		}
	}
}

// settlePair takes two rules that may match one call.
func settlePair(strict, weak *permission) {
	isCovered := matchesWildcards(strict.extent(), weak.extent())
	switch {
	case !strict.isCarried():
		if weak.allows() && strict.rank >= weak.rank {
			weak.refuse("it would allow too much without " + strict.String() + ", which is skipped")
		}
	case isCovered && weak.rank < strict.rank:
		weak.refuse(strict.String() + " overrides it")
	case isCovered && weak.rank > strict.rank:
		weak.refuse(noException + ", so " + strict.String() + " holds here too")
	case weak.rank > strict.rank:
		strict.caveat = "now holds also where " + weak.String() + " outranked it"
	}
}

func (p *permission) isStricterThan(other *permission) bool {
	return p.decision != other.decision && (p.decision == sdk.Deny || other.allows())
}

func (p *permission) isForWholeTool() bool { return strings.Trim(p.rule.Pattern, "*/") == "" }

// extent spells the calls that a rule matches as one text with wildcards.
func (p *permission) extent() string {
	tool, pattern := p.rule.Tool, cmp.Or(p.reach, p.rule.Pattern)
	// A rule for editing some files covers each tool that writes them.
	if tool == "Write" || tool == "MultiEdit" || tool == "NotebookEdit" {
		tool = "Edit"
	}
	if server, name := p.rule.Server(); server != "" {
		tool = serverPrefix + server + "__" + name
	}
	if p.isForWholeTool() {
		pattern = anyText
	}
	// With this space, "git push *" matches a bare "git push" too.
	if !strings.HasSuffix(pattern, anyText) {
		pattern += " "
	}
	return tool + " " + pattern
}

// overlaps reports whether some call may match both rules.
func (p *permission) overlaps(other *permission) bool {
	a, b := p.extent(), other.extent()
	startA, _, isOpenA := strings.Cut(a, anyText)
	startB, _, isOpenB := strings.Cut(b, anyText)
	if !isOpenA || !isOpenB {
		return matchesWildcards(a, b) || matchesWildcards(b, a)
	}
	// A wildcard in each can take all that the other has in its middle, so only the ends must agree.
	endA, endB := a[strings.LastIndex(a, anyText)+1:], b[strings.LastIndex(b, anyText)+1:]
	return (strings.HasPrefix(startA, startB) || strings.HasPrefix(startB, startA)) &&
		(strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA))
}

// matchesWildcards reports whether a text fits a pattern in which "*" stands for any text, slashes included.
func matchesWildcards(pattern, text string) bool {
	pieces := strings.Split(pattern, anyText)
	if len(pieces) == 1 {
		return pattern == text
	}
	text, fits := strings.CutPrefix(text, pieces[0])
	for i := 1; fits && i < len(pieces)-1; i++ {
		_, text, fits = strings.Cut(text, pieces[i])
	}
	return fits && strings.HasSuffix(text, pieces[len(pieces)-1])
}
