package catalog

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/plugins/sdk"
)

// reader lists one catalog. It reads each kit as an install would, so that the names are those which an install takes.
type reader struct {
	ctx     context.Context
	sources *source.Sources
	index   *Index
}

// read fills in the entries of an index that says where its catalog is.
func read(ctx context.Context, sources *source.Sources, index *Index) error {
	r := &reader{ctx: ctx, sources: sources, index: index}
	if err := cmp.Or(r.folder(""), ctx.Err()); err != nil {
		return err
	}
	if len(index.Entries) == 0 {
		return diag.Errorf("%s holds no kit, plugin, skill, command, agent or rule", index.Source).
			WithFix("Name a marketplace, or a repository or folder of skills or kits.")
	}
	giveKeys(index.Entries)
	return nil
}

// open lists a folder of the catalog, or a plugin of the marketplace there.
func (r *reader) open(dir, plugin string) (*source.Opened, error) {
	request := source.Request{Source: r.sources.Below(r.index.Source, dir), Plugin: plugin}
	return r.sources.Browse(request, new(r.index.Origin()))
}

// folder adds what the catalog's top offers, or a folder that is a marketplace or a packed kit.
func (r *reader) folder(dir string) error {
	whole, err := r.open(dir, "")
	if err != nil {
		return err
	}
	switch {
	case whole.Market != nil:
		r.marketplace(dir, whole)
	case packaging.HasManifest(whole.Files):
		r.addKit(Entry{Kind: KindKit, Name: whole.Files.Name, Dir: dir}, whole.Files)
	default:
		r.collection(whole.Files)
	}
	return nil
}

// collection adds the kits in the folders of a catalog that has no manifest, and the items that lie in none of them.
func (r *reader) collection(files *tree.Tree) {
	folders := packaging.KitFolders(files)
	for _, dir := range folders {
		part, entry := source.Part(files, dir), Entry{Kind: KindKit, Name: path.Base(dir), Dir: dir}
		if market, err := packaging.ReadMarketplace(part); market == nil && err == nil {
			r.addKit(entry, part)
		} else if err := r.folder(dir); err != nil {
			r.addFaulty(entry, err)
		}
	}
	content, faults := kit.Validate(files)
	if content == nil {
		return
	}
	inKit := map[string]bool{}
	for _, item := range content.Items {
		inKit[item.Address()] = slices.ContainsFunc(folders, func(dir string) bool {
			return paths.Within(item.Path, dir)
		})
	}
	entries := entriesOf(Entry{Kind: KindKit}, content, faults)
	items := slices.DeleteFunc(entries[1:], func(e Entry) bool { return inKit[e.Item()] })
	// The collection as a whole is offered only where it holds no other kit, and is more than its one item.
	if folders == nil && len(items) > 1 {
		r.index.Entries = append(r.index.Entries, entries[0])
	}
	r.index.Entries = append(r.index.Entries, items...)
}

// marketplace adds each plugin, and the items of those that lie in the marketplace itself. No other is fetched.
func (r *reader) marketplace(dir string, whole *source.Opened) {
	first := len(r.index.Entries)
	for i := range whole.Market.Plugins {
		plugin := &whole.Market.Plugins[i]
		entry := Entry{
			Kind: KindPlugin, Name: packaging.ID(plugin.Name), Description: plain(plugin.Description),
			Keywords: plain(strings.Join(plugin.Keywords(), " ")), Dir: dir, Plugin: plugin.Name,
		}
		switch {
		case plugin.Name == "" || plugin.Name == source.AllPlugins || plugin.Name == source.WholeRepository:
			r.addFaulty(entry, diag.Errorf("--plugin cannot name a plugin that is called %q", plugin.Name))
		case !whole.Holds(plugin):
			r.index.Entries = append(r.index.Entries, entry)
		default:
			r.addPlugin(entry)
		}
	}
	// Some marketplaces have items at their top that no plugin lists.
	content, faults := kit.Validate(whole.Files)
	if content == nil {
		return
	}
	offered := map[string]bool{}
	for _, e := range r.index.Entries[first:] {
		offered[e.Item()] = true
	}
	for _, e := range entriesOf(Entry{Dir: dir, Plugin: source.WholeRepository}, content, faults)[1:] {
		if !offered[e.Item()] {
			r.index.Entries = append(r.index.Entries, e)
		}
	}
}

