package packaging

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/sdk"
)

// inClientFolders finds a project's own content.
func (r *reader) inClientFolders() error {
	r.identify("", "", "")
	r.project = true
	places := r.places().all
	for _, at := range places {
		if at.holdsItems() {
			r.findIn(at)
		}
	}
	for _, at := range places {
		if at.kind == sdk.KindHook {
			r.findHooksIn(at)
		}
	}
	for _, file := range r.places().ServerFiles() {
		r.serverFile(file)
	}
	r.findProjectPermissions()
	r.followRulerSettings()
	r.noteOtherGeneratorFiles()
	return nil
}

// findIn takes the items in one place, and names the other files there.
func (r *reader) findIn(at *place) {
	before := len(r.items)
	if at.kind == sdk.KindSkill {
		r.findSkills(at.path)
	} else if r.hasFile(at.path) {
		r.addFile(at.kind, ".", at.path).written = strings.TrimSuffix(path.Base(at.path), ".md")
	}
	inSkill := filesInSkills(r.source, at.path)
	for _, f := range r.source.Under(at.path) {
		switch {
		case inSkill[f.Path] && (at.kind == sdk.KindSkill || !at.needsSuffix()):
		case r.places().itemPlace(f.Path) != at || r.places().find(sdk.KindServer, f.Path) != nil:
		case at.kind == sdk.KindSkill || !at.reads(f.Path):
			r.noteUnread(f.Path)
		case at.needsSuffix() && kindBySuffix(f.Path) != "":
			r.addFile(kindBySuffix(f.Path), at.path, f.Path)
		default:
			it := r.addFile(at.kind, at.path, f.Path)
			if isDouble(at.suffix) && strings.HasSuffix(f.Path, at.suffix) {
				it.written = strings.TrimSuffix(strings.TrimPrefix(f.Path, at.path+"/"), at.suffix)
			}
		}
	}
	for _, it := range r.items[before:] {
		it.home = at
	}
}

func (r *reader) findHooksIn(at *place) {
	r.pluginHookFile(at.client, at.path)
	var others []string
	for _, f := range r.source.Under(at.path) {
		if path.Ext(f.Path) == ".json" {
			r.pluginHookFile(at.client, f.Path)
		} else {
			others = append(others, f.Path)
		}
	}
	for _, name := range others {
		// A hook that is shared in place runs its script from where that is.
		runs := func(p *process) bool { return strings.Contains(p.block(), name) }
		if !r.inPlace || !slices.ContainsFunc(r.processes, runs) {
			r.noteUnread(name)
		}
	}
}

// Unread is what a note says of something in a client's folder that kit makes no item of.
const Unread = "skipped: kit cannot make an item of this, so it stays where it is"

func (r *reader) noteUnread(file string) {
	if !isAside(file) && !r.places().holdsPermissions(file) {
		r.leaveOut(diag.Warnf(Unread).In(r.source.Show(file)))
	}
}
