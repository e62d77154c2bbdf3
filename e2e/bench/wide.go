package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// wide times the commands on inputs of other shapes than the workload's.
func wide(scratch string, sources []string) {
	header("Input", "Command", "Text, ms", "JSON, ms", "MiB")
	activateAll := "activate -a " + strings.Join(adapters, ",")
	upkeep := []string{"activate", "activate --check", "status", "list", "doctor"}
	scenario(scratch, "The large workload, copied", largeWorkload, slices.Concat(
		[]string{"validate bench", "inspect bench", "fmt --check bench", "install ./bench", activateAll},
		[]string{"explain .claude/skills/skill-0001"}, upkeep, []string{"deactivate", "uninstall bench"},
	)...)
	scenario(scratch, "A fresh clone of the medium one", freshClone, "activate --check", "status", "install")
	scenario(scratch, "200 kits", manyKits, slices.Concat(
		[]string{"install", activateAll}, upkeep, []string{"uninstall kit-100", "update", "flow list", "deactivate"},
	)...)
	scenario(scratch, "A 5 MB settings file", largeSettings,
		"activate -a claude-code", "activate", "status", "deactivate")
	scenario(scratch, "200 steps, 100 of them done", longFlow,
		"flow status", "flow next", "flow report", "flow handoff", "flow show long.steps")
	scenario(scratch, "10,000 decision records", manyRecords,
		"runtime generate", "runtime check", "knowledge health", "knowledge graph")
	for _, source := range sources {
		commands := slices.Concat([]string{"install " + source, activateAll}, upkeep, []string{"deactivate"})
		scenario(scratch, filepath.Base(strings.Fields(source)[0]), func(project) {}, commands...)
	}
}

// scenario runs commands in order, once with each format, each time in a new project.
func scenario(scratch, name string, prepare func(project), commands ...string) {
	var costs [2][]sample
	for i, format := range []string{"text", "json"} {
		p := newProject(scratch)
		prepare(p)
		forgetPeak()
		for _, command := range commands {
			p.run("sync")
			p.refusable = strings.HasPrefix(command, "doctor") // no client trusts a scratch folder
			costs[i] = append(costs[i], p.run("kit", append(strings.Fields(command), "--format", format)...))
		}
	}
	for i, command := range commands {
		// The table leaves out the source's path and the list of adapters.
		command, _, _ = strings.Cut(command, " /")
		command, _, _ = strings.Cut(command, ",")
		command = strings.TrimSuffix(command, " -a "+adapters[0])
		text, json := costs[0][i], costs[1][i]
		row(name, "`"+command+"`", series{text}.ms(), series{json}.ms(), series{text, json}.mib())
		name = ""
	}
}

func largeWorkload(p project) {
	t := kitTool()
	t.generate(p.dir, 100)
	write(t.settings["bench/kit.hcl"], p.dir, "bench", "kit.hcl")
}

func freshClone(p project) {
	t := kitTool()
	t.generate(p.dir, 10)
	write(t.settings["bench/kit.hcl"], p.dir, "bench", "kit.hcl")
	p.run("kit", "install", "./bench")
	p.run("kit", t.first[1]...)
	check(os.RemoveAll(filepath.Join(p.dir, ".kit", "local")))
}

func manyKits(p project) {
	var config strings.Builder
	for _, it := range items("kit", 200) {
		id := strings.Replace(it.name, "-0", "-", 1)
		dir := filepath.Join(p.dir, "kits", id)
		const manifest = "kit %q {\n  name     = %[1]q\n  discover = true\n}\nmcp %[1]q { command = [\"serve\"] }\n"
		write(fmt.Sprintf(manifest, id), dir, "kit.hcl")
		write(markdown(it.prose(512, 2048), "name", id, "description", it.description), dir, "skills", id, "SKILL.md")
		write(it.sentence()+"\n", dir, "rules", id+".md")
		fmt.Fprintf(&config, "kit %q { source = \"./kits/%[1]s\" }\n", id)
	}
	write(config.String(), p.dir, ".kit", "workspace.hcl")
}

func largeSettings(p project) {
	var settings strings.Builder
	settings.WriteString("{\n  \"permissions\": {\n    \"allow\": [\n")
	for i := 0; settings.Len() < 5<<20; i++ {
		fmt.Fprintf(&settings, "      \"Bash(tool-%d --with some arguments *)\",\n", i)
	}
	write(settings.String()+"      \"Read\"\n    ]\n  }\n}\n", p.dir, ".claude", "settings.json")
	p.run("kit", "install", "builder")
}

func longFlow(p project) {
	manifest := "kit \"long\" { name = \"Long\" }\nflow \"steps\" {\n"
	for i := range 200 {
		gate := fmt.Sprintf("gate {\nexpect \"ok\" { command = \"true %d\" }\n}\n", i)
		manifest += fmt.Sprintf("step \"step-%d\" {\ninstructions = \"Do it.\"\n%s}\n", i, gate)
	}
	write(manifest+"}\n", p.dir, "long", "kit.hcl")
	p.run("kit", "install", "./long")
	p.run("kit", "flow", "start", "long.steps")
	for range 100 {
		p.run("kit", "flow", "next")
	}
}

func manyRecords(p project) {
	p.run("kit", "install", "knowledge")
	records := items("topic", 10_000)
	for i, it := range records {
		evidence := []map[string]string{{"kind": "url", "ref": "https://example.com"}}
		fields := []any{"subject", it.description, "date", "2026-01-31", "evidence", evidence}
		if i%10 == 1 {
			fields = append(fields, "status", "superseded", "superseded_by", records[i-1].name)
		} else {
			fields = append(fields, "status", "current")
		}
		body := "## Decision\n\n" + it.sentence() + "\n\n## Rationale\n\n" + it.sentence() + "\n"
		write(markdown(body, fields...), p.dir, "docs", "decisions", it.name+".md")
	}
}
