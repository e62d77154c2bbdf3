package addition

import (
	"fmt"
	"regexp"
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

// Server is an MCP server.
type Server struct {
	Name    string
	Command []string
	// Env holds NAME for a variable of the user's, or NAME=VALUE.
	Env []string
	URL string
	// Headers holds each as "Name: value". In a value, ${NAME} is a variable of the user's.
	Headers []string
}

// Item implements [Addition].
func (s Server) Item() sdk.Item { return sdk.Item{Kind: sdk.KindServer, Name: s.Name} }

// Changes implements [Addition].
func (s Server) Changes(files *tree.Tree) ([]*tree.File, error) {
	var env, headers []string
	for _, variable := range s.Env {
		name, value, hasValue := strings.Cut(variable, "=")
		expression := "env(" + hcldoc.Quote(name) + ")"
		if hasValue {
			expression = hcldoc.Quote(value)
		}
		env = append(env, hcldoc.Quote(name)+" = "+expression)
	}
	for _, header := range s.Headers {
		name, value, hasValue := strings.Cut(header, ":")
		if !hasValue {
			return nil, diag.Errorf("a header is written as `Name: value`")
		}
		headers = append(headers, hcldoc.Quote(strings.TrimSpace(name))+" = "+withVariables(strings.TrimSpace(value)))
	}
	lines := []string{"command = [" + strings.Join(quoteAll(s.Command), ", ") + "]"}
	if s.URL != "" {
		lines = []string{"url = " + hcldoc.Quote(s.URL)}
	}
	if env != nil {
		lines = append(lines, "env = { "+strings.Join(env, ", ")+" }")
	}
	if headers != nil {
		lines = append(lines, "headers = { "+strings.Join(headers, ", ")+" }")
	}
	return editManifest(files, func(text string) (string, error) {
		return withBlock(text, sdk.KindServer, s.Name, lines), nil
	})
}

// withVariables spells a text in which ${NAME} is a variable, and all else is text.
func withVariables(text string) string {
	variable := regexp.MustCompile(`\$(\$\{)([A-Za-z_]\w*)\}`)
	return variable.ReplaceAllString(hcldoc.Quote(text), `${1}env("${2}")}`)
}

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
		var names []string
		for _, block := range file.Body.(*hclsyntax.Body).Blocks {
			if block.Type != manifest.KindOf(sdk.KindPermissions).Block {
				continue
			}
			names = append(names, block.Labels...)
			if edited, fits := r.addTo(text, block); fits {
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
		return withBlock(text, sdk.KindPermissions, name, append(lines, r.attribute())), nil
	})
}

func (r Rules) attribute() string {
	return r.List + " = [\n    " + strings.Join(quoteAll(r.Rules), ",\n    ") + ",\n  ]"
}

// addTo puts the rules into a block, and leaves its other bytes alone. It reports whether the block is one for them.
func (r Rules) addTo(text string, block *hclsyntax.Block) (string, bool) {
	reason := ""
	if attribute := block.Body.Attributes["reason"]; attribute != nil {
		reason = literal(attribute.Expr)
	}
	isOneLine := block.OpenBraceRange.Start.Line == block.CloseBraceRange.Start.Line
	attribute := block.Body.Attributes[r.List]
	if reason != r.Reason || attribute == nil && isOneLine {
		return "", false
	}
	if attribute == nil {
		at := block.CloseBraceRange.Start.Byte
		return text[:at] + "  " + r.attribute() + "\n" + text[at:], true
	}
	list, isList := attribute.Expr.(*hclsyntax.TupleConsExpr)
	if !isList || len(list.Exprs) == 0 {
		return "", false
	}
	missing := slices.DeleteFunc(slices.Clone(r.Rules), func(rule string) bool {
		return slices.ContainsFunc(list.Exprs, func(element hclsyntax.Expression) bool {
			return literal(element) == rule
		})
	})
	last, added := list.Exprs[len(list.Exprs)-1].Range().End, ""
	if last.Line == list.Range().End.Line {
		for _, rule := range quoteAll(missing) {
			added += ", " + rule
		}
		return text[:last.Byte] + added + text[last.Byte:], true
	}
	// The last rule keeps its line, which may end in a comment.
	for _, rule := range quoteAll(missing) {
		added += "    " + rule + ",\n"
	}
	closing := strings.LastIndex(text[:list.Range().End.Byte], "\n") + 1
	between := text[last.Byte:closing]
	if added != "" && !strings.HasPrefix(strings.TrimSpace(between), ",") {
		between = "," + between
	}
	return text[:last.Byte] + between + added + text[closing:], true
}

// literal returns the value of an expression if that is a plain text, and otherwise "".
func literal(expression hclsyntax.Expression) string {
	if template, isText := expression.(*hclsyntax.TemplateExpr); isText && template.IsStringLiteral() {
		value, _ := template.Value(nil)
		return value.AsString()
	}
	return ""
}

// withBlock returns a manifest with one more block at its end.
func withBlock(text string, kind sdk.Kind, name string, lines []string) string {
	block := manifest.KindOf(kind).Block + " " + hcldoc.Quote(name) + " {\n" + strings.Join(lines, "\n") + "\n}\n"
	return strings.TrimRight(text, "\n") + "\n\n" + string(hclwrite.Format([]byte(block)))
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
