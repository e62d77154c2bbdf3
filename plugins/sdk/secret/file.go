package secret

import (
	"path"
	"strings"
)

// IsPersonalFile reports whether a file's name says that it holds one person's keys or settings.
func IsPersonalFile(name string) bool {
	base := strings.ToLower(path.Base(name))
	extension := path.Ext(base)
	stem := strings.TrimSuffix(base, extension)
	switch {
	case among(".example .sample .template .tmpl .dist", extension):
		return false
	case strings.HasPrefix(base, ".env.") || among(".env .local .pem .key .p12 .pfx .tfvars", extension):
		return true
	case among(".local .override", path.Ext(stem)):
		return true
	case among("secret secrets credentials .credentials creds token auth", stem):
		return among(".json .yaml .yml .toml .txt", extension)
	}
	return among(".envrc .netrc .npmrc .pypirc .pgpass .git-credentials credentials id_rsa id_ecdsa id_ed25519", base)
}
