package ops

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/source/catalog"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/shell"
)

// catalogs lists those of the workspace, and then the user's. Of two with one name, the workspace's counts.
// A fault in the user's file is a warning in a project, whose own catalogs still serve.
func (m *Manager) catalogs() (places []catalog.Place, warnings diag.List, err error) {
	places, err = catalogsOf(m.Workspace)
	if err != nil || m.Workspace.Scope == sdk.ScopeUser || m.Workspace.Machine.UserHome == "" {
		return places, nil, err
	}
	var usersOwn []catalog.Place
	user, err := workspace.Global(m.Workspace.Machine)
	if err == nil {
		usersOwn, err = catalogsOf(user)
	}
	for _, fault := range diag.From(err) {
		fault.Severity, fault.Summary = diag.Warning, "your own catalogs are left out: "+fault.Summary
		warnings.Add(fault)
	}
	for _, own := range usersOwn {
		at := slices.IndexFunc(places, func(p catalog.Place) bool { return p.Name == own.Name })
		if at < 0 {
			places = append(places, own)
		} else if places[at].Source != own.Source || places[at].Ref != own.Ref {
			warnings.Add(diag.Warnf("here catalog %q is the project's, %s, and not yours", own.Name, places[at].Source).
				At(own.At).WithFix("To use both, give yours another name."))
		}
	}
	return places, warnings, nil
}

func catalogsOf(w *workspace.Workspace) (places []catalog.Place, err error) {
	config, err := state.ReadConfig(w)
	if err != nil {
		return nil, err
	}
	dir := w.Top
	if w.Scope == sdk.ScopeUser {
		dir = w.Machine.UserHome
	}
	for _, c := range config.Catalogs {
		places = append(places, catalog.Place{Name: c.Name, Source: c.Source, Ref: c.Ref, Dir: dir, At: c.At})
	}
	return places, nil
}

// howToAddCatalog ends the advice for a catalog that is missing.
const howToAddCatalog = `a block such as catalog %q { source = "owner/repo" } to .kit/workspace.hcl, ` +
	"or to the workspace.hcl of your user scope."

// placeNamed returns the listed catalog of that name. Any other text is a source.
func (m *Manager) placeNamed(text string, listed []catalog.Place) catalog.Place {
	if at := slices.IndexFunc(listed, func(p catalog.Place) bool { return p.Name == text }); at >= 0 {
		return listed[at]
	}
	return catalog.Place{Source: text, Dir: m.Workspace.Machine.Dir}
}

// shownCatalog is a catalog as messages and commands name it.
type shownCatalog struct {
	catalog.Place
	// source holds no credentials.
	source string
}

func (c *command) show(place catalog.Place) shownCatalog {
	identity, err := c.sources.Identify(place.Source, place.Dir)
	if err != nil {
		return shownCatalog{Place: place}
	}
	// A text that cannot hold credentials stays as it was typed, which is shorter.
	if !strings.Contains(place.Source, "://") || !strings.ContainsAny(place.Source, "@?") {
		identity = place.Source
	}
	return shownCatalog{Place: place, source: identity}
}

func (s shownCatalog) label() string {
	if s.Name != "" {
		return `catalog "` + s.Name + `"`
	}
	return cmp.Or(s.source, "the catalog")
}

// arguments returns what `kit install` takes for an entry's key.
func (s shownCatalog) arguments(key string) string {
	if s.Name != "" {
		return shell.Quote(key + "@" + s.Name)
	}
	return shell.Join([]string{key, "--in", s.source})
}

// loadCatalog returns a catalog's index, with a warning if that is an old one.
func (c *command) loadCatalog(place shownCatalog, freshness catalog.Freshness) (*catalog.Loaded, diag.List, error) {
	loaded, err := catalog.Load(c.ctx, c.sources, place.Place, freshness)
	if err != nil && c.ctx.Err() != nil {
		return nil, nil, c.ctx.Err()
	}
	if err != nil {
		fault := diag.From(err).Only(diag.Error)[0]
		fault.Summary = "cannot read " + place.label() + ": " + fault.Summary
		if fault.File == "" {
			fault = fault.At(place.At)
		}
		return nil, nil, fault
	}
	if loaded.Stale == nil {
		return loaded, nil, nil
	}
	cause := diag.From(loaded.Stale).Only(diag.Error)[0]
	warning := diag.Warnf("%s is used as it was on %s: %s",
		place.label(), loaded.Checked.Format(time.DateOnly+" at 15:04"), cause.Summary).WithDetail("%s", cause.Detail).
		WithFix("%s", cmp.Or(cause.Fix, "`kit search --refresh` waits for it, and --offline does not ask."))
	return loaded, diag.List{warning}, nil
}

// lookUp turns a request for a name in a catalog into one for the real source. Any other stays as it is.
func (c *command) lookUp(request resolve.Request) (resolve.Request, diag.List, error) {
	name, catalogName, isInCatalog := c.splitName(request)
	if !isInCatalog {
		return request, nil, nil
	}
	listed, warnings, err := c.catalogs()
	if err != nil {
		return request, warnings, err
	}
	place := c.show(c.placeNamed(catalogName, listed))
	if place.Name == "" && request.In == "" {
		var names []string
		for _, other := range listed {
			names = append(names, other.Name)
		}
		return request, warnings, diag.Errorf("there is no catalog %q", catalogName).
			WithFix("Add "+howToAddCatalog, catalogName).Suggest(catalogName, names)
	}
	if len(request.Plugins) > 0 {
		return request, warnings, diag.Errorf("%s says which plugin %q is in", place.label(), name).
			WithFix("Leave out --plugin.")
	}
	loaded, stale, err := c.loadCatalog(place, catalog.Current)
	warnings.Add(stale...)
	if err != nil {
		return request, warnings, err
	}
	entry, err := loaded.Find(name, place.label(), place.arguments)
	if err != nil {
		return request, warnings, err
	}
	if entry.Kind == catalog.KindPlugin && entry.Problem != "" {
		return request, warnings, diag.Errorf("%q of %s cannot be installed: %s", name, place.label(), entry.Problem).
			WithFix("Tell whoever keeps the catalog, or install it from a folder or a git repository of its own.")
	}
	request.Source = c.sources.Below(loaded.Source, entry.Dir)
	request.Offer = &resolve.Offer{Ref: loaded.Ref, Origin: loaded.Origin(), Item: entry.Item()}
	if entry.Plugin != "" {
		request.Plugins = []string{entry.Plugin}
	}
	return request, warnings, nil
}

// splitName reads NAME@CATALOG, unless that is a folder's name, or a name with --in.
func (c *command) splitName(request resolve.Request) (name, catalogName string, ok bool) {
	if request.In != "" {
		return request.Source, request.In, true
	}
	name, catalogName, _ = strings.Cut(request.Source, "@")
	if name == "" || strings.ContainsAny(name, `/\`) || manifest.CheckID(catalogName, diag.Position{}) != nil {
		return "", "", false
	}
	machine := c.Workspace.Machine
	_, err := machine.Lstat(machine.Abs(request.Source))
	return name, catalogName, err != nil
}
