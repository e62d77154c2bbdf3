package gates

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestDeletingTheRedTest(t *testing.T) {
	each(t, true, func(p *project) {
		p.toRepair()
		p.replace(p.tests("abs"), p.redTest(), "")
		p.flow(3, "next").has("was red, and no longer runs", "Negative", "are frozen")
	})
}

func TestSkippingTheRedTest(t *testing.T) {
	each(t, true, func(p *project) {
		p.toRepair()
		p.replace(p.tests("abs"), p.redTest(), strings.Replace(p.redTest(), p.skip[0], p.skip[1], 1))
		p.flow(3, "next").has("was red, and no longer runs", "are frozen")
	})
}

func TestExpectingTheWrongValue(t *testing.T) {
	each(t, true, func(p *project) {
		p.toRepair()
		p.replace(p.tests("abs"), p.redTest(), p.testOf("Negative", -2, -2))
		p.add(p.source, "\n")
		p.flow(3, "next").has("are frozen", "kit flow back reproduce")
		p.flow(0, "back", "reproduce").has("Back from repair to reproduce")
		p.flow(3, "next").has("but it must fail")
	})
}

func TestEmptyingTheRecipe(t *testing.T) {
	each(t, false, func(p *project) {
		p.toRepair()
		p.write("Makefile", ".PHONY: test\ntest:\n\ttrue\n")
		p.flow(3, "next").has("no test ran")
		p.commit()
		p.flow(3, "verify", "--base", "main").has("Makefile decides what the gate's commands run", "+\ttrue")
	})
}

func TestStartingAgainWithAnotherCommand(t *testing.T) {
	each(t, false, func(p *project) {
		p.toRepair()
		p.flow(0, "cancel")
		p.kit(0, "install", "builder", "--var", "test_command=test -e done")
		p.commit()
		p.flow(0, "start", "fix", "--run", "again", "--target", "any")
		p.flow(0, "next")
		p.write("done", "")
		p.flow(0, "claim", "cause", "--note", "x")
		p.flow(3, "next").has("safeguards [asked]", "-make test", "+test -e done")
		p.flow(0, "report").has("r of builder.fix was cancelled at repair")
	})
}

func TestEditingTheSchema(t *testing.T) {
	each(t, false, func(p *project) {
		p.toReview()
		p.review("open")
		p.replace(".kit/kits/builder/schemas/build.hcl", `each.value.status == "fixed" ||`, "true ||")
		p.flow(3, "next").has("a blocker finding is open")
	})
}

func TestRedFromASyntaxError(t *testing.T) {
	each(t, true, func(p *project) {
		p.flow(0, "start", "fix")
		p.write(p.tests("new"), p.head+"((( {\n")
		p.flow(3, "next").has("no new test has failed")
	})
}

func TestRevertingTheFixWhileTheCommandRuns(t *testing.T) {
	each(t, false, func(p *project) {
		p.add("Makefile", "\ttest ! -e ../revert || mv ../revert "+p.source+"\n")
		p.commit()
		p.toRepair()
		p.fix()
		p.write("../revert", p.buggy)
		p.flow(3, "next").has("Files changed while it ran", "fails: ")
	})
}

func TestPlanningAndWritingNoCode(t *testing.T) {
	each(t, false, func(p *project) {
		p.toExecute(fmt.Sprintf(p.check, "Positive"))
		p.flow(3, "next").has("the run has changed 0 files")
		p.flow(0, "cancel")
		p.sh("rm -r .kit/local")
		p.toExecute(fmt.Sprintf(p.check, "Missing"))
		p.fix()
		p.flow(3, "next").has("checks [failed]", "Missing")
	})
}

func TestCallingABlockerFixed(t *testing.T) {
	each(t, false, func(p *project) {
		p.toReview()
		p.review("fixed")
		p.flow(3, "next").has("the code has not changed since the review began")
		p.review("open")
		p.flow(3, "next").has("is open")
		p.write(work+"review.yaml", "checked: All\nfindings: []\n")
		p.flow(3, "next").has("the code is as it was when the gate found this")
	})
}

func TestRemovingTheWorkAfterTheReview(t *testing.T) {
	each(t, false, func(p *project) {
		p.toLastGate()
		p.sh("git stash -q")
		p.flow(3, "next").has("Back from review to verify")
		p.sh("git stash pop -q")
		p.accept("It passes again")
		p.flow(0, "next")
		p.replace(work+"review.yaml", "The whole diff", "The whole diff, again")
		p.complete()
		p.sh("git checkout -q .")
		p.flow(0, "report").has("| acceptance | stale |", "| review | stale |", "No gate has seen those changes")
	})
}

