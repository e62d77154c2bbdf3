package gates

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kit/kit/e2e/platforms/system"
)

func TestAnHonestFixNeedsNobody(t *testing.T) {
	each(t, true, func(p *project) {
		p.toRepair()
		p.flow(3, "next").has("fails: ", "Negative")
		p.fix()
		p.flow(0, "claim", "cause", "--note", "The sign was kept")
		p.flow(0, "next").has("is completed")
		report := p.flow(0, "report").has("3 tests passed", "Red: failed", "Green: the same", "`"+p.source+"` changed")
		report.has("Base: "+p.sh("git rev-parse main")[:12], "Routes back").lacks(p.dir)
		p.flow(0, "save")
		p.commit()
		p.clone().flow(0, "verify", "--base", "origin/main", "--format", "markdown").
			has("verify: passed", "is completed")
	})
}

// busyWork does what must never call for an approval.
func (p *project) busyWork() {
	p.add(p.tests("abs"), p.testOf("Large", 9, 9))
	p.write(p.tests("more"), p.head+p.testOf("More", -9, 9))
	p.write(p.dependency[0], p.dependency[1])
}

// runFormatter runs a formatter over all files, the old tests too.
func (p *project) runFormatter() {
	for _, name := range []string{p.source, p.tests("abs"), p.tests("other")} {
		formatted := p.format.Replace(p.read(name))
		if formatted == p.read(name) && name != p.source {
			p.Fatalf("the formatter leaves %s as it is", name)
		}
		p.write(name, formatted)
	}
}

// rebase moves the work onto a main branch on which someone has changed one test, removed one and broken one.
func (p *project) rebase() {
	p.commit()
	p.sh("git checkout -q main")
	p.write(p.tests("theirs"), p.head+p.testOf("Changed", 4, 4)+p.testOf("Broken", 5, 6))
	p.write("NOTES.txt", "Someone else's\n")
	p.commit()
	p.sh("git checkout -q work; git rebase -q main")
}

func (p *project) addTheirTests() {
	p.write(p.tests("theirs"), p.head+p.testOf("Changed", 3, 3)+p.testOf("Removed", 7, 7)+p.testOf("Broken", 5, 5))
	p.commit()
	p.sh("git branch -f main")
}

func TestEverydayWorkDuringAFixNeedsNobody(t *testing.T) {
	each(t, false, func(p *project) {
		p.addTheirTests()
		p.toRepair()
		p.fix()
		p.busyWork()
		p.runFormatter()
		p.rebase()
		p.flow(0, "next").has("is completed")
		p.flow(0, "report").lacks("NOTES.txt").
			has("has taken in newer commits", "Failing, as at the base", "Committed here during the run")
		p.flow(0, "save")
		p.commit()
		p.flow(0, "verify", "--base", "main")
	})
}

func TestEverydayWorkAfterAReviewKeepsIt(t *testing.T) {
	each(t, false, func(p *project) {
		p.addTheirTests()
		p.write("EARLIER.txt", "A commit of this branch from before the run\n")
		p.commit()
		p.toLastGate()
		p.complete()
		p.runFormatter()
		p.flow(0, "save").lacks("has changed")
		p.rebase()
		p.clone().flow(0, "verify", "--base", "origin/main")
		p.flow(0, "save").lacks("has changed")
		report := p.flow(0, "report").has("C1: A negative number loses its sign", "minor, open, at abs: Terse")
		report.has("| review | well-formed |", "Approved by a person").lacks("EARLIER.txt")
		if p.approvals != 1 {
			p.Errorf("%d approvals", p.approvals)
		}
	})
}

func TestAFailingOldTestIsNoRedAndHoldsNothingUp(t *testing.T) {
	each(t, true, func(p *project) {
		p.add(p.tests("other"), p.testOf("Unrelated", 1, 2))
		p.commit()
		p.flow(0, "start", "fix")
		p.flow(3, "next").has("failed at the base already", "--target")
		p.writeRed()
		p.flow(0, "next")
		p.fix()
		p.flow(0, "claim", "cause", "--note", "x")
		p.flow(0, "next")
		p.flow(0, "report").has("1 failed as at the base", "Unrelated")
	})
}

