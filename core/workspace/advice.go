package workspace

import (
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// RepairAdvice names the command that restores kit's files after a formatter or a person has changed them.
const RepairAdvice = "If a formatter changed it, `kit install --force` restores all of kit's files after a backup."

// Advice adds --global to the commands that a text suggests, if the user works in user scope.
// Without it they would act on whatever project the user is in.
func Advice(scope sdk.Scope, advice string) string {
	if scope != sdk.ScopeUser {
		return advice
	}
	scoped := "activate add adopt deactivate doctor init inspect install list search status trust uninstall update"
	return withFlag(advice, "--global", strings.Fields(scoped))
}
