package clients

import (
	"strings"
	"testing"
)

func TestNoiseIsOnlyWholeKnownLines(t *testing.T) {
	const id = "0b9e4c1a-77d2-4f0e-9a53-2c6d8e1f4b70"
	for _, test := range []struct {
		noise noise
		// line is noise. It becomes a real complaint when part is replaced with fault.
		line, part, fault string
	}{
		{
			noise: codexNoise,
			line: "2027-01-02T14:09:48.330570Z ERROR codex_app_server: " +
				"Codex's Linux sandbox uses bubblewrap and needs access to create user namespaces.",
			part: "create user namespaces", fault: "read .codex/hooks.json",
		},
		{
			noise: codexNoise,
			line: "Model metadata for `mock-model` not found. " +
				"Defaulting to fallback metadata; this can degrade performance and cause issues.",
			part: "mock-model", fault: "sonnet",
		},
		{
			noise: copilotNoise,
			line: "[rust:copilot_runtime::session::api_session_options_update] Failed to reload managed hooks " +
				`after enabling managed settings {"error":"no hook session for session id ` + id + `"}`,
			part: "no hook session for session id " + id, fault: "kit.json is not valid JSON",
		},
		{
			noise: copilotNoise,
			line: "SessionClient poll loop error (will retry): Error: " +
				"Request session.eventLog.read failed with message: session not found: " + id,
			part: "SessionClient poll loop error (will retry)", fault: "MCP server tracker",
		},
		{
			noise: copilotNoise,
			line: "SessionClient background task refresh failed (continuing) [phase=pre-dispatch cursor=" + id +
				"|108 qualifyingEvents=1 attempts=2]: Error: Cannot invoke native session after disposal has started",
			part: "Cannot invoke", fault: "The Stop hook cannot invoke",
		},
		{
			noise: geminiNoise,
			line:  "[STARTUP] Phase 'cli_startup' was started but never ended. Skipping metrics.",
			part:  "was started but never ended", fault: "could not load the agent reviewer",
		},
		{
			noise: opencodeNoise,
			line: `run=1142f3f6 message="background dependency install failed" dir=/tmp/project/.opencode ` +
				`error="Cause([Fail(NpmInstallFailedError (cause: Error: request to https://example.com/a failed: ` +
				`cache mode is 'only-if-cached' but no cached response is available.))])"`,
			part: "request to https://example.com/a", fault: "parsing package.json",
		},
	} {
		if !test.noise.has(test.line) {
			t.Errorf("this counts as a complaint: %s", test.line)
		}
		for _, complaint := range []string{
			strings.Replace(test.line, test.part, test.fault, 1),
			"The hook failed: " + test.line,
			test.line + " The skill is ignored.",
		} {
			if test.noise.has(complaint) {
				t.Errorf("this counts as noise: %s", complaint)
			}
		}
	}
}
