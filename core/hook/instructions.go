package hook

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/nested"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file gives the model a subfolder's instructions when it first touches a file there, in a client that does not
// read them and cannot be pointed at them.

func (r *run) givesInstructions() bool {
	p := r.profile()
	return r.Event == sdk.PostTool && r.Scope == sdk.ScopeProject && p != nil && p.NeedsNestedFromHook()
}

func (r *run) nestedInstructions(call sdk.HookCall) (verdict sdk.Verdict) {
	w := r.home.project
	var topics []string
	const prefix = "instructions "
	for _, folder := range r.foldersTouched(call) {
		if file := r.unreadInstructions(folder); file != "" {
			topics = append(topics, prefix+file)
		}
	}
	if topics == nil {
		return verdict
	}
	config, err := state.ReadConfig(r.home.w)
	if err != nil || config.KeepsInstructionsApart {
		r.note(err)
		return verdict
	}
	for _, topic := range r.untold(call, topics...) {
		files, err := installed.FilesWithoutOutput(w, []string{strings.TrimPrefix(topic, prefix)})
		r.note(err)
		for _, f := range files {
			if err := limit.Item.Check(f.Path, f.Size); err != nil {
				r.note(err)
				continue
			}
			data, err := f.Read()
			r.note(err)
			heading := "Follow these instructions, from " + f.Path + ", for the files in that folder:"
			verdict.Context = paragraphs(verdict.Context, heading, strings.TrimSpace(string(textcodec.Decode(data))))
		}
	}
	return verdict
}

// foldersTouched lists the project's subfolders that a call works in, each after those around it.
func (r *run) foldersTouched(call sdk.HookCall) (folders []string) {
	meant := r.meaningOf(call)
	places := meant.Touched()
	for _, command := range meant.Line().Commands {
		places = append(places, command.Dirs...)
	}
	for _, place := range places {
		folder := ""
		for name := range strings.SplitSeq(paths.Inside(place, r.home.project.Top), "/") {
			if name == "" || nested.IsSkipped(name) {
				break
			}
			folder = path.Join(folder, name)
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// unreadInstructions returns a subfolder's file of instructions, or "" if it has none or the client reads one there.
func (r *run) unreadInstructions(folder string) string {
	b, dir := r.profile().Instructions, r.home.project.Abs(folder)
	exists := func(name string) bool {
		info, err := os.Stat(filepath.Join(dir, name))
		return err == nil && !info.IsDir()
	}
	names := clients.NestedInstructions()
	at := slices.IndexFunc(names, exists)
	// A client with a list of fallbacks has read the folders down to the one in which it was started.
	start := paths.Inside(paths.Real(r.startDir()), r.home.project.Top)
	if at < 0 || slices.ContainsFunc(b.Nested, exists) || b.FallbackList != nil && paths.Within(start, folder) {
		return ""
	}
	return path.Join(folder, names[at])
}
