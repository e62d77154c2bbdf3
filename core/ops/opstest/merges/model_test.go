package merges

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/ops/opstest"
)

// wishes is all that people have decided on one branch, by subject. A subject that is missing has the value "".
//
//	adapter NAME   "on"
//	kit ID         its version, a number whose bits choose its items
//	var ID NAME    the value of a variable
//	text FILE N    the Nth word in the user's own text of a file
type wishes map[string]string

// named returns the rest of each subject that starts with a word.
func (w wishes) named(word string) (names []string) {
	for _, subject := range slices.Sorted(maps.Keys(w)) {
		if name, ok := strings.CutPrefix(subject, word+" "); ok {
			names = append(names, name)
		}
	}
	return names
}

func (w wishes) vars(id string) map[string]string {
	values := map[string]string{}
	for _, name := range w.named("var " + id) {
		values[name] = w["var "+id+" "+name]
	}
	return values
}

func (w wishes) forget(id string) {
	delete(w, "kit "+id)
	maps.DeleteFunc(w, func(subject, _ string) bool { return strings.HasPrefix(subject, "var "+id+" ") })
}

// merged returns what both sides want, with our choice for each of the subjects on which they disagree.
func merged(base, ours, theirs wishes) (all wishes, disputed []string) {
	all = maps.Clone(theirs)
	maps.Copy(all, ours)
	for subject := range all {
		was, we, they := base[subject], ours[subject], theirs[subject]
		all[subject] = we
		if we == was {
			all[subject] = they
		} else if they != was && they != we {
			disputed = append(disputed, subject)
		}
	}
	// If one side removed a kit and the other updated it, the removal wins, since an update changes nothing in the
	// workspace file. If the other side changed the kit's variables, the two sides disagree.
	for _, id := range base.named("kit") {
		for _, pair := range [][2]wishes{{ours, theirs}, {theirs, ours}} {
			if pair[0]["kit "+id] != "" {
				continue
			}
			all.forget(id)
			disputed = slices.DeleteFunc(disputed, func(subject string) bool { return subject == "kit "+id })
			if pair[1]["kit "+id] != "" && !maps.Equal(base.vars(id), pair[1].vars(id)) {
				disputed = append(disputed, "var "+id)
			}
		}
	}
	maps.DeleteFunc(all, func(_, value string) bool { return value == "" })
	return all, disputed
}

// usersFiles are what a project may have before kit comes. Each has two words that people change,
// the last of them next to where kit writes.
var usersFiles = map[string]string{
	"AGENTS.md": "# Mine\n\nword0\n\nOne\nTwo\nThree\nFour\n\nword1\n",
	"CLAUDE.md": "word0\r\n\r\nOne\r\nTwo\r\nThree\r\nFour\r\nword1\r\nNo line end",
	".mcp.json": `{
  "mcpServers": {
    "mine": {
      "command": "word0",
      "args": [
        "one",
        "two"
      ]
    },
    "ours": {"command": "word1"}
  }
}
`,
	".claude/settings.json": "{\n    \"model\": \"word0\",\n    \"a\": 1,\n    \"b\": 2,\n    \"c\": 3,\n" +
		"    \"d\": 4,\n    \"theme\": \"word1\"\n}\n",
	".gemini/settings.json": "{\n\t// word0\n\t\"a\": 1,\n\t\"b\": 2,\n\t\"c\": 3,\n\t\"d\": 4,\n" +
		"\t\"theme\": \"word1\",\n}\n",
	".codex/config.toml":    "# word0\na = 1\nb = 2\nc = 3\nd = 4\nmodel = \"word1\"\n",
	".claude/rules/mine.md": "word0\n\nOne\nTwo\nThree\nFour\n\nword1\n",
}

func (w wishes) has(file string) bool { return w["text "+file+" 0"] != "" }

// text returns the user's own text of a file.
func (w wishes) text(file string) string {
	return strings.NewReplacer("word0", w["text "+file+" 0"], "word1", w["text "+file+" 1"]).Replace(usersFiles[file])
}

func (w wishes) writeUsersFiles(world *opstest.World) {
	for file := range usersFiles {
		if w.has(file) {
			world.Write(file, w.text(file))
		}
	}
}

// writeKit writes a version of a kit. All kits and versions have most lines in common, so that git sees renames.
func writeKit(w *opstest.World, id, version string) string {
	var bits int
	_, _ = fmt.Sscan(version, &bits) // The test wrote the number.
	const filler = "Lines that all\nthese items have\nin common, and\n" +
		"that are enough\nfor git to take\none for another.\n"
	// Two versions may differ in the first line, in the last or in both.
	body := fmt.Sprintf("First of %s %d.\n%sLast %d.\n", id, bits>>6&1, filler, bits>>7&1)
	template := "{{ .Vars.x }}\n" + filler + body + filler + "{{ .Vars.y }}\n"
	const described = "---\ndescription: Does a thing.\n---\n"
	dir := "../" + id
	manifest := fmt.Sprintf("kit %q {\n name = \"A kit\"\n discover = true\n}\n", id) +
		"variable \"x\" { default = \"no x\" }\nvariable \"y\" { default = \"no y\" }\n"
	w.Remove(dir)
	for bit, add := range []func(){
		func() { w.Write(dir+"/skills/"+id+"-skill/SKILL.md.tmpl", described+template) },
		func() { w.Write(dir+"/rules/"+id+".md.tmpl", template) },
		func() { w.Write(dir+"/commands/"+id+"-do.md", described+body, dir+"/agents/"+id+".md", described+body) },
		func() { manifest += fmt.Sprintf("mcp %q { command = [\"serve\", \"%d\"] }\n", id, bits>>6) },
		func() { manifest += fmt.Sprintf("hook \"h\" {\n event = \"stop\"\n command = [%q]\n}\n", id) },
		func() {
			w.Write(dir+"/skills/"+id+"-more/SKILL.md", described+body, dir+"/skills/"+id+"-more/notes/more.md", body)
		},
	} {
		if bits>>bit&1 == 1 {
			add()
		}
	}
	w.Write(dir+"/kit.hcl", manifest)
	return dir
}
