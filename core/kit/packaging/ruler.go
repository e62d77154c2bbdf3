package packaging

import (
	"encoding/json"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/plugins/sdk"
)

const rulerSettings = rulerFolder + "/ruler.toml"

// rulerJSON holds what kit knows of ruler's settings.
type rulerJSON struct {
	MCP, Skills rulerSwitch
	// The reader of servers takes these.
	Servers json.RawMessage `json:"mcp_servers"`
	// These say for which clients ruler writes, and how. The workspace decides that for kit.
	Clients           json.RawMessage `json:"default_agents"`
	Gitignore, Backup json.RawMessage
}

type rulerSwitch struct {
	Enabled  *bool
	Strategy json.RawMessage `json:"merge_strategy"`
}

func (s rulerSwitch) isOff() bool { return s.Enabled != nil && !*s.Enabled }

// followRulerSettings takes out what ruler's settings switch off, and reports the settings that kit does not know.
func (r *reader) followRulerSettings() {
	top, err := readObject(r.source, rulerSettings)
	if err != nil {
		return // There is no such file, or the reader of servers has reported its fault.
	}
	var settings rulerJSON
	if err := r.decode(rulerSettings, "", top.at(), &settings); err != nil {
		r.skip("some settings", rulerSettings, wrongType(err))
	}
	if settings.MCP.isOff() {
		r.skip("the MCP servers", rulerSettings, diag.Errorf("they are disabled"))
		r.processes = slices.DeleteFunc(r.processes, func(p *process) bool {
			return p.kind == sdk.KindServer && paths.Within(p.file, rulerFolder)
		})
	}
	if settings.Skills.isOff() {
		r.skip("the skills", rulerSettings, diag.Errorf("they are disabled"))
		r.items = slices.DeleteFunc(r.items, func(it *item) bool {
			return it.kind == sdk.KindSkill && paths.Within(it.file, rulerFolder)
		})
	}
}
