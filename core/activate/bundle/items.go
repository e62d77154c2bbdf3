package bundle

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/profile/servers"
	"github.com/kit/kit/plugins/sdk"
)

// addItem adds an item that has files. Any other kind that reaches adapters has a function of its own.
func (b *builder) addItem(m *Member, item *kit.Item) {
	common := sdk.Item{Kit: m.ID, Kind: item.Kind, Name: m.NameOf(item.Kind, item.Name), Description: item.Summary()}
	m.inputs = append(m.inputs, item.Files...)
	if item.Doc != nil {
		m.inputs = append(m.inputs, item.Main)
		common.Settings, common.Source = item.Settings(), path.Join(m.Root, m.OriginalOf(item))
		b.noteOwnKeys(common, item.OwnKeys())
	} else {
		m.keepRendered(item)
	}
	b.claim(m, common, item.Address())
	b.hold(m, common, item.Address(), item)
	if !manifest.KindOf(item.Kind).ReachesAdapters {
		b.Skipped = append(b.Skipped, Skipped{common.ID(), path.Join(m.Root, item.Path)})
		return
	}
	switch item.Kind {
	case sdk.KindSkill:
		b.addSkill(m, item, common)
	case sdk.KindCommand:
		b.addCommand(item, common)
	case sdk.KindAgent:
		b.addAgent(item, common)
	case sdk.KindRule:
		b.addRule(m, item, common)
	case sdk.KindDoc:
		b.addDoc(m, item, common)
	}
}

// keepRendered notes which of an item's files are the output of templates.
func (m *Member) keepRendered(item *kit.Item) {
	for _, f := range item.Files {
		if m.Files.File(f.Path) != f {
			m.Rendered = append(m.Rendered, f)
		}
	}
}

func bodyOf(item *kit.Item) string { return strings.TrimLeft(item.Doc.Body, "\n") }

func (b *builder) addCommand(item *kit.Item, common sdk.Item) {
	// Clients list a command by its description. Its own first words say more than any that kit could make up.
	const room = 100
	common.Description = cmp.Or(common.Description, header.Shorten(item.Doc.FirstLine(), room))
	b.Commands = append(b.Commands, sdk.Command{
		Item:         common,
		Body:         content.ParseCommand(bodyOf(item)),
		ArgumentHint: item.Doc.String("argument-hint"),
		AllowedTools: item.Tools("allowed-tools"),
		Model:        item.Doc.String("model"),
		Manual:       item.Doc.Bool(profile.Manual),
	})
}

func (b *builder) addAgent(item *kit.Item, common sdk.Item) {
	b.Agents = append(b.Agents, sdk.Agent{
		Item:        common,
		Body:        bodyOf(item),
		Restricted:  item.Doc.Has("tools") && item.Doc.String("tools") != "*",
		Tools:       item.Tools("tools"),
		DeniedTools: slices.Concat(item.Tools("disallowedTools"), item.Tools("disallowed-tools")),
		Model:       item.Doc.String("model"),
		MaxTurns:    item.MaxTurns(),
	})
}

func (b *builder) addRule(m *Member, item *kit.Item, common sdk.Item) {
	rule := sdk.Rule{Item: common, Body: bodyOf(item), Paths: item.Globs()}
	if !m.IsTemplate(item.Main.Path) {
		rule.File = path.Join(m.Root, item.Main.Path)
	}
	// A kit from elsewhere must not put the project's files, such as its secrets, into every conversation.
	if imports := item.Imports(); m.Spec.Link {
		rule.Imports = imports
	} else if len(imports) > 0 {
		b.diags.Add(diag.Warnf("the rule's imports are not loaded with it, because the kit is not linked").
			At(item.Doc.At("imports")).WithFix("If this kit is the project's own, install it with --link."))
	}
	b.Rules = append(b.Rules, rule)
}

func (b *builder) addDoc(m *Member, item *kit.Item, common sdk.Item) {
	doc := sdk.Doc{Item: common, Source: sdk.Ref(common.ID()), Path: m.RenderedPath(item.Path)}
	b.Sources[doc.Source] = place(item)
	b.Docs = append(b.Docs, doc)
}

