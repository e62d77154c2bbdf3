package profile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// The places that many clients read, and that belong to none.
const (
	SharedFolder = ".agents"
	SharedSkills = SharedFolder + "/skills"
	AgentsFile   = "AGENTS.md"
)

const inHome = "~/"

// SharedHome is the folder in the user's home that many clients read.
func SharedHome() Home { return Home{Name: "agents", Path: SharedFolder} }

// IsShared reports whether a path is one that many clients read, and that any of their adapters may fill.
func IsShared(name string) bool {
	return name == AgentsFile || within(strings.TrimPrefix(name, inHome), SharedFolder)
}

func within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// Owns reports whether a path lies in the client's own folder, or in its own home.
func (p *Profile) Owns(name string) bool {
	if rest, ok := strings.CutPrefix(name, inHome); ok {
		return p.Home != nil && within(rest, p.Home.Path)
	}
	return within(name, p.Folder)
}

// RootPath returns a path as an adapter writes it. One in the user's home then starts with the name of a root.
// It returns "" for a path that lies in none of the client's homes.
func (p *Profile) RootPath(name string) string {
	rest, isInHome := strings.CutPrefix(name, inHome)
	if !isInHome {
		return name
	}
	var nearest *Home
	for _, home := range p.homes() {
		if within(rest, home.Path) && (nearest == nil || len(home.Path) > len(nearest.Path)) {
			nearest = &home
		}
	}
	if nearest == nil {
		return ""
	}
	return path.Join(nearest.Name, strings.TrimPrefix("/"+rest, "/"+nearest.Path+"/"))
}

func (p *Profile) homes() []Home {
	if p.Home == nil {
		return nil
	}
	return slices.Concat([]Home{*p.Home}, p.MoreHomes, []Home{SharedHome()})
}

// In returns the profile as it holds in one scope: each attribute for a path has that scope's value,
// and a block is nil if the client has no such thing there. It shares what is unchanged with p.
func (p *Profile) In(scope sdk.Scope) *Profile {
	s := *p
	isUser := scope == sdk.ScopeUser
	if isUser && p.Home == nil {
		return &Profile{Name: p.Name, Client: p.Client}
	}
	s.Instructions = inScope(p.Instructions, scope, p.instructionsAtHome)
	s.Skills = inScope(p.Skills, scope, func(b *Skills) { p.readingAtHome(&b.Reading) })
	s.Agents = inScope(p.Agents, scope, func(b *Agents) { p.folderAtHome(&b.Folder) })
	s.Hooks = inScope(p.Hooks, scope, func(b *Hooks) {
		p.entriesAtHome(&b.Entries)
		b.RootOnly, b.LocalFile = false, ""
		if b.Fallback != nil {
			b.Fallback = &Config{File: p.ownAtHome(b.Fallback.File), Key: b.Fallback.Key}
		}
	})
	s.Permissions = inScope(p.Permissions, scope, func(b *Permissions) {
		p.entriesAtHome(&b.Entries)
		b.IgnoreFile, b.AsksIn = "", p.ownAtHome(b.AsksIn)
		if b.Project == "/" {
			b.Project = "./" // In the user's settings, a slash stands for the folder that holds them.
		}
	})
	s.Rules = inScope(p.Rules, scope, func(b *Rules) {
		p.readingAtHome(&b.Reading)
		p.folderAtHome(&b.Folder)
	})
	s.Commands = inScope(p.Commands, scope, func(b *Commands) {
		p.readingAtHome(&b.Reading)
		p.folderAtHome(&b.Folder)
	})
	s.MCP = inScope(p.MCP, scope, func(b *MCP) {
		p.readingAtHome(&b.Reading)
		p.entriesAtHome(&b.Entries)
		b.Misreads, b.Variable = nil, cmp.Or(b.UserVariable, b.Variable)
	})
	return &s
}

func (c Common) holdsIn(scope sdk.Scope) bool { return c.Scope == "" || c.Scope == string(scope) }

// inScope returns a block as it holds in a scope. toHome changes a copy of it for user scope.
func inScope[B interface{ holdsIn(sdk.Scope) bool }](block *B, scope sdk.Scope, toHome func(*B)) *B {
	if block == nil || !(*block).holdsIn(scope) {
		return nil
	}
	if scope != sdk.ScopeUser {
		return block
	}
	moved := *block
	toHome(&moved)
	return &moved
}

// atHome returns where a project's path is in user scope, or "" for one in another client's folder.
func (p *Profile) atHome(name string) string {
	switch {
	case within(name, SharedFolder) && !p.Owns(name):
		return inHome + name
	case p.Owns(name):
		return inHome + p.Home.Path + strings.TrimPrefix(name, p.Folder)
	}
	return ""
}

// ownAtHome is [Profile.atHome] for the client's own place, which may also be a file at the top of a project.
func (p *Profile) ownAtHome(name string) string {
	if name == "" {
		return ""
	}
	return cmp.Or(p.atHome(name), inHome+path.Join(p.Home.Path, path.Base(name)))
}

func (p *Profile) readingAtHome(r *Reading) {
	usual := func(written, inProject []string) (moved []string) {
		if written != nil {
			return written
		}
		for _, name := range inProject {
			if name := p.atHome(name); name != "" {
				moved = append(moved, name)
			}
		}
		return moved
	}
	r.Reads, r.ReadsFirst, r.AlsoSees = usual(r.UserReads, r.Reads), r.UserReadsFirst, nil
}

func (p *Profile) instructionsAtHome(b *Instructions) {
	b.Reads, b.ReadsFirst, b.AlsoSees = b.UserReads, b.UserReadsFirst, nil
	all := slices.Concat(b.Reads, b.ReadsFirst)
	b.Own = p.ownAtHome(b.Own)
	switch {
	case len(all) == 0:
		b.Reads = []string{b.Own}
	case !slices.Contains(all, b.Own):
		b.Own = all[0]
	}
	if b.List != nil {
		b.List = &Config{File: p.ownAtHome(b.List.File), Key: b.List.Key}
	}
	// These are about a project's files.
	b.Imports, b.Budget, b.IfNamed, b.FallbackList, b.Nested = false, 0, nil, nil, nil
}

func (p *Profile) folderAtHome(f *Folder) { f.Dir = cmp.Or(f.UserDir, p.ownAtHome(f.Dir)) }

func (p *Profile) entriesAtHome(e *Entries) {
	e.File = cmp.Or(e.UserFile, p.ownAtHome(e.File))
	if e.UserKey != nil {
		e.Key = e.UserKey
	}
}

// FormatOf returns the syntax of a file of settings, by its name.
func FormatOf(file string) sdk.Format {
	switch path.Ext(file) {
	case ".toml":
		return sdk.TOML
	case ".yaml", ".yml":
		return sdk.YAML
	}
	return sdk.JSON
}
