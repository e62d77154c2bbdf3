package profile

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// ValidName reports whether name is a lower-case letter followed by such letters, digits and hyphens.
func ValidName(name string) bool {
	return name != "" && name[0] >= 'a' && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// check fills in a profile's defaults, and notes all that would keep it from working.
func (d *decoder) check(p *Profile) {
	if !ValidName(p.Name) {
		d.fail("", "Use lower-case letters, digits and hyphens.", "%q cannot name an adapter", p.Name)
		return
	}
	before := len(d.faults)
	d.checkHomes(p)
	// Other paths follow from the home, and would repeat its fault.
	if len(d.faults) > before {
		return
	}
	p.fillDefaults()
	d.projectPaths("folder", p.Folder)
	d.projectPaths("markers", p.Markers...)
	d.checkTools("tools", p.Tools)
	d.template("server_tool", p.ServerTool, "%s", 2, "mcp__%s__%s")
	d.checkInstructions(p)
	d.checkRules(p)
	d.checkSkills(p)
	d.checkCommands(p)
	d.checkAgents(p)
	d.checkServers(p)
	d.checkHooks(p)
	d.checkPermissions(p)
	d.checkImport(p)
	d.checkPlugin(p)
	d.checkPersonal(p)
	if d.faults == nil && len(p.Writes(sdk.ScopeProject))+len(p.Writes(sdk.ScopeUser)) == 0 {
		const fix = `Add a block such as: skills { reads = [".agents/skills"] }`
		d.fail("", fix, "the profile has no place for any item")
	}
}

func (d *decoder) checkHomes(p *Profile) {
	if p.Home != nil && strings.HasPrefix(p.Home.Path, inHome) {
		d.fail("home.path", "Leave out the ~/ here.", "home.path is already relative to the user's home")
	} else if p.Home != nil {
		d.projectPaths("home.path", p.Home.Path)
		d.required("home.path", p.Home.Path != "", `".acme"`)
		d.projectPaths("home.env_dir", p.Home.EnvDir)
	}
	for _, home := range p.MoreHomes {
		if home.Path != "." {
			d.projectPaths("more_homes", home.Path, home.EnvDir)
		}
		if !ValidName(home.Name) || home.Path == "" || p.Home == nil {
			const fix = "Give each a name and a path, and give the profile a home."
			d.fail("more_homes", fix, "more_homes is incomplete")
		}
	}
}

func (d *decoder) required(name string, given bool, example string) {
	if !given {
		key := name[strings.LastIndexByte(name, '.')+1:]
		d.fail(name, "Add one, such as: "+key+" = "+example, "%s is missing", name)
	}
}

// oneOf checks that each value is empty, or is among the known ones.
func oneOf[T ~string](d *decoder, name string, values []T, known ...T) {
	var words []string
	for _, word := range known {
		words = append(words, string(word))
	}
	for _, value := range values {
		if value != "" && !slices.Contains(known, value) {
			d.fail(name, "Use one of: "+strings.Join(words, ", ")+".", "%s cannot be %q", name, value)
			last := &d.faults[len(d.faults)-1]
			last.Unknown, last.Known = string(value), words
		}
	}
}

// template checks that a value has its verb so many times, and no other.
func (d *decoder) template(name, value, verb string, count int, example string) {
	if value != "" && (strings.Count(value, verb) != count || strings.Count(value, "%") != count || value == verb) {
		d.fail(name, `Write it like "`+example+`".`, "%s must have %s in it %s, with text around it",
			name, verb, map[int]string{1: "once", 2: "twice"}[count])
	}
}

func isSafePath(name string) bool {
	segments := strings.Split(strings.ToLower(name), "/")
	return fs.ValidPath(name) && name != "." && !strings.ContainsAny(name, "\\:*?\"<>|~\x00\n") &&
		!slices.Contains(segments, ".git") && (segments[0] != ".kit" || strings.HasPrefix(name, ".kit/projections/"))
}

func (d *decoder) projectPaths(name string, paths ...string) {
	for _, path := range paths {
		if path != "" && !isSafePath(path) {
			d.fail(name, `Write a relative path such as ".acme/skills", with no final slash, outside .git and .kit.`,
				"%s cannot be %q", name, path)
		}
	}
}

func (d *decoder) userPaths(p *Profile, name string, paths ...string) {
	for _, path := range paths {
		rest, isInHome := strings.CutPrefix(path, inHome)
		switch {
		case path == "":
		case p.Home == nil:
			d.fail(name, `Add one, such as: home = { path = ".acme" }`, "%s needs a home", name)
		case !isInHome || !isSafePath(rest):
			d.fail(name, `Write a path such as "~/.acme/skills".`, "%s cannot be %q", name, path)
		}
	}
}

// writtenAtHome is userPaths for a place that the adapter writes to.
func (d *decoder) writtenAtHome(p *Profile, name, path string) {
	before := len(d.faults)
	d.userPaths(p, name, path)
	if len(d.faults) == before && path != "" && p.RootPath(path) == "" {
		d.fail(name, "Add its folder to more_homes.", "%s lies outside the client's home", name)
	}
}

func (d *decoder) checkTools(name string, tools Tools) {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Claude)
		d.toolName(name, tool.Native)
	}
	oneOf(d, name, slices.Compact(names), "Read", "Write", "Edit", "Glob", "Grep", "Bash", "WebFetch", "WebSearch",
		"Task", "Skill", "TodoWrite", "AskUserQuestion", "NotebookEdit", "LSP")
}

