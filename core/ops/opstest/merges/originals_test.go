package merges

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/ops"
)

const (
	commandFile  = ".claude/commands/do.md"
	originalText = "The original.\n"
	kitsCommand  = "kits/im/commands/do.md"
)

// imported returns a project whose own command is set aside for the kit "im".
func imported(t *testing.T) project {
	p := newProject(t)
	p.Write(commandFile, originalText)
	p.Write("kits/im/kit.hcl", "kit \"im\" {\n name = \"Imported\"\n discover = true\n}\n")
	p.Write(kitsCommand, "---\ndescription: Does it.\n---\nThe kit's.\n")
	p.Write("kits/im/"+packaging.OriginalsFile, fmt.Sprintf(
		`{"format":1,"originals":[{"path":%q,"hash":%q,"item":"command.do"}]}`,
		commandFile, digest.Of([]byte(originalText))))
	p.Must(p.Kit().Install(t.Context(), resolve.Request{Source: "./kits/im", Link: true}, ops.Options{}))
	p.Must(p.Activate("claude-code", "codex-local"))
	p.wantIn(".kit/originals/"+commandFile, originalText)
	p.commit()
	return p
}

// wantUsersCommand checks that kit neither claims the command nor touches it, even by force.
func (p project) wantUsersCommand(text string) {
	p.t.Helper()
	if report := p.Must(p.activate(ops.Options{Force: true})); report.Backup != "" || report.Refused() {
		p.t.Errorf("kit replaces or holds back something: %+v", report.Files)
	}
	if strings.Contains(p.Read(recordFile), commandFile) {
		p.t.Errorf("the record claims %s", commandFile)
	}
	if got := p.Read(commandFile); got != text {
		p.t.Errorf("%s holds %q, want %q", commandFile, got, text)
	}
}

func TestOriginalThatOneBranchPutBackIsTheUsers(t *testing.T) {
	releases := map[string]func(project){
		"one adapter":  func(p project) { p.Must(p.Deactivate("claude-code")) },
		"all adapters": func(p project) { p.Must(p.Deactivate()) },
		"the kit":      func(p project) { p.Must(p.Uninstall("im")) },
	}
	// Each of these brings the branches together, and returns the text that the command is to have.
	meetings := map[string]func(p project, release func()) string{
		"a merge": func(p project, release func()) string {
			p.diverge(p.addKit("c"), release)
			p.conflict("merge", "theirs")
			return originalText
		},
		"a committed rebase": func(p project, release func()) string {
			p.diverge(p.addKit("c"), release)
			p.conflict("rebase", "theirs")
			p.git("add", "-A")
			p.git("rebase", "--continue")
			return originalText
		},
		"edits before and after": func(p project, release func()) string {
			p.diverge(func() {
				release()
				p.Write(commandFile, "Edited.\n")
			}, p.addKit("c"))
			p.conflict("merge", "theirs")
			p.Write(commandFile, "Edited again.\n")
			return "Edited again.\n"
		},
		"a conflict with kit's update": func(p project, release func()) string {
			p.diverge(func() {
				p.Edit(kitsCommand, "The kit's.", "Updated.")
				p.Must(p.Activate())
			}, release)
			p.conflict("merge", "theirs")
			p.wantIn(commandFile, "<<<<<<<")
			return originalText
		},
	}
	for released, release := range releases {
		for meeting, meet := range meetings {
			t.Run(released+"/"+meeting, func(t *testing.T) {
				t.Parallel()
				p := imported(t)
				p.wantUsersCommand(meet(p, func() { release(p) }))
			})
		}
	}
}

func TestConflictBetweenAnOriginalAndAnEditIsLeftToItsAuthor(t *testing.T) {
	p := imported(t)
	p.diverge(func() {
		p.addKit("c")()
		p.Edit(commandFile, "The kit's.", "Edited.")
	}, func() { p.Must(p.Deactivate("claude-code")) })
	p.conflict("merge", "theirs")
	p.wantIn(commandFile, "<<<<<<<")
	p.wantUsersCommand(p.Read(commandFile))
}

func TestCommittedMergeWithAFullDeactivationKeepsTheOriginal(t *testing.T) {
	p := imported(t)
	p.diverge(func() {
		p.Write("kits/im/commands/more.md", p.Read(kitsCommand))
		p.Must(p.Activate())
	}, func() { p.Must(p.Deactivate()) })
	p.conflict("merge", "theirs")
	p.commit()
	p.wantUsersCommand(originalText)
}
