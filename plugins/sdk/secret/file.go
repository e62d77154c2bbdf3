package secret

import (
	"path"
	"strings"
)

var keyFile = pattern(`^\.?(?:(?:\w+[-_])?(?:secrets?|credentials?|creds|token|auth|cookies|` +
	`passwords?|api[-_]?keys?)|client[-_]secret.*|.*service[-_]?account.*|.*adminsdk.*)$`)

// MayHoldKey reports whether a file's name fits a private key, and also a certificate or another program's file.
func MayHoldKey(name string) bool { return among(".pem .key", strings.ToLower(path.Ext(name))) }

// HoldsKey reports whether such a file is a private key, or a single word that can only be a key.
func HoldsKey(data []byte) bool {
	text := strings.TrimSpace(string(data))
	return strings.Contains(text, "PRIVATE KEY") || text != "" && !strings.ContainsAny(text, " \n\x00")
}

// IsPersonalFile reports whether a file's name says that it holds one person's keys or settings.
func IsPersonalFile(name string) bool {
	base := strings.ToLower(path.Base(name))
	extension := path.Ext(base)
	stem := strings.TrimSuffix(base, extension)
	switch {
	case among(".example .sample .template .tmpl .dist", extension):
		return false
	case strings.HasPrefix(base, ".env.") || among(".env .local .p12 .pfx .tfvars", extension):
		return true
	case among(".local .override", path.Ext(stem)):
		return true
	case keyFile().MatchString(stem) && among(".json .yaml .yml .toml .txt .csv", extension):
		return true
	}
	return among(".dev.vars .envrc .netrc .npmrc .pypirc .pgpass .git-credentials credentials", base) ||
		among("id_rsa id_ecdsa id_ed25519", base)
}