func (r *reader) addPlugin(entry Entry) {
	opened, err := r.open(entry.Dir, entry.Plugin)
	if err != nil {
		r.addFaulty(entry, err)
		return
	}
	r.addKit(entry, opened.Files)
}

func (r *reader) addKit(entry Entry, files *tree.Tree) {
	if r.ctx.Err() != nil {
		return
	}
	content, faults := kit.Validate(files)
	if content == nil {
		r.addFaulty(entry, faults)
		return
	}
	r.index.Entries = append(r.index.Entries, entriesOf(entry, content, faults)...)
}

// addFaulty adds a kit that cannot be installed, so that whoever looks for it learns why.
func (r *reader) addFaulty(entry Entry, err error) {
	entry.Name, entry.Problem = packaging.ID(entry.Name), problemOf(diag.From(err))
	r.index.Entries = append(r.index.Entries, entry)
}

func problemOf(faults diag.List) string {
	if !faults.HasErrors() {
		return ""
	}
	return plain(faults.Only(diag.Error)[0].Summary)
}

// entriesOf returns the entry of a kit, which starts from what is known of it, and then those of its items.
func entriesOf(whole Entry, content *kit.Content, faults diag.List) []Entry {
	summary := content.Summary()
	if whole.Kind != KindPlugin || whole.Name == "" {
		whole.Name = summary.ID
	}
	whole.Description, whole.Problem = cmp.Or(whole.Description, plain(summary.Description)), problemOf(faults)
	for _, variable := range summary.Variables {
		if variable.Required {
			whole.Variables = append(whole.Variables, variable.Name)
		}
	}
	entries := []Entry{whole}
	searched := []sdk.Kind{sdk.KindSkill, sdk.KindCommand, sdk.KindAgent, sdk.KindRule, sdk.KindFlow, sdk.KindServer}
	for _, item := range summary.Items {
		if slices.Contains(searched, item.Kind) && manifest.Slug(item.Name) != "" {
			e := whole
			e.Kind, e.Name, e.Kit = item.Kind, item.Name, whole.Name
			e.Description, e.Keywords = plain(item.Description), ""
			entries = append(entries, e)
		}
	}
	return entries
}

// plain makes one line of a stranger's text, without the characters that steer a terminal or that nobody sees.
func plain(text string) string {
	const longest = 1024
	visible := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			return -1
		}
		return r
	}, text)
	line := []rune(strings.Join(strings.Fields(visible), " "))
	return string(line[:min(len(line), longest)])
}

// giveKeys gives each entry the shortest spelling that no other has. A kit keeps a name that an item has too.
func giveKeys(entries []Entry) {
	users := map[string]int{}
	for i := range entries {
		entries[i].Name = cmp.Or(entries[i].Name, "unnamed")
		for _, name := range entries[i].spellings() {
			users[name]++
		}
	}
	taken := map[string]bool{}
	for i := range entries {
		e := &entries[i]
		names := e.spellings()
		wanted := names[len(names)-1]
		if at := slices.IndexFunc(names, func(name string) bool { return users[name] == 1 }); e.Kit == "" {
			wanted = e.Name
		} else if at >= 0 {
			wanted = names[at]
		}
		// Two folders may hold kits of one id. No name has a dot before a number.
		e.Key = wanted
		for n := 2; taken[e.Key]; n++ {
			e.Key = fmt.Sprintf("%s.%d", wanted, n)
		}
		taken[e.Key] = true
	}
}
