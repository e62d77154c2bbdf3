package packaging

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// This file takes the permission rules of a source, whatever their dialect, and reports those that a kit cannot have.

// permission is one rule of a source.
type permission struct {
	file string
	// line is 0 where the file's reader does not know it.
	line int
	// written is how a note names the rule.
	written  string
	decision sdk.Decision
	// rule is in kit's spelling, except that "*" stands for any text in the tool's name.
	rule   toolrule.Rule
	reason string
	// rank says which of two rules wins in the source. If it is the same, the stricter one does, as in a kit.
	rank int
	// reach is the pattern as the source has it, where that tells better than kit's which rules overlap.
	reach string
	// fault says why the rule is not carried. It still counts where it outranks another.
	fault string
	// caveat says how a rule that is carried differs from the source's.
	caveat string
}

// Reasons that several dialects give.
const (
	notTheSame  = "in a kit it would not allow exactly the same"
	noSuchTool  = "kit has no name for just this tool"
	noException = "kit's rules have no exceptions"
	secretRule  = "it looks as if it holds a secret"
)

// refuse keeps the rule out of the kit. The first reason stays.
func (p *permission) refuse(why string) { p.fault = cmp.Or(p.fault, why) }

func (p *permission) allows() bool { return p.decision == sdk.Allow }

func (p *permission) isCarried() bool { return p.fault == "" }

func (p *permission) holdsSecret() bool {
	return isSecretRule(p.written) || isSecretRule(p.rule.Pattern)
}

// isSecretRule looks past wildcards, since a rule such as "export TOKEN=*" guards a secret and holds none.
func isSecretRule(text string) bool {
	text = strings.TrimSuffix(strings.ReplaceAll(strings.ReplaceAll(text, ":*", ""), "*", ""), ")")
	// Clients record the commands that a person approves, and what follows a login may be a password of any form.
	words := strings.Fields(strings.ReplaceAll(text, "(", " "))
	login := slices.Index(words, "login")
	logsIn := login >= 0 && slices.ContainsFunc(words[login+1:], func(word string) bool { return word[0] != '-' })
	return logsIn || secret.Suspect(text) || secret.Find(text) != nil
}

func (p *permission) String() string {
	if p.written == "" || p.holdsSecret() {
		return "a rule"
	}
	return fmt.Sprintf("the rule %q", p.written)
}

// readPermissions runs once the items and servers have their names, since rules use those.
func (r *reader) readPermissions() {
	for _, at := range r.permissionPlaces {
		// The files of one place are judged together, since a rule in one may outrank a rule in another.
		var rules []*permission
		for _, file := range at.filesIn(r.source) {
			rules = append(rules, r.permissionsIn(at, file)...)
		}
		// Whoever installs a project's items does not work on that project.
		if r.project && !r.importing && at.client != nil && len(rules) > 0 {
			r.skip("the permission rules", rules[0].file, diag.Errorf("they are that project's own"))
			continue
		}
		if at.inPlugin {
			rules = r.withoutAllows(rules)
		}
		for _, p := range rules {
			r.checkPermission(p)
		}
		settleRanks(rules)
		for _, p := range rules {
			r.takePermission(at, p)
		}
	}
	for _, list := range r.permissions {
		r.blocks = append(r.blocks, list.block())
	}
}

func (r *reader) permissionsIn(at *permissionPlace, file string) (rules []*permission) {
	var err error
	switch at.Dialect {
	case profile.ListRules:
		rules, err = r.listRules(at, file)
	case profile.PatternRules, generatorRules:
		rules, err = r.patternRules(at, file)
	case profile.PolicyRules:
		rules, err = r.policyRules(at.client, file)
	case profile.PrefixRules:
		rules, err = r.prefixRules(file)
	case excludedTools:
		rules, err = r.excludedTools(at.client, file)
	case ignoreRules:
		rules, err = r.ignoredFiles(file)
	}
	if err != nil {
		note := skipped("the permission rules", r.source.Show(file), err)
		note.Snippet = "" // It could be the very line with a secret.
		r.leaveOut(note)
	}
	for _, p := range rules {
		p.file = file
	}
	return rules
}

// rulesInSettings returns what a file of settings has under the key for rules, or nil.
func (r *reader) rulesInSettings(at *permissionPlace, file string) (json.RawMessage, error) {
	top, err := readObject(r.source, file)
	// A project's file of settings has much else, which other readers take or which stays where it is.
	if at.inPlugin || at.Dialect == generatorRules {
		for _, key := range slices.Sorted(maps.Keys(top)) {
			if key != at.Key[0] && !Describes(key) {
				r.skipKey(file, key)
			}
		}
	}
	return top.at(at.Key...), err
}

// withoutAllows takes out a plugin's allow rules. Its client ignores them, so they are no exceptions either.
func (r *reader) withoutAllows(rules []*permission) []*permission {
	return slices.DeleteFunc(rules, func(p *permission) bool {
		if p.allows() {
			r.skipPermission(p, r.client.Client+" takes no allow rule from a plugin")
		}
		return p.allows()
	})
}

func (r *reader) checkPermission(p *permission) {
	server, _ := p.rule.Server()
	switch {
	case p.holdsSecret():
		p.fault = secretRule
	case p.rule.Tool == anyText:
		p.refuse("it is the client's default for all tools, and a kit sets none")
	case p.allows() && server == "" && strings.Contains(p.rule.Tool, anyText):
		p.refuse(notTheSame)
	case p.allows() && len(r.namesakes[server]) > 1:
		p.refuse("several servers have that name")
	}
	if err := manifest.CheckRule(p.spelling()); err != nil {
		p.refuse(strings.Replace(diag.From(err)[0].Summary, fmt.Sprintf("the rule %q", p.spelling()), "it", 1))
	}
	if secret.Find(p.reason) != nil {
		p.reason, p.caveat = "", "has lost its reason: "+secretRule
	}
}

// spelling returns the rule for a manifest, where only a regular expression can stand for some tools of servers.
func (p *permission) spelling() string {
	rule := p.rule
	if server, _ := rule.Server(); server == "" && strings.HasPrefix(rule.Tool, serverPrefix) {
		rule.Tool = strings.ReplaceAll(rule.Tool, anyText, ".*")
	}
	return rule.String()
}

func (r *reader) takePermission(at *permissionPlace, p *permission) {
	if !p.isCarried() {
		r.skipPermission(p, p.fault)
		return
	}
	if p.caveat != "" {
		r.notes.Add(r.noteOn(p, "%s %s", p, p.caveat))
	}
	for _, text := range r.withFinalNames(p) {
		r.addToList(at, p, text)
	}
}

// withFinalNames spells a rule with the names that servers and items have in the kit.
func (r *reader) withFinalNames(p *permission) []string {
	if p.rule.IsForCommands() || p.rule.IsForFiles() {
		return []string{p.spelling()}
	}
	texts := []string{r.respell(p.spelling())}
	if server, _ := p.rule.Server(); len(r.namesakes[server]) > 1 {
		for _, namesake := range r.namesakes[server] {
			texts = append(texts, RenameServer(p.spelling(), server, namesake.name))
		}
	}
	return texts
}

func (r *reader) skipPermission(p *permission, why string) {
	// One rule of the source may stand for several of kit's.
	if note := r.noteOn(p, "skipped %s: %s", p, why); len(r.leftOut) == 0 || r.leftOut[len(r.leftOut)-1] != note {
		r.leaveOut(note)
	}
}

func (r *reader) noteOn(p *permission, format string, args ...any) diag.Diagnostic {
	return diag.Warnf(format, args...).At(diag.Position{File: r.source.Show(p.file), Line: p.line})
}
