package packaging_test

import (
	"strings"
	"testing"

	"github.com/kit/kit/core/kit"
)

func TestWhatAFileOfHooksHasBesidesIsReported(t *testing.T) {
	const handler = `{"command": "true", "inHandler": 1}, {"type": "ofType"}`
	const group = `{"inGroup": 1, "hooks": [` + handler + `]}`
	for manifest, event := range map[string]string{
		".claude-plugin/plugin.json": `"PreToolUse": [` + group + `]`,
		".codex-plugin/plugin.json":  `"PreToolUse": [` + group + `]`,
		"gemini-extension.json":      `"BeforeTool": [` + group + `]`,
		".github/plugin/plugin.json": `"preToolUse": [` + handler + `]`,
		".cursor-plugin/plugin.json": `"preToolUse": [` + handler + `]`,
	} {
		file := `{"inFile": 1, "hooks": {"asEvent": [{"command": "true"}], "noList": 1, ` + event + `}}`
		c, diags := kit.Validate(treeOf(manifest, `{"name": "p"}`, "hooks/hooks.json", file))
		if diags != nil || len(c.Processes) != 1 {
			t.Fatalf("%s: %v", manifest, diags)
		}
		for _, name := range []string{"inFile", "asEvent", "noList", "inGroup", "inHandler", "ofType"} {
			if strings.Contains(file, name) && !strings.Contains(c.Notes.Error(), name) {
				t.Errorf("%s: nothing is said of %s:\n%v", manifest, name, c.Notes)
			}
		}
	}
}
