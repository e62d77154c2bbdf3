package packaging

import (
	"path"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
)

// This file finds a plugin's skills where its own client would.

// findUsualSkills takes the skills that a plugin has without listing them.
func (r *reader) findUsualSkills(listsSome bool) {
	usual := manifest.KindOf(sdk.KindSkill).Folder
	if !listsSome {
		r.findPluginSkills(usual)
		if len(r.items) == 0 && r.hasFile(skillFile) {
			r.findSkills(".")
		}
		return
	}
	// To the reference client a list adds to the skills directly in the usual folder. To the others it replaces them.
	if r.client != clients.Reference() {
		return
	}
	for _, folder := range skillFolders(r.source, usual) {
		if path.Dir(folder) == usual {
			r.findSkills(folder)
		}
	}
}

// findPluginSkills takes the skills in a folder. The reference client looks only one level down,
// so authors put deeper what they do not want it to load, such as translations.
func (r *reader) findPluginSkills(dir string) {
	folders := skillFolders(r.source, dir)
	isLoaded := func(folder string) bool {
		return r.client != clients.Reference() || folder == dir || path.Dir(folder) == dir
	}
	hasLoaded := slices.ContainsFunc(folders, isLoaded)
	for _, folder := range folders {
		if isLoaded(folder) || !hasLoaded {
			r.findSkills(folder)
		} else {
			r.deepSkills = append(r.deepSkills, folder)
		}
	}
	if len(folders) > 0 && !hasLoaded {
		r.notef(dir, "these skills are installed, though they lie too deep for %s to find them", r.client.Client)
	}
}

func (r *reader) findListedSkills(file, place string) {
	if isSkillFile(place) {
		place = path.Dir(place)
	}
	before := len(r.items)
	r.findPluginSkills(place)
	// A plugin may list the usual folder while it has no skill yet.
	if len(r.items) == before && place != manifest.KindOf(sdk.KindSkill).Folder && !isAside(place) {
		r.skip(place, file, diag.Errorf("it has no %s", skillFile))
	}
}
