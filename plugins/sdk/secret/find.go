package secret

import (
	"slices"
	"strings"
)

var (
	// assignedKey matches a long word that is given to a name for a secret. Its groups are the name and the word.
	assignedKey = pattern(`(?i)([\w-]*(?:token|secret|password|key|authorization))\\?["']?(?:\s*[=:]\s*| )\\?["']?` +
		`(?:(?:bearer|basic) )?([\w+/.-]{20,}=*)`)
	// keyMaterial matches the start of a private key that has more than its heading.
	keyMaterial = pattern(`PRIVATE KEY-----(?:\s|\\n)+([A-Za-z0-9+/]{40,})`)
	// passwordInAddress has the password as its group.
	passwordInAddress = pattern(`://[^/\s:@]*:([^/\s@]+)@`)
	wholeWord         = pattern(`^[\w-]*`)
)

// Find returns the secrets that a file or a command spells out. It is for telling a person, so unlike [Suspect]
// it passes what only might be one, and the stand-ins of documentation.
func Find(text string) (found []string) {
	for _, match := range keyMaterial().FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	// Patterns are slow on a whole program, so they see only the lines that have a long word with digits.
	for line := range strings.Lines(text) {
		if !hasRandomWord(line) {
			continue
		}
		for _, at := range issuedToken().FindAllStringIndex(line, -1) {
			found = append(found, wholeWord().FindString(line[at[0]:]))
		}
		for _, match := range assignedKey().FindAllStringSubmatch(line, -1) {
			if NamesSecret(match[1]) && namesCredential(match[1]) && hasRandomWord(match[2]) {
				found = append(found, match[2])
			}
		}
	}
	return slices.Compact(slices.DeleteFunc(found, isStandIn))
}

// InSetting returns the secret in the literal value of a server's variable, header or address, or "".
// Such a value is meant for use, so it counts also if it is short.
func InSetting(name, value string) string {
	if match := passwordInAddress().FindStringSubmatch(value); match != nil {
		name, value = "password", match[1]
	}
	const shortest = 8
	value = value[strings.LastIndexByte(value, ' ')+1:] // A header has its scheme first.
	isMadeUp := len(value) >= shortest && strings.ContainsAny(value, "0123456789") && !strings.ContainsAny(value, "$<{")
	if !NamesSecret(name) || !isMadeUp || isStandIn(value) {
		return ""
	}
	return value
}

// namesCredential is false for a bare "key", which in a program is mostly that of a table or a cache.
func namesCredential(name string) bool {
	name = strings.ToLower(name)
	isKind := func(kind string) bool { return strings.Contains(name, kind) }
	kinds := []string{"api", "access", "secret", "private"}
	return !strings.HasSuffix(name, "key") || slices.ContainsFunc(kinds, isKind)
}

// hasRandomWord reports whether text has a long run of letters and digits that is no name.
func hasRandomWord(text string) bool {
	const shortest = 16
	isOther := func(r rune) bool { return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') }
	for word := range strings.FieldsFuncSeq(text, isOther) {
		if len(word) >= shortest && (isRandom(word) || changesCaseOften(word) || strings.HasPrefix(word, "AKIA")) {
			return true
		}
	}
	return false
}

// changesCaseOften tells random letters from a name in camel case, whose words have several letters each.
func changesCaseOften(word string) bool {
	changes := 0
	for i := 1; i < len(word); i++ {
		if word[i]&0x20 != word[i-1]&0x20 {
			changes++
		}
	}
	return changes*5 > len(word)*2
}

func isStandIn(value string) bool {
	value = strings.ToLower(value)
	signs := []string{
		"example", "xxxx", "your", "sample", "dummy", "fake", "test", "placeholder", "changeme", "replace", "...",
		"abcde", "abc123", "12345", "00000", "aaaaa", "a1b2c3", "-----",
	}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(value, sign) })
}
