package ops_test

import (
	"strings"
	"testing"

	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/plugins/sdk"
)

// merge leaves the output and the record as git would if two branches had the values "first" and "second".
func (p place) merge(change func(theirs string) string) {
	p.Must(p.activate("first", unforced))
	ours, ourRecord := p.Read(p.path), p.Read(".kit/activation.json")
	p.Must(p.activate("second", unforced))
	conflict := func(ours, theirs string) string {
		return "<<<<<<< a\n" + ours + "=======\n" + theirs + ">>>>>>> b\n"
	}
	p.Write(p.path, conflict(ours, change(p.Read(p.path))))
	p.Write(".kit/activation.json", conflict(ourRecord, p.Read(".kit/activation.json")))
}

// endingInALine gives the user's file a last line end, without which no marker can follow it.
func endingInALine(p place) place {
	if p.name == "file" {
		p.want = func(out *sdk.Output, value string) { out.Write(p.path, []byte(value+"\n")) }
	} else {
		p.without += "\n"
		p.Write(p.path, p.without)
	}
	return p
}

func TestConflictBetweenKitsOwnVersionsIsSettled(t *testing.T) {
	eachForm(t, func(t *testing.T, p place) {
		p = endingInALine(p)
		p.merge(strings.Clone)
		if report := p.Must(p.activate("second", unforced)); report.Refused() {
			t.Error(report.Diagnostics)
		}
		p.holds("second")
		p.Must(p.Deactivate())
		wantFile(t, p.World, p.path, p.without)
	})
}

func TestConflictWithAnEditIsLeftToItsAuthor(t *testing.T) {
	eachForm(t, func(t *testing.T, p place) {
		p = endingInALine(p)
		p.merge(func(theirs string) string { return strings.Replace(theirs, "second", "edited", 1) })
		if p.name != "file" {
			refused(t, p.World, func() (*ops.Report, error) { return p.activate("second", unforced) }, p.path)
			return
		}
		conflict := p.Read(p.path)
		report := p.Must(p.activate("second", unforced))
		if report.Diagnostics == nil || p.Read(p.path) != conflict {
			t.Errorf("the file now holds:\n%s", p.Read(p.path))
		}
	})
}

func TestFolderThatAMergeForgotGoesWithItsLastFile(t *testing.T) {
	w := opstest.InMemory(t, t.TempDir(), fixed("one", func(out *sdk.Output) { out.Write("rules/a.md", []byte("A")) }))
	w.Must(w.Install(writeKit(w, "demo", "")))
	w.Must(w.Activate())
	w.Edit(".kit/activation.json", `    {"path":"rules"}`, "<<<<<<< a\n=======\n>>>>>>> b")
	w.Must(w.Deactivate())
	wantTree(t, opstest.Tree{}, w.Tree(".", ".kit"))
}
