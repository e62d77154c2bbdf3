package flow_test

import (
	"testing"

	"github.com/kit/kit/core/flow"
)

func TestOnlyANearMistakeIsTakenForAMappedReason(t *testing.T) {
	routes := map[string]string{
		"plan_gap": "plan", "scope_gap": "impact", "phase_1": "verify", "bug": "execute", "default": "verify",
	}
	for reason, want := range map[string]string{
		"plan-gap": "plan_gap", "Plan gap": "plan_gap", "plan_gaps": "plan_gap", "plan_gpa": "plan_gap",
		"plan": "plan_gap", "BUG": "bug",
		"plan_gap": "", "default": "", "defect": "", "spec_gap": "", "plan_bad": "",
		"phase_2": "", "scope": "", "bugs": "", "verify": "",
	} {
		if got := flow.IntendedReason(reason, routes); got != want {
			t.Errorf("%q is taken for %q, want %q", reason, got, want)
		}
	}
}
