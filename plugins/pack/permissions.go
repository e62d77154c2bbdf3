package pack

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/kit/kit/plugins/gemini"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

const policyFile = "policies/kit.toml"

// policy is one [[rule]] table of an extension.
type policy map[string]any

// policyList is a file of policies.
type policyList struct {
	Policies []policy `toml:"rule"`
}

// writePermissions gives an extension the deny and ask rules. A plugin has no hook of kit's to check the others.
func (j *job) writePermissions() error {
	var file policyList
	for _, rule := range projector.SplitPermissions(j.Permissions) {
		switch {
		case rule.Decision == sdk.Allow:
			j.loseRule(rule, "it does NOT apply, since the client lets no plugin allow a call")
		case !j.isExtension:
			j.loseRule(rule, "it is NOT enforced, since the client takes no permission rules from a plugin")
		default:
			policies, err := j.policiesOf(rule)
			if err != nil {
				return err
			}
			file.Policies = append(file.Policies, policies...)
		}
	}
	if file.Policies == nil {
		return nil
	}
	text, err := toml.Marshal(file)
	j.write(policyFile, "# Written by kit pack, from the permissions of the kit.\n\n"+string(text))
	return err
}

// policiesOf has the adapter spell one rule. Its losses are worded anew, since it counts on kit's hook.
func (j *job) policiesOf(rule projector.Permission) ([]policy, error) {
	out := sdk.NewOutput()
	text, _, err := gemini.Policies(&projector.Job{Profile: j.profile, Out: out}, []projector.Permission{rule})
	if err != nil {
		return nil, err
	}
	if text == nil {
		j.loseRule(rule, "it is NOT enforced, since the client's own rules cannot say this")
		return nil, nil
	}
	report, _ := out.Result() // It has only losses.
	for _, loss := range report.Losses {
		j.loseRule(rule, "it is NOT enforced in full, since "+loss.Why)
	}
	switch {
	case rule.Pattern != "" && rule.IsForCommands():
		j.loseRule(rule, "it is NOT enforced for other spellings of the command, such as one with a wrapper")
	case rule.Pattern != "" && rule.Tool == "Read":
		j.loseRule(rule, "it is NOT enforced for shell commands, searches and the tools of servers")
	case rule.Tool == "Edit":
		j.loseRule(rule, "it is NOT enforced for shell commands and the tools of servers")
	}
	var spelled policyList
	if err := toml.Unmarshal(text, &spelled); err != nil {
		return nil, err
	}
	return forEveryMode(spelled.Policies), nil
}

// forEveryMode respells the policies that ask in all modes but plan mode, since Gemini drops an extension's policy
// that names yolo mode. Each then names no mode, and a second one keeps it from lifting what plan mode denies.
func forEveryMode(policies []policy) []policy {
	for _, asks := range slices.Clone(policies) {
		if asks["modes"] == nil {
			continue
		}
		delete(asks, "modes")
		denies := maps.Clone(asks)
		denies["decision"], denies["priority"], denies["modes"] = "deny", 999, []string{"plan"}
		denies["denyMessage"] = "This call needs a person's approval, and cannot be made in plan mode."
		policies = append(policies, denies)
	}
	return policies
}

func (j *job) loseRule(rule projector.Permission, why string) {
	text := rule.Written
	if len(toolrule.Split(text)) > 1 {
		text = rule.String() // The rule's other tools may fare differently.
	}
	j.report.Lose(rule.From.Item, fmt.Sprintf("the %s rule %s", rule.Decision, text), why)
}
