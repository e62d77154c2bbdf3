// Tally reads the output of "go test -json". It shows what has failed, and counts the skipped tests by their reasons.
package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

type event struct {
	Action, Package, Test, Output string
	Elapsed                       float64
}

// slow is the number of seconds from which a test is named, so that a run can be kept short.
const slow = 10

// reasonLine matches what a Go test or a script has logged. The last such line says why it was skipped.
var reasonLine = regexp.MustCompile(`(?m)^\s*\S+\.go:\d+: (.*)$`)

func main() {
	outputs, counts, skips := map[string]*strings.Builder{}, map[string]int{}, map[string]int{}
	for decoder := json.NewDecoder(os.Stdin); decoder.More(); {
		var e event
		if err := decoder.Decode(&e); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		key := e.Package + " " + e.Test
		if outputs[key] == nil {
			outputs[key] = &strings.Builder{}
		}
		outputs[key].WriteString(e.Output)
		switch {
		case e.Action == "build-output":
			fmt.Print(e.Output)
		case e.Action == "fail", e.Action == "pass" && e.Test == "":
			fmt.Print(strings.TrimPrefix(outputs[key].String(), "PASS\n"))
		case e.Action == "pass" && e.Elapsed >= slow && !strings.Contains(e.Test, "/"):
			fmt.Printf("slow\t%s\t%.0fs\n", e.Test, e.Elapsed)
		case e.Action == "skip" && e.Test != "":
			skips[reasonIn(outputs[key].String())]++
		}
		if e.Test != "" {
			counts[e.Action]++
		}
	}
	fmt.Printf("%d passed, %d failed, %d skipped.\n", counts["pass"], counts["fail"], counts["skip"])
	for _, reason := range slices.Sorted(maps.Keys(skips)) {
		fmt.Printf("%5d  %s\n", skips[reason], reason)
	}
	if skips[""] > 0 {
		fmt.Println("Each skipped test must say what it lacks.")
		os.Exit(1)
	}
}

func reasonIn(output string) string {
	for _, line := range slices.Backward(reasonLine.FindAllStringSubmatch(output, -1)) {
		if isScriptsLog := line[1] == "" || strings.ContainsAny(line[1], "#>="); !isScriptsLog {
			return line[1]
		}
	}
	return ""
}
