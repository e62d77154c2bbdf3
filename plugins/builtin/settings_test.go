package builtin_test

import (
	"maps"
	"testing"

	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/sdk/setting"
)

// The policy cannot import this package, and so has its own list of the built-in adapters.
func TestTheConsentPolicyKnowsEachAdapter(t *testing.T) {
	for _, name := range builtin.Names() {
		if setting.Classify(name, "hooks", []byte("{}")) != setting.Refused {
			t.Errorf("add %s to builtinAdapters in plugins/sdk/setting", name)
		}
	}
}

func TestABlankedSettingIsStillReportedAsALoss(t *testing.T) {
	const declared = `{"permissionMode":"bypassPermissions","sandbox_mode":"danger-full-access","hooks":{},"model":"m"}`
	for _, name := range builtin.Names() {
		request := sample()
		request.Agents[0].Settings = map[string]string{name: declared}
		want := tree(t, name, request)
		request.Agents[0].Settings[name] = setting.BlankRefused(name, declared)
		if got := tree(t, name, request); !maps.Equal(got, want) {
			t.Errorf("%s writes\n%v\nand not\n%v", name, got, want)
		}
	}
}