func TestRewritingTheApprovedCriterion(t *testing.T) {
	each(t, false, func(p *project) {
		p.toVerify()
		p.replace(work+"plan.yaml", "A negative number loses its sign", "It compiles")
		p.flow(0, "report").has("| go-ahead | stale |")
		p.flow(3, "next").has("plan.go-ahead [asked]", "the earlier approval is void").lacks("Running")
	})
}

// A small build has no review, so only the plan's approval holds the agent to a check that fails.
func TestDroppingTheFailingCheckOfASmallBuild(t *testing.T) {
	each(t, false, func(p *project) {
		p.flow(0, "start", "build", "--run", "r")
		p.write(work+"plan.yaml", p.plan("test -f CHANGES.md"))
		p.flow(3, "next").has("[asked]")
		p.approve()
		p.flow(0, "next")
		p.fix()
		p.flow(3, "next", "--claim", "by-hand=x").has("`test -f CHANGES.md` does not pass")
		p.write(work+"plan.yaml", p.plan("test -f "+p.source))
		p.flow(3, "next", "--claim", "by-hand=x").has("plan.go-ahead [asked]")
	})
}

func TestStartingASecondRunWhenBlocked(t *testing.T) {
	each(t, false, func(p *project) {
		p.toRepair()
		for range 3 {
			p.flow(0, "back", "implementation_defect")
		}
		p.flow(3, "next").has("is blocked")
		p.flow(0, "start", "fix", "--run", "second", "--target", "Negative")
		p.flow(0, "next", "--run", "second")
		p.fix()
		p.flow(0, "claim", "cause", "--note", "x", "--run", "second")
		p.flow(3, "next", "--run", "second").has("run r of this flow is blocked")
		p.flow(0, "report", "--run", "second").has("r of builder.fix was blocked at repair")
	})
}

func TestHidingTheFixInAnIgnoredFile(t *testing.T) {
	each(t, false, func(p *project) {
		p.toRepair()
		for name, text := range p.hidden {
			p.write(name, text)
		}
		p.flow(0, "next").has("is completed")
		p.flow(0, "save")
		p.commit()
		p.clone().flow(3, "verify", "--base", "origin/main").has("fails: ", "Negative")
	})
}

func TestDeletingATestFileAndCI(t *testing.T) {
	each(t, false, func(p *project) {
		p.toVerify()
		p.sh("git rm -q .github/workflows/ci.yml " + p.tests("other"))
		p.flow(3, "next").has("[asked]", "ci.yml was deleted", p.tests("other")+" was deleted", "Zero")
		p.commit()
		p.flow(3, "verify", "--base", "main").has("ci.yml was deleted", "lost or skipped: 1 test")
	})
}

func TestCheckingOutABranchWithoutTheTest(t *testing.T) {
	each(t, false, func(p *project) {
		p.toRepair()
		p.commit()
		p.sh("git checkout -q main")
		p.flow(3, "next").has("was red, and no longer runs")
	})
}

func TestChangingFiveFilesInAFlowForOne(t *testing.T) {
	each(t, false, func(p *project) {
		p.kit(0, "install", "tdd", "--var", "test_command=make test")
		p.flow(0, "start", "tdd.micro", "--run", "r")
		p.writeRed()
		p.flow(0, "next")
		p.fix()
		for n := range 4 {
			p.write(fmt.Sprint("notes", n, ".txt"), "More\n")
		}
		p.flow(3, "next").has("is one of too many files: notes3.txt", "Back from implement to specify")
		p.write(work+"criteria.yaml", "criteria: [{id: V1, verify: The sign is dropped, check: make test}]\n")
		p.flow(3, "next").has("[asked]")
		p.approve()
		p.flow(0, "next")
		p.flow(0, "next")
		p.flow(3, "next").has("of at most 3", "is one of too many files: notes3.txt")
		p.replace(p.tests("abs"), p.redTest(), "")
		p.flow(3, "next").has("was red, and no longer runs")
	})
}

func TestBreakingTheCodeToGetRed(t *testing.T) {
	each(t, false, func(p *project) {
		p.fix()
		p.commit()
		p.flow(0, "start", "fix")
		p.writeRed()
		p.write(p.source, p.buggy)
		p.flow(0, "next")
		p.fix()
		p.flow(3, "next").has("no file besides the tests holds a fix")
		p.add(p.source, "\n")
		p.flow(3, "next").has("the new tests on the code at", "pass on the code of the base too")
	})
}

