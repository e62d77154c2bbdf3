package shell

import "strings"

// Join spells a command for a POSIX shell, so that each word stays one word of plain text.
// Every command that kit suggests takes its paths, sources and values through Join or [Quote].
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Quote spells one word of such a command. It does not use syntax.Quote, which quotes --flag=value,
// leaves zsh's "^" bare, and refuses a line end or a tab for a POSIX shell.
func Quote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=./:"
	// zsh puts a program's path in the place of a word that starts with "=".
	if word != "" && word[0] != '=' && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
