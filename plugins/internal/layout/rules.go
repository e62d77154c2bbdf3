package layout

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/markdown"
)

// Files that decide what a project's clients read.
const (
	AgentsFile     = "AGENTS.md"
	OverrideFile   = "AGENTS.override.md"
	ClaudeFile     = "CLAUDE.md"
	CodexConfig    = ".codex/config.toml"
	GeminiSettings = ".gemini/settings.json"

	innerClaude = ".claude/CLAUDE.md"
	geminiFile  = "GEMINI.md"
)

// Facts lists what the plans depend on. All adapters ask for all of it, so that they agree.
func Facts(more ...sdk.FactQuery) []sdk.FactQuery {
	withText := []string{
		AgentsFile, OverrideFile, ClaudeFile, innerClaude, geminiFile, CodexConfig, GeminiSettings, CopilotServers,
	}
	for _, name := range withText {
		more = append(more, sdk.FactQuery{Scope: sdk.ScopeProject, Path: name, Text: true})
	}
	for _, name := range []string{"GEN.md", ".gen/GEN.md", ".mcp.json"} {
		more = append(more, sdk.FactQuery{Scope: sdk.ScopeProject, Path: name})
	}
	// Many users link one client's skills to another's.
	for _, scope := range []sdk.Scope{sdk.ScopeProject, sdk.ScopeUser} {
		view := NewView(&sdk.Request{Scope: scope}, 0)
		for _, place := range append(view.SkillFolders(), view.commandFolders()...) {
			if query := (sdk.FactQuery{Scope: scope, Path: place.Path}); !slices.Contains(more, query) {
				more = append(more, query)
			}
		}
	}
	return more
}

// WithoutPathRules returns the clients that cannot attach a rule by path.
// Their instruction file tells the model when to read such a rule.
func (v View) WithoutPathRules() Clients { return Codex | Gemini | Opencode | Windsurf.If(v.User()) }

// RulePlan chooses the places for always-on rules. A client's own folder
// is preferred to a file that the user writes to as well.
func (v View) RulePlan() Plan {
	if v.User() {
		codex := "codex/" + AgentsFile
		if v.Exists("codex/" + OverrideFile) {
			codex = "codex/" + OverrideFile
		}
		return v.choose(0,
			own("claude/rules", Claude, Gencode.If(v.inUsualPlace("claude"))),
			own("copilot/instructions", Copilot, 0),
			own("cursor/rules", Cursor, 0),
			own("gen/rules", Gencode, 0),
			textFile(codex, Codex),
			textFile("gemini/"+geminiFile, Gemini),
			textFile("opencode/"+AgentsFile, Opencode),
			textFile("devin/"+AgentsFile, Windsurf),
		)
	}
	return v.choose(0, append([]Place{
		// Copilot's cloud agent does not read this folder.
		{Path: ".claude/rules", Writers: Claude, Serves: Claude | Gencode, PartlyServes: Copilot},
		own(".github/instructions", Copilot, 0),
		own(".cursor/rules", Cursor, Windsurf),
		own(".windsurf/rules", Windsurf, 0),
		own(".gen/rules", Gencode, 0),
	}, v.instructionFiles()...)...)
}

func textFile(name string, readers Clients) Place {
	return Place{Path: name, Writers: readers, Serves: readers, Blocks: true, cost: 10}
}

