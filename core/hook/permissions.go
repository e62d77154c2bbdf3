package hook

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/toolmatch"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// This file checks a call against the deny and ask rules. No script runs, so it needs no consent.

// ruling is a rule that is for a call.
type ruling struct {
	*toolmatch.Hit
	site *site
	kit  string
	list manifest.Permissions
}

func (r *run) hasRules() bool {
	restricts := func(s *site) bool { return slices.ContainsFunc(s.lock.Kits, state.Pin.Restricts) }
	return slices.ContainsFunc(r.sites, restricts)
}

// firstRuling returns the first rule with a decision that is for the call, under any reading of its tool's name.
func (r *run) firstRuling(decision sdk.Decision, call sdk.HookCall) *ruling {
	readings := []*toolmatch.Call{r.meaningOf(call)}
	for _, name := range call.Readings {
		if other := call; strings.HasPrefix(name, "mcp__") && name != call.Tool {
			other.Tool = name
			readings = append(readings, r.meaningOf(other))
		}
	}
	for _, s := range r.sites {
		for _, pin := range s.lock.Kits {
			for _, list := range pin.Permissions {
				for _, meant := range readings {
					if hit := meant.First(list.Rules(decision), s.project.Top); hit != nil {
						return &ruling{Hit: hit, site: s, kit: pin.ID, list: list}
					}
				}
			}
		}
	}
	return nil
}

// String names the rule, and says why it is there and what it has found.
func (g *ruling) String() string {
	text := fmt.Sprintf("the rule %s of kit %q", g.Rule, g.kit)
	subject := g.Subject
	if g.IsFile {
		subject = cmp.Or(paths.Inside(subject, g.site.project.Top), subject)
	}
	if subject != "" {
		text += fmt.Sprintf(", which covers `%.200s`", subject)
	}
	if reason := strings.TrimSpace(g.list.Reason); reason != "" {
		text += ". Its reason: " + strings.TrimSuffix(reason, ".")
	}
	return text + "."
}

func (r *run) denial(call sdk.HookCall) sdk.Verdict {
	denied := r.firstRuling(sdk.Deny, call)
	if denied == nil {
		return sdk.Verdict{}
	}
	const advice = " Do not look for another way to do this. If it is needed, tell the user."
	return sdk.Verdict{Block: true, Reason: "This call is denied by " + denied.String() + advice}
}

// question leaves a call to the person if an ask rule is for it.
func (r *run) question(call sdk.HookCall) sdk.Verdict {
	asked := r.firstRuling(sdk.Ask, call)
	if asked == nil {
		return sdk.Verdict{}
	}
	reason := "This call needs the user's approval, by " + asked.String()
	p := r.clientOf(call)
	switch {
	case p == nil || p.Hooks == nil || p.Hooks.Asks:
		return sdk.Verdict{Ask: true, Reason: reason}
	case !r.clientAsks(p, asked):
		reason += " This client cannot ask for it here, so tell the user, who can do it themselves."
	case asked.IsPlain:
		return sdk.Verdict{}
	case asked.IsFile:
		reason += " Make it with your tool for files, and the user will be asked."
	default:
		reason += " Run the command by itself, spelled as the rule is, and the user will be asked."
	}
	return sdk.Verdict{Block: true, Reason: reason}
}

// clientAsks reports whether the client has its own copy of an ask rule, which nothing of the user's outranks.
func (r *run) clientAsks(p *profile.Profile, asked *ruling) bool {
	s := asked.site
	b := p.In(s.w.Scope).Permissions
	if b == nil || b.AsksIn == "" || s.onlyRules || s.w.Scope != sdk.ScopeUser && s.project != r.home.project {
		return false
	}
	if !r.readsFilesOf(s, p) {
		return false
	}
	copyFile := r.clientsFile(p, s.project.Top, b.AsksIn)
	if own := p.PersonalFiles.Text(b.AsksIn); own != "" && !fileHas(copyFile, profile.AskMark(asked.Rule)) {
		copyFile = r.clientsFile(p, s.project.Top, own)
	}
	if !fileHas(copyFile, profile.AskMark(asked.Rule)) {
		return false
	}
	for _, glob := range b.OwnAllows {
		files, _ := filepath.Glob(r.clientsFile(p, s.project.Top, glob)) // A glob that is not valid names no file.
		allows := func(file string) bool {
			return filepath.Base(file) != filepath.Base(copyFile) &&
				(fileHas(file, `allow"`) || fileHas(file, `allow'`) || fileHas(file, `"allowed"`))
		}
		if slices.ContainsFunc(files, allows) {
			return false
		}
	}
	return true
}

func fileHas(file, text string) bool {
	data, _ := os.ReadFile(file) // A file that cannot be read has nothing.
	return strings.Contains(string(data), text)
}

// clientsFile returns the absolute path of one that a profile names.
func (r *run) clientsFile(p *profile.Profile, project, name string) string {
	rest, isInHome := strings.CutPrefix(name, "~/")
	if !isInHome {
		return filepath.Join(project, name)
	}
	if p.Owns(name) && p.Home.Env != "" && r.Machine.Getenv(p.Home.Env) != "" {
		return filepath.Join(r.Machine.Getenv(p.Home.Env), p.Home.EnvDir, strings.TrimPrefix(rest, p.Home.Path))
	}
	return filepath.Join(r.Machine.UserHome, rest)
}
