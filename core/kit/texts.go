package kit

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
)

// This file keeps the paths and the variables in an item's text true, once the item lies in a client's folder.

// fillIn replaces the variables that kit gives a value in an item's text.
func (c *Content) fillIn(text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	pairs := []string{RootVariable, c.Root, DataVariable, c.DataFolder()}
	for name, value := range c.Vars {
		if value.IsKnown() && !value.IsNull() && value.Type() == cty.String {
			pairs = append(pairs, packaging.OptionReference(name), value.AsString())
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// rootForHooks makes the kit's folders absolute in the hooks of a skill, which run wherever the agent has gone.
func (c *Content) rootForHooks(command string) string {
	project := "${" + clients.Reference().Hooks.ProjectVariable + "}/"
	if !filepath.IsAbs(filepath.FromSlash(c.Root)) {
		command = strings.ReplaceAll(command, RootVariable, project+RootVariable)
	}
	if !filepath.IsAbs(filepath.FromSlash(c.DataFolder())) {
		command = strings.ReplaceAll(command, DataVariable, project+DataVariable)
	}
	return command
}

// Repoint makes each relative path that leaves an item lead to the kit's folder, since the item is copied away
// from there. A path to another skill stays if staysBeside says that every client has that skill under its old name.
// It returns a warning for each script that cannot follow.
func (c *Content) Repoint(staysBeside func(*Item) bool) diag.List {
	p := repointer{Content: c, beside: map[string]bool{}}
	for _, item := range c.Items {
		if item.Kind == sdk.KindSkill && path.Base(item.Path) == item.Name && staysBeside(item) {
			p.beside[item.Path] = true
		}
	}
	// Reading all files of all skills takes time, which a kit with nothing else to point at is spared.
	readsAll := c.IsConverted() || c.hasFilesBesideItems()
	warnings, _ := parallel.Map(c.Items, func(item *Item) (diag.List, error) {
		if item.Doc == nil {
			return nil, nil
		}
		item.Doc.Body = p.text(item, item.Main.Path, item.Doc.Body)
		if !readsAll {
			return nil, nil
		}
		if item.Kind == sdk.KindSkill {
			c.keepNodeSettings(item)
		}
		return p.files(item), nil
	})
	return slices.Concat(warnings...)
}

func (c *Content) hasFilesBesideItems() bool {
	inFolders := 0
	for _, f := range c.Files.Files {
		if strings.Contains(f.Path, "/") && !manifest.IsFile(f.Path) {
			inFolders++
		}
	}
	for _, item := range c.Items {
		if item.Doc != nil {
			inFolders -= 1 + len(item.Files)
		}
	}
	return inFolders > 0
}

type repointer struct {
	*Content
	// beside holds the folders of the skills that lie side by side in every client.
	beside map[string]bool
}

// files repoints a skill's other texts.
func (p repointer) files(skill *Item) (warnings diag.List) {
	const largest = 1 << 20
	for i, f := range skill.Files {
		isScript := slices.Contains([]string{".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts"}, path.Ext(f.Path))
		if path.Ext(f.Path) != ".md" && !isScript || f.Size > largest {
			continue
		}
		data, err := f.Read()
		if err != nil {
			continue // The plan reports a file that cannot be read.
		}
		text := string(data)
		if isScript && p.text(skill, f.Path, text) != text {
			warnings.Add(diag.Warnf("this script has a relative path out of its skill, which a client's copy lacks").
				In(p.Files.Show(f.Path)).WithFix("Have the skill run it as %s/%s.", RootVariable, f.Path))
		}
		if isScript {
			continue
		}
		changed := p.text(skill, f.Path, text)
		if p.IsConverted() {
			changed = p.fillIn(p.respell(changed))
		}
		if changed != text {
			skill.Files[i] = tree.NewFile(f.Path, []byte(changed), f.Executable)
		}
	}
	return warnings
}

// text repoints the paths in one file of an item: all that start with "../", and the targets of links.
func (p repointer) text(item *Item, file, text string) string {
	hasLinks := item.Kind != sdk.KindSkill && strings.Contains(text, "](")
	if !hasLinks && !strings.Contains(text, "../") {
		return text
	}
	var out strings.Builder
	done := 0
	for start := 0; start < len(text); start++ {
		isLink := hasLinks && strings.HasSuffix(text[:start], "](")
		startsWord := start == 0 || !isPathByte(text[start-1])
		if !isLink && (!startsWord || !strings.HasPrefix(text[start:], "../")) {
			continue
		}
		end := start
		for end < len(text) && isPathByte(text[end]) {
			end++
		}
		written := strings.TrimRight(text[start:end], ".")
		if target := p.target(item, file, written); target != "" {
			out.WriteString(text[done:start] + p.Root + "/" + target)
			done = start + len(written)
		}
		start = end
	}
	return out.String() + text[done:]
}

func isPathByte(c byte) bool {
	return c >= utf8.RuneSelf || c >= '-' && c <= '9' || c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z' ||
		c == '_' || c == '}' || c == '+'
}

// target returns the file or folder of the kit that a path names, or "" if the path is to stay as it is.
func (p repointer) target(item *Item, file, written string) string {
	// A path that is all dots is too often about something else.
	if strings.Trim(written, "./") == "" {
		return ""
	}
	bases := []string{path.Dir(file)}
	if item.Kind == sdk.KindSkill {
		bases = append(bases, item.Path) // A skill's paths often start at its folder, in all of its files.
	}
	for _, base := range bases {
		target := path.Join(base, written)
		if paths.Confined(target) != nil || p.find(target) == nil && len(p.Files.Under(target)) == 0 {
			continue
		}
		if item.Kind == sdk.KindSkill && p.isStillThere(item, base, written, target) {
			return ""
		}
		if strings.HasSuffix(written, "/") {
			target += "/"
		}
		return target
	}
	return ""
}

// isStillThere reports whether a path from a folder of a skill leads to its target in a client's folder too.
func (p repointer) isStillThere(skill *Item, base, written, target string) bool {
	const clientFolder = "client/skills"
	inSkill := strings.TrimPrefix(strings.TrimPrefix(base, skill.Path), "/")
	rest, isInSkills := strings.CutPrefix(path.Join(clientFolder, skill.Name, inSkill, written), clientFolder+"/")
	name, _, _ := strings.Cut(rest, "/")
	if !isInSkills {
		return false
	}
	if skill.Path == "." || paths.Within(target, skill.Path) {
		return name == skill.Name
	}
	other := path.Join(path.Dir(skill.Path), name)
	return p.beside[other] && paths.Within(target, other)
}
