package main

import (
	"fmt"
	"strings"
)

// trial is one command to time. before runs ahead of each timing, and want must be in what it prints.
type trial struct {
	name, input, want string
	args              []string
	before            func()
}

// alternate times the trials in turn, so that a busy moment costs them all alike.
func alternate(p project, rounds int, trials []trial) []series {
	results := make([]series, len(trials))
	for range rounds {
		for i, t := range trials {
			if t.before != nil {
				t.before()
			}
			results[i] = append(results[i], p.feed(t.input, t.args[0], t.args[1:]...))
			if !strings.Contains(p.output(), t.want) {
				panic(fmt.Sprintf("%s printed %q", t.name, p.output()))
			}
		}
	}
	return results
}

func hookTrial(name, event, fields, want string) trial {
	return trial{
		name:  name,
		want:  want,
		input: `{"session_id": "s", ` + fields + `}`,
		args:  []string{"kit", "hook", event, "--adapter", "claude-code"},
	}
}

func hooks(scratch string) {
	p := newProject(scratch)
	p.run("kit", "install", "builder", "--var", "test_command=true")
	p.run("kit", "activate", "--adapter", strings.Join(adapters, ","))
	version := trial{name: "`kit version`", args: []string{"kit", "version"}}
	const toolCall = `"tool_name": "Bash", "tool_input": {"command": "ls"}`
	tool := hookTrial("Pre-tool hook, nothing to do", "pre_tool", toolCall, "")
	stop := hookTrial("Stop hook, nothing to do", "stop", `"stop_hook_active": false`, "")
	header("With `builder` active", "ms", "of `kit version`")
	show := func(rounds int, trials ...trial) { compare(p, rounds, version, trials...) }
	show(101, version, tool, stop)

	// Each timing gets a new run, since the hook lets go after three stops.
	p.run("kit", "flow", "start", "builder.build")
	stop.name = "Stop hook, active run"
	stop.want = "block"
	stop.before = func() {
		p.run("kit", "flow", "cancel")
		p.run("kit", "flow", "archive")
		p.run("kit", "flow", "start", "builder.build")
	}
	tool.name = "Pre-tool hook, active run"
	show(51, tool, stop, trial{name: "`kit flow status`", args: []string{"kit", "flow", "status"}})

	for i := range 100_000 {
		write(fmt.Sprintln(i), p.dir, "src", fmt.Sprint(i/100), fmt.Sprint(i%100)+".txt")
	}
	p.commit()
	p.run("sync")
	stop.name = "Stop hook, active run, 100,000 files"
	show(11, stop, trial{name: "`git status` there", args: []string{"git", "status"}})
}

// compare prints a row for each trial, with its time as a multiple of another one's.
func compare(p project, rounds int, unit trial, trials ...trial) {
	results := alternate(p, rounds, append(trials, unit))
	for i, t := range trials {
		row(t.name, results[i].ms(), results[i].over(results[len(trials)]))
	}
}

// permissions times calls against 200 rules, of which the one that matches comes last.
func permissions(scratch string) {
	var rules []string
	for i := range 66 {
		rules = append(rules, fmt.Sprintf(`"Bash(git task%d --force *)", "Read(*.key%[1]d)", "Edit(gen%[1]d/**)"`, i))
	}
	p := newProject(scratch)
	const manifest = "kit \"house\" { name = \"House\" }\npermissions \"house\" {\n  deny = [%s]\n}\n"
	rules = append(rules, `"mcp__db__drop", "Bash(git push *)"`)
	write(fmt.Sprintf(manifest, strings.Join(rules, ", ")), p.dir, "house", "kit.hcl")
	p.run("kit", "install", "./house", "--adapter", strings.Join(adapters, ","))
	shell := func(name, line, want string) trial {
		return hookTrial(name, "pre_tool", `"tool_name": "Bash", "tool_input": {"command": "`+line+`"}`, want)
	}
	header("With 200 rules", "ms", "of `kit version`")
	compare(p, 201, trial{name: "`kit version`", args: []string{"kit", "version"}},
		shell("A line that is allowed", `cd house && git add kit.hcl a.md && git commit -m 'Add it' | tee log`, ""),
		shell("A line that is denied", `sh -c 'X=1 git -C . push origin main'`, "deny"),
		hookTrial("An edit that is allowed", "pre_tool",
			`"tool_name": "Edit", "tool_input": {"file_path": "src/a.go"}`, ""))
}
