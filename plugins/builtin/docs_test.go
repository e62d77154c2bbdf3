package builtin_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/sdktest"
)

func matrix() string {
	var clients, details strings.Builder
	clients.WriteString("| Adapter | Client | Checked against | To invoke | User scope |\n|---|---|---|---|---|\n")
	details.WriteString("\n| Adapter | Item | In a project, when active alone | Limits |\n|---|---|---|---|\n")
	for _, adapter := range builtin.All() {
		about := adapter.Describe()
		home := "none"
		if len(about.Roots) > 0 {
			home = "`~/" + about.Roots[0].Home + "`"
			if about.Roots[0].Env != "" {
				home += ", moved by `" + about.Roots[0].Env + "`"
			}
		}
		fmt.Fprintf(&clients, "| `%s` | %s | %s | `%s` | %s |\n",
			about.Name, about.Client, about.Proof, about.Usage, home)
		name := "`" + about.Name + "`"
		for _, support := range about.Support {
			fmt.Fprintf(&details, "| %s | %s | `%s` | %s |\n", name, support.Kind, support.Where, support.Limits)
			name = ""
		}
	}
	return clients.String() + details.String()
}

func TestTheMatrixIsCurrent(t *testing.T) {
	const (
		page  = "../../docs/adapters.md"
		begin = "<!-- begin generated matrix -->\n"
		end   = "<!-- end generated matrix -->"
	)
	data, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), begin)
	got, after, _ := strings.Cut(rest, end)
	switch {
	case got == matrix():
	case os.Getenv("UPDATE_GOLDEN") == "":
		t.Error("docs/adapters.md is stale: run UPDATE_GOLDEN=1 go test ./plugins/builtin")
	default:
		if err := os.WriteFile(page, []byte(before+begin+matrix()+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDescriptionsNameTheRealPlaces(t *testing.T) {
	for _, name := range clients.Names() {
		for _, support := range adapter(name).Describe().Support {
			files := tree(t, name, sdktest.WithPermissions(sample()))
			if strings.HasPrefix(support.Where, "~/") {
				files = tree(t, name, sdktest.WithPermissions(sdktest.Sample(sdk.ScopeUser)))
			}
			found := false
			for path := range files {
				found = found || strings.HasPrefix(path, clients.Named(name).RootPath(support.Where))
			}
			if !found {
				t.Errorf("%s writes nothing to %s", name, support.Where)
			}
		}
	}
}
