package foreign

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kit/kit/core/manifest"
)

// A project's own file of servers may be one that git ignores, and a kit is there to be shared.
var (
	secretName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)token|secret|passw|credential|authorization|cookie|key$|_pat$|dsn$`)
	})
	secretValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)://[^/\s]+:[^/\s]+@|(token|secret|password|key)=.|\bbearer\s+\S`)
	})
)

// withoutSecret returns a value of a project's server, or if that looks like a secret, a reference to a variable.
// name is the key or the flag that the value has.
func (r *reader) withoutSecret(p *process, name, value, variable string) string {
	if !r.project || value == "" || reference().MatchString(value) || !secretName().MatchString(name) && !secretValue().MatchString(value) {
		return value
	}
	variable = envName(variable)
	r.notef(p.file, "a value of MCP server %q looks like a secret, so the kit takes it from the variable %s", p.written, variable)
	return "${" + variable + "}"
}

func envName(text string) string {
	name := strings.ToUpper(strings.ReplaceAll(manifest.Slug(text), "-", "_"))
	if name == "" || name[0] <= '9' {
		return "MCP_" + name
	}
	return name
}
