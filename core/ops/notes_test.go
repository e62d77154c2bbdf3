package ops_test

import (
	"slices"
	"testing"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/ops"
)

func TestNotesAreRankedAndHaveASubject(t *testing.T) {
	got := ops.RankNotes(diag.List{
		diag.Warnf("the description is cut").In("a.md"),
		diag.Warnf("skipped: it is for one client").In("com.x/a.md"),
		diag.Warnf("skipped: it is for one client").In("com.x/b.md"),
		diag.Warnf("skipped: kit has no such kind of item").In("bin"),
		diag.Warnf("skipped the One hooks: kit has no such event").In("hooks.json"),
		diag.Warnf("skipped the Two hooks: kit has no such event").In("hooks.json"),
		diag.Warnf(`skipped MCP server "db": it is disabled`).In(".mcp.json"),
		diag.Warnf("the command is not limited to its tools: a kit can limit only agents").In("go.md"),
	})
	want := []string{
		"skipped the hooks on One, Two: kit has no such event",
		`skipped MCP server "db" in .mcp.json: it is disabled`,
		"the command is not limited to its tools in go.md: a kit can limit only agents",
		"skipped bin: kit has no such kind of item",
		"skipped com.x/a.md and 1 more: it is for one client",
		"a.md: the description is cut",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
