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
	for _, name := range []string{AgentsFile, OverrideFile, ClaudeFile, innerClaude, geminiFile, CodexConfig, GeminiSettings, CopilotServers} {
		more = append(more, sdk.FactQuery{Scope: sdk.ScopeProject, Path: name, Text: true})
	}
	for _, name := range []string{"GEN.md", ".gen/GEN.md", ".mcp.json"} {
		more = append(more, sdk.FactQuery{Scope: sdk.ScopeProject, Path: name})
	}
	// Many link one client's skills to another's.
	for _, scope := range []sdk.Scope{sdk.ScopeProject, sdk.ScopeUser} {
		site := At(&sdk.Request{Scope: scope}, 0)
		for _, place := range append(site.SkillFolders(), site.commandFolders()...) {
			if query := (sdk.FactQuery{Scope: scope, Path: place.Path}); !slices.Contains(more, query) {
				more = append(more, query)
			}
		}
	}
	return more
}

// Globless are the clients that get rules for some paths as pointers among their standing instructions.
func (s Site) Globless() Clients { return Codex | Gemini | Opencode | Windsurf.If(s.User()) }

// RulePlan chooses the places for always-on rules. A client's own folder
// is preferred to a file that the user writes to as well.
func (s Site) RulePlan() Plan {
	if s.User() {
		codex := "codex/" + AgentsFile
		if s.Exists("codex/" + OverrideFile) {
			codex = "codex/" + OverrideFile
		}
		return s.choose(0,
			own("claude/rules", Claude, Gencode.If(s.usual("claude"))),
			own("copilot/instructions", Copilot, 0),
			own("cursor/rules", Cursor, 0),
			own("gen/rules", Gencode, 0),
			textFile(codex, Codex),
			textFile("gemini/"+geminiFile, Gemini),
			textFile("opencode/"+AgentsFile, Opencode),
			textFile("devin/"+AgentsFile, Windsurf),
		)
	}
	return s.choose(0, append([]Place{
		// Copilot's cloud agent does not read this folder.
		{Path: ".claude/rules", Writers: Claude, Serves: Claude | Gencode, Glimpsed: Copilot},
		own(".github/instructions", Copilot, 0),
		own(".cursor/rules", Cursor, Windsurf),
		own(".windsurf/rules", Windsurf, 0),
		own(".gen/rules", Gencode, 0),
	}, s.instructionFiles()...)...)
}

func textFile(name string, readers Clients) Place {
	return Place{Path: name, Writers: readers, Serves: readers, Blocks: true, cost: 10}
}

// instructionFiles says who reads each of the project's instruction files, as the user has them.
// No CLAUDE.md is offered where there is none, since a new one hides AGENTS.md from Claude Code.
func (s Site) instructionFiles() []Place {
	override := s.Exists(OverrideFile)
	fallback := !override && s.Exists(ClaudeFile) && slices.Contains(s.CodexFallbacks(), ClaudeFile)
	geminiNames, canPoint := GeminiFileNames(s.Facts[GeminiSettings].Text)
	gemini := func(name string) Clients {
		return Gemini.If(slices.Contains(geminiNames, name) || s.imports(name, geminiFile))
	}

	var files []Place
	if !fallback || !s.Clients.Has(Codex) {
		claude := !s.HasClaudeFile() || s.imports(AgentsFile, ClaudeFile, innerClaude)
		files = append(files, textFile(AgentsFile, Codex.If(!override)|Claude.If(claude)|gemini(AgentsFile)|Copilot|Cursor|Windsurf|Opencode))
	}
	if s.Exists(ClaudeFile) {
		gencode := !s.Exists("GEN.md") && !s.Exists(".gen/GEN.md")
		files = append(files, textFile(ClaudeFile,
			Claude|Copilot|Cursor|Windsurf|gemini(ClaudeFile)|Codex.If(fallback)|Opencode.If(!s.Exists(AgentsFile))|Gencode.If(gencode)))
	}
	if override {
		files = append(files, textFile(OverrideFile, Codex))
	}
	if s.HasClaudeFile() {
		files = append(files, textFile(innerClaude, Claude))
	}
	own := textFile(geminiFile, Gemini)
	own.Glimpsed = Copilot
	files = s.linked(append(files, own))
	if first := files[0]; canPoint && !first.Serves.Has(Gemini) {
		// The last resort: the setting replaces the one in the user's home, and counts only in the root.
		first.Serves, first.Pointed, first.cost = first.Serves|Gemini, true, 30
		files = append(files, first)
	}
	return files
}

// HasClaudeFile reports whether the project has a file that Claude Code reads in place of AGENTS.md.
// CLAUDE.local.md does not count: it is one person's, and the layout must be the same in every clone.
func (s Site) HasClaudeFile() bool { return s.Exists(ClaudeFile) || s.Exists(innerClaude) }

// imports reports whether any of the files pulls in the wanted one with "@", outside code.
func (s Site) imports(wanted string, files ...string) bool {
	for _, file := range files {
		text := withoutBOM(s.Facts[file].Text)
		code, end := markdown.Code(text), 0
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
func (s Site) CodexFallbacks() []string {
	var config struct {
		Names []string `toml:"project_doc_fallback_filenames"`
	}
	if s.Exists(AgentsFile) || toml.Unmarshal([]byte(withoutBOM(s.Facts[CodexConfig].Text)), &config) != nil {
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
	standard, err := hujson.Standardize([]byte(withoutBOM(text) + "\n"))
	return err == nil && json.Unmarshal(standard, into) == nil
}

func withoutBOM(text string) string { return strings.TrimPrefix(text, "\uFEFF") }
