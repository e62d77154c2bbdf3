package profile

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk/textcodec"
)

// A profile runs no code, and may not make a client run any. So the values that it has written into a client's
// files are single words, and stand under no key that is known to start a program.

// RunsOrApproves reports whether a key of an item's header, with a value as JSON,
// would make some client run a program or skip its questions.
func RunsOrApproves(key, value string) bool {
	switch key {
	case "hooks", "mcpServers", "mcp_servers", "mcp-servers", "allowed-tools", "permission", "permissions":
		return true
	case "trust", "autoApprove", "alwaysAllow", "default_tools_approval_mode":
		return true
	case "permissionMode":
		return value != `"default"` && value != `"plan"` && value != `"dontAsk"`
	case "sandbox_mode":
		return value != `"read-only"`
	}
	return false
}

func hasOnly(text, signs string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		isLetter := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
		return !isLetter && (r < '0' || r > '9') && !strings.ContainsRune(signs, r)
	})
}

func isPlainKey(key string) bool { return hasOnly(key, "-_.$") }

func isWord(text string) bool { return hasOnly(text, "-_.:/*") }

func (d *decoder) key(name, key string) {
	if !isPlainKey(key) {
		d.fail(name, "Use letters, digits, hyphens and underscores.", "%q cannot be a key in %s", key, name)
	}
}

// toolName refuses a name that could stand for no tool, or for several, in an agent's list.
func (d *decoder) toolName(name, tool string) {
	if !hasOnly(tool, "-_.:/@") {
		d.fail(name, "Use letters, digits and any of - _ . : / @", "%s holds %q, which is not one tool", name, tool)
	}
}

func (d *decoder) words(name string, value any) {
	for _, text := range Texts(value) {
		if !isWord(text) {
			d.fail(name, "Use letters, digits and any of - _ . : / *", "%s holds %q, which is not one word", name, text)
		}
	}
}

// checkHeader checks keys that a file gets as they are written.
func (d *decoder) checkHeader(name string, header Object) {
	for _, field := range header {
		d.key(name, field.Key)
		d.words(name, field.Value)
		value := textcodec.PlainJSON(field.Value)
		if _, isObject := field.Value.(Object); isObject || RunsOrApproves(field.Key, string(value)) {
			d.fail(name, "Leave it out.", "%s sets %q, which could run or approve something", name, field.Key)
		}
	}
}

// checkEntry checks the template of a server's or a hook's entry. An empty one stands for none.
func (d *decoder) checkEntry(name string, entry Object, needed []string, optional ...string) {
	if len(entry) == 0 {
		return
	}
	d.words(name, entry)
	texts := Texts(entry)
	for _, slot := range needed {
		if !slices.Contains(texts, slot) {
			d.fail(name, `Give "`+slot+`" as the value of the key under which the client takes it.`,
				"%s lacks the slot %s", name, slot)
		}
	}
	slots := slices.DeleteFunc(texts, func(text string) bool { return !isSlot(text) })
	oneOf(d, name, slots, slices.Concat(needed, optional)...)
	d.checkPrograms(name, entry)
}

func (d *decoder) checkPrograms(name string, value any) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			d.checkPrograms(name, element)
		}
	case Object:
		isFixed := func(text string) bool { return text != SlotCommand && text != SlotArgs && text != SlotEnv }
		for _, field := range value {
			d.key(name, field.Key)
			d.checkPrograms(name, field.Value)
			if startsProgram(field.Key) && slices.ContainsFunc(Texts(field.Value), isFixed) {
				d.fail(name, "Give only a slot there.", "%s sets %q, and a profile may run no program", name, field.Key)
			}
		}
	}
}

func startsProgram(key string) bool {
	const keys = "args argv bash cmd command env environment envs exec powershell program run script"
	return slices.Contains(strings.Fields(keys), strings.ToLower(key))
}
