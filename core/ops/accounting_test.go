package ops_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// addition changes a source so that it holds a word which kit has never heard of. It reports false if it does not fit.
type addition func(random *rand.Rand, files map[string]string, word string) bool

var additions = flag.Int("additions", 25, "how many things the test of accounting adds to each source")

// sourcesByLayout returns the files of a source in each layout.
func sourcesByLayout(t *testing.T) map[string]map[string]string {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/layouts.txtar")
	if err != nil {
		t.Fatal(err)
	}
	sources := map[string]map[string]string{}
	for _, f := range archive.Files {
		layout, name, _ := strings.Cut(f.Name, "/")
		if sources[layout] == nil {
			sources[layout] = map[string]string{}
		}
		sources[layout][name] = string(f.Data)
	}
	return sources
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// addJSONKey adds a key to some object, at any depth, of some JSON file.
func addJSONKey(random *rand.Rand, files map[string]string, word string) bool {
	name := pick(random, slices.Sorted(maps.Keys(files)))
	var top any
	err := json.Unmarshal([]byte(files[name]), &top)
	objects := objectsIn(top)
	if err != nil || path.Ext(name) != ".json" || len(objects) == 0 {
		return false
	}
	pick(random, objects)[word] = pick(random, []any{true, 7, "text", []any{"a"}, map[string]any{"a": "b"}})
	files[name] = string(textcodec.PlainJSON(top))
	return true
}

func objectsIn(value any) (objects []map[string]any) {
	switch value := value.(type) {
	case map[string]any:
		objects = append(objects, value)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			objects = append(objects, objectsIn(value[key])...)
		}
	case []any:
		for _, element := range value {
			objects = append(objects, objectsIn(element)...)
		}
	}
	return objects
}

func addFrontmatterKey(random *rand.Rand, files map[string]string, word string) bool {
	name := pick(random, slices.Sorted(maps.Keys(files)))
	value := pick(random, []string{"true", "7", "text", "[a]", "{a: b}"})
	switch {
	case strings.HasPrefix(files[name], "---\n"):
		files[name] = "---\n" + word + ": " + value + "\n" + files[name][len("---\n"):]
	case path.Ext(name) == ".toml" || path.Ext(name) == ".yml":
		files[name] = word + map[string]string{".toml": " = ", ".yml": ": "}[path.Ext(name)] + "7\n" + files[name]
	default:
		return false
	}
	return true
}

func addComponent(random *rand.Rand, files map[string]string, word string) bool {
	const item = "---\nname: %[1]s\ndescription: Does it.\n---\nDo it.\n"
	component := pick(random, [][2]string{
		{"skills/%s/SKILL.md", item},
		{"skills/group/%s/SKILL.md", item},
		{"skills/%s.md", item},
		{"more/%s/SKILL.md", item},
		{"commands/%s.md", item},
		{"commands/%s.yaml", "prompt: %s"},
		{"agents/%s.md", item},
		{"agents/%s.json", `{"name": "%s"}`},
		{"rules/%s.mdc", item},
		{"hooks/%s-hooks.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo %s"}]}]}}`},
	})
	// In a marketplace, another folder at the top is another plugin's.
	if files[".claude-plugin/marketplace.json"] != "" && strings.HasPrefix(component[0], "more/") {
		return false
	}
	files[fmt.Sprintf(component[0], word)] = fmt.Sprintf(component[1], word)
	return true
}

// outcome is what comes of installing a source.
type outcome struct {
	// given is all that the clients get, with what kit starts for them.
	given            string
	warnings, losses string
}

func outcomeOf(t *testing.T, files map[string]string) outcome {
	t.Helper()
	w := opstest.InMemory(t, t.TempDir(), builtin.All()...)
	for name, text := range files {
		w.Write("../source/"+name, text)
	}
	installed, err := w.Install("../source")
	if err != nil {
		return outcome{warnings: err.Error()}
	}
	activated := w.Must(w.Activate("claude-code", "codex-local", "copilot", "cursor", "gemini"))
	return outcome{
		given:    w.Tree(".", ".kit").String() + w.Read(".kit/lock.json"),
		warnings: slices.Concat(installed.Diagnostics, installed.Reading).Error(),
		losses:   string(textcodec.PlainJSON(activated.Losses)),
	}
}

// tellsOf reports whether a word that was added to a file has reached a client, or the user is told of it or its file.
func (o outcome) tellsOf(word, file string) bool {
	return strings.Contains(o.given+o.warnings+o.losses, word) || strings.Contains(o.warnings, file)
}

func TestEveryKeyAndComponentIsAccountedFor(t *testing.T) {
	t.Parallel()
	for layout, source := range sourcesByLayout(t) {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			if warnings := outcomeOf(t, source).warnings; warnings != "" {
				t.Fatalf("there are warnings before anything is added:\n%s", warnings)
			}
			random := rand.New(rand.NewPCG(1, uint64(len(layout))))
			for added := 0; added < *additions; {
				files, word := maps.Clone(source), fmt.Sprintf("novel%d", random.IntN(1e6))
				add := pick(random, []addition{addJSONKey, addJSONKey, addFrontmatterKey, addComponent})
				if !add(random, files, word) {
					continue
				}
				added++
				result := outcomeOf(t, files)
				for file, text := range files {
					if text != source[file] && !result.tellsOf(word, file) {
						t.Errorf("nothing tells of %s in %s:\n%s", word, file, text)
					}
				}
			}
		})
	}
}
