package ops

import (
	"context"

	"github.com/kit/kit/core/host"
	"github.com/kit/kit/plugins/sdk"
)

// Hosted is the adapters that a host runs in child processes.
type Hosted struct{ *host.Host }

// Describe starts the adapter if it is not running.
func (h Hosted) Describe(ctx context.Context, name string) (sdk.Description, error) {
	adapter, err := h.Open(ctx, name)
	if err != nil {
		return sdk.Description{}, err
	}
	return adapter.Description, nil
}

// Project asks the adapter what it wants.
func (h Hosted) Project(ctx context.Context, name string, request *sdk.Request) (*sdk.Result, error) {
	adapter, err := h.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	return adapter.Project(ctx, request)
}
