package main

import (
	"fmt"
	"strings"
	"time"
)

// gates times a flow in a repository of 100,000 files. Its test command only prints 20,000 results.
func gates(scratch string) {
	const files, packages, testsEach = 100_000, 200, 100
	p := newProject(scratch)
	for i := range files {
		write(fmt.Sprintf("package p%d\n\nconst N%d = 1\n", i/100, i), p.dir,
			fmt.Sprintf("src/a%d/p%d/f%d.go", i/5000, i/100, i))
	}
	var results strings.Builder
	for i := range packages {
		for j := range testsEach {
			fmt.Fprintf(&results, "=== RUN   TestCase%d\n--- PASS: TestCase%[1]d (0.00s)\n", j)
		}
		fmt.Fprintf(&results, "PASS\nok  \texample.com/large/p%d\t0.01s\n", i)
	}
	write(results.String(), p.dir, "results.txt")
	write("test:\n\t@cat results.txt\n", p.dir, "Makefile")
	write("module example.com/large\n", p.dir, "go.mod")
	write(`kit "large" { name = "Large" }
flow "work" {
  step "test" {
    gate {
      expect "tests" { command = "make test" }
      expect "scope" {
        changes { within = ["src"] }
      }
    }
  }
  step "end" {
    gate { max_attempts = 1000 }
  }
}
`, p.dir, "large", "kit.hcl")
	p.run("kit", "install", "./large", "--no-activate")
	p.commit()
	time.Sleep(2 * time.Second) // Only a file that has settled is remembered.
	first := p.run("kit", "flow", "start", "work", "--run", "r")
	p.run("kit", "flow", "next")
	edits := 0
	edit := func() {
		edits++
		write(fmt.Sprintf("package p0\n\nconst N0 = %d\n", edits+1), p.dir, "src/a0/p0/f0.go")
		p.run("kit", "flow", "back", "test")
	}
	header("100,000 files and 20,000 test results", "ms", "of `git status`")
	compare(p, 11, trial{name: "`git status`", args: []string{"git", "status", "--short"}},
		trial{name: "`flow next` after an edit", args: []string{"kit", "flow", "next"}, before: edit, want: "Passed"},
		trial{name: "`flow report`", args: []string{"kit", "flow", "report"}, want: "20000 tests passed"})
	row("The first `flow start`, which reads every file", series{first}.ms(), "")
}
