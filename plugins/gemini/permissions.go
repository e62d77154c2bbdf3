package gemini

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/checkup"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/profile/userfile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// policy is one [[rule]] table.
type policy struct {
	Tools    []string `toml:"toolName"`
	Server   string   `toml:"mcpName,omitempty"`
	Prefix   string   `toml:"commandPrefix,omitempty"`
	Command  string   `toml:"commandRegex,omitempty"`
	Args     string   `toml:"argsPattern,omitempty"`
	Decision string   `toml:"decision"`
	Priority int      `toml:"priority"`
	Modes    []string `toml:"modes,omitempty"`
	Message  string   `toml:"denyMessage,omitempty"`
}

// Policies returns the text of a file of policies, or nil if none of the rules can be one. It reports the others.
func Policies(j *projector.Job, rules []projector.Permission) (text []byte, items []sdk.Item, err error) {
	var file struct {
		Policies []policy `toml:"rule"`
	}
	for _, rule := range rules {
		p, isSpelled := policyOf(j.Profile, rule)
		if !isSpelled {
			j.LoseUnspellable(rule)
			continue
		}
		if base, _ := rule.Path(); rule.Tool == "Edit" && rule.Decision == sdk.Deny && base == toolrule.Project {
			j.LosePermission(rule, "for edits by an absolute path", "its own rules do not know where the project is")
		}
		file.Policies, items = append(file.Policies, p), append(items, rule.From.Item)
	}
	if items == nil {
		return nil, nil, nil
	}
	heading := "# Written by kit, from the permissions of its kits.\n"
	isSpelled := func(rule projector.Permission) bool { _, ok := policyOf(j.Profile, rule); return ok }
	for _, mark := range projector.AskMarks(rules, isSpelled) {
		heading += "# " + mark + "\n"
	}
	text, err = toml.Marshal(file)
	return append([]byte(heading+"\n"), text...), items, err
}

func settingsQueries() []sdk.FactQuery {
	return append(checkup.Files(sdk.ScopeProject, projectSettings), checkup.Files(sdk.ScopeUser, userSettings)...)
}

func writePermissions(j *projector.Job, rules []projector.Permission) error {
	text, items, err := Policies(j, rules)
	if text == nil {
		return err
	}
	file := j.Profile.Permissions.File
	j.Out.Write(j.Profile.RootPath(file), text, items...)
	// Gemini reads a project's policies only if a list names them, and then the user's only if it names those too.
	list := profile.Config{File: j.HookFile(), Key: []string{"policyPaths"}}
	listed, _ := userfile.Names(j.Facts[list.File].Text, list)
	var paths []string
	switch {
	case len(listed) > 0:
		paths = []string{file}
	case !j.IsUser():
		paths = []string{file, "~/" + j.Profile.Home.Path + "/policies"}
	}
	for _, path := range paths {
		j.Entry(sdk.Entry{Path: list.File, Key: list.Key, Element: path}, path, items...)
	}
	return err
}

// policyOf ranks a deny rule above all of the user's own policies, and any other rule below them.
func policyOf(client *profile.Profile, rule projector.Permission) (p policy, isSpelled bool) {
	switch rule.Decision {
	case sdk.Deny:
		p = policy{Decision: "deny", Priority: 999, Message: rule.Reason()}
	case sdk.Ask:
		p = policy{Decision: "ask_user", Priority: 1}
	default:
		p = policy{Decision: "allow"}
	}
	if rule.Decision != sdk.Deny && rule.Tool != "Read" {
		// The rule would otherwise lift what plan mode denies.
		p.Modes = []string{"default", "autoEdit", "yolo"}
	}
	if server, tool := rule.Server(); server != "" {
		p.Server, p.Tools = server, []string{tool}
		return p, true
	}
	for _, tool := range client.Tools {
		coversWrite := rule.Tool == "Edit" || rule.Tool == "Read" && rule.Pattern != "" && rule.Decision == sdk.Deny
		if tool.Claude == rule.Tool || coversWrite && slices.Contains([]string{"Edit", "Write"}, tool.Claude) {
			p.Tools = append(p.Tools, tool.Native)
		}
	}
	words, isOpen := rule.Prefix()
	switch {
	case p.Tools == nil || rule.Pattern == "":
		return p, p.Tools != nil
	case rule.Tool == "Bash" && isOpen:
		p.Prefix = strings.Join(words, " ")
	case rule.Tool == "Bash" && !strings.ContainsAny(rule.Pattern, "|;&"):
		p.Command = commandExpression(rule.Pattern)
	case rule.Decision == sdk.Allow:
		// An expression cannot tell where a path with ".." leads, nor which of several addresses is fetched.
	case rule.Tool == "WebFetch":
		p.Args = `://` + strings.ReplaceAll(regexp.QuoteMeta(rule.Host()), `\*`, `[^/" ]*`) + `[/:"?# ]`
	case rule.Tool == "Read" || rule.Tool == "Edit":
		p.Args = fileExpression(rule)
	}
	return p, p.Prefix+p.Command+p.Args != ""
}

// inJSON matches a text as it stands in a string of JSON, which is what Gemini's expressions see.
func inJSON(text string) string {
	quoted := string(textcodec.PlainJSON(text))
	return regexp.QuoteMeta(quoted[1 : len(quoted)-1])
}

func commandExpression(pattern string) string {
	const anything = `[^\x00]*`
	pattern, isOpen := strings.CutSuffix(pattern, " *")
	expression := strings.ReplaceAll(inJSON(pattern), `\*`, anything)
	if isOpen {
		return expression + `[ "]`
	}
	return expression + `"\x00`
}

// fileExpression cannot tell where the project starts in an absolute path. A rule that asks takes any folder for it,
// and one that denies takes none, since a folder above the project could otherwise stop every call.
func fileExpression(rule projector.Permission) string {
	const slash, anyFolder = `[/\\]+`, `(?:|[^"]*[/\\])`
	base, glob := rule.Path()
	var choices []string
	for _, alternative := range toolrule.Alternatives(strings.TrimSuffix(glob, "/**")) {
		if strings.ContainsAny(alternative, `[\`) {
			return ""
		}
		choices = append(choices, strings.NewReplacer(`\*\*/`, anyFolder, `\*\*`, `[^"]*`, `\*`, `[^"/\\]*`,
			`\?`, `[^"/\\]`, "/", slash).Replace(inJSON(alternative)))
	}
	name, start := "(?:"+strings.Join(choices, "|")+")", `\x00"file_path":"`
	switch {
	case rule.Decision == sdk.Ask:
		return start + anyFolder + name + `["/\\]`
	case base == toolrule.AnyFolder:
		return start + `(?:` + anyFolder + name + `"|(?:|\./)` + name + `[/\\])`
	case base == toolrule.Project:
		return start + `(?:|\./)` + name + `["/\\]`
	}
	return ""
}
