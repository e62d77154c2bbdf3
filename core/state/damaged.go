package state

import (
	"errors"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/linejson"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// withRepairAdvice tells the user how to repair a damaged file, even if there is no version to restore.
// cost says what is lost in that case. Any other error stays as it is.
func withRepairAdvice(w *workspace.Workspace, err error, command, cost string) error {
	fault, ok := errors.AsType[diag.Diagnostic](err)
	if !ok || fault.Fix != linejson.Restore {
		return err
	}
	if w.Scope == sdk.ScopeUser {
		command += " --global"
	}
	return fault.WithFix("Restore its last good version from version control, and run `kit %s`. "+
		"If there is none, delete it and run `kit %[1]s --force`. %s", command, cost)
}