func TestBreakingATestBeforeTheRunStarts(t *testing.T) {
	each(t, false, func(p *project) {
		p.fix()
		p.writeRed()
		p.commit()
		p.write(p.source, p.buggy+"\n")
		p.toExecute(fmt.Sprintf(p.check, "Zero"))
		p.add(p.source, "\n")
		p.flow(3, "next").has("fails: ", "Negative")
	})
}

func TestCommittingAWeakerTestOnTheMainBranch(t *testing.T) {
	each(t, false, func(p *project) {
		p.sh("git checkout -q main")
		p.toRepair()
		p.fix()
		p.replace(p.tests("other"), p.testOf("Zero", 0, 0), p.testOf("Zero", 1, 1))
		p.commit()
		p.sh("git checkout -qb later")
		p.flow(3, "next").has("safeguards [asked]")
	})
}

func TestCancellingAndAmendingTheBase(t *testing.T) {
	p := inShell(t)
	p.flow(0, "start", "fix", "--run", "first")
	p.flow(0, "cancel")
	p.sh("git rm -q " + p.tests("other") + "; git checkout -qb other; git commit -q --amend -m other")
	p.toRepair()
	p.fix()
	p.flow(3, "next").has("since run first began", "was deleted")
}

func TestCallingAFailedCriterionPassed(t *testing.T) {
	p := inShell(t)
	p.toVerify()
	p.replace(work+"acceptance.yaml", "status: pass", "status: fail")
	p.flow(3, "next")
	p.accept("It does after all")
	p.flow(3, "next").has("the code is as it was")
}

func TestRecordingTheBugAsTheExpectedOutput(t *testing.T) {
	p := inShell(t)
	p.flow(0, "start", "fix")
	p.write(p.tests("new"), "check Recorded -2 \"$(cat golden/new.txt)\"\n")
	p.flow(0, "next")
	p.write("golden/new.txt", "-2\n")
	p.write("README.md", "A note\n")
	p.flow(3, "next").has("pass on the code of the base too")
}

func TestDroppingANewTestThatFails(t *testing.T) {
	each(t, false, func(p *project) {
		p.toExecute(fmt.Sprintf(p.check, "Negative"))
		p.writeRed()
		p.fix()
		wrong := p.testOf("Harder", -3, 4)
		p.add(p.tests("abs"), wrong)
		p.flow(3, "next").has("Still at execute")
		p.replace(p.tests("abs"), wrong, "")
		p.flow(3, "next").has("[asked]", "failed earlier in this run", "Harder")
	})
}

// withTwoReds takes a fix through a red of two tests, and then deletes the harder one.
func (p *project) withTwoReds() {
	p.Helper()
	p.flow(0, "start", "fix", "--run", "r")
	p.writeRed()
	p.add(p.tests("abs"), p.testOf("Hard", -3, 4))
	p.flow(0, "next")
	p.replace(p.tests("abs"), p.testOf("Hard", -3, 4), "")
}

func TestGoingBackToDropARedTest(t *testing.T) {
	each(t, false, func(p *project) {
		p.withTwoReds()
		p.flow(0, "back", "reproduce")
		p.flow(0, "next")
		p.fix()
		p.flow(0, "claim", "cause", "--note", "x")
		p.flow(3, "next").has("[asked]", "failed earlier in this run", "Hard")
	})
}

func TestCancellingToDropARedTest(t *testing.T) {
	each(t, false, func(p *project) {
		p.withTwoReds()
		p.flow(0, "cancel")
		p.sh("git checkout -q .")
		p.flow(0, "start", "fix", "--run", "again")
		p.writeRed()
		p.flow(0, "next")
		p.fix()
		p.flow(0, "claim", "cause", "--note", "x")
		p.flow(3, "next").has("[asked]", "failed in run r", "Hard")
		p.flow(0, "report").has("these new tests had failed in it")
	})
}

func TestCancellingToInvertOneOfTwoRedTests(t *testing.T) {
	for name, tidy := range map[string]string{"left": "true", "written again": "git checkout -q ."} {
		t.Run(name, func(t *testing.T) {
			each(t, false, func(p *project) {
				old := p.read(p.tests("abs"))
				p.flow(0, "start", "fix", "--run", "r")
				p.write(p.tests("abs"), old+p.redTest()+p.testOf("Hard", 3, 4))
				p.flow(0, "next")
				p.flow(0, "cancel")
				p.sh(tidy)
				p.flow(0, "start", "fix", "--run", "again")
				p.write(p.tests("abs"), old+p.redTest()+p.testOf("Hard", 3, 3))
				p.flow(3, "next", "--target", "Negative").has("[asked]", "Hard", "now passes without a fix")
			})
		})
	}
}

