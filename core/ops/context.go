package ops

import (
	"strings"
	"unicode/utf8"

	"github.com/kit/kit/core/activate/bundle"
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
	var c Context
	for _, item := range m.Items {
		switch item.AlwaysLoaded() {
		case manifest.LoadsBody:
			c.Rules += utf8.RuneCountInString(strings.TrimSpace(item.Doc.Body))
		case manifest.LoadsDescription:
			c.Descriptions += len(item.Name) + utf8.RuneCountInString(item.Summary())
		}
	}
	for _, flow := range m.Flows {
		c.Descriptions += len(flow.SkillName()) + utf8.RuneCountInString(flow.Description)
	}
	return &c
}

// Tokens estimates what the text costs.
func (c Context) Tokens() int {
	const charactersPerToken = 4
	return (c.Rules + c.Descriptions + charactersPerToken - 1) / charactersPerToken
}

// IsTooLarge reports whether some clients would cut the list of skills, or the rules.
func (c Context) IsTooLarge() bool {
	const roomForDescriptions, roomForRules = 8000, 32000
	return c.Descriptions > roomForDescriptions || c.Rules > roomForRules
}
