// Command bench times kit, its peers and cp -r as whole processes, side by
// side, and prints Markdown tables. It takes kit and the peers from PATH.
// Each argument is one more kit to time: an absolute folder, and any flags that installing it needs.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type size struct {
	name string
	// scale multiplies the workload. The peers written for Node take so long that they get fewer rounds.
	scale, rounds, slowRounds int
}

func main() {
	parts := flag.String("parts", "small,medium,large,hooks,permissions,search,gates,clients,wide",
		"what to time; also tenfold, ten times the large workload")
	with := flag.String("peers", "agentsync,rulesync,ruler", "the peers to time, as far as they are on PATH")
	flag.Parse()
	scratch := must(os.MkdirTemp("", "kit-bench"))
	defer os.RemoveAll(scratch)
	tools := []tool{kitTool()}
	for _, peer := range peers() {
		if _, err := exec.LookPath(peer.name); err == nil && strings.Contains(*with, peer.name) {
			tools = append(tools, peer)
		}
	}
	for _, s := range []size{
		{name: "small", scale: 1, rounds: 21, slowRounds: 3},
		{name: "medium", scale: 10, rounds: 11, slowRounds: 3},
		{name: "large", scale: 100, rounds: 5, slowRounds: 1},
		{name: "tenfold", scale: 1000, rounds: 1, slowRounds: 0},
	} {
		if strings.Contains(*parts, s.name) {
			activation(scratch, tools, s)
		}
	}
	if strings.Contains(*parts, "hooks") {
		hooks(scratch)
	}
	if strings.Contains(*parts, "permissions") {
		permissions(scratch)
	}
	if strings.Contains(*parts, "search") {
		search(scratch)
	}
	if strings.Contains(*parts, "gates") {
		gates(scratch)
	}
	if strings.Contains(*parts, "clients") {
		manyClients(scratch)
	}
	if strings.Contains(*parts, "wide") {
		wide(scratch, flag.Args())
	}
}

const (
	first  = "First"
	again  = "Nothing changed"
	drift  = "Check"
	edited = "One skill edited"
)

func activation(scratch string, tools []tool, s size) {
	results := map[[2]string]series{}
	var floor series
	files := 0
	for round := range s.rounds {
		for _, t := range tools {
			slow := t.name == "rulesync" || t.name == "ruler" || s.slowRounds == 0 && t.name != "kit"
			if slow && round >= s.slowRounds {
				continue
			}
			p := t.project(scratch, s.scale)
			for work, cost := range t.round(p) {
				results[[2]string{t.name, work}] = append(results[[2]string{t.name, work}], cost)
			}
			if t.name == "kit" {
				var cost sample
				cost, files = copyOutput(p)
				floor = append(floor, cost)
			}
		}
	}
	title := fmt.Sprintf("%s: %d files, `cp -r` %s ms", s.name, files, floor.ms())
	columns := []string{title, "kit, ms", "of `cp -r`", "MiB"}
	for _, t := range tools[1:] {
		columns = append(columns, t.name+", ms", "of kit")
	}
	header(columns...)
	for _, work := range []string{first, again, drift, edited} {
		own := results[[2]string{"kit", work}]
		cells := []string{work, own.ms(), own.over(floor), own.mib()}
		for _, t := range tools[1:] {
			peer := results[[2]string{t.name, work}]
			cells = append(cells, peer.ms(), peer.over(own))
		}
		row(cells...)
	}
}

func (t tool) project(scratch string, scale int) project {
	p := newProject(scratch)
	t.generate(p.dir, scale)
	for name, text := range t.settings {
		write(text, p.dir, name)
	}
	// Flush now, so that no tool is timed while the system writes out earlier files.
	p.run("sync")
	forgetPeak()
	return p
}

func (t tool) round(p project) map[string]sample {
	costs := map[string]sample{}
	for _, args := range t.first {
		cost := p.run(t.name, args...)
		costs[first] = sample{costs[first].wall + cost.wall, max(costs[first].peak, cost.peak)}
	}
	costs[again] = p.run(t.name, t.again...)
	if t.check != nil {
		costs[drift] = p.run(t.name, t.check...)
	}
	const addition = "- One more line.\n"
	source := filepath.Join(p.dir, t.dir, "skills", "skill-0003", "SKILL.md")
	write(string(must(os.ReadFile(source)))+addition, source)
	costs[edited] = p.run(t.name, t.again...)
	output := must(os.ReadFile(filepath.Join(p.dir, ".claude", "skills", "skill-0003", "SKILL.md")))
	if !strings.Contains(string(output), addition) {
		panic(t.name + " did not deliver the edit")
	}
	return costs
}

// copyOutput times cp -r of what kit wrote for the clients, and counts those files.
func copyOutput(p project) (sample, int) {
	var outputs []string
	for _, entry := range must(os.ReadDir(p.dir)) {
		if !slices.Contains([]string{".git", ".kit", "bench"}, entry.Name()) {
			outputs = append(outputs, entry.Name())
		}
	}
	target := filepath.Join(p.home, "copy")
	check(os.Mkdir(target, 0o755))
	p.run("sync")
	cost := p.run("cp", slices.Concat([]string{"-r"}, outputs, []string{target})...)
	p.run("find", target, "-type", "f")
	return cost, strings.Count(p.output(), "\n")
}
