package knowledge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// Two titles are alike if they share this percentage of all their words.
	threshold = 70
	// These bound the work for one title, whatever the others are.
	mostBytes      = 4 << 10
	mostWords      = 64
	mostCandidates = 256
)

// words cuts a title into its words, and its numbers. A script without spaces gives pairs of neighbouring characters.
func words(title string) (list, numbers []string) {
	const (
		gap = iota
		letter
		digit
		unspaced
		symbol
	)
	title = title[:min(len(title), mostBytes)]
	var run []rune
	kind := gap
	flush := func() {
		switch {
		case kind == gap:
		case kind == unspaced && len(run) > 2:
			for i := range len(run) - 1 {
				list = append(list, string(run[i:i+2]))
			}
		case kind == digit:
			numbers = append(numbers, string(run))
			fallthrough
		default:
			list = append(list, string(run))
		}
		run = run[:0]
	}
	for _, r := range strings.ToLower(strings.ToUpper(norm.NFKC.String(title))) {
		next := gap
		switch {
		case isUnspaced(r):
			next = unspaced
		case unicode.IsLetter(r) || kind == letter && (r == '+' || r == '#'): // C, C++ and C# differ
			next = letter
		case unicode.IsMark(r):
			next = kind
		case unicode.IsNumber(r):
			next = digit
		case unicode.Is(unicode.So, r):
			next = symbol
		}
		if next != kind {
			flush()
		}
		kind = next
		run = append(run, r)
	}
	flush()
	return list[:min(len(list), mostWords)], numbers
}

// isUnspaced reports whether a character is of a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	if r <= unicode.MaxASCII || unicode.IsPunct(r) {
		return false
	}
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}

// title is the set of words that some nodes have.
type title struct {
	// class stands for the nodes' type and the numbers in the title. Only titles of one class
	// are compared, since the notes of two days are not duplicates.
	class int
	words []int
	nodes []*Node
	// leader is another title of the group. Following the leaders ends at the title that stands for the group.
	leader *title
}

func (t *title) group() *title {
	for t.leader != t {
		next := t.leader
		t.leader = next.leader // This shortens the way for the next call.
		t = next
	}
	return t
}

// titlesOf numbers the words from the rarest up, and returns each distinct title once, shortest first.
func titlesOf(nodes []*Node) (titles []*title) {
	numbered := map[string]int{}
	var counts []int
	number := func(text string) int {
		if _, known := numbered[text]; !known {
			numbered[text] = len(counts)
			counts = append(counts, 0)
		}
		counts[numbered[text]]++
		return numbered[text]
	}
	distinct := map[string]*title{}
	for _, n := range nodes {
		list, numbers := words(n.Title)
		if len(list) == 0 {
			continue
		}
		t := &title{class: number(" " + n.Type + " " + strings.Join(numbers, " "))}
		for _, word := range list {
			t.words = append(t.words, number(word))
		}
		slices.Sort(t.words)
		t.words = slices.Compact(t.words)
		t.leader = t
		key := fmt.Sprint(t.class, t.words)
		if distinct[key] == nil {
			distinct[key] = t
			titles = append(titles, t)
		}
		distinct[key].nodes = append(distinct[key].nodes, n)
	}
	for _, t := range titles {
		for i, word := range t.words {
			// The new number sorts by how often the word occurs, and is still the word's own.
			t.words[i] = counts[word]*len(counts) + word
		}
		slices.Sort(t.words)
	}
	slices.SortStableFunc(titles, func(a, b *title) int { return cmp.Compare(len(a.words), len(b.words)) })
	return titles
}

// similar groups the nodes whose titles are alike. Titles that are alike must share two of
// their rarest words, so each is filed under those pairs and compared only with what is there.
func similar(nodes []*Node) (groups [][]*Node) {
	titles := titlesOf(nodes)
	index := map[[3]int][]*title{}
	for _, t := range titles {
		// These are the fewest words that t must share with a shorter and with a longer title to be like it.
		withShorter := roundUp(len(t.words)*threshold, 100)
		withLonger := roundUp(len(t.words)*2*threshold, 100+threshold)
		for _, pair := range t.rarestPairs(withShorter) {
			candidates := index[pair]
			for _, candidate := range candidates[max(0, len(candidates)-mostCandidates):] {
				if t.group() != candidate.group() && alike(t.words, candidate.words) {
					t.group().leader = candidate.group()
				}
			}
		}
		for _, pair := range t.rarestPairs(withLonger) {
			index[pair] = append(index[pair], t)
		}
	}
	members := map[*title][]*Node{}
	for _, t := range titles {
		members[t.group()] = append(members[t.group()], t.nodes...)
	}
	byID := func(a, b *Node) int { return cmp.Compare(a.ID, b.ID) }
	for _, group := range members {
		if len(group) > 1 {
			slices.SortFunc(group, byID)
			groups = append(groups, group)
		}
	}
	slices.SortFunc(groups, func(a, b []*Node) int { return byID(a[0], b[0]) })
	return groups
}

func roundUp(dividend, divisor int) int { return (dividend + divisor - 1) / divisor }

// rarestPairs lists pairs of the title's rarest words. A title that has
// shared words in common with it has both words of at least one pair.
func (t *title) rarestPairs(shared int) (pairs [][3]int) {
	rarest := t.words[:min(len(t.words), len(t.words)-shared+2)]
	for i, first := range rarest {
		for _, second := range rarest[i+1:] {
			pairs = append(pairs, [3]int{t.class, first, second})
		}
	}
	return pairs
}

func alike(a, b []int) bool {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared++
			i++
			j++
		}
	}
	return 100*shared >= threshold*(len(a)+len(b)-shared)
}
