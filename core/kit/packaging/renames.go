package packaging

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/sdk"
)

// Rename is an item that has another name than the one by which texts call it.
type Rename struct {
	Kind      sdk.Kind
	Old, Name string
	// InCode means that the old name between backticks can only mean this item.
	InCode bool
}

// Renames puts new names wherever a text marks a word as the name of an item.
// In prose only such a word counts, since a name is often an ordinary word too.
type Renames struct {
	all    []Rename
	marked *strings.Replacer
}

// NewRenames takes the renames of skills, commands and agents.
func NewRenames(all []Rename) Renames {
	var pairs []string
	for _, r := range all {
		marks := []string{"Skill(%)"}
		if r.Kind == sdk.KindAgent {
			marks = []string{"Agent(%)", "Task(%)", `subagent_type: "%"`, `subagent_type="%"`, "subagent_type: %\n"}
		}
		if r.InCode {
			marks = append(marks, "`%`")
		}
		for _, mark := range marks {
			pairs = append(pairs, strings.Replace(mark, "%", r.Old, 1), strings.Replace(mark, "%", r.Name, 1))
		}
	}
	return Renames{all, strings.NewReplacer(pairs...)}
}

// InText returns a text with the new names.
func (rs Renames) InText(text string) string {
	if len(rs.all) == 0 {
		return text
	}
	text = rs.marked.Replace(text)
	for _, r := range rs.all {
		switch {
		case r.Kind != sdk.KindAgent:
			text = content.RenameCalls(text, r.Old, r.Name)
		case strings.Contains(r.Old, "_"):
			text = replaceWord(text, r.Old, r.Name) // No ordinary word has an underscore.
		}
	}
	return text
}

// InKeys puts the new names under the keys of frontmatter that list other items.
func (rs Renames) InKeys(doc *content.Document) {
	for _, r := range rs.all {
		inList := func(list string) string {
			names := content.Split(list, ",")
			if at := slices.Index(names, r.Old); at >= 0 {
				names[at] = r.Name
				return strings.Join(names, ", ")
			}
			return list
		}
		keys := []string{"skills"}
		if r.Kind == sdk.KindAgent {
			keys = []string{"agent", "agents", "handoffs"}
		}
		for _, key := range keys {
			doc.RespellField(key, inList)
			for _, f := range doc.Fields {
				if f.IsMap() && clients.Named(f.Key) != nil {
					doc.RespellInField(f.Key, key, inList)
				}
			}
		}
	}
}

// replaceWord replaces a word wherever it is no part of a longer word, or of a path.
func replaceWord(text, old, name string) string {
	pieces := strings.Split(text, old)
	joins := func(c byte) bool { return c == '/' || !header.Unusual(rune(c)) }
	var out strings.Builder
	out.WriteString(pieces[0])
	for i, after := range pieces[1:] {
		before := pieces[i]
		hasEnding := len(after) > 1 && after[0] == '.' && joins(after[1])
		if before != "" && joins(before[len(before)-1]) || after != "" && joins(after[0]) || hasEnding {
			out.WriteString(old + after)
		} else {
			out.WriteString(name + after)
		}
	}
	return out.String()
}
