package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/kit/kit/e2e/platforms/system"
)

// capped runs kit with 512 MiB of memory and 10 seconds of processor time, past which the system ends it.
func (m machine) capped(args ...string) (string, int) {
	cmd := m.command(args...)
	const script = `ulimit -d 524288; ulimit -t 10; exec "$@"`
	capped := exec.Command("sh", append([]string{"-c", script, "sh"}, cmd.Args...)...)
	capped.Dir = cmd.Dir
	capped.Env = append(cmd.Environ(), "GOMAXPROCS=2")
	out, _ := capped.CombinedOutput() // the caller checks the exit status
	return string(out[:min(len(out), 2000)]), capped.ProcessState.ExitCode()
}

func (m machine) sparse(name string, size int64) {
	m.Write(name, "")
	if err := os.Truncate(m.Abs(name), size); err != nil {
		m.t.Fatal(err)
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	const mib, header = 1 << 20, "kit \"big\" {\n name = \"Big\"\n discover = true\n}\n"
	times := strings.Repeat
	file := func(name, text string) func(machine) { return func(m machine) { m.Write("../big/"+name, text) } }
	sized := func(name string, size int64) func(machine) {
		return func(m machine) { m.sparse("../big/"+name, size) }
	}
	constant := func(expr string) func(machine) {
		return file("more.hcl", "variable \"v\" {\n default = "+expr+"\n}\n")
	}
	computed := func(expr string) func(machine) {
		return file("more.hcl", "hook \"h\" {\n event = \"stop\"\n command = "+expr+"\n}\n")
	}
	template := func(text string) func(machine) { return file("rules/a.md.tmpl", text) }
	doubling := func(start, double string) string {
		return "[for x in [" + start + "] : " + times("[for x in ["+double+"] : ", 50) + "x" + times("]", 51)
	}
	const (
		nestedRanges  = "[for a in range(999) : [for b in range(999) : try([for c in range(999) : c], 1)]]"
		searchInLoops = `{{ $a := until 200000 }}{{ range $a }}{{ if has -1 $a }}{{ end }}{{ end }}`
		recursion     = `{{ define "a" }}{{ range 1 }}{{ template "a" }}{{ end }}{{ end }}{{ template "a" }}`
	)
	const deep, long, work, output = "64 levels", "2048 operators", "too much work", "output is 8 MiB"
	for name, c := range map[string]struct {
		write  func(machine)
		phrase string
	}{
		"manifest": {sized("more.hcl", mib+1), "manifest file is 1 MiB"},
		"item":     {sized("rules/a.md", 4*mib+1), "Markdown is 4 MiB"},
		"file":     {sized("data.bin", 100*mib+1), "a file is 100 MiB"},
		"kit": {func(m machine) {
			for i := range 11 {
				m.sparse(fmt.Sprint("../big/", i), 100*mib)
			}
		}, "a kit is 1 GiB"},
		"files": {func(m machine) {
			system.SkipUnderWine(m.t, "symbolic links")
			for i := range 250 {
				m.Write(fmt.Sprint("../big/files/", i), "")
				m.Link(fmt.Sprint("../big/again", i), "files")
			}
		}, "50,000"},
		"folders":              {file(times("a/", 66)+"b", ""), deep},
		"frontmatter":          {file("rules/a.md", "---\na: "+times("[", 100)+times("]", 100)+"\n---\n"), deep},
		"aliases":              {file("rules/a.md", "---\n"+aliases(30)+"---\n"), deep},
		"frontmatter's values": {file("rules/a.md", "---\na: ["+times("1,", 2_000_000)+"]\n---\n"), "is 100000"},
		"schema's values": {func(m machine) {
			m.Write("../big/more.hcl", "schema \"s\" {\n path = \"a.yaml\"\n json_schema = \"s.json\"\n}\n")
			m.Write("../big/s.json", `{"allOf": [`+times("{},", 90_000)+`{}]}`)
		}, "JSON Schema is 20000"},
		"another tool's manifest": {func(m machine) {
			if err := os.Remove(m.Abs("../big/kit.hcl")); err != nil {
				m.t.Fatal(err)
			}
			m.Write("../big/.claude-plugin/plugin.json", `{"name": "big", "a": [`+times("1,", 2_000_000)+`]}`)
		}, "JSON file is 400000"},

		"brackets":           {constant(times("[", 300_000)), deep},
		"brackets in hiding": {constant(times(`["]",`, 3000)), deep},
		"negations":          {constant(times("!", 300_000) + "true"), long},
		"signs on lines":     {constant("{for x in [] : x => " + times("-\n", 5000) + "1}"), long},
		"conditions":         {constant(times("true?1:", 5000) + "1"), long},
		"sums":               {constant(times("1+", 5000) + "1"), long},
		"splats":             {constant("[]" + times("[*]", 5000)), long},
		"directives":         {constant(`"` + times("%{if true}", 5000) + `"`), long},
		"long list":          {constant("[" + times("1,", 10_000) + "]"), work},
		"loops":              {constant(times("[for x in [1,2,3,4,5,6,7,8,9] : ", 20) + "1" + times("]", 20)), work},
		"doubled text":       {constant(doubling(`"ab"`, `"${x}${x}"`)), work},
		"doubled list":       {constant(doubling("1", "[x, x]")), work},
		"squared number":     {constant(doubling("9", "x * x")), work},
		"huge number":        {constant(`"a${1e600000000}"`), work},
		"ranges":             {computed(nestedRanges), work},
		"format":             {computed(`format("%2000000000s", "a")`), work},
		"replace":            {computed(`replace(format("%99999s", ""), " ", format("%99999s", ""))`), work},
		"join":               {computed(`join(format("%3000000s", ""), range(999))`), work},
		"matches":            {computed(`matches("(\\s+x?){500}y", format("%1000000s", ""))`), work},
		"regexall":           {computed(`length(regexall(" (.*y)?", format("%100000s", "")))`), work},
		"split":              {computed(`split("", replace(format("%2000s", ""), " ", format("%3000s", "")))`), work},

		"repeat":          {template(`{{ repeat 9999999999 "ab" }}`), output},
		"until":           {template(`{{ until 9999999999 }}`), output},
		"output":          {template(`{{ range 99999 }}` + times("a", 1000) + `{{ end }}`), output},
		"doubling":        {template(`{{ $a := list 1 }}{{ range 99 }}{{ $a = list $a $a }}{{ end }}`), output},
		"empty loop":      {template(`{{ range 9999999999 }}{{ end }}`), work},
		"regexMatch":      {template(`{{ regexMatch "(a+b?){500}c" (repeat 1000000 "a") }}`), work},
		"regexReplaceAll": {template(`{{ regexReplaceAll "a(.*b)?" (repeat 100000 "a") "" }}`), work},
		"uniq":            {template(`{{ uniq (until 500000) }}`), work},
		"search in loops": {template(searchInLoops), work},
		"recursion":       {template(recursion), deep},
		"nested actions":  {template(times("{{if 1}}", 500_000)), deep},
		"branches":        {template("{{if 0}}" + times("{{else if 0}}", 300_000)), deep},
	} {
		t.Run(name, func(t *testing.T) {
			system.SkipMost(t, name)
			t.Parallel()
			m := newMachine(t)
			m.Write("../big/kit.hcl", header)
			c.write(m)
			before := m.Tree(".")
			if out, status := m.capped("install", "../big"); status != 1 || !strings.Contains(out, c.phrase) {
				t.Errorf("exit status %d, want 1 and %q:\n%s", status, c.phrase, out)
			}
			if diff := before.Diff(m.Tree(".")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// aliases is YAML in which each line stands for twice the one before.
func aliases(lines int) string {
	text := "a0: &a0 x\n"
	for i := 1; i < lines; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	return text
}

func TestHugeFileInTheWorkspaceIsRefused(t *testing.T) {
	for _, name := range []string{"AGENTS.md", ".kit/activation.json", ".kit/lock.json", ".kit/workspace.hcl"} {
		m := newMachine(t)
		m.writeKit("../demo", "demo", "one", 1)
		m.sparse(name, 8<<30)
		out, status := m.capped("install", "../demo", "--adapter", "codex-local")
		if status != 1 || !strings.Contains(out, name+": too large") {
			t.Errorf("%s: exit status %d:\n%s", name, status, out)
		}
	}
}
