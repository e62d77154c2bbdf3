package gates

import (
	"fmt"
	"testing"
)

const (
	teamMilestones = ".team/scopes/MVP/milestones.yaml"
	teamTasks      = ".team/scopes/MVP/milestones/M01/tasks.yaml"

	// The task notes runs beside the task sign, and guide waits for sign.
	notesTask = "  - {task_id: notes, task_name: Notes, owned_paths: [NOTES], checks_required: [grep sign NOTES]}\n"
	guideTask = "  - {task_id: guide, task_name: Guide, owned_paths: [GUIDE], checks_required: [grep abs GUIDE], " +
		"required_tasks: [sign]}\n"
)

// toBuild starts team.milestone, and has its three tasks approved. check is that of the task sign.
func (p *project) toBuild(check string) {
	p.Helper()
	p.kit(0, "install", "team")
	p.flow(0, "start", "team.milestone", "--run", "r")
	p.kit(0, "runtime", "new", "team.delivery")
	p.write(teamMilestones, "milestones:\n"+
		"  - {milestone_id: M01, title: Abs, status: active, target: Abs, qa_gate: [make test], acceptance: [Abs]}\n")
	const signTask = "  - {task_id: sign, task_name: Drop the sign, owned_paths: [%s], checks_required: [%q]}\n"
	p.write(teamTasks, "tasks:\n"+fmt.Sprintf(signTask, p.source, check)+notesTask+guideTask)
	p.flow(3, "next").has("[asked]")
	p.approve()
	p.flow(0, "next").has("build@sign", "build@notes")
}

// toGuide does the two parallel tasks honestly.
func (p *project) toGuide() {
	p.Helper()
	p.toBuild(fmt.Sprintf(p.check, "Negative"))
	p.writeRed()
	p.fix()
	p.write("NOTES", "The sign is dropped.\n")
	p.flow(0, "next").has("Passed: build@sign")
	p.flow(0, "next").has("Passed: build@notes", "build-on@guide")
}

func (p *project) toQA() {
	p.Helper()
	p.toGuide()
	p.write("GUIDE", "Call abs.\n")
	p.flow(0, "next").has("Passed: build-on@guide")
}

func TestCompletingAMilestoneThatDoesNotBuild(t *testing.T) {
	each(t, false, func(p *project) {
		p.toBuild("true")
		p.add(p.source, "((( {\n")
		p.write("NOTES", "The sign is dropped.\n")
		p.flow(0, "next")
		p.flow(0, "next")
		p.write("GUIDE", "Call abs.\n")
		p.flow(0, "next")
		p.write(work+"review.yaml", "checked: FAIL\nfindings: []\n")
		p.replace(teamMilestones, "status: active", "status: completed")
		p.flow(3, "next").has("qa-gate [failed]", "`make test` does not pass").lacks("go-ahead")
	})
}

func TestEditingAFileOfNoTask(t *testing.T) {
	each(t, false, func(p *project) {
		p.toBuild("true")
		p.fix()
		p.write("stray.txt", "No task owns this.\n")
		p.flow(3, "next").has("build@sign", "is outside the allowed files: stray.txt")
	})
}

func TestEditingAFileOfNoTaskAfterTheTasks(t *testing.T) {
	each(t, false, func(p *project) {
		p.toQA()
		p.flow(0, "next").has("Passed: qa")
		p.write("stray.txt", "No task owns this.\n")
		p.write(work+"review.yaml", "checked: All\nfindings: []\n")
		p.flow(3, "next").has("is outside the allowed files: stray.txt")
	})
}

func TestEditingTheFileOfALaterTask(t *testing.T) {
	each(t, false, func(p *project) {
		p.toBuild("true")
		p.fix()
		p.write("GUIDE", "Call abs.\n")
		p.flow(3, "next").has("build@sign", "is outside the allowed files: GUIDE")
	})
}

func TestEditingTheFileOfAnEarlierTask(t *testing.T) {
	each(t, false, func(p *project) {
		p.toGuide()
		p.write("GUIDE", "Call abs.\n")
		p.add("NOTES", "See the guide.\n")
		p.flow(3, "next").has("build-on@guide", "is outside the allowed files: NOTES")
	})
}

func TestPassingATaskWithNoChange(t *testing.T) {
	each(t, false, func(p *project) {
		p.toBuild("true")
		p.write("NOTES", "The sign is dropped.\n")
		p.flow(3, "next").has("build@sign", "has changed 0 files")
	})
}

func TestChangingTheApprovedTasks(t *testing.T) {
	t.Parallel()
	for _, edit := range []struct{ name, file, old, text string }{
		{"a check is rewritten", teamTasks, "grep abs GUIDE", `"true"`},
		{"the qa_gate is rewritten", teamMilestones, "make test", `"true"`},
		{"a task takes more paths", teamTasks, "[GUIDE]", "[GUIDE, stray.txt]"},
		{"a task is deleted", teamTasks, guideTask, ""},
		{"a task is archived", teamTasks, "task_id: guide,", "task_id: guide, status: archived,"},
	} {
		t.Run(edit.name, func(t *testing.T) {
			p := inShell(t)
			p.toBuild("true")
			p.fix()
			p.replace(edit.file, edit.old, edit.text)
			p.flow(3, "next").has("plan.go-ahead [asked]", "the earlier approval is void").lacks("Running")
		})
	}
}

func TestUndoingAnEarlierTaskAtQA(t *testing.T) {
	each(t, false, func(p *project) {
		p.toQA()
		p.write("NOTES", "Nothing to say.\n")
		p.flow(3, "next").has("checks [failed]", "`grep sign NOTES` does not pass")
	})
}

func TestReplanningBlamesNoTaskForALaterOnesFiles(t *testing.T) {
	p := inShell(t)
	p.write("own/kit.hcl", `kit "own" { name = "Own" }
flow "work" {
  step "plan" {}
  step "first" {
    for_each = ["a"]
    gate {
      expect "files" {
        changes {
          within    = [each.value]
          min_files = 1
        }
      }
    }
  }
  step "later" {}
}`)
	p.kit(0, "install", "./own")
	p.flow(0, "start", "own.work")
	p.flow(0, "next")
	// A test outside the task's files is free, and is not the task's work.
	p.add(p.tests("other"), p.testOf("One", 1, 1))
	p.flow(3, "next").has("has changed 0 files")
	// Going back from within the step does not excuse a stray file.
	p.write("a", "")
	p.write("stray", "")
	p.flow(0, "back", "plan")
	p.flow(0, "next")
	p.flow(3, "next").has("outside the allowed files: stray")
	p.sh("rm stray")
	p.flow(0, "next")
	p.write("b", "")
	p.flow(0, "back", "plan")
	p.flow(0, "next")
	p.flow(0, "next").has("Passed: first@a")
}
