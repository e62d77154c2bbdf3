package state

import (
	"testing"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

func TestHomeOfARecordThatDoesNotNameIt(t *testing.T) {
	for name, c := range map[string]struct {
		state                 string
		output, roots, onDisk []string
		rendered              string
		want                  workspace.Home
	}{
		"not moved": {
			state: "new/kit", output: []string{"new/work/.claude/rules/a.md"},
			onDisk: []string{"new/work/.claude/rules/a.md", "new/.claude/rules/a.md"},
			want:   workspace.Home{Path: "new", State: "new/kit"},
		},
		"not moved, and the output deleted": {
			state: "new/kit", output: []string{"new/work/.claude/rules/a.md"},
			want: workspace.Home{Path: "new", State: "new/kit"},
		},
		"moved with its state": {
			state: "new/kit", output: []string{"old/dotfiles/rules/a.md"}, onDisk: []string{"new/dotfiles/rules/a.md"},
			want: workspace.Home{Path: "old", State: "old/kit"},
		},
		"moved up": {
			state: "new/kit", output: []string{"new/me/.codex/AGENTS.md"}, onDisk: []string{"new/.codex/AGENTS.md"},
			want: workspace.Home{Path: "new/me", State: "new/me/kit"},
		},
		"state and a root outside": {
			state: "state", output: []string{"codex/AGENTS.md", "old/.agents/skills/a/SKILL.md"},
			roots:  []string{"codex"},
			onDisk: []string{"new/.agents/skills/a/SKILL.md"}, rendered: "state/kits/a/guide.md",
			want: workspace.Home{Path: "old", State: "state"},
		},
		"state outside, and moved too": {
			state: "state", output: []string{"old/.claude.json"}, onDisk: []string{"new/.claude.json"},
			rendered: "mount/kits/a/guide.md", want: workspace.Home{Path: "old", State: "mount"},
		},
		"only the state was brought along": {
			state: "new/kit", output: []string{"srv/.homes/me/.claude/rules/a.md"},
			want: workspace.Home{Path: "srv/.homes/me", State: "srv/.homes/me/kit"},
		},
	} {
		w := &workspace.Workspace{Scope: sdk.ScopeUser, FS: afero.NewMemMapFs(), UserHome: "new", State: c.state}
		for _, file := range c.onDisk {
			if err := afero.WriteFile(w.FS, file, nil, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		stored := &record.Record{Kits: []record.Kit{{ID: "a"}}}
		for _, file := range c.output {
			origin := record.Origin{Adapters: []string{"one"}}
			stored.Files = append(stored.Files, record.File{Path: file, Origin: origin})
		}
		for _, root := range c.roots {
			stored.Roots = append(stored.Roots, record.Folder{Path: root})
		}
		if c.rendered != "" {
			stored.Files = append(stored.Files, record.File{Path: c.rendered})
		}
		if got := MoveSince(w, stored).From[0]; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
