package kit

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/plugins/sdk"
)

// Action is something that a kit can execute, or lets an agent execute unasked.
type Action struct {
	// Kind is "hook", "mcp", "gate", "shell", "tools", "settings" or "generate".
	Kind string `json:"kind"`
	// Name is the address of the item that it belongs to.
	Name  string `json:"name"`
	Shown string `json:"shown"`
	// Digest changes whenever the declaration does.
	Digest string `json:"digest"`
}

// NewAction returns an action that its shown text declares in full.
func NewAction(kind, name, shown string) Action {
	return Action{kind, name, shown, digest.Exact([]byte(kind + "\x00" + name + "\x00" + shown))}
}

// Action describes the process for consent.
func (p *Process) Action() Action {
	var words []string
	for _, key := range slices.Sorted(maps.Keys(p.Env)) {
		words = append(words, key+"="+quoteWord(flow.Spell(p.Env[key])))
	}
	for _, word := range p.Command {
		words = append(words, quoteWord(flow.Spell(word)))
	}
	if text := flow.Spell(p.Shell) + flow.Spell(p.URL); text != "" {
		words = append(words, text)
	}
	for _, key := range slices.Sorted(maps.Keys(p.Headers)) {
		words = append(words, quoteWord(key+": "+flow.Spell(p.Headers[key])))
	}
	if p.Event != "" {
		words = slices.Insert(words, 0, "on "+string(p.Event)+":")
	}
	declared, _ := json.Marshal(p) // strings and lists always encode
	return Action{string(p.Kind), p.Address(), strings.Join(words, " "), digest.Exact(declared)}
}

func quoteWord(word string) string {
	if word == "" || strings.ContainsAny(word, " \t\n\"'") {
		return strconv.Quote(word)
	}
	return word
}

// Actions lists all that the kit can execute.
func (c *Content) Actions() []Action {
	actions := slices.Clone(c.Gates)
	for _, p := range c.Processes {
		actions = append(actions, p.Action())
	}
	for _, item := range c.Items {
		if item.Doc == nil {
			continue
		}
		for _, line := range item.ShellLines() {
			actions = append(actions, NewAction("shell", item.Address(), line))
		}
		if tools := item.Tools("allowed-tools"); len(tools) > 0 {
			actions = append(actions, NewAction("tools", item.Address(), "approves "+strings.Join(tools, ", ")))
		}
		// Settings reach a client unread, and can hold its own hooks and servers.
		settings := item.Settings()
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			if !isInert(settings[key]) {
				actions = append(actions, NewAction("settings", item.Address(), key+": "+settings[key]))
			}
		}
	}
	return actions
}

// GeneratedPaths lists where the kit's generators write. A kit from git needs consent for
// these too, since a new file in the right place is run by the project's own tools.
func (k *Kit) GeneratedPaths() (actions []Action) {
	for _, g := range k.Generators {
		actions = append(actions, NewAction("generate", "generate."+g.Name, "writes "+string(g.Path)))
	}
	return actions
}

// isInert reports whether settings only say how an agent looks, thinks or is limited.
func isInert(settings string) bool {
	const inert = " argument-hint background color disable-model-invocation effort handoffs isolation memory model skills target temperature timeout_mins tools user-invocable "
	var values map[string]json.RawMessage
	err := json.Unmarshal([]byte(settings), &values)
	for key := range values {
		if !slices.Contains(strings.Fields(inert), key) {
			return false
		}
	}
	return err == nil
}

// ShellLines returns the inline shell of a command or a skill. A skill's text
// reaches clients as it is, and they run what looks like shell even inside code.
func (i *Item) ShellLines() (lines []string) {
	if !strings.Contains(i.Doc.Body, "!`") && !strings.Contains(i.Doc.Body, "```!") {
		return nil
	}
	switch i.Kind {
	case sdk.KindCommand:
		for _, part := range content.ParseCommand(i.Doc.Body) {
			if part.Kind == sdk.PartShell {
				lines = append(lines, part.Text)
			}
		}
	case sdk.KindSkill:
		for _, marks := range [][2]string{{"!`", "`"}, {"```!", "```"}} {
			for _, rest := range strings.Split(i.Doc.Body, marks[0])[1:] {
				if line, _, closed := strings.Cut(rest, marks[1]); closed && strings.TrimSpace(line) != "" {
					lines = append(lines, strings.TrimSpace(line))
				}
			}
		}
	default:
	}
	return lines
}

// Settings returns, as JSON by key, the frontmatter's maps. A key that names an adapter reaches that adapter.
func (i *Item) Settings() map[string]string {
	var settings map[string]string
	for _, f := range i.Doc.Fields {
		// A client's YAML reader takes what a merge key lists for fields of the item.
		if f.IsMap() && f.Key != "metadata" || f.Key == "<<" {
			if settings == nil {
				settings = map[string]string{}
			}
			settings[f.Key] = f.JSON()
		}
	}
	return settings
}

// Disarm takes out all that the kit could execute.
func (c *Content) Disarm() {
	c.Processes, c.Gates = nil, nil
	for _, item := range c.Items {
		if item.Doc == nil {
			continue
		}
		if len(item.ShellLines()) > 0 {
			item.Doc.Body = strings.NewReplacer("!`", "! `", "```!", "```sh").Replace(item.Doc.Body)
		}
		item.Doc.Delete("allowed-tools")
		for key, settings := range item.Settings() {
			if !isInert(settings) {
				item.Doc.Delete(key)
			}
		}
	}
}