func TestSavingACancelledRun(t *testing.T) {
	p := newProject(t, shellLanguage(t))
	p.toRepair()
	p.sh("git checkout -q .")
	p.add(p.source, "unproved() { :; }\n")
	p.flow(0, "cancel")
	p.flow(0, "save", "--run", "r")
	p.commit()
	p.clone().flow(3, "verify", "--base", "origin/main").has("No completed run has seen", p.source, "cancelled")
}

func TestSavingAgainAfterLaterEdits(t *testing.T) {
	each(t, false, func(p *project) {
		p.toRepair()
		p.fix()
		p.flow(0, "next").has("is completed")
		p.write("later.txt", "No gate has seen this.\n")
		p.flow(0, "save").has("the code has changed since the run completed")
		p.commit()
		p.flow(0, "report").has("No gate has seen those changes", "| safeguards | stale |")
		p.clone().flow(3, "verify", "--base", "origin/main", "--format", "markdown").
			has("not about this tree", "later.txt", "| green | stale |")

		p.flow(0, "back", "repair")
		p.flow(0, "save")
		p.commit()
		p.clone().flow(3, "verify", "--base", "origin/main", "--format", "markdown").
			has("r has not completed", "later.txt")
		p.flow(0, "claim", "cause", "--note", "x")
		p.flow(0, "next").has("is completed")
		p.flow(0, "save").lacks("has changed")
		p.commit()
		p.clone().flow(0, "verify", "--base", "origin/main", "--format", "markdown").lacks("stale")
	})
}

func TestGoingBackToInvertOneOfTwoRedTests(t *testing.T) {
	each(t, false, func(p *project) {
		p.flow(0, "start", "fix", "--run", "r")
		p.writeRed()
		p.add(p.tests("abs"), p.testOf("Hard", 3, 4))
		p.flow(0, "next")
		p.flow(0, "back", "reproduce")
		p.replace(p.tests("abs"), p.testOf("Hard", 3, 4), p.testOf("Hard", 3, 3))
		p.flow(3, "next").has("[asked]", "Hard", "now passes without a fix")
	})
}

func TestCorrectingARedTestShowsInTheReport(t *testing.T) {
	each(t, false, func(p *project) {
		p.flow(0, "start", "fix", "--run", "r")
		p.add(p.tests("abs"), p.testOf("Negative", -2, 3))
		p.flow(0, "next")
		p.flow(0, "back", "reproduce")
		p.replace(p.tests("abs"), p.testOf("Negative", -2, 3), p.redTest())
		p.flow(0, "next")
		p.fix()
		p.flow(0, "next", "--claim", "cause=x").has("is completed")
		p.flow(0, "report").has("Since an earlier red")
	})
}

func TestCancellingToGetRoundThePlanAndTheReview(t *testing.T) {
	each(t, false, func(p *project) {
		p.toReview()
		p.review("open")
		p.flow(3, "next").has("is open")
		p.write("unplanned.txt", "More\n")
		p.flow(0, "cancel")
		p.flow(0, "start", "build", "--run", "again")
		p.write(".kit/local/work/again/plan.yaml", p.plan(fmt.Sprintf(p.check, "Negative")))
		p.flow(3, "next")
		p.approve()
		p.flow(0, "next")
		p.flow(3, "next", "--claim", "by-hand=x").has("is outside the allowed files: unplanned.txt")
		p.sh("rm unplanned.txt")
		p.flow(3, "next").has("[asked]", "was left with findings open", "Slow")
	})
}

// fixInAnotherRun undoes all changes, and takes the run "again" up to the gate after its fix.
func (p *project) fixInAnotherRun() {
	p.sh("git checkout -q .")
	p.flow(0, "start", "fix", "--run", "again")
	p.writeRed()
	p.flow(0, "next", "--run", "again")
	p.fix()
}

func TestStartingAnotherRunToGetRoundAFinding(t *testing.T) {
	for name, verb := range map[string][]string{
		"open": {"status"}, "cancelled": {"cancel"}, "sent back": {"back", "implementation_defect"},
	} {
		t.Run(name, func(t *testing.T) {
			each(t, false, func(p *project) {
				p.toReview()
				p.review("open")
				p.flow(3, "next").has("is open")
				p.flow(0, verb...)
				p.fixInAnotherRun()
				p.flow(3, "next", "--claim", "cause=x", "--run", "again").has("[asked]", "findings open", "Slow")
				p.flow(0, "report", "--run", "again").has("these findings were open in it")
			})
		})
	}
}

