// Package detect finds out what a project already uses: its AI clients and its test command.
package detect

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/host"
)

// Adapters names the adapters whose markers are in the project. One that does not start is left out with a warning.
func Adapters(ctx context.Context, h *host.Host, project fs.FS) (found []string, warnings diag.List, err error) {
	for _, name := range h.Names() {
		adapter, err := h.Open(ctx, name)
		if errors.Is(err, host.ErrSandboxed) {
			return nil, nil, err
		}
		for _, fault := range diag.From(err) {
			fault.Severity = diag.Warning
			warnings.Add(fault)
		}
		if err == nil && has(project, adapter.Description.Markers...) {
			found = append(found, name)
		}
	}
	return found, warnings, nil
}

// has reports whether any of the paths exists.
func has(project fs.FS, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := fs.Stat(project, name)
		return err == nil
	})
}
