package e2e

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func zipOfSkill(t *testing.T, folder, text string) []byte {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	file, err := archive.Create(folder + "skills/greet/SKILL.md")
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprintf(file, "---\nname: greet\ndescription: Greets.\n---\n%s\n", text)
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// This runs on Linux alone, since only there does a variable make Go trust the test's certificate.
func TestAPluginInAZipFile(t *testing.T) {
	t.Parallel()
	first, second := zipOfSkill(t, "greeter/", "Say hello."), zipOfSkill(t, "", "Say good day.")
	var served atomic.Pointer[[]byte]
	served.Store(&first)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.String() != "/greeter.zip?grant=only-for-us" {
			http.NotFound(w, r)
			return
		}
		_, _ = w.Write(*served.Load())
	}))
	defer server.Close()

	m := newMachine(t)
	certificate := filepath.Join(t.TempDir(), "certificate.pem")
	block := &pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}
	m.check(os.WriteFile(certificate, pem.EncodeToMemory(block), 0o600))
	market, cache := t.TempDir(), t.TempDir()
	m.check(os.WriteFile(filepath.Join(market, "marketplace.json"), fmt.Appendf(nil, `{"plugins": [
		{"name": "greeter", "source": {"source": "archive", "url": "%[1]s/greeter.zip?grant=only-for-us"}},
		{"name": "pinned", "source": {"source": "archive", "url": "%[1]s/greeter.zip?grant=only-for-us",
			"sha256": "%[2]X"}},
		{"name": "gone", "source": {"source": "archive", "url": "%[1]s/gone.zip"}}
	]}`, server.URL, sha256.Sum256(second)), 0o600))

	run := func(succeeds bool, want string, args ...string) {
		t.Helper()
		command := m.command(args...)
		command.Env = append(command.Env, "SSL_CERT_FILE="+certificate, "KIT_CACHE="+cache)
		out, err := command.CombinedOutput()
		showsGrant := strings.Contains(string(out), "only-for-us")
		if (err == nil) != succeeds || !strings.Contains(string(out), want) || showsGrant {
			t.Fatalf("kit %s: %v, want %q:\n%s", args, err, want, out)
		}
	}
	wantText := func(file, want string) {
		t.Helper()
		data, _ := os.ReadFile(filepath.Join(m.Project, file))
		if !strings.Contains(string(data), want) || strings.Contains(string(data), "only-for-us") {
			t.Fatalf("%s lacks %q:\n%s", file, want, data)
		}
	}
	const skill = ".claude/skills/greet/SKILL.md"
	run(false, "404 Not Found", "install", market, "--plugin", "gone")
	run(false, "was expected", "install", market, "--plugin", "pinned")
	run(true, "1 skill", "install", market, "--plugin", "greeter", "--adapter", "claude-code")
	wantText(skill, "Say hello.")
	wantText(".kit/lock.json", fmt.Sprintf("%x", sha256.Sum256(first)))

	// The lock holds the first file: the cache restores it, and without the cache the changed one is refused.
	served.Store(&second)
	m.check(os.RemoveAll(filepath.Join(m.Project, ".kit/kits")))
	run(true, "", "install", "--frozen")
	wantText(".kit/kits/greeter/skills/greet/SKILL.md", "Say hello.")
	m.check(os.RemoveAll(filepath.Join(m.Project, ".kit/kits")))
	m.check(os.RemoveAll(cache))
	run(false, "was expected", "install")
	run(true, "", "update")
	wantText(skill, "Say good day.")
}
