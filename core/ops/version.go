package ops

import "github.com/kit/kit/core/internal/version"

// Version returns the version of this program.
func Version() string { return version.Current() }
