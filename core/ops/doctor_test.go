package ops_test

import (
	"slices"
	"testing"

	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/plugins/sdk"
)

// distrustful is an adapter whose doctor always finds the same obstacle.
type distrustful struct{ opstest.Func }

func (distrustful) Examines() []sdk.FactQuery { return nil }

func (distrustful) Diagnose(*sdk.Exam) []sdk.Finding {
	return []sdk.Finding{{Blocking: true, Problem: "The folder is not trusted.", Fix: "Trust it."}}
}

func TestDoctorAsksAnyAdapterAndWritesNothing(t *testing.T) {
	project := func(r *sdk.Request, out *sdk.Output) error {
		out.Write("rule.md", []byte(r.Rules[0].Body), r.Rules[0].Item)
		return nil
	}
	w := opstest.InMemory(t, t.TempDir(), distrustful{opstest.Func{Name: "wary", Do: project}})
	w.Must(w.Install(writeKit(w, "base", "", "rules/base.md", "Base.\n")))
	w.Must(w.Activate())
	w.Remove("rule.md")

	checkup, err := w.Kit().Doctor(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	want := []ops.Finding{
		{Blocking: true, Problem: "The output is out of date in 1 of its files.", Fix: "Run `kit activate`."},
		{Adapter: "wary", Blocking: true, Problem: "The folder is not trusted.", Fix: "Trust it."},
	}
	if !slices.Equal(checkup.Findings, want) {
		t.Errorf("got %+v, want %+v", checkup.Findings, want)
	}
	wantFile(t, w, "rule.md", opstest.Absent)
}
