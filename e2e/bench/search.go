package main

import (
	"fmt"
	"strings"
)

// search times a catalog of 5,000 skills in 250 plugins, once it is in the cache.
func search(scratch string) {
	const plugins, skillsEach = 250, 20
	catalog := newProject(scratch)
	var entries []string
	for i := range plugins {
		name := fmt.Sprintf("plugin-%d", i)
		entries = append(entries, fmt.Sprintf(`{"name": %q, "source": "./plugins/%[1]s"}`, name))
		for j := range skillsEach {
			skill := fmt.Sprintf("skill-%d-%d", i, j)
			const form = "---\nname: %s\ndescription: Use this when a change to topic%d of area%d needs a careful " +
				"review of its tests, its documentation and its effect on the people who use it.\n---\nReview it.\n"
			write(fmt.Sprintf(form, skill, j, i), catalog.dir, "plugins", name, "skills", skill, "SKILL.md")
		}
	}
	marketplace := `{"name": "large", "plugins": [` + strings.Join(entries, ", ") + "]}"
	write(marketplace, catalog.dir, ".claude-plugin", "marketplace.json")
	catalog.commit()

	p := newProject(scratch)
	settings := fmt.Sprintf("format = 1\ncatalog \"large\" { source = %q }\n", "file://"+catalog.dir)
	write(settings, p.dir, ".kit", "workspace.hcl")
	p.run("kit", "search", "review")
	header("With a catalog of 5,000 items", "ms", "of `kit version`")
	compare(p, 21, trial{name: "`kit version`", args: []string{"kit", "version"}},
		trial{name: "A search with one hit", args: []string{"kit", "search", "area249", "topic19"},
			want: "skill-249-19"},
		trial{name: "A search that all items match", args: []string{"kit", "search", "review"}, want: "kit install"})
}
