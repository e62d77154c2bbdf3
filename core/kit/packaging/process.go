package packaging

import (
	"slices"

	"github.com/kit/kit/plugins/sdk"
)

// process is a hook or an MCP server, as the attributes of its block.
type process struct {
	kind       sdk.Kind
	name, file string
	// written is a server's name in its file.
	written string
	// alsoIn lists the other files that have the same server, or the same hook.
	alsoIn     []string
	attributes []attribute
	// settings holds the HCL for a server's further keys, by the adapter that gets them.
	settings map[string]string
	// site, event and tools are those of a hook. With no tools, any may pass.
	site  hookSite
	event sdk.Event
	tools []string
	// line is a hook's command as it was written.
	line string
}

func (p *process) set(name, expression string) {
	p.attributes = append(p.attributes, attribute{name, expression})
}

// get returns the expression of an attribute, or "" if it has none.
func (p *process) get(name string) string {
	if i := slices.IndexFunc(p.attributes, func(a attribute) bool { return a.name == name }); i >= 0 {
		return p.attributes[i].expression
	}
	return ""
}

// visit notes that a file is read for a purpose. It reports false if the file is missing, or was read for it before.
func (r *reader) visit(purpose, file string) bool {
	key := purpose + ":" + file
	if !r.hasFile(file) || r.visited[key] {
		return false
	}
	r.visited[key] = true
	return true
}

func isHook(p *process) bool { return p.kind == sdk.KindHook }
