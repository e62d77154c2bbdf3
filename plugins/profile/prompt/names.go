package prompt

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/sdk"
)

// Spellings knows what a person types in one client to start each skill and command.
type Spellings struct {
	client string
	usage  map[string]string
}

// SpellingsIn returns the spellings of a request's items in a client.
func SpellingsIn(p *profile.Profile, req *sdk.Request) Spellings {
	usage := make(map[string]string, len(req.Skills)+len(req.Commands))
	if p.Skills != nil {
		for _, skill := range req.Skills {
			usage[skill.Name] = p.Skills.Usage
		}
	}
	for _, command := range req.Commands {
		usage[command.Name] = p.Usage
	}
	return Spellings{p.ShortName, usage}
}

// Notes returns a line for each of an item's mentions that the client spells in another way, such as "/kit:name".
func (s Spellings) Notes(item sdk.Item, mentions []string) string {
	var lines []string
	for _, mention := range mentions {
		// A namespace becomes part of the name, unless it is the kit's.
		name := strings.ReplaceAll(mention, ":", "-")
		if s.usage[name] == "" {
			name = strings.ReplaceAll(strings.TrimPrefix(mention, item.Kit+":"), ":", "-")
		}
		// A usage of several words says that nothing is typed.
		typed := strings.Replace(s.usage[name], "NAME", name, 1)
		if typed != "" && typed != "/"+mention && !strings.Contains(s.usage[name], " ") {
			lines = append(lines, "In "+s.client+", `/"+mention+"` is invoked as `"+typed+"`.\n")
		}
	}
	return strings.Join(lines, "")
}

// ExplainNames returns a copy of the request with [Spellings.Notes] at the end of its commands and agents.
// The mention itself stays, since it might be a path after all.
func ExplainNames(req *sdk.Request, p *profile.Profile) *sdk.Request {
	spellings := SpellingsIn(p, req)
	notes := func(item sdk.Item, texts ...string) string { return spellings.Notes(item, Mentions(texts...)) }

	explained := *req
	explained.Commands, explained.Agents = slices.Clone(req.Commands), slices.Clone(req.Agents)
	for i, command := range req.Commands {
		var texts []string
		for _, part := range command.Body {
			if part.Kind == sdk.PartText {
				texts = append(texts, part.Text)
			}
		}
		if text := notes(command.Item, texts...); text != "" {
			note := sdk.Part{Kind: sdk.PartText, Text: "\n" + text}
			explained.Commands[i].Body = append(slices.Clip(command.Body), note)
		}
	}
	for i, agent := range req.Agents {
		if text := notes(agent.Item, agent.Body); text != "" {
			explained.Agents[i].Body += "\n" + text
		}
	}
	return &explained
}

// Mentions returns the words that follow a slash and do not go on as a path, sorted and each once.
func Mentions(texts ...string) (words []string) {
	for _, text := range texts {
		if !strings.Contains(text, "/") {
			continue
		}
		pieces := strings.Split(" "+text, "/")
		for i, piece := range pieces[1:] {
			before := pieces[i]
			rest := strings.TrimLeftFunc(piece, func(r rune) bool { return r == ':' || !header.Unusual(r) })
			startsWord := before != "" && strings.ContainsAny(before[len(before)-1:], " \t\n`(\"*")
			isPath := rest == "" && i+2 < len(pieces)
			if startsWord && !isPath {
				words = append(words, strings.TrimRight(piece[:len(piece)-len(rest)], ":"))
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
