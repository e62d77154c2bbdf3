package packaging

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
)

// item is a skill, command, agent or rule on its way to kit's spelling.
type item struct {
	kind sdk.Kind
	// file is the original's path, and written the name that the item has in its own tool.
	file, written string
	// aliases holds further names by which an agent's own tool may know it.
	aliases []string
	// context marks an extension's context file, which may import others.
	context bool
	// given holds keys and values that a manifest gives the item.
	given [][2]string
	// home is the place in a project that the item lies in, or nil in published content.
	home *place

	name string
	doc  *content.Document
	// converted is the item's new text, or nil if the original will do.
	converted []byte
	// changed means that the body is no longer the original's.
	changed bool
	// twins are the same item in other clients' folders.
	twins []*item
	// leftOut holds those of the notes that name something which the item no longer has.
	notes, leftOut diag.List
}

// skipf notes something of the original that the item does not have.
func (it *item) skipf(format string, args ...any) {
	it.notef(format, args...)
	it.leftOut.Add(it.notes[len(it.notes)-1])
}

func (it *item) notef(format string, args ...any) {
	it.notes.Add(diag.Warnf(format, args...).In(it.doc.File))
}

func (it *item) setBody(body string) {
	it.changed = it.changed || body != it.doc.Body
	it.doc.Body = body
}

// isFolder is false for a skill that was made of a rule.
func (it *item) isFolder() bool { return it.kind == sdk.KindSkill && isSkillFile(it.file) }

// place is the item's path in the overlay. An item stays where it was, so that its links still lead somewhere.
func (it *item) place() string {
	switch {
	case it.isFolder():
		return path.Dir(it.file)
	case it.kind == sdk.KindSkill:
		return it.file + ".skill"
	}
	return it.file
}

// at returns the converted text as the file of an item that lies at place.
func (it *item) at(place string, original *tree.File) *tree.File {
	if manifest.KindOf(it.kind).Form == manifest.SkillFolder {
		place = path.Join(place, skillFile)
	}
	if it.converted == nil {
		return original.At(place)
	}
	return tree.NewFile(place, it.converted, original.Executable)
}

func (r *reader) readItems() error {
	seen := map[string]bool{}
	r.items = slices.DeleteFunc(r.items, func(it *item) bool {
		repeated := seen[it.file]
		seen[it.file] = true
		return repeated
	})
	faults, _ := parallel.Map(r.items, func(it *item) (error, error) { return r.convert(it), nil })
	var usable []*item
	for i, it := range r.items {
		if faults[i] != nil {
			r.skip(fmt.Sprintf("%s %q", it.kind, it.written), it.file, faults[i])
		} else {
			usable = append(usable, it)
		}
	}
	r.items = usable
	r.settleNames()
	r.renames = r.findRenames()
	r.respell = r.respeller()
	err := parallel.Each(r.items, r.finish)
	for _, it := range r.items {
		r.notes.Add(it.notes...)
		r.leftOut.Add(it.leftOut...)
	}
	return err
}

func (r *reader) convert(it *item) error {
	if err := r.parse(it); err != nil {
		return err
	}
	for _, pair := range it.given {
		if key, value := pair[0], pair[1]; value != "" {
			it.doc.Set(key, value)
		}
	}
	if err := convertGeneratorKeys(it); err != nil {
		return err
	}
	if f := it.doc.Field("allowed_tools"); f != nil && !it.doc.Has("allowed-tools") {
		it.doc.SetList("allowed-tools", toolList(it.doc, f.Key))
		it.doc.Delete("allowed_tools")
	}
	if it.kind != sdk.KindSkill {
		if err := it.checkLists(); err != nil {
			return err
		}
	}
	if err := r.convertKind(it); err != nil {
		return err
	}
	r.markWrittenFor(it)
	return nil
}

// markWrittenFor names the client that gets the keys which kit does not model, unless that is the usual one.
func (r *reader) markWrittenFor(it *item) {
	client, kind := cmp.Or(r.writtenFor(it), r.client), manifest.KindOf(it.kind)
	isOwn := func(f content.Field) bool {
		return !kind.Models(f.Key) && !Describes(f.Key) && clients.Named(f.Key) == nil && it.doc.Has(f.Key)
	}
	if client != nil && client.Name != clients.Reference().Name && slices.ContainsFunc(it.doc.Fields, isOwn) {
		it.doc.Set(manifest.WrittenFor, client.Name)
	}
}

func (r *reader) convertKind(it *item) error {
	// Only a skill's hooks are shown to the user and passed on. To the reference client the two kinds are one.
	if it.kind == sdk.KindCommand && it.doc.Has("hooks") && it.doc.Field("hooks").IsMap() {
		it.kind = sdk.KindSkill
		it.notef("this command has hooks, so it is installed as a skill")
	}
	switch it.kind {
	case sdk.KindCommand:
		return r.convertCommand(it)
	case sdk.KindAgent:
		return r.convertAgent(it)
	case sdk.KindRule:
		return r.convertRule(it)
	default:
		if it.place() == "." {
			it.written = cmp.Or(manifest.Slug(it.doc.String("name")), r.id)
		}
		r.keepManual(it)
		it.defuseShell()
		return it.describe()
	}
}

