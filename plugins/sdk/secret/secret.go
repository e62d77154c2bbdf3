// Package secret keeps secrets out of the files that kit writes for git to commit.
//
// It asks one of two questions about a value. A value from a file that is already shared passes
// unless it looks like a secret. A value from a private file passes only if it is known to be harmless.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// pattern compiles on first use, since kit starts at each hook.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	// issuedToken matches the forms that well-known services give their keys.
	issuedToken = pattern(`\b(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{40}|glpat-[\w-]{20}|xox[abprs]-\d[\w-]{20}|` +
		`sk-(?:ant|proj)-[\w-]{32}|sk-[A-Za-z0-9]{40}|[sr]k_live_\w{20}|npm_[A-Za-z0-9]{36}|hf_[A-Za-z]{34}|` +
		`AKIA[A-Z2-7]{16})|-----BEGIN [A-Z ]*PRIVATE KEY-----`)
	secretName = pattern(`(?i)token|secret|passw|passphrase|credential|authorization|cookie|key$|dsn$|` +
		`(?:^|[^a-z])(?:pass|pwd|pw|pat|pin|auth)$`)
	// aboutSecret matches the names that only mention one: a count of tokens, a key's file, a project's key.
	aboutSecret = pattern(`(?i)tokens|[-_](?:file|path|dir|url|limit)$|` +
		`(?:project|space|issue|sort|cache|public)[-_]?key$`)
	// attachedPassword matches MySQL's way to give one.
	attachedPassword = pattern(`(?:^|\s)-p\S*[A-Z]\S*`)
	secretText       = pattern(`(?i)://[^/\s]*:[^/\s]+@|https?://[^/\s]+@|\b(?:bearer|basic)\s+[^\s"']|` +
		`(?:token|secret|passw(?:or)?d|pwd|key|sig|authorization)\\?["']?\s*[=:]\s*\\?["']?[^\s"'\\&]|` +
		`--[\w-]*(?:token|secret|password|key)\s+[^\s"'-]|` +
		`\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk[-_]|eyJ|AIza)[\w-]{6}`)
	// publicDigest matches what pins an image or a commit, which is long and random and no secret.
	publicDigest = pattern(`(?:sha256:|[@#])[0-9a-f]{40,64}\b`)
	longWord     = pattern(`[A-Za-z0-9]{20,}`)
	// reference matches a variable in any client's syntax. Its groups are the name and the default.
	reference = pattern(`\$\{([\w:./-]+?)(?::-([^}]*))?\}|\$[A-Z_][A-Z0-9_]*\b`)
)

// NamesSecret reports whether a key, a flag or a variable of this name takes a secret.
func NamesSecret(name string) bool {
	return secretName().MatchString(name) && !aboutSecret().MatchString(name)
}

// HoldsToken reports whether text holds what can only be a key of a well-known service.
func HoldsToken(text string) bool {
	// Documentation has stand-ins of the right length.
	isReal := func(token string) bool {
		return !strings.Contains(token, "EXAMPLE") && !strings.Contains(strings.ToLower(token), "xxxxxx")
	}
	for line := range strings.Lines(text) {
		// The pattern is slow on a whole program, and each key has a long run of letters, digits or hyphens.
		mayHold := hasLongRun(line) || strings.Contains(line, "PRIVATE KEY")
		if mayHold && slices.ContainsFunc(issuedToken().FindAllString(line, -1), isReal) {
			return true
		}
	}
	return false
}

func hasLongRun(line string) bool {
	const shortestKey = 20
	run := 0
	for _, c := range []byte(line) {
		run++
		if isLetter := c|0x20 >= 'a' && c|0x20 <= 'z'; !isLetter && (c < '0' || c > '9') && c != '_' && c != '-' {
			run = 0
		}
		if run == shortestKey {
			return true
		}
	}
	return false
}

// Suspect reports whether text, such as a command line, looks as if it holds a secret.
func Suspect(text string) bool {
	text = reference().ReplaceAllString(text, "")
	if HoldsToken(text) || secretText().MatchString(text) || attachedPassword().MatchString(text) {
		return true
	}
	for _, word := range longWord().FindAllString(publicDigest().ReplaceAllString(text, ""), -1) {
		if isRandom(word) {
			return true
		}
	}
	return false
}

// isRandom tells a generated key from a long name, which has few digits.
func isRandom(word string) bool {
	const mostDigitsInName = 3
	digits := 0
	for _, c := range word {
		if c >= '0' && c <= '9' {
			digits++
		}
	}
	return digits > mostDigitsInName
}