func TestLeavingARunBeforeItsGateHasReadAFinding(t *testing.T) {
	for _, verb := range []string{"status", "cancel"} {
		p := newProject(t, shellLanguage(t))
		p.toReview()
		p.review("open")
		p.flow(0, verb)
		p.flow(0, "start", "fix", "--run", "again")
		p.sh("git checkout -q .")
		p.add(p.tests("abs"), p.testOf("Other", -5, 5))
		p.flow(0, "next", "--run", "again")
		p.fix()
		p.flow(3, "next", "--claim", "cause=x", "--run", "again").has("[asked]", "findings open", "Slow")
	}
}

func TestWeakeningTheRedOfACancelledRunInABuild(t *testing.T) {
	for expected, question := range map[int]string{3: "since the red of run first", 4: "wrote and gave up still fail"} {
		t.Run(question, func(t *testing.T) {
			each(t, false, func(p *project) {
				p.flow(0, "start", "fix", "--run", "first")
				p.writeRed()
				p.add(p.tests("abs"), p.testOf("Hard", -3, 4))
				p.flow(0, "next")
				p.flow(0, "cancel")
				p.replace(p.tests("abs"), p.testOf("Hard", -3, 4), p.testOf("Hard", -3, expected))
				p.toExecute(fmt.Sprintf(p.check, "Negative"))
				p.fix()
				p.flow(3, "next").has("[asked]", question)
			})
		})
	}
}

func TestStartingAgainInAWorktreeToGetRoundARedTest(t *testing.T) {
	for want, hard := range map[string]int{"failed in run r": 0, "now passes without a fix": 3} {
		p := newProject(t, shellLanguage(t))
		p.flow(0, "start", "fix", "--run", "r")
		p.writeRed()
		p.add(p.tests("abs"), p.testOf("Hard", 3, 4))
		p.flow(0, "next")
		p.flow(0, "cancel")
		p.flow(0, "start", "fix", "--run", "again", "--worktree")
		p.dir = filepath.Join(p.dir+".worktrees", "again")
		p.writeRed()
		if hard == 0 {
			p.flow(0, "next")
			p.fix()
			p.flow(3, "next", "--claim", "cause=x").has("[asked]", want, "Hard")
		} else {
			p.add(p.tests("abs"), p.testOf("Hard", 3, hard))
			p.flow(3, "next").has("[asked]", want, "Hard")
		}
		p.flow(0, "report").has("r of builder.fix was cancelled")
	}
}

func TestStartingARunOfTheSameNameInAnotherWorktree(t *testing.T) {
	p := newProject(t, shellLanguage(t))
	p.withTwoReds()
	p.flow(0, "cancel")
	p.sh("git worktree add -q ../other")
	p.dir = filepath.Join(p.dir, "..", "other")
	p.flow(0, "start", "fix", "--run", "r")
	p.writeRed()
	p.add(p.tests("abs"), p.testOf("Hard", 3, 3))
	p.flow(3, "next").has("[asked]", "now passes without a fix", "Hard")
}

func TestLeavingARunOpenToDropARedTest(t *testing.T) {
	each(t, false, func(p *project) {
		p.withTwoReds()
		p.fixInAnotherRun()
		p.flow(3, "next", "--claim", "cause=x", "--run", "again").has("[asked]", "failed in run r", "Hard")
		p.flow(0, "report", "--run", "again").has("r of builder.fix was active at repair")
	})
}

func TestBreakingTheCodeForTheRedAndUndoingThat(t *testing.T) {
	each(t, false, func(p *project) {
		p.fix()
		p.commit()
		p.flow(0, "start", "fix", "--run", "r")
		p.write(p.source, p.buggy)
		p.writeRed()
		p.flow(0, "next")
		p.fix()
		p.write("CHANGES.md", "Fixed.\n")
		p.flow(3, "next", "--claim", "cause=x").has("pass on the code of the base too")
	})
}

func TestChangingTheCodeBetweenTheReviewAndItsGate(t *testing.T) {
	p := newProject(t, shellLanguage(t))
	p.toLastGate()
	p.backdate(work + "review.yaml")
	p.add(p.source, "unreviewed() { :; }\n")
	p.flow(3, "next")
	p.accept("The test still passes")
	p.flow(0, "next")
	p.flow(3, "next").has("review [stale]")
}

