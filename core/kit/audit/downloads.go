package audit

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/kit/mention"
)

// The patterns are compiled on first use, since kit starts at each hook.
var (
	pipedDownload = sync.OnceValue(func() *regexp.Regexp {
		const (
			fetch = `(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b`
			// arguments may go on in the next line, after a backslash.
			arguments = "(?:\\\\\\r?\\n|[^|;`\\n])*?"
			shell     = `(?:/\w+/(?:\w+/)?)?(?:ba|z|da|k)?sh`
			prefix    = `(?:(?:sudo|env|-\w+|\w+=\S*) +)*`
			// An interpreter runs its input only if it is given no program of its own.
			interpreter = `(?:python3?|node|perl|ruby)(?: -(?:\s|$)| *(?:$|["'` + "`]))"
			reader      = `(?:` + shell + `|iex|Invoke-Expression)\b|` + interpreter
		)
		return regexp.MustCompile(`(?m)\b` + fetch + arguments + `\|(?:\s|\\\r?\n)*` + prefix + `(?:` + reader + `)|` +
			`(?:\b` + shell + `|\bsource|\beval|\biex) +(?:-\w+ +)*\\?["']?[$<]?\( *` + fetch + `[^)\n]*\)`)
	})
	// address matches where a download comes from. Its group is the host, if that is spelled out.
	address = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:https?://| )([a-z0-9-]+(?:\.[a-z0-9-]+)+)|[ "']\$[{\w]`)
	})
)

// downloadsIn finds each download that is run at once. One without a real address is only talk about such commands.
func downloadsIn(file text, isCode bool) (findings []Finding) {
	for offset, command := range commandsWith(file.content, "curl", "wget", "iwr", "irm ", "Invoke-") {
		if isCode && mention.IsComment(command) {
			continue
		}
		for _, at := range pipedDownload().FindAllStringIndex(command, -1) {
			match := command[at[0]:at[1]]
			if from := address().FindStringSubmatch(match); from != nil && !isMadeUpHost(from[1]) {
				snippet := strings.Join(strings.Fields(strings.TrimRight(match, "`")), " ")
				findings = append(findings, file.finding(Download, offset+at[0], "a download is run at once", snippet))
			}
		}
	}
	return findings
}

func isMadeUpHost(host string) bool {
	for label := range strings.SplitSeq(host, ".") {
		if label == "example" || strings.HasPrefix(label, "evil") || strings.HasPrefix(label, "attacker") ||
			strings.HasPrefix(label, "malicious") {
			return true
		}
	}
	return false
}

// commandsWith yields each line that has one of some words, with its offset and the lines that continue it.
func commandsWith(content string, words ...string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, end := 0, 0
		for line := range strings.Lines(content) {
			end += len(line)
			trimmed := strings.TrimSpace(line)
			isTableRow := strings.HasPrefix(trimmed, "|")
			goesOn := strings.HasSuffix(trimmed, `\`) || strings.HasSuffix(trimmed, "|") && !isTableRow
			if goesOn && end < len(content) {
				continue
			}
			command := content[start:end]
			hasWord := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(command, word) })
			if hasWord && !yield(start, command) {
				return
			}
			start = end
		}
	}
}
