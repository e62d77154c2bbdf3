package bundle

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/plugins/sdk"
)

func (b *builder) addItem(m *Member, item *kit.Item) {
	common := sdk.Item{Kit: m.ID, Kind: item.Kind, Name: m.NameOf(item.Kind, item.Name), Description: item.Summary()}
	m.inputs = append(m.inputs, item.Files...)
	doc := item.Doc
	if doc == nil {
		b.addFiles(m, item, common)
		return
	}
	m.inputs = append(m.inputs, item.Main)
	common.Settings = item.Settings()
	b.claim(m, common, item.Address())
	body := strings.TrimLeft(doc.Body, "\n")
	switch item.Kind {
	case sdk.KindSkill:
		b.addSkill(item, common)
	case sdk.KindCommand:
		b.Commands = append(b.Commands, sdk.Command{
			Item: common, Body: content.ParseCommand(body),
			ArgumentHint: doc.String("argument-hint"), AllowedTools: item.Tools("allowed-tools"), Model: doc.String("model"),
		})
	case sdk.KindAgent:
		b.Agents = append(b.Agents, sdk.Agent{
			Item: common, Body: body, Restricted: doc.Has("tools") && doc.String("tools") != "*", Tools: item.Tools("tools"),
			DeniedTools: slices.Concat(item.Tools("disallowedTools"), item.Tools("disallowed-tools")), Model: doc.String("model"), MaxTurns: item.MaxTurns(),
		})
	default:
		rule := sdk.Rule{Item: common, Body: body, Paths: item.Globs()}
		if !m.IsTemplate(item.Main.Path) {
			rule.File = path.Join(m.Root, item.Main.Path)
		}
		b.Rules = append(b.Rules, rule)
	}
}

// addSkill makes the one SKILL.md that all clients get, so that its copies are identical.
func (b *builder) addSkill(item *kit.Item, common sdk.Item) {
	doc := item.Doc
	if doc.String("name") != common.Name {
		doc.Set("name", common.Name)
	}
	main := item.Main
	if !doc.Untouched() || path.Base(main.Path) != kit.SkillFile {
		text, err := doc.Bytes()
		if err != nil {
			b.diags.Add(diag.Errorf("cannot write this frontmatter: %v", err).In(doc.File))
			return
		}
		main = tree.NewFile(kit.SkillFile, text, false)
	}
	skill := sdk.Skill{
		Item: common, Folder: sdk.Ref(common.ID()), Manual: doc.Bool("disable-model-invocation"),
		AllowedTools: item.Tools("allowed-tools"), InlineShell: len(item.ShellLines()) > 0, Numbered: content.Numbered(doc.Body),
	}
	if !skill.InlineShell {
		doc.DropText()
	}
	files := append(place(item), Placed{kit.SkillFile, main})
	for _, f := range files {
		skill.Files = append(skill.Files, f.Path)
	}
	slices.Sort(skill.Files)
	b.Sources[skill.Folder], b.Skills = files, append(b.Skills, skill)
}

// WithSkillText returns the bundle with the body of each skill, which few adapters need.
func (b *Bundle) WithSkillText() (full sdk.Bundle, err error) {
	full = b.Bundle
	full.Skills, err = parallel.Map(b.Skills, func(skill sdk.Skill) (sdk.Skill, error) {
		files := b.Sources[skill.Folder]
		data, err := files[len(files)-1].File.Read()
		if err != nil {
			return skill, err
		}
		doc, err := content.Parse(skill.ID(), data)
		if err == nil {
			skill.Body = doc.Body
		}
		return skill, err
	})
	return full, err
}

func place(item *kit.Item) []Placed {
	placed := make([]Placed, len(item.Files), len(item.Files)+1)
	for i, f := range item.Files {
		placed[i] = Placed{".", f}
		if rel, inside := strings.CutPrefix(f.Path, item.Path+"/"); inside || item.Path == "." {
			placed[i].Path = rel
		}
	}
	return placed
}

func (b *builder) addFiles(m *Member, item *kit.Item, common sdk.Item) {
	for _, f := range item.Files {
		if m.Files.File(f.Path) != f {
			m.Rendered = append(m.Rendered, f)
		}
	}
	if item.Kind != sdk.KindDoc {
		b.Skipped = append(b.Skipped, Skipped{common.ID(), path.Join(m.Root, item.Path)})
		return
	}
	doc := sdk.Doc{Item: common, Source: sdk.Ref(common.ID()), Path: m.Yield(item.Path)}
	b.Sources[doc.Source], b.Docs = place(item), append(b.Docs, doc)
}

func (b *builder) addProcess(m *Member, p kit.Process) {
	common := sdk.Item{Kit: m.ID, Kind: p.Kind, Name: m.NameOf(p.Kind, p.Name), Description: p.Description}
	if p.Kind == sdk.KindHook {
		b.Hooks = append(b.Hooks, sdk.Hook{Item: common, Event: p.Event})
		return
	}
	b.claim(m, common, p.Address())
	variables := p.Variables()
	server := sdk.Server{
		Item: common, Command: p.Command, Env: p.Env, URL: p.URL, Headers: p.Headers, Transport: cmp.Or(p.Transport, "stdio"),
		Secrets: slices.DeleteFunc(slices.Clone(variables), func(name string) bool { return name == kit.RootEnv }),
	}
	if p.URL == nil {
		server.Launcher = []string{"kit", "mcp", m.ID + "." + p.Name}
		if b.scope == sdk.ScopeUser {
			server.Launcher = append(server.Launcher, "--global")
		}
		// Clients start servers in any folder, and have no common shell.
		if p.Shell != nil || slices.Contains(variables, kit.RootEnv) {
			throughLauncher(&server)
		}
	}
	b.Servers = append(b.Servers, server)
}

func throughLauncher(server *sdk.Server) {
	server.Command, server.Env = nil, map[string]sdk.Value{}
	for _, word := range server.Launcher {
		server.Command = append(server.Command, sdk.Value{{Text: word}})
	}
	for _, name := range server.Secrets {
		server.Env[name] = sdk.Value{{Env: name}}
	}
}
