package secret

// NamesSecret reports whether a variable of this name takes a secret.
func NamesSecret(name string) bool { return namesSecret(name) }
