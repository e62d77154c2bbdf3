package launch

import (
	"strings"
	"testing"

	"github.com/kit/kit/core/internal/proc"
)

// The server is cat, so whatever reaches it comes back as if the server had sent it.
func TestLimitsKeepToolsFromTheClient(t *testing.T) {
	const (
		list = `{"id":1,"result":{"nextCursor":"a","tools":[{"name":"read"},{"name":"drop"},{"name":"other"}]}}`
		call = `{"id":2,"method":"tools/call","params":{"name":"%"}}`
	)
	calling := func(tool string) string { return strings.Replace(call, "%", tool, 1) }
	allowed, denied := limits{allowed: []string{"read"}}, limits{denied: []string{"drop"}}
	for _, test := range []struct {
		limits     limits
		sent, want string
	}{
		{allowed, list, `{"id":1,"result":{"nextCursor":"a","tools":[{"name":"read"}]}}`},
		{denied, list, `{"id":1,"result":{"nextCursor":"a","tools":[{"name":"read"},{"name":"other"}]}}`},
		{allowed, calling("read"), calling("read")},
		{denied, calling("other"), calling("other")},
		{allowed, calling("other"), `"id":2,"error":{"code":-32602,"message":"The kit does not offer the tool other`},
		{denied, calling("drop"), "does not offer the tool drop"},
		{denied, "[" + calling("drop") + "]", "A batch of messages is not supported."},
		{allowed, `{"id": 3,  "result": {"text": "tools"}}`, `{"id": 3,  "result": {"text": "tools"}}`},
	} {
		var got strings.Builder
		result, err := test.limits.run(proc.Command{Argv: []string{"cat"}}, strings.NewReader(test.sent+"\n"), &got)
		if err != nil || result.Status != 0 || strings.Count(got.String(), "\n") != 1 ||
			!strings.Contains(got.String(), test.want) {
			t.Errorf("%+v turns %s into %q (%v), want %s", test.limits, test.sent, got.String(), err, test.want)
		}
	}
}
