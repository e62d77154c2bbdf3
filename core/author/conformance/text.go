package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/markdown"
	"github.com/kit/kit/plugins/sdk/sdktest"
)

// intruder is a key that the awkward text makes in a file whose writer does not quote.
const intruder = "intruder"

// awkward returns the sample with text that is syntax in YAML, TOML, JSON or a client's placeholders.
func awkward(scope sdk.Scope) *sdk.Request {
	const body = "---\nQuotes \"\"\" ''' and \\ C:\\new \t é 日本 \u2028 " +
		"</x> ${HOME} !{date} {{args}} @team $5.00 $ARGUMENTS\n" +
		intruder + " = 1\n```\nends in \\"
	descriptions := []string{
		"Use when: \"quoted\", it's #1 [a] {b} C:\\new *&%",
		"Two lines\n" + intruder + ": 1",
		"Ends\", \"" + intruder + "\": \"1",
	}
	r := sdktest.Sample(scope)
	command, agent, rule, skill := r.Commands[0], r.Agents[0], r.Rules[1], r.Skills[1]
	for i, description := range descriptions {
		describe := func(item *sdk.Item) {
			item.Name = fmt.Sprintf("z-%s-%d", item.Kind, i)
			item.Description = description
		}
		describe(&command.Item)
		describe(&agent.Item)
		describe(&rule.Item)
		describe(&skill.Item)
		command.Body = []sdk.Part{{Kind: sdk.PartText, Text: body}}
		command.ArgumentHint = "[file] <a: b>"
		agent.Body, rule.Body, skill.Body = body, body, body
		rule.Paths = []string{"**/*.{ts,tsx}", "*.md", "a b/**"}
		r.Commands = append(r.Commands, command)
		r.Agents = append(r.Agents, agent)
		r.Rules = append(r.Rules, rule)
		r.Skills = append(r.Skills, skill)
	}
	r.Servers[0].Command = append(r.Servers[0].Command, sdk.Value{{Text: descriptions[0]}})
	r.Servers[0].Env["DOCS_NOTE"] = sdk.Value{{Text: descriptions[2]}}
	return r
}

func (s *suite) awkwardText() {
	request := awkward(sdk.ScopeProject)
	if result, ok := s.project(request); ok {
		s.covered(request, result)
		s.wellFormed(result)
	}
}

// wellFormed parses each file whose name promises a syntax.
func (s *suite) wellFormed(result *sdk.Result) {
	for _, file := range result.Files {
		if s.isPlain(file) {
			continue
		}
		value, err := parse(file, s.readsByLine(file))
		switch {
		case err != nil:
			s.fail("%s does not parse: %v", file.Path, err)
		case hasKey(value, intruder):
			s.fail("in %s, an item's text has become the key %q", file.Path, intruder)
		}
	}
}

// readsByLine reports whether the client reads this file's frontmatter line by line, and not as YAML.
func (s *suite) readsByLine(file sdk.File) bool {
	return slices.ContainsFunc(s.adapter.Description.Support, func(support sdk.Support) bool {
		return support.LineHeader && isOfKind(file, support.Kind)
	})
}

// isPlain reports whether the adapter's profile says that the client looks for no frontmatter in this file.
func (s *suite) isPlain(file sdk.File) bool {
	p := s.adapter.Profile
	if p == nil {
		return false
	}
	if isOfKind(file, sdk.KindCommand) {
		return p.Commands != nil && p.Commands.Form == profile.Plain
	}
	return isOfKind(file, sdk.KindRule) && p.Rules != nil && p.Rules.Form == profile.Plain
}

func isOfKind(file sdk.File, kind sdk.Kind) bool {
	return len(file.Items) > 0 && strings.Contains(file.Items[0], "/"+string(kind)+".")
}

func parseLines(frontmatter string) (map[string]any, error) {
	fields := map[string]any{}
	for line := range strings.Lines(strings.TrimSpace(frontmatter)) {
		key, value, ok := strings.Cut(line, ":")
		if !ok {
			return nil, fmt.Errorf("the line %q of its frontmatter has no key", line)
		}
		fields[key] = value
	}
	return fields, nil
}

func parse(file sdk.File, byLine bool) (value any, err error) {
	switch path.Ext(file.Path) {
	case ".json":
		err = json.Unmarshal(file.Data, &value)
	case ".toml":
		err = toml.Unmarshal(file.Data, &value)
	case ".yaml", ".yml":
		err = yaml.Unmarshal(file.Data, &value)
	case ".md":
		if frontmatter, _, isOpened, isClosed := markdown.CutFrontmatter(string(file.Data)); isOpened {
			if !isClosed {
				return nil, errors.New("its frontmatter has no end")
			}
			if byLine {
				return parseLines(frontmatter)
			}
			err = yaml.Unmarshal([]byte(frontmatter), &value)
		}
	}
	return value, err
}

func hasKey(value any, wanted string) bool {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if key == wanted || hasKey(inner, wanted) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(value, func(inner any) bool { return hasKey(inner, wanted) })
	}
	return false
}
