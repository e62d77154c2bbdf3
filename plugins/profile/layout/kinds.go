package layout

import (
	"slices"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/userfile"
	"github.com/kit/kit/plugins/sdk"
)

// Each function here puts what the profiles say of one kind of item into a problem.

func (c *Clients) skills(facts map[string]sdk.Fact) *problem {
	p := c.newProblem(facts)
	for _, r := range p.readers {
		if r.Skills == nil {
			continue
		}
		reading := r.Skills.Reading
		reading.Reads = c.skillFolders(r.Profile)
		p.read(r, reading)
		r.merges = reading.Merges
		for _, name := range r.SkillFolders() {
			if slices.Contains(reading.All(), name) {
				p.offer(r, name)
			}
		}
	}
	return p
}

// skillFolders lists the folders from which a client takes skills now.
func (c *Clients) skillFolders(client *profile.Profile) []string {
	if client.Skills == nil {
		return nil
	}
	return c.stillRead(client, client.Skills.Reads)
}

// stillRead returns the places without the shared ones, if the client has left those behind with its usual home.
func (c *Clients) stillRead(client *profile.Profile, names []string) []string {
	isMoved := client.Home != nil && slices.Contains(c.moved, client.Home.Name)
	if isMoved && client.Skills != nil && client.Skills.SharedUnlessMoved {
		return slices.DeleteFunc(slices.Clone(names), profile.IsShared)
	}
	return names
}

func (c *Clients) commands(facts map[string]sdk.Fact) *problem {
	p := c.newProblem(facts)
	// asSkills holds the paths of the folders that would get commands in the form of skills, by their sites.
	asSkills := map[*site][]string{}
	for _, r := range p.readers {
		if b := r.Commands; b != nil {
			own := p.offer(r, b.Dir)
			r.serves, r.merges, r.optional = []*site{own}, b.Merges, profile.IsShared(b.Dir)
			p.read(r, b.Reading)
			if b.Form == profile.Skill {
				asSkills[own] = append(asSkills[own], c.locate(r.Profile, b.Dir))
			}
		}
	}
	for _, r := range p.readers {
		if r.Commands != nil {
			r.onlySees(r.markMisread(r.understandsCommands))
		}
		for _, name := range c.skillFolders(r.Profile) {
			paths := asSkills[p.site(r, name)]
			path := c.locate(r.Profile, name)
			// Whoever links one client's skills to another's wants them to share, at the price of placeholders.
			isLinked := slices.ContainsFunc(paths, func(other string) bool { return other != path })
			switch {
			case paths == nil:
			case r.needed && (isLinked || takesPlainSkills(r.Commands)):
				r.serves = p.add(r.serves, r, name)
			default:
				r.sees = p.add(r.sees, r, name)
			}
		}
	}
	return p
}

// takesPlainSkills reports whether a client loses nothing if it gets its commands from another client's skills.
func takesPlainSkills(b *profile.Commands) bool {
	return b.Form == profile.Skill && b.Dialect == "" && b.Arguments == ""
}

func (c *Clients) rules(facts map[string]sdk.Fact) *problem {
	p := c.newProblem(facts)
	for _, r := range p.readers {
		if r.Rules != nil {
			r.serves = []*site{p.offer(r, r.Rules.Dir)}
			p.read(r, r.Rules.Reading)
		}
		if r.Instructions != nil {
			p.readInstructions(r)
		}
	}
	p.keepRulesPersonal()
	return p
}

func (p *problem) readInstructions(r *reader) {
	b := *r.Instructions
	b.Reads = p.stillRead(r.Profile, b.Reads)
	named, canList := p.names(r, b.List)
	fallbacks, _ := p.names(r, b.FallbackList)
	sharedNames, sharedFallbacks := p.pointedAt(r.Profile)
	named, fallbacks = slices.Concat(named, sharedNames), slices.Concat(fallbacks, sharedFallbacks)
	if b.Imports {
		for _, file := range b.Reads {
			named = append(named, p.importsOf(r, file)...)
		}
	}
	// A file that the user has taken the trouble to name is the one that they keep their instructions in.
	r.serves = p.add(r.serves, r, named...)
	p.read(r, b.Reading)
	for _, name := range fallbacks {
		r.chain = append(r.chain, link{site: p.site(r, name), name: name, path: name, named: true})
	}
	r.keepsHidden = canList
	read := slices.Concat(b.Reads, named)
	for _, l := range r.chain {
		read = append(read, l.name)
		if l.exists {
			break
		}
	}
	for _, name := range r.InstructionFiles() {
		fact := p.facts[p.locate(r.Profile, name)]
		switch {
		case fact.Folder || !fact.Exists && fact.Link == "" && !r.MayCreate(name):
		case slices.Contains(read, name):
			p.offer(r, name).blocks = true
		case canList && slices.Contains(b.IfNamed, name):
			r.listable = p.add(r.listable, r, name)
		}
	}
}

// names returns the files that one of a client's settings names, and whether another can be added.
func (p *problem) names(r *reader, setting *profile.Config) (names []string, canAdd bool) {
	if setting == nil {
		return nil, false
	}
	names, canAdd = userfile.Names(p.facts[p.locate(r.Profile, setting.File)].Text, *setting)
	// In a home, a name is relative to whatever project the client is started in.
	if p.scope == sdk.ScopeUser {
		return nil, canAdd
	}
	return slices.DeleteFunc(names, func(name string) bool { return r.RootPath(name) != name || name == "" }), canAdd
}

func (c *Clients) servers(facts map[string]sdk.Fact) *problem {
	p := c.newProblem(facts)
	for _, r := range p.readers {
		b := r.MCP
		if b == nil {
			continue
		}
		if !slices.Contains(b.ReadsFirst, b.File) {
			r.serves = p.add(nil, r, b.File)
		}
		p.read(r, b.Reading)
		r.merges, r.misreads = b.Merges, p.add(nil, r, b.Misreads...)
		// A client whose own entry comes first needs one. Any other is served by a form that it cannot misread.
		if !b.Merges {
			r.serves = p.add(r.serves, r, b.Misreads...)
		}
		for _, name := range r.ServerFiles() {
			if name == b.File || p.site(r, name).exists {
				p.offer(r, name)
			}
		}
	}
	for _, r := range p.readers {
		if r.MCP == nil {
			continue
		}
		others := r.markMisread(r.understandsServers)
		if r.merges {
			r.onlySees(others)
		}
	}
	return p
}