// describe gives an item the description without which clients skip it.
func (it *item) describe() error {
	const longest = 1024
	description := it.doc.String("description")
	if description == "" {
		description = it.doc.FirstLine()
		if description == "" {
			return diag.Errorf("it has no description and no text")
		}
		it.doc.Set("description", description)
		it.notef("it has no description, so its first line serves as one")
	}
	if it.kind == sdk.KindSkill && utf8.RuneCountInString(description) > longest {
		it.doc.Set("description", string([]rune(description)[:longest-1])+"…")
		it.notef("the description is cut to %d characters, since clients skip a skill with more", longest)
	}
	return nil
}

// settleNames gives each item a free name. Skills come first, since they keep a name that a command has too.
func (r *reader) settleNames() {
	kinds := manifest.Kinds()
	rank := func(it *item) int {
		if it.kind == sdk.KindSkill && !it.isFolder() {
			return len(kinds) // A skill that was made of a rule comes last.
		}
		return slices.IndexFunc(kinds, func(kind manifest.Kind) bool { return kind.Name == it.kind })
	}
	slices.SortStableFunc(r.items, func(a, b *item) int { return rank(a) - rank(b) })
	if !r.project {
		r.putExactNamesFirst()
	}
	firstByAddress := map[string]*item{}
	var named []*item
	for _, it := range r.items {
		wanted := nameFor(it)
		address := manifest.Address(it.kind, wanted)
		if first := r.sameRuleAmong(named, it); first != nil {
			first.twins = append(first.twins, it)
			continue
		}
		if first := firstByAddress[address]; first == nil {
			firstByAddress[address] = it
		} else if r.inPlace {
			r.joinNamesake(first, it)
			continue
		} else if r.project && (isGeneratedFrom(first, it) || r.areTwins(first, it)) {
			first.twins = append(first.twins, it)
			continue
		}
		it.name = r.claim(it.kind, wanted)
		if first := firstByAddress[address]; r.project && first != it {
			it.notef("%s %q is installed as %q, since it differs from %s", it.kind, wanted, it.name, first.file)
		} else if it.name != wanted {
			it.notef("%s %q is installed as %q, since the name is taken", it.kind, wanted, it.name)
		} else if it.name != manifest.Slug(it.written) {
			it.notef("%s %q is installed as %q, which every client accepts", it.kind, it.written, it.name)
		}
		named = append(named, it)
	}
	r.items = named
}

// putExactNamesFirst lets an item whose file has just the wanted name have it, since texts then mean that one.
func (r *reader) putExactNamesFirst() {
	first := map[string]int{}
	for i, it := range r.items {
		wanted := nameFor(it)
		address := manifest.Address(it.kind, wanted)
		isExact := func(it *item) bool { return path.Base(it.file) == wanted+".md" }
		if at, isWanted := first[address]; !isWanted {
			first[address] = i
		} else if isExact(it) && !isExact(r.items[at]) {
			r.items[at], r.items[i] = it, r.items[at]
		}
	}
}

// claim returns a free name: the wanted one, or else that with its kind and a number after it.
func (r *reader) claim(kind sdk.Kind, wanted string) string {
	key := manifest.KindOf(kind).NameKey
	name := wanted
	for n := 1; r.taken[key(name)] || manifest.CheckName("", name, diag.Position{}) != nil; n++ {
		ending := "-" + string(kind)
		if n > 1 || kind == sdk.KindHook {
			ending = fmt.Sprintf("-%d", max(n, 2))
		}
		name = manifest.Slug(wanted[:min(len(wanted), manifest.MaxName-len(ending))] + ending)
	}
	r.taken[key(name)] = true
	return name
}

// finish puts the final names and kit's own variables into an item's text.
func (r *reader) finish(it *item) (err error) {
	doc := it.doc
	if written := doc.String("name"); it.kind == sdk.KindSkill && written != it.name {
		if written != "" || !r.copying { // kit gives a skill without a name that of its folder.
			doc.Set("name", it.name)
		}
		if written != "" && written != manifest.Slug(it.written) {
			it.notef("the skill is called after its folder, and not by the name in its frontmatter")
		}
	}
	if it.kind == sdk.KindCommand && strings.Contains(it.written, "/") {
		it.notef("a command in a subfolder is called with a hyphen, as /git-sum for /git:sum")
	}
	body := doc.Body
	doc.Respell(r.respell)
	r.renames.InKeys(doc)
	for key, option := range r.options {
		if option.Sensitive && strings.Contains(doc.Body, OptionReference(key)) {
			it.skipf("the option %s is a secret, so its value is not put into this text", key)
		}
	}
	if r.copying {
		it.converted, err = r.textToCopy(it)
	} else if it.changed || doc.Loose || doc.Body != body {
		it.converted, err = doc.Bytes()
	}
	return err
}

// OriginalOf returns the file of a source that a converted skill's SKILL.md was made of, or "".
func OriginalOf(source *tree.Tree, converted string) string {
	folder := path.Dir(converted)
	if file, wasFile := strings.CutSuffix(folder, ".skill"); wasFile && source.File(file) != nil {
		return file
	}
	for _, f := range source.Under(folder) {
		if path.Dir(f.Path) == folder && isSkillFile(f.Path) {
			return f.Path
		}
	}
	return ""
}
