package ops

import (
	"strings"
	"unicode/utf8"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
)

// Context is how much text, in characters, a kit puts before the model in every conversation.
type Context struct {
	// Rules is the text of the rules that apply to everything.
	Rules int `json:"rules"`
	// Descriptions is that of the skills and agents that the model chooses among.
	Descriptions int `json:"descriptions"`
}

func contextOf(m *bundle.Member) *Context {
	var all Context
	for _, item := range m.Items {
		all.add(contextOfItem(item))
	}
	for _, f := range m.Flows {
		all.add(contextOfFlow(f))
	}
	return &all
}

func contextOfItem(item *kit.Item) (c Context) {
	switch item.AlwaysLoaded() {
	case manifest.LoadsBody:
		c.Rules = bodyLength(item)
	case manifest.LoadsDescription:
		c.Descriptions = len(item.Name) + utf8.RuneCountInString(item.Summary())
	}
	return c
}

func contextOfFlow(f *flow.Definition) Context {
	return Context{Descriptions: len(f.SkillName()) + utf8.RuneCountInString(f.Description)}
}

func bodyLength(item *kit.Item) int { return utf8.RuneCountInString(strings.TrimSpace(item.Doc.Body)) }

func (c *Context) add(more Context) {
	c.Rules += more.Rules
	c.Descriptions += more.Descriptions
}

// Tokens estimates what the text costs.
func (c Context) Tokens() int { return tokens(c.Rules + c.Descriptions) }

func tokens(characters int) int {
	const charactersPerToken = 4
	return (characters + charactersPerToken - 1) / charactersPerToken
}

// IsTooLarge reports whether some clients would cut the list of skills, or the rules.
func (c Context) IsTooLarge() bool {
	const roomForDescriptions, roomForRules = 8000, 32000
	return c.Descriptions > roomForDescriptions || c.Rules > roomForRules
}
