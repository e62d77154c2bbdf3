package launch

import (
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// findServer returns the local MCP server KIT.NAME, and its kit.
func findServer(w *workspace.Workspace, address string) (*state.Pin, *kit.Process, error) {
	lock, err := state.ReadLock(w)
	if err != nil {
		return nil, nil, err
	}
	var known []string
	for _, pin := range lock.Kits {
		for _, p := range pin.Processes {
			if p.Kind != sdk.KindServer || p.URL != nil {
				continue
			}
			known = append(known, pin.ID+"."+p.Name)
			if pin.ID+"."+p.Name == address {
				return &pin, &p, nil
			}
		}
	}
	return nil, nil, diag.Errorf("no kit here has a local MCP server %q", address).
		In(w.Abs(w.Path(workspace.LockFile))).
		WithFix("Start the client in the project, and run `kit activate` there.").Suggest(address, known)
}

// accepted returns the command of a server, if the user has accepted it.
func accepted(w *workspace.Workspace, pin *state.Pin, p *kit.Process) (proc.Command, error) {
	keeper := consent.NewKeeper(w)
	if objection := keeper.Objection(pin, p); objection != nil {
		skipped := diag.Errorf("the MCP server %s.%s is skipped, because %s", pin.ID, p.Name, objection.Why)
		return proc.Command{}, skipped.WithFix("Run `%s` in a terminal.", objection.Remedy)
	}
	keeper.Settle()
	if w.Scope == sdk.ScopeUser {
		return Command(w, pin, p, w.Machine.Dir)
	}
	return Command(w, pin, p, w.Top)
}

// Serve makes this process the MCP server at an address such as "review.docs". It returns only if that cannot start.
func Serve(w *workspace.Workspace, address string) error {
	pin, p, err := findServer(w, address)
	if err != nil {
		return err
	}
	command, err := accepted(w, pin, p)
	if err != nil {
		return err
	}
	start := proc.Become
	if p.Tools != nil || p.DeniedTools != nil {
		start = limits{p.Tools, p.DeniedTools}.serve
	}
	return diag.Errorf("the MCP server %s cannot start: %v", address, start(command)).
		WithFix("Install the program, on the PATH that your client has.")
}
