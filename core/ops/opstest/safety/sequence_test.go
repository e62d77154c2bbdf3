package safety

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/clients"
)

func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "30", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

// writeVersion writes a kit whose items are the set bits of its version.
func writeVersion(w *opstest.World, id string, version int) string {
	dir, text := "../"+id, fmt.Sprint(id, version)
	manifest := fmt.Sprintf("kit %q {\n name = \"A kit\"\n discover = true\n}\n", id)
	w.Remove(dir)
	for bit, add := range []func(){
		func() { w.Write(dir+"/skills/"+id+"-skill/SKILL.md", described(text)) },
		func() { w.Write(dir+"/rules/"+id+".md", text) },
		func() {
			w.Write(dir+"/commands/"+id+"-command.md", described(text), dir+"/agents/"+id+".md", described(text))
		},
		func() { manifest += fmt.Sprintf("mcp %q { command = [%q] }\n", id, text) },
		func() { manifest += fmt.Sprintf("hook \"h\" {\n event = \"stop\"\n command = [%q]\n}\n", text) },
	} {
		if version>>bit&1 == 1 {
			add()
		}
	}
	w.Write(dir+"/kit.hcl", manifest)
	return dir
}

// usersFiles are what a project may have before kit comes.
func usersFiles() map[string]string {
	return map[string]string{
		"AGENTS.md":             "# Mine\r\nno last line end",
		"CLAUDE.md":             "Mine.\n",
		".mcp.json":             "{}",
		".codex/config.toml":    "# mine\nmodel = \"m\"\n",
		".gemini/settings.json": "{\n\t// mine\n\t\"theme\": 1,\n}\n",
		".claude/settings.json": "{\n    \"hooks\": {}\n}\n",
		".claude/rules/mine.md": "Mine.\n",
	}
}

func TestAnySequenceEndsAsAFreshActivation(t *testing.T) {
	top := t.TempDir()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		usersFile := rapid.SampledFrom(slices.Sorted(maps.Keys(usersFiles())))
		own := rapid.SliceOfDistinct(usersFile, rapid.ID).Draw(t, "the user's files")
		newProject := func() *opstest.World {
			dir, err := os.MkdirTemp(top, "")
			if err != nil {
				t.Fatal(err)
			}
			w := opstest.OnDisk(t, dir, builtin.All()...)
			for _, name := range own {
				w.Write(name, usersFiles()[name])
			}
			return w
		}
		w := newProject()
		versions := map[string]int{}
		adapters := map[string]bool{}
		before := w.Tree(".")
		w.Program = program
		install := func(id string) {
			versions[id] = 31 - rapid.IntRange(0, 31).Draw(t, "left out of "+id)
			w.Must(w.Install(writeVersion(w, id, versions[id])))
		}
		install("a")
		for range rapid.IntRange(4, 10).Draw(t, "steps") {
			id, adapter := rapid.SampledFrom([]string{"a", "b", "c"}), rapid.SampledFrom(clients.Names())
			commands := []string{"activate", "install", "deactivate", "activate", "uninstall", "delete output"}
			command := rapid.SampledFrom(commands).Draw(t, "command")
			switch command {
			case "install":
				install(id.Draw(t, "kit"))
			case "uninstall":
				if len(versions) > 0 {
					id := rapid.SampledFrom(slices.Sorted(maps.Keys(versions))).Draw(t, "kit")
					delete(versions, id)
					w.Must(w.Uninstall(id))
				}
			case "activate":
				name := adapter.Draw(t, "adapter")
				adapters[name] = true
				w.Must(w.Activate(name))
			case "delete output":
				if len(adapters) > 0 {
					if files := w.Must(w.Activate()).Files; len(files) > 0 {
						if name := rapid.SampledFrom(files).Draw(t, "file").Path; !slices.Contains(own, name) {
							w.Remove(name)
						}
					}
					w.Must(w.Activate())
				}
			case "deactivate":
				if len(adapters) > 0 {
					name := rapid.SampledFrom(slices.Sorted(maps.Keys(adapters))).Draw(t, "adapter")
					delete(adapters, name)
					w.Must(w.Deactivate(name))
				}
			}
		}

		fresh := newProject()
		for id, version := range versions {
			fresh.Must(fresh.Install(writeVersion(fresh, id, version)))
		}
		if len(adapters) > 0 && len(versions) > 0 {
			fresh.Must(fresh.Activate(slices.Collect(maps.Keys(adapters))...))
			if w.Must(w.Kit().Activate(t.Context(), nil, "", ops.Options{Check: true})).Refused() {
				t.Fatalf("the last command left drift")
			}
		}
		var skip []string
		if len(versions) == 0 {
			skip = []string{".kit"}
		}
		if diff := fresh.Tree(".", skip...).Diff(w.Tree(".", skip...)); diff != "" {
			t.Fatalf("it differs from a fresh activation:\n%s", diff)
		}
		w.Must(w.Deactivate())
		if diff := before.Diff(w.Tree(".", ".kit")); diff != "" {
			t.Fatalf("deactivation does not give back every byte:\n%s", diff)
		}
	})
}