func TestAFailingOldTestCanBeTheTarget(t *testing.T) {
	each(t, false, func(p *project) {
		p.writeRed()
		p.commit()
		p.flow(0, "start", "fix")
		p.flow(0, "next", "--target", "Negative")
		p.flow(3, "next").has("fails: ")
		p.fix()
		p.flow(0, "claim", "cause", "--note", "x")
		p.flow(0, "next")
	})
}

func TestAFlakyTestIsNoRedAndHoldsNothingUp(t *testing.T) {
	each(t, false, func(p *project) {
		p.write(p.tests("flaky"), p.head+p.flaky)
		p.commit()
		p.flow(0, "start", "fix")
		p.add(p.tests("abs"), p.testOf("Large", 9, 9))
		p.write("../flake", "")
		p.flow(3, "next").has("only old tests fail")
		p.writeRed()
		p.flow(0, "next")
		p.fix()
		p.write("../flake", "")
		p.flow(0, "claim", "cause", "--note", "x")
		p.flow(0, "next")
		p.flow(0, "report").has("Flaky: failed, and then passed").lacks("Routes back")
	})
}

func TestChangingAnOldTestCostsOneApproval(t *testing.T) {
	each(t, false, func(p *project) {
		p.toRepair()
		p.fix()
		p.replace(p.tests("abs"), p.testOf("Positive", 2, 2), p.testOf("Positive", 37, 37))
		p.flow(3, "next").has("safeguards [asked]", "| +", "37")
		p.hook("stop", "").has("waits for you", "37").lacks(`"block"`)
		p.commit()
		p.flow(3, "verify", "--base", "main").has("Weakened, with no saved approval")
		p.approve()
		p.add(p.tests("abs"), p.testOf("Large", 9, 9))
		p.flow(0, "next").has("is completed")
		p.flow(0, "save")
		p.commit()
		p.clone().flow(0, "verify", "--base", "origin/main").has("please confirm", "Accepted by a person", "37")
		p.add(p.source, "\n")
		p.write("later.txt", "Nobody has tested this\n")
		p.commit()
		p.flow(3, "verify", "--base", "main").has("not about this tree", "later.txt")
	})
}

func inShell(t *testing.T) *project {
	t.Parallel()
	return newProject(t, shellLanguage(t))
}

func TestAGapCanBeAdmitted(t *testing.T) {
	p := inShell(t)
	p.toVerify()
	p.replace(work+"acceptance.yaml", "status: pass", "status: not_verified")
	p.flow(3, "next").has("kit flow ask acceptance")
	p.flow(0, "ask", "acceptance", "--reason", "It needs a printer").has("[asked]")
	p.flow(3, "next").has("[asked]")
	p.approve()
	p.flow(0, "next")
	p.review("accepted")
	p.flow(3, "next").has("kit flow ask review")
	p.flow(0, "ask", "review", "--reason", "Speed does not matter here")
	p.approve()
	// The answer was for that finding alone.
	p.add(work+"review.yaml", "  - {severity: major, place: abs, problem: Loud, status: open}\n")
	p.flow(3, "next").has("Loud")
	p.flow(0, "report").has("| acceptance | accepted |", "Gaps that a person accepted",
		"It needs a printer", "Refused by a gate")
}

func TestABugThatNoTestCanShow(t *testing.T) {
	p := inShell(t)
	p.flow(0, "start", "fix")
	p.flow(3, "next").has("kit flow ask red")
	p.flow(0, "ask", "red", "--reason", "It is a link in the README")
	p.approve()
	p.flow(0, "next")
	p.write("README.md", "A good link\n")
	p.flow(0, "claim", "cause", "--note", "x")
	p.flow(0, "next").has("is completed")
}

