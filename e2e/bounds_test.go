package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// withGate installs a kit with the given blocks, and starts its flow, whose one gate has the given expectation.
func withGate(t *testing.T, blocks, expectation string) machine {
	m := newMachine(t)
	m.Write("../k/kit.hcl", `kit "k" { name = "K" }
`+blocks+`
flow "w" {
  description = "d"
  step "one" {
    instructions = "x"
    gate {
      expect "e" { `+expectation+` }
    }
  }
}
`, "../k/s.json", `{"items": {"type": "number"}}`, "../k/out.md.tmpl", "{{ len .Docs.s }}")
	m.run("install", "../k")
	m.run("flow", "start", "k.w")
	return m
}

func TestRuntimeFileStaysWithinTheMemory(t *testing.T) {
	const blocks = `schema "s" {
  path        = "r/{name}.yaml"
  json_schema = "s.json"
}
generate "g" {
  path     = "out.md"
  template = "out.md.tmpl"
}`
	times := strings.Repeat
	for name, c := range map[string]struct{ text, phrase string }{
		"numbers":         {"a: [" + times("1,", 8_000_000) + "]", "runtime file is 400000"},
		"a fault on each": {times("- x\n", 390_000), "must be a number"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := withGate(t, blocks, `artifact = "s"`)
			m.Write("r/a.yaml", c.text)
			for _, command := range []string{"runtime check", "runtime generate", "flow next"} {
				out, status := m.capped(strings.Fields(command)...)
				if status != 3 || !strings.Contains(out, c.phrase) {
					t.Errorf("%s: exit status %d, want 3 and %q:\n%s", command, status, c.phrase, out)
				}
			}
		})
	}
}

func TestNoteStaysWithinTheMemory(t *testing.T) {
	for piece, phrase := range map[string]string{
		"# a\n":          "runtime file is 400000",
		"[[a]]":          "a page is 100000",
		`[a](b " [[x]] `: "a page is 100000",
	} {
		m := newMachine(t)
		m.Write("notes/a.md", strings.Repeat(piece, 16_000_000/len(piece)))
		out, status := m.capped("knowledge", "health", "--vault", "notes")
		if status != 3 || !strings.Contains(out, phrase) {
			t.Errorf("%q: exit status %d, want 3 and %q:\n%s", piece, status, phrase, out)
		}
	}
}

func TestGateKeepsBothEndsOfItsOutput(t *testing.T) {
	// The command itself looks at the disk, while it runs.
	const line = `echo first; seq 2600000; echo large: $(find .kit/local -size +3000k) none; exit 1`
	m := withGate(t, "", `command = "`+line+`"`)
	for command, pattern := range map[string]string{"next": "runs/*/output/*", "verify": "verify/*"} {
		if out, status := m.capped("flow", command); status != 3 || !strings.Contains(out, " large: none\n") {
			t.Errorf("%s: exit status %d:\n%s", command, status, out)
		}
		logs, _ := filepath.Glob(m.Abs(".kit/local/" + pattern))
		if len(logs) != 1 {
			t.Fatalf("%s: the logs are %v", command, logs)
		}
		data, _ := os.ReadFile(logs[0])
		log := string(data)
		if len(log) > 2<<20+100 || !strings.HasPrefix(log, "first\n") || !strings.Contains(log, "[kit left out ") {
			t.Errorf("%s: the log has %d bytes, and starts with %.20q", command, len(log), log)
		}
	}
}

func TestCheckPastItsLimitFailsTheGate(t *testing.T) {
	m := withGate(t, `schema "s" {
  path = "r/{name}.yaml"
  check "wide" {
    final     = true
    condition = try(format("%2000000000s", file) != "", true)
    message   = "m"
  }
}`, `artifact = "s"`)
	m.Write("r/a.yaml", strings.Repeat("- 1\n", 390_000)) // which raises the limit
	out, status := m.capped("flow", "next")
	if status != 1 || !strings.Contains(out, `the check "wide" of k.s does too much work`) {
		t.Errorf("exit status %d:\n%s", status, out)
	}
}
