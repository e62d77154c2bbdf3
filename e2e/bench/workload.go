package main

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/kit/kit/plugins/sdk/textcodec"
)

const words = `
	account adapter archive audit backlog benchmark browser bucket channel cluster column compile cursor daemon
	deadline encode event feature filter gateway header history incident journal kernel layout ledger lookup manifest
	monitor network offset packet parser pattern pipeline policy process profile quota router sample scope session
	signal snapshot socket stream switch table target thread token topic upload vector version window worker`

// item is one skill, command, agent or rule. Its text depends only on its name,
// so each size of workload is a prefix of the next.
type item struct {
	name, description string
	random            *rand.Rand
}

func items(kind string, count int) []item {
	list := make([]item, count)
	for i := range list {
		name := fmt.Sprintf("%s-%04d", kind, i)
		seed := fnv.New64()
		seed.Write([]byte(name))
		list[i] = item{name: name, random: rand.New(rand.NewPCG(seed.Sum64(), 0))}
		list[i].description = list[i].sentence()
	}
	return list
}

func (it item) sentence() string {
	vocabulary := strings.Fields(words)
	picked := make([]string, 8+it.random.IntN(9))
	for i := range picked {
		picked[i] = vocabulary[it.random.IntN(len(vocabulary))]
	}
	return "The " + strings.Join(picked, " ") + "."
}

// prose returns Markdown of between low and high bytes.
func (it item) prose(low, high int) string {
	const longestLine = 200
	text := "# " + it.name + "\n\n"
	for size := low + it.random.IntN(high-longestLine-low); len(text) < size; {
		text += "- " + it.sentence() + "\n"
	}
	return text
}

// markdown writes frontmatter from pairs of a key and a value. JSON is valid YAML.
func markdown(body string, pairs ...any) string {
	var head strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&head, "%s: %s\n", pairs[i], must(textcodec.JSON(pairs[i+1])))
	}
	return "---\n" + head.String() + "---\n\n" + body
}

func write(text string, elements ...string) {
	name := filepath.Join(elements...)
	check(os.MkdirAll(filepath.Dir(name), 0o755))
	check(os.WriteFile(name, []byte(text), 0o644))
}

// layout is how one tool wants the same content. A kind whose function is nil is left out.
type layout struct {
	dir                  string
	command, agent, rule func(it item, body string) (name, text string)
}

var agentTools = []string{"Read", "Grep", "Glob"}

func (it item) globs() []string { return []string{"src/" + it.name + "/**/*.go"} }

func plainCommand(it item, body string) (string, string) {
	return "commands/" + it.name + ".md", markdown(body, "description", it.description, "argument-hint", "[path]")
}

func agentIn(folder string, key string, tools any) func(item, string) (string, string) {
	return func(it item, body string) (string, string) {
		text := markdown(body, "name", it.name, "description", it.description, key, tools)
		return folder + "/" + it.name + ".md", text
	}
}

func ruleWith(key string) func(item, string) (string, string) {
	return func(it item, body string) (string, string) {
		return "rules/" + it.name + ".md", markdown(body, "description", it.description, key, it.globs())
	}
}

// generate writes 10 skills of three files each, 5 commands, 3 agents and 5 rules, times scale.
func (l layout) generate(root string, scale int) {
	root = filepath.Join(root, l.dir)
	for _, it := range items("skill", 10*scale) {
		text := markdown(it.prose(2048, 5888), "name", it.name, "description", it.description)
		write(text, root, "skills", it.name, "SKILL.md")
		for _, name := range []string{"guide.md", "examples.md"} {
			write(it.prose(2048, 6144), root, "skills", it.name, "references", name)
		}
	}
	// A tool without separate rules gets them all in one file.
	texts := map[string]string{}
	add := func(kind string, count int, suffix string, place func(item, string) (string, string)) {
		for _, it := range items(kind, count*scale) {
			if place != nil {
				name, text := place(it, it.prose(512, 2048)+suffix)
				texts[name] += text
			}
		}
	}
	add("command", 5, "\nApply this to $ARGUMENTS.\n", l.command)
	add("agent", 3, "", l.agent)
	add("rule", 5, "", l.rule)
	for name, text := range texts {
		write(text, root, name)
	}
}
