package host

import (
	"context"
	"errors"
	"sync"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/state"
)

// Listed is an adapter as "kit adapter list" shows it. One that does not start has no version.
type Listed struct {
	Name    string `json:"name"`
	Client  string `json:"client"`
	Version string `json:"version"`
	Origin  Origin `json:"origin"`
	// Kit is the id of the kit that brings the adapter, if one does.
	Kit          string       `json:"kit,omitempty"`
	Executable   string       `json:"executable"`
	Capabilities []Capability `json:"capabilities"`
	UserScope    bool         `json:"user_scope"`
	Proof        string       `json:"proof"`
}

// List starts and describes all adapters, with a warning for each that fails.
func List(ctx context.Context, options Options) ([]Listed, diag.List, error) {
	h := New(options)
	defer h.Close()
	names := h.Names()
	list, errs := make([]Listed, len(names)), make([]error, len(names))
	var opening sync.WaitGroup
	for i, name := range names {
		opening.Go(func() { list[i], errs[i] = h.listed(ctx, name) })
	}
	opening.Wait()
	var warnings diag.List
	for _, err := range errs {
		if errors.Is(err, ErrSandboxed) {
			return nil, nil, err
		}
		warnings.Add(diag.From(err).AsWarnings()...)
	}
	return list, warnings, nil
}

func (h *Host) listed(ctx context.Context, name string) (Listed, error) {
	found, _ := h.find(name)
	listed := Listed{Name: name, Origin: found.origin, Executable: found.executable, Capabilities: []Capability{}}
	listed.Kit = h.KitOf(name)
	adapter, err := h.Open(ctx, name)
	if err == nil {
		d := adapter.Description
		listed.Client, listed.Version, listed.Proof = d.Client, d.Version, d.Proof
		listed.UserScope = len(d.Roots) > 0
		listed.Capabilities = append(listed.Capabilities, adapter.Capabilities...)
	}
	return listed, err
}

// KitOf returns the id of the kit in the lock that brings an adapter, or "".
func (h *Host) KitOf(name string) string {
	if found, _ := h.find(name); found.origin != InKit {
		return ""
	}
	for _, pin := range h.lock().Kits {
		if state.FindAdapter(pin.Adapters, name) != nil {
			return pin.ID
		}
	}
	return ""
}
