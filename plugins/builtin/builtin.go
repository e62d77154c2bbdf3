// Package builtin makes the adapters that are part of the kit program. Each is a profile from package clients.
// A regular client needs nothing here, and any other has a package with what its profile cannot say.
package builtin

import (
	"github.com/kit/kit/plugins/claudecode"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/codex"
	"github.com/kit/kit/plugins/copilot"
	"github.com/kit/kit/plugins/cursor"
	"github.com/kit/kit/plugins/gemini"
	"github.com/kit/kit/plugins/gencode"
	"github.com/kit/kit/plugins/headless"
	"github.com/kit/kit/plugins/opencode"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/scripts"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/strands"
	"github.com/kit/kit/plugins/windsurf"
)

// All returns the built-in adapters, sorted by name.
func All() []sdk.Adapter {
	var all []sdk.Adapter
	for _, p := range clients.All() {
		adapter, base := adapterFor(p)
		addGuests(base)
		all = append(all, adapter)
	}
	return all
}

// ForHooks returns the part of a built-in adapter that translates for hooks, or nil if there is none of that name.
func ForHooks(name string) *projector.Adapter {
	p := clients.Named(name)
	if p == nil {
		return nil
	}
	base := Projector(p)
	addGuests(base)
	return base
}

func addGuests(host *projector.Adapter) {
	for _, p := range clients.All() {
		if p.RunsHooksOf(host.Profile) {
			host.Guests = append(host.Guests, Projector(p))
		}
	}
}

// adapterFor returns an adapter, and the projector that it is or that it extends.
func adapterFor(p *profile.Profile) (sdk.Adapter, *projector.Adapter) {
	base := &projector.Adapter{Profile: p}
	switch p.Name {
	case "claude-code":
		base = claudecode.New(p)
	case codex.Name:
		base = codex.New(p)
	case "gemini":
		base = gemini.New(p)
	case "strands-local":
		adapter := strands.New(p)
		return adapter, adapter.Adapter
	case "copilot":
		base = copilot.New(p)
	case "cursor":
		base = cursor.New(p)
	case "gencode":
		base = gencode.New(p)
	case "opencode", "kilo":
		base = opencode.New(p)
	case "windsurf":
		base = windsurf.New(p)
	case "amp", "cline", "pi":
		base.Hooks = projector.WriteScript(scripts.For(p.Name))
	}
	if program, found := headless.For(p.Name); found {
		return relayer{base, program}, base
	}
	return base, base
}

// relayer is an adapter to which a flow can also be relayed.
type relayer struct {
	*projector.Adapter
	headless.Program
}
