package sdktest_test

import (
	"fmt"

	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/sdktest"
)

func ExampleTree() {
	request, out := sdktest.Sample(sdk.ScopeProject), sdk.NewOutput()
	rule := request.Rules[0]
	out.Block("AGENTS.md", rule.Kit, rule.Body, rule.Item)

	result, _ := out.Result()
	fmt.Print(sdktest.Tree(result)["AGENTS.md.blocks"])
	// Output:
	// --- demo
	// Keep each commit small.
}
