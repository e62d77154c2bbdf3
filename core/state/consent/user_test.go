package consent

import (
	"testing"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

func TestUserScopeFindsConsentStoredUnderAFormerPath(t *testing.T) {
	machine := workspace.Machine{Home: t.TempDir()}
	own, projects := asking("a", "owner/a", "1"), asking("b", "owner/b", "1")
	// Without a scope, consent is stored by the path of the state folder.
	if err := Give(&workspace.Workspace{Machine: machine, Top: "/", State: "old/kit"}, own); err != nil {
		t.Fatal(err)
	}
	if err := Give(project(machine.Home, "/p"), projects); err != nil {
		t.Fatal(err)
	}
	user := &workspace.Workspace{
		Machine: machine, Scope: sdk.ScopeUser, FS: afero.NewMemMapFs(), Top: "/", UserHome: "new", State: "new/kit",
	}
	later := asking("c", "owner/c", "1")
	if err := Give(user, later); err != nil {
		t.Fatal(err)
	}
	record, err := Read(user)
	if err != nil || record.Lacking(own, later) != nil || record.Lacking(projects) == nil {
		t.Errorf("got %+v, %v", record, err)
	}
}