// addSkill makes the one SKILL.md that all clients get, so that its copies are identical.
func (b *builder) addSkill(m *Member, item *kit.Item, common sdk.Item) {
	doc := item.Doc
	if doc.String("name") != common.Name {
		doc.Set("name", common.Name)
	}
	main := item.Main
	if !doc.Untouched() || path.Base(main.Path) != manifest.SkillFile {
		text, err := doc.Bytes()
		if err != nil {
			b.diags.Add(diag.Errorf("cannot write this frontmatter: %v", err).In(doc.File))
			return
		}
		main = tree.NewFile(manifest.SkillFile, text, false)
	}
	skill := sdk.Skill{
		Item:         common,
		Folder:       sdk.Ref(common.ID()),
		Manual:       doc.Bool(profile.Manual),
		AllowedTools: item.Tools("allowed-tools"),
		InlineShell:  len(item.ShellLines()) > 0,
		Numbered:     content.Numbered(doc.Body),
		Features:     item.Features(),
		Mentions:     prompt.Mentions(doc.Body),
	}
	if skill.Manual {
		skill.AsCommand = asCommand(path.Join(m.Root, item.Path), item)
	}
	files := append(place(item), Placed{manifest.SkillFile, main})
	for _, f := range files {
		skill.Files = append(skill.Files, f.Path)
	}
	slices.Sort(skill.Files)
	b.Sources[skill.Folder] = files
	b.skillBodies[skill.Folder] = doc.Body
	b.Skills = append(b.Skills, skill)
}

// asCommand returns the text of a skill as that of a command. The skill's other files are in a folder of the kit.
func asCommand(folder string, skill *kit.Item) []sdk.Part {
	body := strings.ReplaceAll(bodyOf(skill), clients.Reference().Skills.Variables[0], folder)
	parts := content.ParseCommand(body)
	for i, part := range parts {
		// No client includes a file in a skill, and a number after a dollar sign is more often a script's.
		if part.Kind == sdk.PartFile || part.Kind == sdk.PartArgument {
			parts[i] = sdk.Part{Kind: sdk.PartText, Text: content.FormatCommand(parts[i : i+1])}
		}
	}
	if len(skill.Files) == 0 {
		return parts
	}
	opening := "Relative paths in what follows start at the folder " + prompt.Code(folder) + ".\n\n"
	return slices.Insert(parts, 0, sdk.Part{Kind: sdk.PartText, Text: opening})
}

// WithSkillText returns the bundle with the body of each skill, which is sent only to adapters that ask for it.
func (b *Bundle) WithSkillText() sdk.Bundle {
	full := b.Bundle
	full.Skills = slices.Clone(b.Skills)
	for i, skill := range full.Skills {
		full.Skills[i].Body = b.skillBodies[skill.Folder]
	}
	return full
}

// place returns an item's files with paths that are relative to the item.
func place(item *kit.Item) []Placed {
	placed := make([]Placed, len(item.Files))
	for i, f := range item.Files {
		placed[i] = Placed{".", f}
		if rel, inside := strings.CutPrefix(f.Path, item.Path+"/"); inside || item.Path == "." {
			placed[i].Path = rel
		}
	}
	return placed
}

func (b *builder) addProcess(m *Member, p kit.Process) {
	common := sdk.Item{Kit: m.ID, Kind: p.Kind, Name: m.NameOf(p.Kind, p.Name), Description: p.Description}
	b.claim(m, common, p.Address())
	b.hold(m, common, p.Address(), nil)
	switch p.Kind {
	case sdk.KindHook:
		b.Hooks = append(b.Hooks, sdk.Hook{Item: common, Event: p.Event})
		// kit hands the model what a handler in the background has said with the next prompt or result of a tool.
		if p.Async && p.Event.TakesContext() && p.Event != sdk.Prompt && p.Event != sdk.PostTool {
			b.Hooks = append(b.Hooks, sdk.Hook{Item: common, Event: sdk.Prompt})
		}
	case sdk.KindServer:
		b.addServer(m, p, common)
	}
}

func (b *builder) addServer(m *Member, p kit.Process, common sdk.Item) {
	variables := p.Variables()
	common.Settings = p.Settings
	server := sdk.Server{
		Item: common, Command: p.Command, Env: p.Env, URL: p.URL, Headers: p.Headers,
		Transport: cmp.Or(p.Transport, "stdio"), Tools: p.Tools, DeniedTools: p.DeniedTools,
		Secrets: slices.DeleteFunc(slices.Clone(variables), kit.IsSetByKit),
	}
	if p.URL == nil {
		server.Launcher = []string{"kit", "mcp", m.ID + "." + p.Name}
		if b.scope == sdk.ScopeUser {
			server.Launcher = append(server.Launcher, "--global")
		}
		// Clients start servers in any folder and have no common shell, so kit
		// itself starts a server that needs a shell or a certain folder.
		if p.Shell != nil || p.Dir != nil || slices.ContainsFunc(variables, kit.IsSetByKit) {
			server = servers.ThroughLauncher(server)
			// A client that can limit tools shows the limits in its own settings too.
			server.Tools, server.DeniedTools = p.Tools, p.DeniedTools
		}
	}
	b.noteServerSettings(common)
	b.Servers = append(b.Servers, server)
}
