package profile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/kit/kit/plugins/sdk"
)

// ByPriority orders profiles by their priority, and then by name.
func ByPriority(a, b *Profile) int {
	rank := func(p *Profile) int { return cmp.Or(p.Priority, math.MaxInt) }
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Name, b.Name))
}

// The methods below expect a profile from [Profile.In].

// All lists the places that the client is sure to read while they exist and nothing hides them.
func (r Reading) All() []string { return slices.Concat(r.Reads, r.ReadsFirst) }

// SkillFolders lists the folders that the adapter may put skills into, in its order of preference.
func (p *Profile) SkillFolders() []string {
	if p.Skills == nil {
		return nil
	}
	all := p.Skills.All()
	var folders []string
	for i, name := range all {
		if (i == 0 || p.Owns(name) || IsShared(name)) && p.RootPath(name) != "" {
			folders = append(folders, name)
		}
	}
	return folders
}

// InstructionFiles lists the files that the adapter may put rules into. It creates only those for which
// [Profile.MayCreate] holds. In a home, it leaves other clients' files alone.
func (p *Profile) InstructionFiles() []string {
	if p.Instructions == nil {
		return nil
	}
	return slices.DeleteFunc(append(p.Instructions.All(), p.Instructions.IfNamed...), func(name string) bool {
		root := p.RootPath(name)
		return root == "" || root != name && !p.MayCreate(name)
	})
}

// MayCreate reports whether the adapter may create one of the client's files of instructions.
func (p *Profile) MayCreate(name string) bool {
	return name == p.Instructions.Own || p.Owns(name) || IsShared(name)
}

// ServerFiles lists the files that the adapter may put servers into. It creates only the first.
func (p *Profile) ServerFiles() []string {
	if p.MCP == nil {
		return nil
	}
	files := []string{p.MCP.File}
	for _, name := range p.MCP.ReadsFirst {
		if name != p.MCP.File && p.RootPath(name) != "" {
			files = append(files, name)
		}
	}
	return files
}

// Writes lists all files and folders that an adapter for this profile may write to in a scope, sorted.
// Unlike the methods above, it takes the whole profile.
func (p *Profile) Writes(scope sdk.Scope) []string {
	s := p.In(scope)
	places := slices.Concat(s.SkillFolders(), s.InstructionFiles(), s.ServerFiles())
	if s.Instructions != nil && s.Instructions.List != nil {
		places = append(places, s.Instructions.List.File)
	}
	if s.Instructions != nil && s.Instructions.FallbackList != nil {
		places = append(places, s.Instructions.FallbackList.File)
	}
	if s.Rules != nil {
		places = append(places, s.Rules.Dir)
	}
	if s.Commands != nil {
		places = append(places, s.Commands.Dir)
	}
	if s.Agents != nil {
		places = append(places, s.Agents.Dir)
	}
	if s.Hooks != nil {
		places = append(places, s.Hooks.File)
	}
	if s.Hooks != nil && s.Hooks.Fallback != nil {
		places = append(places, s.Hooks.Fallback.File)
	}
	if s.Permissions != nil {
		places = append(places, s.Permissions.IgnoreFile)
	}
	if s.Permissions != nil && !s.Permissions.Replaces {
		places = append(places, s.Permissions.File)
	}
	if scope == sdk.ScopeProject {
		places = append(places, Texts(p.PersonalFiles)...)
	}
	if scope == sdk.ScopeProject && s.Instructions != nil {
		places = append(places, s.Instructions.Personal)
	}
	places = slices.DeleteFunc(places, func(place string) bool { return place == "" })
	slices.Sort(places)
	return slices.Compact(places)
}

// Roots returns the folders that the adapter needs in user scope.
func (p *Profile) Roots() (roots []sdk.Root) {
	homes := p.homes()
	if homes != nil && !slices.ContainsFunc(p.Writes(sdk.ScopeUser), IsShared) {
		homes = homes[:len(homes)-1]
	}
	for _, home := range homes {
		roots = append(roots, sdk.Root{Name: home.Name, Home: home.Path, Env: home.Env, EnvDir: home.EnvDir})
	}
	return roots
}

