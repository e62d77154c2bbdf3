package layout

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/userfile"
	"github.com/kit/kit/plugins/sdk"
)

// People keep one text in several places by hand, or bring a rule into their instructions with an import.
// This file finds the clients that have a rule in such a way.

// importsOf lists the files that a client loads with one of its files of instructions.
func (p *problem) importsOf(r *reader, file string) []string {
	return slices.DeleteFunc(userfile.Imports(file, p.facts[file].Text), func(name string) bool {
		return slices.Contains(r.Instructions.SkipsImports, path.Ext(name))
	})
}

// throughInstructions returns a holder for each client whose instructions have a rule's text, or bring its file in.
func (p *problem) throughInstructions(h Held) (holders []profile.Holder) {
	if h.Text == "" {
		return nil
	}
	isRule := func(name string) bool {
		return slices.ContainsFunc(h.Files, func(file profile.Holder) bool { return file.Path == name })
	}
	for _, r := range p.readers {
		b := r.Instructions
		if b != nil && slices.ContainsFunc(p.instructionsOf(r), func(file string) bool {
			follows := b.Imports || b.SeesImports && slices.Contains(b.Reads, file)
			return shareOf(h.Text, p.facts[file].Text) == 1 ||
				follows && slices.ContainsFunc(p.importsOf(r, file), isRule)
		}) {
			holders = append(holders, profile.Holder{Reader: r.Name})
		}
	}
	return holders
}

// instructionsOf lists the files at the root whose text a client gets.
func (p *problem) instructionsOf(r *reader) []string {
	files := slices.Concat(r.Instructions.Reads, r.Instructions.AlsoSees)
	if at := r.head(false); at >= 0 {
		files = append(files, r.chain[at].path)
	}
	named, _ := p.names(r, r.Instructions.List)
	for _, sharing := range p.sharing[r.Profile] {
		if sharing.Folder == "." {
			named = append(named, sharing.Source)
		}
	}
	return append(files, named...)
}

// guestsOfLists returns a holder for each client that follows the setting in which another is to name a rule.
func (p *problem) guestsOfLists() (holders []profile.Holder) {
	for _, guest := range p.readers {
		if guest.Instructions != nil && slices.ContainsFunc(p.readers, func(r *reader) bool {
			return r.listed != nil && r.listed.filled && r.Instructions.List.File == guest.Instructions.AlsoLists
		}) {
			holders = append(holders, profile.Holder{Path: guest.Name, Reader: guest.Name})
		}
	}
	return holders
}

// shareOf returns how much of a text another one has, from 0 to 1, by whole lines.
func shareOf(text, other string) float64 {
	has := map[string]bool{}
	for line := range strings.Lines(userfile.AsClientsRead(other)) {
		has[strings.TrimSpace(line)] = true
	}
	var shared, all int
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		all += len(line)
		if has[line] {
			shared += len(line)
		}
	}
	return float64(shared) / float64(max(all, 1))
}

// mostly is the share from which a text counts as another version of a second one.
const mostly = 0.7

// notes tells of the project's texts that only a person can settle: one that is not shared, and near copies.
func (c *Clients) notes(facts map[string]sdk.Fact) (notes []string) {
	source := c.rootSource
	if source == "" {
		return nil
	}
	text := facts[source].Text
	for _, name := range clients.SharedInstructions() {
		fact := facts[name]
		isLinked := fact.Link != "" || facts[source].Link == name
		isJoined := slices.Contains(userfile.Imports(name, fact.Text), source) ||
			slices.Contains(userfile.Imports(source, text), name)
		hasMore := strings.TrimSpace(fact.Text) != "" && shareOf(userfile.AsClientsRead(fact.Text), text) < 1
		if hasMore && !isLinked && !isJoined && len(c.all) > 1 && !c.isMadeBySharing(name) {
			notes = append(notes, fmt.Sprintf("%s reaches only the clients that read it, since %s is what kit shares. "+
				"Move there what all should have.", name, source))
		}
	}
	for _, h := range c.held {
		if share := shareOf(h.Text, text); share >= mostly && share < 1 {
			notes = append(notes, fmt.Sprintf("%s repeats most of its text from %s, so clients get that twice. "+
				"Make the two the same, or exclude rule.%s.", h.Files[0].Path, source, h.Name))
		}
	}
	return notes
}
