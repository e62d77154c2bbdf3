// Package builtin lists the adapters that are part of the kit program.
package builtin

import (
	"github.com/kit/kit/plugins/claudecode"
	"github.com/kit/kit/plugins/codex"
	"github.com/kit/kit/plugins/copilot"
	"github.com/kit/kit/plugins/cursor"
	"github.com/kit/kit/plugins/gemini"
	"github.com/kit/kit/plugins/gencode"
	"github.com/kit/kit/plugins/opencode"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/strands"
	"github.com/kit/kit/plugins/windsurf"
)

// All returns the built-in adapters, in the order of [Names].
func All() []sdk.Adapter {
	return []sdk.Adapter{
		claudecode.Adapter{}, codex.Adapter{}, copilot.Adapter{}, cursor.Adapter{}, gemini.Adapter{},
		gencode.Adapter{}, opencode.Adapter{}, strands.Adapter{}, windsurf.Adapter{},
	}
}

// Names returns the names of the built-in adapters, sorted.
func Names() []string {
	return []string{
		claudecode.Name, codex.Name, copilot.Name, cursor.Name, gemini.Name,
		gencode.Name, opencode.Name, strands.Name, windsurf.Name,
	}
}
