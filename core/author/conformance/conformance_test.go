package conformance_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/author/conformance"
	"github.com/kit/kit/core/host"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/sdk"
)

func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] == "serve" {
		sdk.Serve(served()...)
	}
	os.Exit(m.Run())
}

func served() []sdk.Adapter {
	if text := os.Getenv(host.ProfileVariable); text != "" {
		adapter := &projector.Adapter{Profile: profile.MustParse("profile", text)}
		if adapter.Profile.Name == "strays" {
			adapter.Finish = func(job *projector.Job) error {
				job.Out.Write(".strays/skills-too", nil)
				return nil
			}
		}
		return []sdk.Adapter{adapter}
	}
	adapters := []sdk.Adapter{faulty("sound")}
	for name := range faults {
		adapters = append(adapters, faulty(name))
	}
	for name, variant := range qwens {
		variant.name = name
		adapters = append(adapters, variant)
	}
	return adapters
}

func try(t *testing.T, target string, builtins ...string) (*conformance.Report, error) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	options := host.Options{Self: []string{self, "serve"}, Builtins: builtins}
	return conformance.Run(t.Context(), &workspace.Workspace{}, options, target)
}

func run(t *testing.T, name string) *conformance.Report {
	t.Helper()
	report, err := try(t, name, name)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// failures returns the name and the notes of each check that failed.
func failures(report *conformance.Report) (text string) {
	for _, check := range report.Checks {
		if check.Status == conformance.Failed {
			text += check.Name + ": " + strings.Join(check.Notes, "\n") + "\n"
		}
	}
	return text
}

func TestSoundAdapterPassesEveryCheck(t *testing.T) {
	for _, check := range run(t, "sound").Checks {
		if check.Status != conformance.Passed {
			t.Errorf("%+v", check)
		}
	}
}

// faults holds, for each faulty adapter, the check that must fail and words of its note.
var faults = map[string]struct{ check, note string }{
	"no-version":      {"description", "needs a client and a version"},
	"clock":           {"determinism", "differ in out/stamp"},
	"process-id":      {"determinism", "differ in out/stamp"},
	"map-order":       {"determinism", "differ in out/stamp"},
	"parent-path":     {"confinement", `"../outside"`},
	"absolute-path":   {"confinement", `"/etc/outside"`},
	"git-path":        {"confinement", "must not lead into .git"},
	"invented-copy":   {"confinement", "which the request does not offer"},
	"one-place-twice": {"confinement", "is wanted twice"},
	"empty-bundle":    {"confinement", "panic: runtime error: index out of range"},
	"drops-servers":   {"coverage", "demo/mcp.docs is neither"},
	"shares-alone":    {"coverage", "none is active"},
	"mute-loss":       {"coverage", "both what is lost and why"},
	"drops-tools":     {"restrictions", "the limit on tools"},
	"unquoted":        {"awkward-text", "does not parse"},
	"broken-line":     {"awkward-text", `has become the key "intruder"`},
	"injectable":      {"awkward-text", `has become the key "intruder"`},
	"ignores-scope":   {"user-scope", "one of the adapter's roots"},
	"wrong-tool":      {"hooks", `tool "shell"`},
	"never-blocks":    {"hooks", "does not reach the client"},
	"ask-allows":      {"hooks", "lets the tool call through"},
	"prose-verdict":   {"hooks", "is not JSON"},
	"brittle-hook":    {"hooks", "panic"},
	"no-fix":          {"doctor", "both the problem and its fix"},
}

func TestFaultyAdaptersFail(t *testing.T) {
	for name, want := range faults {
		t.Run(name, func(t *testing.T) {
			system.SkipMost(t, name)
			t.Parallel()
			report := run(t, name)
			caught := slices.ContainsFunc(report.Checks, func(check conformance.Check) bool {
				notes := strings.Join(check.Notes, "\n")
				return check.Name == want.check && check.Status == conformance.Failed &&
					strings.Contains(notes, want.note)
			})
			if report.Passed || !caught {
				t.Errorf("want %v, got %+v", want, report)
			}
		})
	}
}
