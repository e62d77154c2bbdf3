package packaging

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// A project's own items can be shared from where they lie. Each client keeps what it has, and gets what it lacks.

// InPlace is a project's own content, made to look like a kit.
type InPlace struct {
	Overlay
	// Holders lists the files that have each item, by its address.
	Holders map[string][]profile.Holder
}

// ReadInPlace converts the content in a project's clients' folders. A project without any yields an empty kit.
func ReadInPlace(project Project, id string) (*InPlace, error) {
	source, notes := project.withoutPrivate()
	source = source.Without(func(f *tree.File) bool {
		err := paths.Check(f.Path)
		if err != nil {
			notes.Add(diag.Warnf("left out: %v", err).In(f.Path))
		}
		// The project's instructions reach the other clients in a way of their own.
		return err != nil || slices.Contains(clients.SharedInstructions(), f.Source())
	})
	r := newReader(source)
	r.known, r.importing, r.inPlace = project.Places, true, true
	r.notes, r.leftOut = notes, slices.Clone(notes)
	if err := r.read(r.inClientFolders); err != nil && !slices.ContainsFunc(diag.From(err), IsNothing) {
		return nil, err
	}
	r.id, r.title, r.description = id, id, "What the project has in its clients' folders"
	return &InPlace{Overlay: r.result(r.overlay()), Holders: r.holders()}, nil
}

// MattersInPlace reports whether a path is one that [ReadInPlace] reads, or lies above one.
// Another generator's folder does not, since that tool shares what is there.
func (ps *Places) MattersInPlace(name string) bool {
	isRelated := func(other string) bool { return paths.Within(name, other) || paths.Within(other, name) }
	return generatorFolder(name+"/") == "" &&
		(slices.ContainsFunc(ps.all, func(at *place) bool { return isRelated(at.path) }) ||
			slices.ContainsFunc(ps.permissions, func(at *permissionPlace) bool { return isRelated(at.path) }))
}

const differsFromNamesake = "%s %q differs from the one in %s, which is what the clients that have neither get"

// joinNamesake takes an item for another client's version of an earlier one. Each client keeps its own.
func (r *reader) joinNamesake(first, later *item) {
	if !r.areTwins(first, later) {
		r.notef(later.file, differsFromNamesake, later.kind, first.name, first.file)
	}
	first.twins = append(first.twins, later)
}

// sameRuleAmong returns the rule of which a later one is another client's copy, whatever its name, or nil.
func (r *reader) sameRuleAmong(earlier []*item, later *item) *item {
	if !r.inPlace || later.kind != sdk.KindRule {
		return nil
	}
	for _, first := range earlier {
		isElsewhere := first.kind == sdk.KindRule && first.home != later.home
		if isElsewhere && strings.TrimSpace(first.doc.Body) == strings.TrimSpace(later.doc.Body) &&
			slices.Equal(first.doc.List("paths", ",\n"), later.doc.List("paths", ",\n")) {
			return first
		}
	}
	return nil
}

// addUnlessRepeated adds a hook, unless another client's file runs the same command on that event.
// Each of those clients then keeps its own entry, and gets no other.
func (r *reader) addUnlessRepeated(hook *process) {
	isRepeated := false
	for _, first := range r.processes {
		isSame := hook.line != "" && first.event == hook.event && plainCommand(first) == plainCommand(hook)
		if isSame && first.file != hook.file {
			first.alsoIn, isRepeated = append(first.alsoIn, hook.file), true
		}
	}
	if !isRepeated {
		r.processes = append(r.processes, hook)
	}
}

// plainCommand returns a hook's command without quotes, and without each client's way to name the project's folder.
func plainCommand(hook *process) string {
	unquoted := strings.NewReplacer(`"`, "", "'", "").Replace(hook.line)
	return startOfPath().ReplaceAllString(unquoted, "$1")
}

var startOfPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^| )(\.|\$\{[^ /]*\}|\$\w+|\$\(git rev-parse --show-toplevel\))/`)
})

func (r *reader) holders() map[string][]profile.Holder {
	holders := map[string][]profile.Holder{}
	add := func(kind sdk.Kind, name, file string, reader *profile.Profile) {
		holder := profile.Holder{Path: file, IsOriginal: true}
		if reader != nil {
			holder.Reader = reader.Name
		}
		address := manifest.Address(kind, name)
		holders[address] = append(holders[address], holder)
	}
	for _, it := range r.items {
		for _, one := range slices.Concat([]*item{it}, it.twins) {
			reader := one.home.client
			if one.home.guessed {
				reader = nil
			}
			add(it.kind, it.name, one.file, reader)
		}
	}
	for _, p := range r.processes {
		for _, file := range slices.Concat([]string{p.file}, p.alsoIn) {
			for _, reader := range r.places().readersOf(p.kind, file) {
				add(p.kind, p.name, file, reader)
			}
		}
	}
	for _, list := range r.permissions {
		add(sdk.KindPermissions, list.name, list.file, list.client)
	}
	return holders
}

// readersOf lists the clients that run the hooks, or start the servers, in a file. Its first element may be nil.
func (ps *Places) readersOf(kind sdk.Kind, file string) []*profile.Profile {
	readers := []*profile.Profile{cmp.Or(ps.clientOf(kind, file), ps.clientOf(kind, path.Dir(file)))}
	for _, p := range ps.profiles {
		if kind == sdk.KindHook && p.Hooks != nil && p.Hooks.AlsoRuns == file {
			readers = append(readers, p)
		}
	}
	return readers
}
