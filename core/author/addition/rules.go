package addition

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/textfile"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
)

func quoteAll(texts []string) (quoted []string) {
	for _, text := range texts {
		quoted = append(quoted, hcldoc.Quote(text))
	}
	return quoted
}

// Rules are permission rules.
type Rules struct {
	// List is "deny", "ask" or "allow".
	List   string
	Rules  []string
	Reason string
}

// Item implements [Addition].
func (Rules) Item() sdk.Item { return sdk.Item{} }

// Changes implements [Addition]. The rules join the block that has the same reason.
func (r Rules) Changes(files *tree.Tree) ([]*tree.File, error) {
	return editManifest(files, func(text string) (string, error) {
		file, faults := hclsyntax.ParseConfig([]byte(text), files.Show(manifest.FileName), hcl.InitialPos)
		var d hcldoc.Decoder
		d.Add(faults)
		if faults.HasErrors() {
			return "", d.Diags
		}
		blocks := slices.DeleteFunc(file.Body.(*hclsyntax.Body).Blocks, func(b *hclsyntax.Block) bool {
			return b.Type != manifest.KindOf(sdk.KindPermissions).Block
		})
		missing, err := r.withoutKnown(blocks)
		if err != nil || len(missing.Rules) == 0 {
			return text, err
		}
		var names []string
		for _, b := range blocks {
			names = append(names, b.Labels...)
			if edited, fits := missing.addTo(text, b); fits {
				return edited, nil
			}
		}
		name := "rules"
		for n := 2; slices.Contains(names, name); n++ {
			name = fmt.Sprintf("rules-%d", n)
		}
		var lines []string
		if r.Reason != "" {
			lines = append(lines, "reason = "+hcldoc.Quote(r.Reason))
		}
		added := block(sdk.KindPermissions, name, append(lines, missing.attribute()))
		return strings.TrimRight(text, "\n") + "\n\n" + added, nil
	})
}

// withoutKnown leaves out the rules that their list has already, and refuses one that a stricter list overrides.
func (r Rules) withoutKnown(blocks hclsyntax.Blocks) (Rules, error) {
	lists := []string{"deny", "ask", "allow"}
	for _, name := range lists[:slices.Index(lists, r.List)+1] {
		for _, known := range rulesIn(blocks, name) {
			if name != r.List && slices.Contains(r.Rules, known) {
				return r, diag.Errorf("%s is among the kit's %s rules, which beat %s", known, name, r.List).
					WithFix("Take it out of that list in the kit's %s first.", manifest.FileName)
			}
			r.Rules = slices.DeleteFunc(slices.Clone(r.Rules), func(rule string) bool { return rule == known })
		}
	}
	return r, nil
}

func rulesIn(blocks hclsyntax.Blocks, list string) (rules []string) {
	for _, b := range blocks {
		if attribute := b.Body.Attributes[list]; attribute != nil {
			elements, _ := hcl.ExprList(attribute.Expr) // The kit reports a value that is no list.
			for _, element := range elements {
				rules = append(rules, literal(element))
			}
		}
	}
	return rules
}

func (r Rules) attribute() string {
	return r.List + " = [\n    " + strings.Join(quoteAll(r.Rules), ",\n    ") + ",\n  ]"
}

// addTo puts the rules into a block, and leaves its other bytes alone. It reports whether the block is one for them.
func (r Rules) addTo(text string, b *hclsyntax.Block) (string, bool) {
	reason := ""
	if attribute := b.Body.Attributes["reason"]; attribute != nil {
		reason = literal(attribute.Expr)
	}
	isOneLine := b.OpenBraceRange.Start.Line == b.CloseBraceRange.Start.Line
	attribute := b.Body.Attributes[r.List]
	if reason != r.Reason || attribute == nil && isOneLine {
		return "", false
	}
	if attribute == nil {
		at := b.CloseBraceRange.Start.Byte
		return text[:at] + "  " + r.attribute() + "\n" + text[at:], true
	}
	list, isList := attribute.Expr.(*hclsyntax.TupleConsExpr)
	if !isList || len(list.Exprs) == 0 {
		return "", false
	}
	last, added := list.Exprs[len(list.Exprs)-1].Range().End, ""
	if last.Line == list.Range().End.Line {
		for _, rule := range quoteAll(r.Rules) {
			added += ", " + rule
		}
		return text[:last.Byte] + added + text[last.Byte:], true
	}
	// The last rule keeps its line, which may end in a comment.
	for _, rule := range quoteAll(r.Rules) {
		added += "    " + rule + ",\n"
	}
	closing := strings.LastIndex(text[:list.Range().End.Byte], "\n") + 1
	between := text[last.Byte:closing]
	if !strings.HasPrefix(strings.TrimSpace(between), ",") {
		between = "," + between
	}
	return text[:last.Byte] + between + added + text[closing:], true
}

// literal returns the value of an expression if that is a plain text, and otherwise "".
func literal(expression hcl.Expression) string {
	if template, isText := expression.(*hclsyntax.TemplateExpr); isText && template.IsStringLiteral() {
		value, _ := template.Value(nil)
		return value.AsString()
	}
	return ""
}

// block prints a block of a manifest.
func block(kind sdk.Kind, name string, lines []string) string {
	text := manifest.KindOf(kind).Block + " " + hcldoc.Quote(name) + " {\n" + strings.Join(lines, "\n") + "\n}\n"
	return string(hclwrite.Format([]byte(text)))
}

// editManifest changes the text of a kit's manifest, which keeps its encoding and its line ends.
func editManifest(files *tree.Tree, edit func(text string) (string, error)) ([]*tree.File, error) {
	old, err := files.Read(manifest.FileName, limit.File)
	if err != nil {
		return nil, err
	}
	decoded, err := textfile.Decode(files.Show(manifest.FileName), old)
	if err != nil {
		return nil, err
	}
	text, err := edit(string(decoded))
	return []*tree.File{tree.NewFile(manifest.FileName, textfile.SaveLike(old, text), false)}, err
}
