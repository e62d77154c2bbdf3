package ops

import (
	"context"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/plugins/clients"
)

// Existing is what a project has for its clients without kit.
type Existing struct {
	// Instructions lists the files of instructions at its root.
	Instructions []string
	Items        []kit.ItemSummary
}

// Existing looks at a project's own files. What cannot be read is left for the command that shares it to report.
func (m *Manager) Existing(ctx context.Context) (found Existing, err error) {
	err = m.look(ctx, func(current *plan.Snapshot) error {
		for _, name := range clients.SharedInstructions() {
			if fact, _ := current.Fact(name, false); fact.Exists {
				found.Instructions = append(found.Instructions, name)
			}
		}
		if k, _ := current.LoadInstalled(resolve.InPlace()); k != nil {
			b, _ := bundle.Build(current.Scope, []*installed.Kit{k})
			found.Items = b.Members[0].Summary().Items
		}
		return nil
	})
	return found, err
}
