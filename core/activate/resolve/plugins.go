package resolve

import (
	"context"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/plugins/sdk/wording"
)

const allPlugins = source.AllPlugins

// installPlugins installs each chosen plugin of a marketplace as a kit of its own.
func (i *installer) installPlugins(ctx context.Context, whole *source.Opened) error {
	names, err := i.choosePlugins(whole)
	if err != nil {
		return err
	}
	i.request.Plugins = names
	all := slices.Contains(names, allPlugins)
	if all {
		names = i.distinctPlugins(whole.Market)
	}
	request := i.request
	if len(names) > 1 && len(request.Only)+len(request.Exclude)+len(request.Rename)+len(request.Vars) > 0 {
		return diag.Errorf("--only, --exclude, --rename and --var are settings of one kit, and each plugin is a kit").
			WithFix("Install one plugin at a time.")
	}
	for _, name := range names {
		arrival, wanted, err := i.readPlugin(name, whole)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && all && len(names) > 1:
			fault := diag.From(err).Only(diag.Error)[0]
			cause, _, _ := strings.Cut(fault.Summary, ": this folder")
			i.Skipped.Add(diag.Warnf("skipped plugin %q: %s", name, cause).At(fault.Position))
		case err != nil:
			return err
		case i.Arrivals[arrival.Kit.ID] == nil:
			if err := i.addNamed(arrival, wanted); err != nil {
				return err
			}
		}
	}
	if len(i.Arrivals) == 0 {
		return diag.Errorf("no plugin of %s can be installed", request.Source)
	}
	return nil
}

// distinctPlugins names each plugin once, though a marketplace may list it under several names.
// The name that is installed already comes first.
func (i *installer) distinctPlugins(market *packaging.Marketplace) (names []string) {
	for _, plugin := range market.Plugins {
		aliases := market.NamesOf(&plugin)
		isInstalled := func(name string) bool { return i.wanted(name).ID != "" }
		kept := aliases[max(0, slices.IndexFunc(aliases, isInstalled))]
		if plugin.Name == kept || isInstalled(plugin.Name) {
			names = append(names, plugin.Name)
		} else {
			i.Warnings.Add(diag.Warnf("skipped plugin %q: it is another name for %q", plugin.Name, kept))
		}
	}
	return names
}

// readPlugin returns one plugin as a kit, and the source that the workspace file is to name for it.
func (i *installer) readPlugin(name string, whole *source.Opened) (*Arrival, source.Request, error) {
	wanted, origin, err := i.locatePlugin(name, whole)
	if err != nil {
		return nil, wanted, err
	}
	from, err := i.sources.Open(wanted, origin)
	if err != nil {
		return nil, wanted, err
	}
	arrival, err := i.read(from)
	return arrival, wanted, err
}

// locatePlugin says what to open for a plugin, and at which commit if that is settled.
func (i *installer) locatePlugin(name string, whole *source.Opened) (source.Request, *source.Origin, error) {
	wanted := i.wanted(name)
	if !i.request.Link || name == source.WholeRepository {
		// A new plugin joins the others at their ref. One that is installed keeps its own.
		market := i.wanted("")
		if wanted.ID != "" && (wanted.Ref != market.Ref || wanted.Version != market.Version) {
			return wanted, nil, nil
		}
		wanted.Ref, wanted.Version = market.Ref, market.Version
		return wanted, &whole.Origin, nil
	}
	// A linked folder is read as it is, so what only the marketplace says about the plugin would be lost.
	plugin, err := whole.Market.Plugin(name)
	if err != nil {
		return wanted, nil, err
	}
	dir, err := whole.Market.Folder(plugin)
	if err != nil || plugin.Source.URL != "" || plugin.ListsItems() {
		return wanted, nil, diag.Errorf("plugin %q is no folder of its own, so it cannot be linked", plugin.Name).
			WithFix("Install it without --link.")
	}
	if dir != "." {
		wanted.Source += "/" + dir
	}
	wanted.Plugin = ""
	return wanted, nil, nil
}

// choosePlugins returns the plugins that the request names, or else those that are plainly meant or picked.
func (i *installer) choosePlugins(whole *source.Opened) ([]string, error) {
	request, market := i.request, whole.Market
	switch {
	case len(request.Plugins) > 0:
		return request.Plugins, nil
	case len(market.Plugins) == 1:
		return market.Names(), nil
	case len(request.Only) > 0 && hasItems(whole.Files):
		return []string{source.WholeRepository}, nil
	case request.Pick != nil:
		var offers []Option
		for _, plugin := range market.Plugins {
			offers = append(offers, Option{Name: plugin.Name, Description: plugin.Description})
		}
		names, err := request.Pick("plugin", offers)
		if err == nil && len(names) == 0 {
			return nil, diag.Errorf("no plugin was chosen")
		}
		return names, err
	}
	var list strings.Builder
	for _, p := range market.Plugins {
		list.WriteString(strings.TrimRight(p.Name+": "+p.Summary(), ": ") + "\n")
	}
	fix := "Choose with --plugin NAME, which you can repeat, or take them with --plugin all."
	if hasItems(whole.Files) {
		fix += " --plugin . takes the items at the top of the repository."
	}
	return nil, diag.Errorf("%s is a marketplace of %s", request.Source, wording.Count(len(market.Plugins), "plugin")).
		WithDetail("%s", strings.TrimSpace(list.String())).WithFix("%s", fix)
}

func hasItems(files *tree.Tree) bool {
	_, err := packaging.Read(files)
	return err == nil
}
