package e2e

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/kit/kit/core/author/evals"
	"github.com/kit/kit/core/author/evals/script"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/e2e/program"
	"github.com/kit/kit/kits"
)

// TestEvals runs the evals of the built-in kits as any author does. None of them may be skipped.
func TestEvals(t *testing.T) {
	system.SkipIfShort(t)
	for _, id := range kits.IDs() {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(program.Root(), "kits", id)
			out, err := exec.Command(program.Path, "test", dir, "--format", "json").Output()
			var report evals.Report
			if err := json.Unmarshal(out, &report); err != nil {
				t.Error(err)
			}
			for _, e := range report.Evals {
				lacksTerminal := runtime.GOOS == "windows" && e.Status == script.Skipped
				if e.Status != script.Passed && !lacksTerminal {
					t.Errorf("%s %s:\n%s%s:%d: %s", e.Name, e.Status, e.Output, e.File, e.Line, e.Reason)
				}
			}
			if !t.Failed() && (err != nil || len(report.Evals) == 0) {
				t.Errorf("kit test: %v\n%s", err, out)
			}
		})
	}
}
