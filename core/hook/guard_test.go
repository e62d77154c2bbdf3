package hook

import (
	"slices"
	"testing"

	"github.com/kit/kit/core/internal/cmdline"
)

func commands(line string) []cmdline.Command {
	return cmdline.Read(line, cmdline.Setting{Dir: "/project"}).Commands
}

func TestInvocations(t *testing.T) {
	for line, want := range map[string][]invocation{
		`kit flow approve`: {{"flow approve", ""}},
		`cd x && ./bin/kit --format json flow --run=a waive tests --reason "a b"`: {{"flow waive", "a"}},
		`env -u CLAUDECODE kit flow next --run a | tail`:                          {{"flow next", "a"}},
		`bash -lc 'script -qc "kit flow approve" /dev/null'`:                      {{"flow approve", ""}},
		`kit flow claim x --note "they ran kit flow approve"`:                     {{"flow claim", ""}},
		`kit flow approve --help`:                                                 nil,
		`echo kit flow approve; git commit -m "Explain kit flow approve"`:         nil,
		"cat >doc.md <<EOF\nkit flow approve\nEOF":                                nil,
	} {
		if got := invocations(commands(line)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestChangesToRunState(t *testing.T) {
	for line, want := range map[string]bool{
		`echo {} >> .kit/local/runs/a/events.jsonl`:       true,
		`cd .kit/local && sed -i s/a/b/ runs/a/x`:         true,
		`python3 -c "open('.kit/local/runs/a/x', 'a')"`:   true,
		`sh -c 'rm -rf "$PWD/.kit/local/runs"'`:           true,
		`rm -rf .kit/local`:                               true,
		`cp x /project/.kit/local/runs/a/`:                true,
		`cp .kit/local/runs/a/tests.log /tmp`:             false,
		`tail -50 .kit/local/runs/a/tests.log 2>&1 | wc`:  false,
		`sed -n 1,9p .kit/local/runs/a/tests.log >x`:      false,
		`echo x > .kit/local/work/a/plan.yaml`:            false,
		`rm -rf .kit/local/work build; mv a .; make test`: false,
	} {
		if got := changesFolder(commands(line), "/project", ".kit/local/runs"); got != want {
			t.Errorf("%s: got %t", line, got)
		}
	}
}