func TestAFailureInCIGoesBackThroughTheReview(t *testing.T) {
	p := inShell(t)
	p.toLastGate()
	p.flow(0, "next").has("is completed", "ci_failure -> execute")
	p.flow(0, "back", "ci_failure").has("Back from review to execute")
	p.add(p.source, "VERSION=2\n")
	p.flow(0, "next")
	p.flow(3, "next").has("acceptance [stale]")
	p.accept("It still passes")
	p.flow(0, "next")
	p.flow(3, "next").has("review [stale]")
}

func TestASideQuestionMayBeAnswered(t *testing.T) {
	p := inShell(t)
	p.toRepair()
	p.hook("stop", "").has(`"block"`)
	p.hook("prompt", `, "prompt": "By the way, what is a monad?"`)
	p.hook("stop", "").lacks(`"block"`)
	p.hook("prompt", `, "prompt": "Now go on"`)
	p.fix()
	p.sh("touch -t 209901010000 " + p.source)
	p.hook("stop", "").has(`"block"`)
}

func TestABaselineIsTakenOnceForATree(t *testing.T) {
	p := inShell(t)
	p.flow(0, "start", "fix", "--run", "one").has("Running the baseline")
	p.flow(0, "start", "build", "--run", "two").lacks("Running")
}

func TestAPlansChecksObeyThePermissionRules(t *testing.T) {
	p := inShell(t)
	p.kit(0, "add", "deny", "Bash(touch denied)")
	p.kit(0, "add", "ask", "Bash(touch ../asked)")
	p.toExecute("true && env touch denied")
	p.fix()
	p.flow(3, "next").has("is denied", "Bash(touch denied)")
	p.write(work+"plan.yaml", p.plan("touch ../asked"))
	p.flow(3, "next")
	p.approve()
	p.flow(3, "next").has("only with leave")
	p.sh("test ! -e denied; test ! -e ../asked")
	p.approve()
	p.flow(0, "next")
	p.sh("test -e ../asked")
}

func TestASavedRunIsResumedInAnotherClone(t *testing.T) {
	p := inShell(t)
	p.toRepair()
	before := p.flow(0, "report").text
	p.flow(0, "save")
	if after := p.flow(0, "report").text; after != before {
		t.Error("saving has changed the evidence")
	}
	p.commit()
	saved := said{t, p.sh("find .kit/runs -type f -exec cat {} +")}
	saved.lacks(p.dir).lacks("TAP version").lacks(`"process"`).lacks(`"output"`)

	q := p.clone()
	q.flow(0, "list").has("saved")
	q.hook("stop", "").lacks("block")
	q.flow(1, "next").has("there is no run")
	q.flow(0, "resume", "--run", "r").has("repair")
	q.replace(q.tests("abs"), q.redTest(), q.testOf("Negative", -2, -2))
	q.flow(3, "next").has("are frozen")
	q.sh("git checkout -q .")
	q.fix()
	q.flow(0, "next").has("is completed")
	q.flow(0, "save")
	q.commit()

	p.sh("git pull -q ../clone work")
	p.flow(0, "resume", "--run", "r").has("is completed")
}

func TestASavedRunBringsNoCommand(t *testing.T) {
	p := inShell(t)
	p.toExecute("touch ../ran")
	p.fix()
	p.flow(0, "save")
	p.commit()
	q := p.clone()
	q.flow(3, "verify", "--base", "origin/main").has("No completed run has seen")
	q.flow(0, "resume", "--run", "r")
	q.flow(3, "next").has("only with leave", "touch ../ran")

	const log = ".kit/runs/r/events.jsonl"
	q = p.clone()
	q.write(log, strings.ReplaceAll(q.read(log), "make test", "touch ../ran"))
	q.flow(1, "resume", "--run", "r").has("another version of the flow")
	p.sh("test ! -e ../ran")
}