// instructionFiles says who reads each of the project's instruction files, as the user has them.
// No CLAUDE.md is offered where there is none, since a new one hides AGENTS.md from Claude Code.
func (v View) instructionFiles() []Place {
	override := v.Exists(OverrideFile)
	fallback := !override && v.Exists(ClaudeFile) && slices.Contains(v.CodexFallbacks(), ClaudeFile)
	geminiNames, canPoint := GeminiFileNames(v.Facts[GeminiSettings].Text)
	gemini := func(name string) Clients {
		return Gemini.If(slices.Contains(geminiNames, name) || v.imports(name, geminiFile))
	}

	var files []Place
	if !fallback || !v.Clients.Has(Codex) {
		claude := !v.HasClaudeFile() || v.imports(AgentsFile, ClaudeFile, innerClaude)
		readers := Copilot | Cursor | Windsurf | Opencode | Codex.If(!override) | Claude.If(claude) | gemini(AgentsFile)
		files = append(files, textFile(AgentsFile, readers))
	}
	if v.Exists(ClaudeFile) {
		gencode := !v.Exists("GEN.md") && !v.Exists(".gen/GEN.md")
		readers := Claude | Copilot | Cursor | Windsurf | gemini(ClaudeFile)
		readers |= Codex.If(fallback) | Opencode.If(!v.Exists(AgentsFile)) | Gencode.If(gencode)
		files = append(files, textFile(ClaudeFile, readers))
	}
	if override {
		files = append(files, textFile(OverrideFile, Codex))
	}
	if v.HasClaudeFile() {
		files = append(files, textFile(innerClaude, Claude))
	}
	own := textFile(geminiFile, Gemini)
	own.PartlyServes = Copilot
	files = v.linked(append(files, own))
	if first := files[0]; canPoint && !first.Serves.Has(Gemini) {
		// Naming the file in Gemini's settings is the last resort, and so costs most. The setting replaces
		// the one in the user's home, and Gemini reads it only when it is started in the root.
		first.Serves |= Gemini
		first.NeedsSetting = true
		first.cost = 30
		files = append(files, first)
	}
	return files
}

// HasClaudeFile reports whether the project has a file that Claude Code reads in place of AGENTS.md.
// CLAUDE.local.md does not count: it is one person's, and the layout must be the same in every clone.
func (v View) HasClaudeFile() bool { return v.Exists(ClaudeFile) || v.Exists(innerClaude) }

// imports reports whether any of the files pulls in the wanted one with "@", outside code.
func (v View) imports(wanted string, files ...string) bool {
	for _, file := range files {
		text := AsClientsRead(v.Facts[file].Text)
		code := markdown.Code(text)
		end := 0
		for word := range strings.FieldsSeq(text) {
			start := end + strings.Index(text[end:], word)
			end = start + len(word)
			name, isImport := strings.CutPrefix(word, "@")
			if _, inCode := code.At(start); isImport && !inCode && path.Join(path.Dir(file), name) == wanted {
				return true
			}
		}
	}
	return false
}

// CodexFallbacks names the files that Codex reads for as long as the project has no AGENTS.md.
func (v View) CodexFallbacks() []string {
	var config struct {
		Names []string `toml:"project_doc_fallback_filenames"`
	}
	if v.Exists(AgentsFile) || toml.Unmarshal([]byte(AsClientsRead(v.Facts[CodexConfig].Text)), &config) != nil {
		return nil
	}
	return config.Names
}

// GeminiFileNames returns the further instruction files in Gemini's settings, and whether one can be added.
func GeminiFileNames(text string) (names []string, isList bool) {
	var settings struct {
		Context struct {
			FileName json.RawMessage `json:"fileName"`
		} `json:"context"`
	}
	if !ReadJSON(text, &settings) || settings.Context.FileName == nil {
		return nil, true
	}
	var name string
	if json.Unmarshal(settings.Context.FileName, &name) == nil {
		return []string{name}, false
	}
	isList = json.Unmarshal(settings.Context.FileName, &names) == nil
	return names, isList
}

// ReadJSON decodes a user's file, comments and all, and reports whether it could.
func ReadJSON(text string, into any) bool {
	standard, err := hujson.Standardize([]byte(AsClientsRead(text) + "\n"))
	return err == nil && json.Unmarshal(standard, into) == nil
}

// AsClientsRead returns a user's file without the byte order mark of UTF-8. Unlike textcodec.Decode it leaves
// UTF-16 as it is, since kit must not count on a client to understand such a file.
func AsClientsRead(text string) string { return strings.TrimPrefix(text, "\uFEFF") }
