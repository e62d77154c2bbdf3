package builtin

import (
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/projector"
)

// Projector returns a new projector for a built-in client. The profile may be a copy that names other folders.
func Projector(p *profile.Profile) *projector.Adapter {
	_, base := adapterFor(p)
	return base
}
