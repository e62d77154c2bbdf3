package merges

import (
	"testing"

	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/plugins/sdk"
)

// lister wants each server in a YAML mapping, a YAML list and a TOML list.
func lister(request *sdk.Request, out *sdk.Output) error {
	for _, server := range request.Servers {
		value := map[string]string{"name": server.Name, "type": "stdio"}
		out.Entry(sdk.Entry{Path: "map.yaml", Format: sdk.YAML, Key: []string{"servers", server.Name}}, value)
		for path, format := range map[string]sdk.Format{"list.yaml": sdk.YAML, "list.toml": sdk.TOML} {
			out.Entry(sdk.Entry{
				Path: path, Format: format, Key: []string{"servers"}, Element: server.Name, ElementKey: "name",
			}, value)
		}
	}
	return nil
}

func TestBranchesAddToTheSameYAMLAndTOMLLists(t *testing.T) {
	const onlyServer = "8"
	start := func() project {
		p := newProject(t)
		p.Adapters["lister"] = opstest.Func{Name: "lister", Do: lister}
		p.Write("map.yaml", "servers: {} # mine\n", "list.yaml", "servers:\n- name: mine\n  args: [b, c]\n",
			"list.toml", "[[servers]]\nname = 'mine'\n")
		p.Must(p.Install(writeKit(p.World, "a", "1")))
		p.Must(p.Activate("lister"))
		p.commit()
		return p
	}
	install := func(p project, id string) func() {
		return func() { p.Must(p.Install(writeKit(p.World, id, onlyServer))) }
	}
	fresh := start()
	install(fresh, "b")()
	install(fresh, "c")()

	p := start()
	before := p.Tree(".", ".kit")
	p.diverge(install(p, "c"), install(p, "b"))
	p.conflict("merge", "theirs")
	p.Must(p.activate(ops.Options{}))
	if diff := fresh.Tree(".", ".kit").Diff(p.Tree(".", ".kit")); diff != "" {
		t.Errorf("the merge differs from a fresh activation:\n%s", diff)
	}
	p.Must(p.Deactivate())
	if diff := before.Diff(p.Tree(".", ".kit")); diff != "" {
		t.Errorf("the user's files have changed:\n%s", diff)
	}
}
