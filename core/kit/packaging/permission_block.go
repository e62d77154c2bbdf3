package packaging

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// This file sorts the rules that are carried into the blocks of the manifest.

// takenRule tells rules apart, so that one which several clients' files hold is taken once.
type takenRule struct {
	decision     sdk.Decision
	text, reason string
}

// addToList takes one spelling of a rule, unless this kit or an installed one has it.
func (r *reader) addToList(at *permissionPlace, p *permission, text string) {
	isInstalled := slices.ContainsFunc(r.installedPermissions, func(other manifest.Permissions) bool {
		return slices.Contains(other.Rules(p.decision), text)
	})
	if taken := (takenRule{p.decision, text, p.reason}); !isInstalled && !r.takenRules[taken] {
		r.takenRules[taken] = true
		list := r.listFor(at, p)
		list.rules[p.decision] = append(list.rules[p.decision], text)
	}
}

// permissionList is one block of the manifest. It has the rules of a file that share a reason.
type permissionList struct {
	name, file, reason string
	client             *profile.Profile
	rules              map[sdk.Decision][]string
}

func (r *reader) listFor(at *permissionPlace, p *permission) *permissionList {
	for _, list := range slices.Backward(r.permissions) {
		if list.file == p.file && list.reason == p.reason {
			return list
		}
	}
	name := manifest.Slug(p.file)
	if at.Dialect != ignoreRules {
		name = manifest.Slug(strings.TrimSuffix(p.file, path.Ext(p.file)))
		if p.reason != "" {
			name = cmp.Or(manifest.Slug(cmp.Or(p.rule.Pattern, p.rule.Tool)), name)
		}
	}
	list := &permissionList{
		name: r.claim(sdk.KindPermissions, name), file: p.file, reason: p.reason, client: at.client,
		rules: map[sdk.Decision][]string{},
	}
	r.permissions = append(r.permissions, list)
	return list
}

func (l *permissionList) block() string {
	attributes := []attribute{{"reason", quote(l.reason)}}
	for _, decision := range sdk.Decisions() {
		if rules := l.rules[decision]; rules != nil {
			attributes = append(attributes, attribute{string(decision), quoteLongList(rules)})
		}
	}
	return block(blockHeader(sdk.KindPermissions, l.name), attributes...)
}