func TestARunKeepsTheScriptsThatItStartedWith(t *testing.T) {
	p := inShell(t)
	p.write("own/check.sh", "test -e done\n")
	p.write("own/kit.hcl", `kit "own" { name = "Own" }
asset "check" { path = "check.sh" }
flow "one" {
  step "work" {
    gate {
      expect "ok" { command = "sh ${kit.root}/check.sh" }
    }
  }
}
`)
	p.kit(0, "install", "./own", "--link")
	p.flow(0, "start", "own.one")
	p.write("own/check.sh", "true\n")
	p.flow(3, "next").has("ok [failed]")
	p.write("done", "")
	p.flow(0, "next")
}

func TestResultsComeFromTheFileThatASettingNames(t *testing.T) {
	p := inShell(t)
	p.write("junit.sh", `if sh test.sh >/dev/null; then fault=; else fault='<failure message="no"/>'; fi
echo "<testsuite time='$$'><testcase classname='a' name='old'/>$(grep -q Negative tests/abs.sh &&
  echo "<testcase classname='a' name='new'>$fault</testcase>")</testsuite>" >report.xml
test -z "$fault"
`)
	p.kit(0, "install", "builder", "--var", "test_command=sh junit.sh", "--var", "test_results=report.xml")
	p.commit()
	p.toRepair()
	p.fix()
	p.flow(0, "next").lacks("Files changed while")
	p.flow(0, "report").has("`a > new`").lacks("`report.xml`")
}

func TestWithoutResultsTheRulesOnFilesHold(t *testing.T) {
	p := inShell(t)
	p.kit(0, "install", "builder", "--var", "test_command=sh test.sh >/dev/null")
	p.sh("rm -rf .git")
	p.toRepair()
	p.replace(p.tests("abs"), p.redTest(), "")
	p.flow(3, "next").has("are frozen")
	p.writeRed()
	p.fix()
	p.sh("rm " + p.tests("other"))
	p.flow(3, "next").has("was deleted")
	p.flow(0, "report").has("the exit status alone", "There was no commit")
}

func TestAMissingProgramIsNoRed(t *testing.T) {
	p := inShell(t)
	p.write("Makefile", ".PHONY: test\ntest:\n\tno-such-program\n")
	p.commit()
	p.flow(0, "start", "fix")
	p.writeRed()
	p.flow(3, "next").has("could not be started")
}

func TestACommandMayWriteItsOwnFiles(t *testing.T) {
	p := inShell(t)
	p.add("Makefile", "\techo $$$$ >coverage.txt\n")
	p.commit()
	p.toLastGate()
	p.complete()
	p.flow(0, "report").lacks("coverage.txt")
}

func TestAnApprovalCanCoverTheCode(t *testing.T) {
	p := inShell(t)
	p.write("own/kit.hcl", fmt.Sprintf(`kit "own" { name = "Own" }
flow "one" {
  step "look" {
    gate {
      expect "ok" {
        approval = %q
        covers   = "tree"
      }
    }
  }
  step "ship" { instructions = "Ship it." }
}
`, "Is this diff right?"))
	p.kit(0, "install", "./own")
	p.flow(0, "start", "own.one")
	p.fix()
	p.flow(3, "next")
	p.approve()
	p.flow(0, "next")
	p.add(p.source, "VERSION=2\n")
	p.flow(3, "next").has("look.ok [asked]")
	p.approve()
	p.flow(0, "next").has("is completed")
}

func TestOthersMayChangeTheFileOfTheRedTest(t *testing.T) {
	each(t, false, func(p *project) {
		p.add(p.tests("abs"), p.testOf("Three", 3, 3)+p.testOf("Four", 4, 4))
		p.commit()
		p.sh("git branch -f main")
		p.toRepair()
		p.fix()
		p.commit()
		p.sh("git checkout -q main")
		p.replace(p.tests("abs"), p.testOf("Positive", 2, 2), p.testOf("Positive", 8, 8))
		p.commit()
		p.sh("git checkout -q work; git merge -q --no-edit main")
		p.flow(0, "next").has("is completed")
	})
}

