package secret

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func scrub(t rapid.TB, s *Scrubber, settings string, private bool) string {
	t.Helper()
	scrubbed, _, err := s.Server("s", json.RawMessage(settings), private)
	if err != nil {
		t.Fatal(err)
	}
	return string(scrubbed)
}

func TestUsualServersPassFromAPrivateFile(t *testing.T) {
	for _, settings := range []string{
		`{"command":"npx","args":["-y","@upstash/context7-mcp@latest"]}`,
		`{"command":"cmd","args":["/c","npx","-y","mcp-remote@0.1.2","https://mcp.example.com/sse"]}`,
		`{"command":"uvx","args":["mcp-server-git","--repository","."]}`,
		`{"command":"python3","args":["-m","my_server","--port","8080","--transport=stdio"]}`,
		`{"command":"node","args":["${workspaceFolder}/tools/server.js"],"env":{"DEBUG":"true","KEY":"${env:KEY}"}}`,
		`{"command":"docker","args":["run","-i","--rm","-e","HUB_TOKEN","team/hub:1.2"],"env":{"HUB_TOKEN":"$T"}}`,
		`{"type":"http","url":"http://localhost:3000/api/mcp","headers":{"Authorization":"Bearer ${TOKEN}"}}`,
		`{"command":"php","args":["artisan","boost:mcp"]}`,
		`{"command":"uvx","args":["--from","git+https://github.com/acme/helper","helper","start-mcp-server"]}`,
		`{"url":"http://127.0.0.1:3000/mcp?key=${KEY}"}`,
	} {
		if got := scrub(t, &Scrubber{}, settings, true); got != settings {
			t.Errorf("%s\nbecame %s", settings, got)
		}
	}
}

func TestSecretsLeaveASharedFile(t *testing.T) {
	for _, settings := range []string{
		`{"env":{"DB_PASS":"hunter2"}}`,
		`{"env":{"MYSQL_PWD":"hunter2"}}`,
		`{"env":{"REDIS_URL":"redis://:hunter2@localhost"}}`,
		`{"env":{"URL":"postgres://me:hunter2@${HOST}/db"}}`,
		`{"env":{"GH":"ghp_hunter2abc"}}`,
		`{"env":{"HEADERS":"{\"Authorization\": \"Basic hunter2\"}"}}`,
		`{"env":{"API_TOKEN":"${API_TOKEN:-hunter2}"}}`,
		`{"env":{"X":"a1b2c3d4e5f6hunter2g7h8i9"}}`,
		`{"args":["--header","X-API-Key: hunter2"]}`,
		`{"args":["--api-key","hunter2"]}`,
		`{"args":["--token=hunter2"]}`,
		`{"args":["-pXhunter2"]}`,
		`{"args":["-e","DB_PASSWORD=hunter2"]}`,
		`{"args":["https://hunter2@example.com/"]}`,
		`{"command":"serve --api-key hunter2"}`,
		`{"url":"https://example.com/s/sk-hunter2/mcp"}`,
		`{"headers":{"X-Auth":"hunter2"}}`,
		`{"oauth":{"clientSecret":"hunter2"}}`,
	} {
		if got := scrub(t, &Scrubber{}, settings, false); strings.Contains(got, "hunter2") {
			t.Errorf("%s\nbecame %s", settings, got)
		}
	}
}

func TestASharedFileKeepsItsOtherValues(t *testing.T) {
	settings := `{"command":"docker","args":["hub@sha256:` + strings.Repeat("a1", 32) + `","--project","Shop"],` +
		`"env":{"REGION":"us-east-1","AUTH_MODE":"oauth","MAX_TOKENS":"4096","JIRA_PROJECT_KEY":"ABC",` +
		`"TOKEN_FILE":"./t.json","URL":"postgres://${USER}:${PASS}@db/shop"}}`
	var s Scrubber
	if got := scrub(t, &s, settings, false); got != settings {
		t.Errorf("got %s", got)
	}
	// What a shared file holds is no secret in a private one.
	if got := scrub(t, &s, `{"env":{"REGION":"us-east-1"}}`, true); !strings.Contains(got, "us-east-1") {
		t.Errorf("got %s", got)
	}
}

func TestDifferentValuesGetDifferentVariables(t *testing.T) {
	var s Scrubber
	for _, step := range [][2]string{{"one", "KEY"}, {"two", "S_KEY"}, {"three", "KEY_3"}, {"two", "S_KEY"}} {
		if got := scrub(t, &s, `{"env":{"KEY":"`+step[0]+`"}}`, false); got != `{"env":{"KEY":"${`+step[1]+`}"}}` {
			t.Errorf("%s became %s", step[0], got)
		}
	}
}

func TestNoKeyLeavesAPrivateFile(t *testing.T) {
	places := []string{
		`{"command":"KEY"}`, `{"command":"x KEY"}`, `{"command":["x","KEY"]}`, `{"command":"x","args":["KEY"]}`,
		`{"command":"npx","args":["KEY"]}`, `{"command":"x","args":["-pKEY"]}`, `{"command":"x","args":["--a=KEY"]}`,
		`{"command":"x","args":["./KEY"]}`, `{"command":"x","args":["${A}KEY"]}`, `{"env":{"A":"KEY"}}`,
		`{"env":{"A":"${B:-KEY}"}}`, `{"headers":{"A":"Bearer KEY"}}`, `{"url":"https://KEY.example.com/mcp"}`,
		`{"url":"https://example.com/KEY"}`, `{"url":"https://example.com/?KEY"}`, `{"url":"https://example.com/#KEY"}`,
		`{"other":[{"a":"KEY"}]}`, `"KEY"`,
	}
	keys := rapid.OneOf(
		rapid.StringMatching(`[A-Za-z0-9]{4,12}[A-Z][A-Za-z0-9_-]{4,30}`),
		rapid.StringMatching(`([0-9][a-f]){8,32}`),
		rapid.StringMatching(`[0-9]{8,20}`),
	)
	for seed := range 200 {
		key := keys.Example(seed)
		for _, place := range places {
			if got := scrub(t, &Scrubber{}, strings.Replace(place, "KEY", key, 1), true); strings.Contains(got, key) {
				t.Fatalf("%s kept its key: %s", place, got)
			}
		}
	}
}

func TestPersonalFiles(t *testing.T) {
	for _, name := range []string{
		"a/.env", ".env.production", "prod.env", "settings.local.json", "AGENTS.override.md", ".dev.vars",
		"serviceAccountKey.json", "client_secret_123.json", "api_key.txt", "cookies.txt",
	} {
		if !IsPersonalFile(name) {
			t.Errorf("%s counts as shared", name)
		}
	}
	for _, name := range []string{".env.example", "rules/secrets.md", "auth.py", "local.md", "environment.json"} {
		if IsPersonalFile(name) {
			t.Errorf("%s counts as personal", name)
		}
	}
}
