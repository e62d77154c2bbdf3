package ops_test

import (
	"strings"
	"testing"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/plugins/sdk"
)

// plain is an adapter with one place for each kind of item. Its name is "one".
func plain() opstest.Func {
	return opstest.Func{Name: "one", Do: func(request *sdk.Request, out *sdk.Output) error {
		shared, own := "", ".one/"
		if request.Scope == sdk.ScopeUser {
			shared, own = "own/", "own/"
		}
		for _, skill := range request.Skills {
			out.Copy(shared+"skills/"+skill.Name, skill.Folder, skill.Item)
		}
		for _, rule := range request.Rules {
			out.Block(shared+"NOTES.md", rule.Kit+"."+rule.Name, rule.Body, rule.Item)
		}
		for _, agent := range request.Agents {
			out.Write(own+"agents/"+agent.Name+".md", []byte(agent.Body), agent.Item)
		}
		for _, command := range request.Commands {
			entry := sdk.Entry{Path: own + "settings.json", Format: sdk.JSON, Key: []string{"commands", command.Name}}
			out.Entry(entry, command.Description, command.Item)
		}
		return nil
	}}
}

// fixed is an adapter that wants the same whatever the kits hold.
func fixed(name string, want func(*sdk.Output)) opstest.Func {
	return opstest.Func{Name: name, Do: func(_ *sdk.Request, out *sdk.Output) error {
		want(out)
		return nil
	}}
}

// writeKit makes the kit ../ID, which discovers its items in the usual folders.
func writeKit(w *opstest.World, id, blocks string, namesAndTexts ...string) string {
	dir := "../" + id
	header := "kit \"" + id + "\" {\n  name = \"A kit\"\n  version = \"1.0.0\"\n  discover = true\n}\n"
	w.Write(dir+"/kit.hcl", header+blocks)
	for i := 0; i < len(namesAndTexts); i += 2 {
		w.Write(dir+"/"+namesAndTexts[i], namesAndTexts[i+1])
	}
	return dir
}

func described(body string) string { return "---\ndescription: Does a thing.\n---\n" + body + "\n" }

// writeDemo makes a kit with one item of each kind that plain takes.
func writeDemo(w *opstest.World) string {
	return writeKit(w, "demo", "", "skills/plan/SKILL.md", described("Plan."), "rules/brief.md", "Be brief.\n",
		"agents/helper.md", described("Help."), "commands/ship.md", described("Ship."))
}

// refused checks that a command fails with a message that has each phrase and a fix, and changes nothing.
func refused(t *testing.T, w *opstest.World, command func() (*ops.Report, error), phrases ...string) {
	t.Helper()
	before := w.Tree("..", "project/.kit/local")
	_, err := command()
	if err == nil {
		t.Fatalf("the command succeeded, want an error with %q", phrases)
	}
	wantPhrases(t, err.Error(), phrases...)
	for _, fault := range diag.From(err).Only(diag.Error) {
		if fault.Fix == "" {
			t.Errorf("no fix for: %v", fault)
		}
	}
	wantTree(t, before, w.Tree("..", "project/.kit/local"))
}

func wantPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}

func wantTree(t *testing.T, want, got opstest.Tree) {
	t.Helper()
	if diff := want.Diff(got); diff != "" {
		t.Errorf("the files differ:\n%s", diff)
	}
}

func wantFile(t *testing.T, w *opstest.World, name, want string) {
	t.Helper()
	if got := w.Read(name); got != want {
		t.Errorf("%s holds %q, want %q", name, got, want)
	}
}
