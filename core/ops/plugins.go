package ops

import (
	"errors"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/wording"
)

const allPlugins = "all"

// installPlugins installs each chosen plugin of a marketplace as a kit of its own.
func (d *draft) installPlugins(request *Install, whole *source.Opened) error {
	if err := d.choosePlugins(request, whole); err != nil {
		return err
	}
	names, all := request.Plugins, slices.Contains(request.Plugins, allPlugins)
	if all {
		names = whole.Market.Names()
	}
	if len(names) > 1 && len(request.Only)+len(request.Exclude)+len(request.Rename)+len(request.Vars) > 0 {
		return diag.Errorf("--only, --exclude, --rename and --var are settings of one kit, and each plugin is a kit").WithFix("Install one plugin at a time.")
	}
	for _, name := range names {
		wanted := d.wanted(request, name)
		from, err := d.openPlugin(&wanted, request, whole)
		var in *arrival
		if err == nil {
			in, err = d.load(from)
		}
		switch {
		case d.ctx.Err() != nil:
			return d.ctx.Err()
		case err != nil && all && len(names) > 1:
			fault := diag.From(err).Only(diag.Error)[0]
			d.report.Diagnostics.Add(diag.Warnf("skipped plugin %q: %s", name, strings.Split(fault.Summary, ": this folder")[0]).At(fault.Position))
		case err != nil:
			return err
		case d.incoming[in.kit.ID] == nil:
			if err := d.addNamed(in, wanted, request); err != nil {
				return err
			}
		}
	}
	if len(d.incoming) == 0 {
		return diag.Errorf("no plugin of %s can be installed", request.Source)
	}
	return nil
}

func (d *draft) openPlugin(wanted *state.Spec, request *Install, whole *source.Opened) (*source.Opened, error) {
	if !request.Link || wanted.Plugin == source.WholeRepository {
		// A new plugin joins the others at their ref. One that is installed keeps its own.
		market := d.wanted(request, "")
		if wanted.ID != "" && (wanted.Ref != market.Ref || wanted.Version != market.Version) {
			return d.sources().Open(wanted.Request, nil)
		}
		wanted.Ref, wanted.Version = market.Ref, market.Version
		return d.sources().Open(wanted.Request, &whole.Origin)
	}
	// A folder that is used in place has no room for what the marketplace says of it.
	plugin, err := whole.Market.Plugin(wanted.Plugin)
	if err != nil {
		return nil, err
	}
	dir, err := whole.Market.Folder(plugin)
	if err != nil || plugin.Source.URL != "" || plugin.ListsItems() {
		return nil, diag.Errorf("plugin %q is no folder of its own, so it cannot be linked", plugin.Name).WithFix("Install it without --link.")
	}
	if dir != "." {
		wanted.Source += "/" + dir
	}
	wanted.Plugin = ""
	return d.sources().Open(wanted.Request, nil)
}

// choosePlugins fills in the request's plugins if it names none.
func (d *draft) choosePlugins(request *Install, whole *source.Opened) (err error) {
	market := whole.Market
	switch {
	case len(request.Plugins) > 0:
		return nil
	case len(market.Plugins) == 1:
		request.Plugins = market.Names()
		return nil
	case len(request.Only) > 0 && hasItems(whole.Files):
		request.Plugins = []string{source.WholeRepository}
		return nil
	case d.Person != nil:
		if request.Plugins, err = d.Person.Pick(d.ctx, market.Plugins); err == nil && len(request.Plugins) == 0 {
			return errors.New("no plugin was chosen")
		}
		return err
	}
	var list strings.Builder
	for _, p := range market.Plugins {
		list.WriteString(strings.TrimRight(p.Name+": "+p.Summary(), ": ") + "\n")
	}
	fix := "Choose with --plugin NAME, which you can repeat, or take them with --plugin all."
	if hasItems(whole.Files) {
		fix += " --plugin . takes the items at the top of the repository."
	}
	return diag.Errorf("%s is a marketplace of %s", request.Source, wording.Count(len(market.Plugins), "plugin")).
		WithDetail("%s", strings.TrimSpace(list.String())).WithFix("%s", fix)
}

func hasItems(files *tree.Tree) bool {
	_, err := packaging.Read(files)
	return err == nil
}

// avoidClashes settles, in the workspace file, the names that a plugin shares with another of its
// marketplace. In their own tool each plugin has a namespace, so their authors never had to.
func (d *draft) avoidClashes(in *arrival, spec *state.Spec) {
	if d.claimed == nil {
		d.claimed = map[string]string{}
		for _, other := range d.stored.Kits {
			if other.Source == spec.Source && other.Plugin != "" {
				if k, _ := installed.Load(d.Workspace, other); k != nil {
					d.claim(&arrival{kit: k.Kit}, &other)
				}
			}
		}
	}
	if d.stored.Kit(spec.ID) == nil {
		d.claim(in, spec)
	}
}

func (d *draft) claim(in *arrival, spec *state.Spec) {
	k, fresh := in.kit, d.stored.Kit(spec.ID) == nil
	claim := func(kind sdk.Kind, name, content string) {
		address, space := string(kind)+"."+name, string(kind)
		if kind == sdk.KindCommand {
			space = string(sdk.KindSkill)
		}
		if !(&bundle.Member{Spec: *spec}).Chosen(address) {
			return
		}
		if renamed := spec.Rename[address]; renamed != "" {
			name = renamed
		} else if other, taken := d.claimed[space+"."+name]; fresh && taken && other == content && content != "" {
			spec.Exclude = append(slices.Clone(spec.Exclude), address)
			in.notes.Add(diag.Warnf("another plugin has the same item, so it is excluded in %s", workspace.ConfigFile).In(k.ID + "/" + address))
		} else if fresh && taken {
			name = manifest.Slug(k.ID + "-" + name)
			spec.Rename[address] = name
			in.notes.Add(diag.Warnf("another plugin has this name, so a rename in %s puts the plugin's before it", workspace.ConfigFile).In(k.ID + "/" + address))
		}
		if _, taken := d.claimed[space+"."+name]; !taken {
			d.claimed[space+"."+name] = content
		}
	}
	for _, item := range k.Items {
		var sum string
		if f := k.Files.File(item.Path); f != nil {
			sum, _ = f.Sum()
		} else {
			sum, _ = k.Files.Sub(item.Path).Sum()
		}
		if slices.Contains([]sdk.Kind{sdk.KindSkill, sdk.KindCommand, sdk.KindAgent, sdk.KindRule}, item.Kind) {
			claim(item.Kind, item.Name, sum)
		}
	}
	for _, server := range k.Servers {
		claim(sdk.KindServer, server.Name, "")
	}
}