// Triggers lists the literal text in a command that the client would act on, or that kit must assume it would.
// [DollarDigit] among them stands for "$1" and its like.
func (c *Commands) Triggers() []string {
	triggers := slices.Clone(c.Escape)
	switch c.Dialect {
	case "":
	case "gemini":
		return append(triggers, "{{args}}", "!{", "@{")
	case "copilot":
		return append(triggers, "$ARGUMENTS", DollarDigit)
	case "opencode":
		return append(triggers, "$ARGUMENTS", DollarDigit, "!`")
	default:
		return append(triggers, "$ARGUMENTS", DollarDigit, "!`", "```!")
	}
	if c.Arguments != "" {
		triggers = append(triggers, c.Arguments)
	}
	if strings.HasPrefix(c.Arguments, "$") || strings.HasPrefix(c.Argument, "$%d") {
		triggers = append(triggers, DollarDigit)
	}
	if sign := opening(c.Argument); sign != "" && sign != "$" && !isBreakable(sign) {
		for digit := '0'; digit <= '9'; digit++ {
			triggers = append(triggers, sign+string(digit))
		}
	}
	templates := []string{c.Argument, c.File, c.Shell}
	for _, template := range templates {
		// A single sign, as in "@path", is dealt with by what follows it.
		if isBreakable(opening(template)) {
			triggers = append(triggers, opening(template))
		}
	}
	for _, trigger := range RunTriggers() {
		opensOwn := func(template string) bool { return strings.HasPrefix(template, trigger) }
		if (!c.Verbatim || slices.ContainsFunc(templates, opensOwn)) && !slices.Contains(triggers, trigger) {
			triggers = append(triggers, trigger)
		}
	}
	return triggers
}

// opening returns what a placeholder's template has before its verb. A client may not insist on a space there.
func opening(template string) string {
	before, _, _ := strings.Cut(template, "%")
	return strings.TrimSpace(before)
}

// isBreakable reports whether a space after the first character keeps a client from seeing the text.
func isBreakable(text string) bool {
	runes := []rune(text)
	return len(runes) > 1 && !unicode.IsSpace(runes[0]) && !unicode.IsSpace(runes[1])
}

// DollarDigit stands for a dollar sign before any digit.
const DollarDigit = "$N"

// RunTriggers lists the text with which a command makes some known client run a program or read a file.
func RunTriggers() []string { return []string{"!{", "@{", "!`", "```!"} }

// FixedSettings lists the keys that the adapter sets to a value of the profile's own, each as "key = value".
func (p *Profile) FixedSettings() (settings []string) {
	var fixed Object
	if p.Rules != nil {
		fixed = slices.Concat(fixed, p.Rules.Header, p.Rules.Always, p.Rules.OnPaths)
	}
	if p.Commands != nil {
		fixed = slices.Concat(fixed, p.Commands.Header)
	}
	if p.Agents != nil {
		fixed = slices.Concat(fixed, p.Agents.Header, p.Agents.ReadOnly)
	}
	if p.MCP != nil {
		fixed = slices.Concat(fixed, p.MCP.Requires, *p.MCP.Local, *p.MCP.HTTP, *p.MCP.SSE, p.MCP.Off)
	}
	if p.Hooks != nil {
		fixed = slices.Concat(fixed, p.Hooks.Requires, p.Hooks.Entry)
	}
	if b := p.Permissions; b != nil {
		// A list or a form decides what a rule becomes, and could make an allow rule of a deny rule.
		fixed = slices.Concat(fixed, b.Requires, b.Lists, b.Forms)
	}
	for len(fixed) > 0 {
		field := fixed[0]
		fixed = fixed[1:]
		switch value := field.Value.(type) {
		case Object:
			fixed = append(fixed, value...)
		case []any:
			for _, element := range value {
				fixed = append(fixed, Field{field.Key, element})
			}
		default:
			// Every entry has a type and a time limit, which grant nothing.
			if text, _ := value.(string); !isSlot(text) && field.Key != "type" && field.Key != "timeout" {
				settings = append(settings, fmt.Sprint(field.Key, " = ", value))
			}
		}
	}
	slices.Sort(settings)
	return slices.Compact(settings)
}

// isSlot reports whether text is in capitals, as a slot is.
func isSlot(text string) bool { return text == strings.ToUpper(text) && text != strings.ToLower(text) }