func (d *decoder) checkCommon(p *Profile, block string, c Common) {
	oneOf(d, block+".scope", []sdk.Scope{sdk.Scope(c.Scope)}, sdk.ScopeProject, sdk.ScopeUser)
	if c.Scope == string(sdk.ScopeUser) && p.Home == nil {
		d.fail(block+".scope", `Add one, such as: home = { path = ".acme" }`, "user scope needs a home")
	}
}

func (d *decoder) checkReading(p *Profile, block string, r Reading) {
	d.projectPaths(block+".reads", r.Reads...)
	d.projectPaths(block+".reads_first", r.ReadsFirst...)
	d.projectPaths(block+".also_sees", r.AlsoSees...)
	d.userPaths(p, block+".user_reads", r.UserReads...)
	d.userPaths(p, block+".user_reads_first", r.UserReadsFirst...)
}

func (d *decoder) checkFolder(p *Profile, block string, c Common, f Folder, forms ...Form) {
	d.checkCommon(p, block, c)
	d.required(block+".dir", f.Dir != "" || !c.holdsIn(sdk.ScopeProject) && f.UserDir != "", `".acme/`+block+`"`)
	d.projectPaths(block+".dir", f.Dir)
	d.writtenAtHome(p, block+".user_dir", f.UserDir)
	oneOf(d, block+".form", []Form{f.Form}, forms...)
	if d.isWritten(block+".suffix") && (f.Form == Skill || f.Suffix[0] != '.' || !isPlainKey(f.Suffix)) {
		d.fail(block+".suffix", `Write one such as ".md". A skill has none.`, "%s.suffix cannot be %q", block, f.Suffix)
	}
	d.checkHeader(block+".header", f.Header)
	d.checkSettings(block, f.Settings)
	d.checkEscape(block, f.Escape)
}

func (d *decoder) checkSettings(block string, settings *Object) {
	if settings == nil {
		return
	}
	for _, field := range *settings {
		if _, isChoice := field.Value.([]any); !isChoice {
			kind := append(Texts(field.Value), "?")[:1]
			oneOf(d, block+".settings", kind, "text", "list", "number", "count", "flag", "color", "object")
		}
	}
}

func (d *decoder) checkEscape(block string, texts []string) {
	for _, text := range texts {
		if !isBreakable(text) {
			d.fail(block+".escape", "Give the first two characters or more.", "a space cannot break up %q", text)
		}
	}
}

func (d *decoder) checkConfig(name string, c *Config) {
	if c != nil {
		d.required(name+".file", c.File != "", `".acme/settings.json"`)
		d.required(name+".key", len(c.Key) > 0, `["instructions"]`)
		d.projectPaths(name+".file", c.File)
	}
}

func (d *decoder) checkEntries(p *Profile, block string, c Common, e Entries) {
	d.checkCommon(p, block, c)
	isUsers := !c.holdsIn(sdk.ScopeProject) && e.UserFile != ""
	d.required(block+".file", e.File != "" || isUsers, `".acme/settings.json"`)
	d.projectPaths(block+".file", e.File)
	d.writtenAtHome(p, block+".user_file", e.UserFile)
	d.checkHeader(block+".requires", e.Requires)
}
