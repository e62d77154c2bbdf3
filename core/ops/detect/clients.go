// Package detect finds out what a project already uses: its AI clients and its test command.
package detect

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/host"
	"github.com/kit/kit/plugins/sdk"
)

// Describer knows the adapters.
type Describer interface {
	Names() []string
	Describe(ctx context.Context, name string) (project.Described, error)
}

// Adapters names the adapters of a scope whose clients have left a marker file. It searches the folders in order,
// and stops at the first with any marker. An adapter that does not start is left out with a warning.
func Adapters(
	ctx context.Context, adapters Describer, scope sdk.Scope, folders ...fs.FS,
) (found []string, warnings diag.List, err error) {
	names := adapters.Names()
	markers := map[string][]string{}
	for _, name := range names {
		about, err := adapters.Describe(ctx, name)
		if errors.Is(err, host.ErrSandboxed) {
			return nil, nil, err
		}
		warnings.Add(diag.From(err).AsWarnings()...)
		if scope == sdk.ScopeProject || len(about.Roots) > 0 {
			markers[name] = about.Markers
		}
	}
	for _, folder := range folders {
		found = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !has(folder, markers[name]...) })
		if len(found) > 0 {
			break
		}
	}
	return found, warnings, nil
}

// has reports whether any of the paths exists.
func has(folder fs.FS, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := fs.Stat(folder, name)
		return err == nil
	})
}