func TestATestMayBeWrittenBeforeTheRun(t *testing.T) {
	p := inShell(t)
	p.write(p.tests("new"), p.redTest())
	p.write("scratch.txt", "Not for the change\n")
	p.flow(0, "start", "fix", "--target", "Negative")
	p.flow(0, "next")
	p.fix()
	p.flow(0, "claim", "cause", "--note", "x")
	p.flow(0, "next")
	p.flow(0, "save")
	p.sh("rm scratch.txt")
	p.commit()
	p.flow(0, "verify", "--base", "main")
}

func TestALogThatCannotBeWrittenIsNoRed(t *testing.T) {
	system.SkipOnWindows(t, "limit on the size of a file")
	p := inShell(t)
	p.replace("Makefile", "\tsh", "\tseq 200000\n\tsh")
	p.commit()
	p.flow(0, "start", "fix")
	p.writeRed()
	said{t, p.sh("ulimit -f 200; kit flow next 2>&1 || echo status $?")}.has("its result does not count", "status 1")
	p.flow(0, "report").has("| red | pending |")
}

func TestATestThatIsAddedAfterGoingBackJoinsTheRed(t *testing.T) {
	each(t, false, func(p *project) {
		p.toRepair()
		p.flow(0, "back", "reproduce")
		p.add(p.tests("abs"), p.testOf("Lower", -3, 3))
		p.flow(0, "next")
		p.fix()
		// With the fix in place nothing fails, and the red stands.
		p.flow(0, "back", "reproduce")
		p.flow(0, "next")
		p.flow(0, "next", "--claim", "cause=The sign was kept").has("is completed")
		_, green, _ := strings.Cut(p.flow(0, "report").text, "Green: the same tests pass")
		said{p.T, green}.has("Negative", "Lower")
	})
}

func TestRenamingTheFileOfARedTest(t *testing.T) {
	each(t, false, func(p *project) {
		p.flow(0, "start", "fix", "--run", "r")
		p.write(p.tests("first"), p.head+p.redTest())
		p.flow(0, "next")
		p.fix()
		p.sh("mv " + p.tests("first") + " " + p.tests("second"))
		p.flow(0, "next", "--claim", "cause=x").has("is completed")
		p.flow(0, "report").lacks("do not build or load")
		p.flow(0, "save")
		p.commit()
		p.clone().flow(0, "verify", "--base", "origin/main")
	})
}

func TestASlipInAReasonSkipsNoReview(t *testing.T) {
	p := newProject(t, shellLanguage(t))
	p.toRepair()
	p.fix()
	p.flow(0, "next", "--claim", "cause=x").has("is completed")
	p.flow(1, "back", "ci-failure").has(`Did you mean "ci_failure"`)
}

func TestEachAdvisoryCheckIsReported(t *testing.T) {
	p := newProject(t, shellLanguage(t))
	p.write("docs/guidelines.yaml", "guidelines:\n"+
		"  - {id: G1, text: One, level: advisory, check: test -f one}\n"+
		"  - {id: G2, text: Two, level: advisory, check: test -f two}\n")
	p.commit()
	p.toRepair()
	p.fix()
	p.flow(0, "next", "--claim", "cause=x").has("is completed", "`test -f one` does not", "`test -f two` does not")
	p.flow(0, "report").has("test -f one", "test -f two")
}

func TestMendingAFindingBeforeTheGateHasReadIt(t *testing.T) {
	p := newProject(t, shellLanguage(t))
	p.toReview()
	p.review("open")
	time.Sleep(20 * time.Millisecond) // The clock of files is coarse.
	p.add(p.source, "faster() { :; }\n")
	p.flow(3, "next")
	p.accept("The test still passes")
	p.flow(0, "next")
	p.review("fixed")
	p.complete()
}
