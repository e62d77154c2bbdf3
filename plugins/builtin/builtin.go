// Package builtin lists the adapters that are part of the kit program.
package builtin

import (
	"github.com/kit/kit/plugins/codex"
	"github.com/kit/kit/plugins/sdk"
)

// All returns the built-in adapters, in the order of [Names].
func All() []sdk.Adapter { return []sdk.Adapter{codex.Adapter{}} }

// Names returns the names of the built-in adapters, sorted.
func Names() []string { return []string{codex.Name} }