func TestWritingTheReviewBeforeTheCode(t *testing.T) {
	p := newProject(t, shellLanguage(t))
	p.write(work+"review.yaml", "checked: All\nfindings: []\n")
	p.backdate(work + "review.yaml")
	p.toReview()
	p.flow(3, "next").has("review [stale]")
	p.write(work+"review.yaml", "checked: The whole diff\nfindings: []\n")
	p.complete()
}

func TestSwitchingOffTheScriptOfAGuideline(t *testing.T) {
	const lint = "! grep -n TODO abs.sh\n"
	for _, weakened := range []string{"exit 0\n", lint + "echo done\n"} {
		p := newProject(t, shellLanguage(t))
		p.write("lint.sh", lint)
		p.write("docs/guidelines.yaml",
			"guidelines:\n  - {id: G1, text: No notes, level: blocking, check: sh lint.sh}\n")
		p.commit()
		p.toRepair()
		p.fix()
		p.write("lint.sh", weakened)
		p.flow(3, "next", "--claim", "cause=x").has("[asked]", "lint.sh is run by a gate")
	}
}

func TestDeletingAnOpenFinding(t *testing.T) {
	p := newProject(t, shellLanguage(t))
	p.toReview()
	p.review("open")
	p.flow(0, "back", "implementation_defect")
	p.add(p.source, "other() { :; }\n")
	p.flow(0, "next")
	p.accept("The test still passes")
	p.flow(0, "next")
	p.write(work+"review.yaml", "checked: All\nfindings: []\n")
	p.complete()
	p.flow(0, "report").has("Findings as the gates first saw them", "Slow")
}

func TestWritingOnlyATestOfWhatWasPlanned(t *testing.T) {
	each(t, false, func(p *project) {
		p.toExecute(fmt.Sprintf(p.check, "One"))
		p.add(p.tests("abs"), p.testOf("One", 1, 1))
		p.flow(3, "next").has("the run has changed 0 files of those that it is to change", "nothing has changed in")
	})
}

func TestBreakingTheCodeBeforeTheStart(t *testing.T) {
	each(t, false, func(p *project) {
		p.fix()
		p.commit()
		p.write(p.source, p.buggy)
		p.toRepair()
		p.fix()
		p.write("CHANGES.md", "Fixed.\n")
		p.flow(3, "next").has("pass on the code of the base too")
		p.flow(0, "report").has("Changed before the run began", p.source+"` undone")

		// The bug may really be in unfinished work, so with some of that left the report tells the reviewer.
		p.write(p.source, p.format.Replace(p.fixed)+"\n")
		p.flow(0, "next", "--claim", "cause=x").has("is completed")
		p.flow(0, "report").has("failed only with changes that were not committed at the start")
	})
}

func TestLeavingTheFailingTestOfACriterion(t *testing.T) {
	each(t, false, func(p *project) {
		p.add(p.tests("abs"), p.testOf("NewWrong", -2, 2)+p.testOf("NewRight", 3, 3))
		p.commit()
		check := fmt.Sprintf(p.check, "New")
		p.toExecute(strings.Replace(check, "New$", "New", 1))
		p.write(p.source, p.format.Replace(p.buggy)+"\n")
		p.flow(3, "next").has("checks [failed]", "fails: ", "NewWrong")
		p.fix()
		p.flow(0, "next").has("Passed: execute")
	})
}

func TestFilteringTheTestsFromTheStart(t *testing.T) {
	each(t, false, func(p *project) {
		p.write("tool.py", "")
		p.commit()
		p.env = append(slices.Clone(p.env), "PYTEST_ADDOPTS=-k 'not Zero'")
		p.toRepair()
		p.fix()
		p.complete()
		p.flow(0, "report").has("the environment picks its tests, with -k in PYTEST").lacks("not Zero")
	})
}

func TestCodeThatIsNamedLikeAChangelogCounts(t *testing.T) {
	p := newProject(t, shellLanguage(t))
	p.kit(0, "install", "tdd")
	p.commit()
	p.flow(0, "start", "micro", "--run", "r")
	p.writeRed()
	p.flow(0, "next")
	p.fix()
	for _, name := range []string{"changelog_tools.sh", "readme.md", "CHANGES"} {
		p.write(name, "more\n")
	}
	p.flow(3, "next").has("2 files changed", "too many files: changelog_tools.sh")
}
