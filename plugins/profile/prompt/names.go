package prompt

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/sdk"
)

// ExplainNames returns a copy of the request with notes added to its commands and agents. Where a text mentions a
// skill or command in a spelling that the client does not know, such as "/kit:name", a note at its end gives the
// right spelling. The mention itself stays, since it might be a path after all.
func ExplainNames(req *sdk.Request, p *profile.Profile) *sdk.Request {
	// usage holds what a person types for each name.
	usage := make(map[string]string, len(req.Skills)+len(req.Commands))
	if p.Skills != nil {
		for _, skill := range req.Skills {
			usage[skill.Name] = p.Skills.Usage
		}
	}
	for _, command := range req.Commands {
		usage[command.Name] = p.Usage
	}
	notes := func(item sdk.Item, texts ...string) string {
		var lines []string
		for _, mention := range Mentions(texts...) {
			// A namespace becomes part of the name, unless it is the kit's.
			name := strings.ReplaceAll(mention, ":", "-")
			if usage[name] == "" {
				name = strings.ReplaceAll(strings.TrimPrefix(mention, item.Kit+":"), ":", "-")
			}
			// A usage of several words says that nothing is typed.
			typed := strings.Replace(usage[name], "NAME", name, 1)
			if typed != "" && typed != "/"+mention && !strings.Contains(usage[name], " ") {
				lines = append(lines, "In "+p.ShortName+", `/"+mention+"` is invoked as `"+typed+"`.\n")
			}
		}
		return strings.Join(lines, "")
	}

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
