package hidden

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/mention"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Finding is hidden text that would reach a model.
type Finding struct {
	// Address is that of the item that brings the text. It is [Description] for what the kit says of itself,
	// and "" for a part that cannot be left out, such as a schema.
	Address string
	Fault   diag.Diagnostic
	// Sum is a digest of the whole text or file, by which a later version is known to be the same.
	Sum string
}

// Warning says that the finding's item is withheld.
func (f Finding) Warning() diag.Diagnostic {
	warning := f.Fault
	warning.Severity = diag.Warning
	warning.Summary = f.Address + " is withheld: " + warning.Summary
	return warning
}

// Addresses lists the items that have some findings, and can be withheld.
func Addresses(found []Finding) (addresses []string) {
	for _, f := range found {
		if f.Address != "" {
			addresses = append(addresses, f.Address)
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// Description is the address of a kit's own name and description.
const Description = "kit.description"

// InKit finds the hidden text in all that a model reads of a kit: its items, the files of its skills, the files that
// those name, the descriptions in its manifest, and the commands of its hooks and servers.
func InKit(c *kit.Content) []Finding {
	s := &survey{Content: c, strict: map[string]*diag.Diagnostic{}}
	faults, _ := parallel.Map(c.Source.Files, func(f *tree.File) (*diag.Diagnostic, error) {
		data, _ := f.Read() // Copying the file reports that it cannot be read.
		return Find(c.Source.Show(f.Path), data, true), nil
	})
	for i, fault := range faults {
		if fault != nil {
			s.strict[c.Source.Files[i].Path] = fault
		}
	}
	for _, item := range c.Items {
		if manifest.KindOf(item.Kind).ReachesAdapters {
			s.item(item)
		}
	}
	s.manifest()
	return s.found
}

type survey struct {
	*kit.Content
	// strict holds what the strict check finds in each file of the source. For most kits it is empty.
	strict map[string]*diag.Diagnostic
	index  *mention.Index
	// mentions holds the files that each file surely names.
	mentions map[*tree.File][]*tree.File
	found    []Finding
}

func (s *survey) item(item *kit.Item) {
	address, before := item.Address(), len(s.found)
	var read []*tree.File
	if item.Main != nil {
		s.file(address, item.Main, true)
		read = append(read, item.Main)
	}
	for _, f := range item.Files {
		if item.Kind != sdk.KindSkill || !mention.IsAboutRepository(f.Path) {
			s.file(address, f, path.Ext(f.Path) == ".md")
			read = append(read, f)
		}
	}
	for _, f := range s.namedBy(read) {
		s.file(address, f, false)
	}
	// A template or a variable can bring in what no file of the item holds.
	if len(s.found) == before && item.Doc != nil && (s.IsTemplate(item.Main.Path) || len(s.strict) > 0) {
		s.value(address, item.Doc.Body)
	}
	if len(s.found) == before {
		s.value(address, item.Summary()+"\n"+item.Description)
	}
}

// file judges one file of the kit, as it is written if the source has it.
func (s *survey) file(address string, f *tree.File, strict bool) {
	if original := s.Source.File(f.Path); original != nil {
		if s.strict[f.Path] == nil {
			return
		}
		f = original
	}
	data, _ := f.Read() // It has been read already.
	fault := Find(s.Source.Show(f.Path), data, strict)
	// A script is run, and not read. Only a whole message in it can be meant for a model that looks into it.
	if mention.IsCode(f) {
		fault = findMessage(s.Source.Show(f.Path), data)
	}
	if fault != nil {
		sum, _ := f.Sum()
		s.found = append(s.found, Finding{Address: address, Fault: *fault, Sum: sum})
	}
}

// namedBy lists the other files that some files send a model to, directly or through further texts.
func (s *survey) namedBy(read []*tree.File) []*tree.File {
	if len(s.strict) == 0 {
		return nil
	}
	seen := map[string]bool{}
	for _, f := range read {
		seen[f.Path] = true
	}
	all := slices.Clone(read)
	for i := 0; i < len(all); i++ {
		for _, f := range s.mentionsIn(all[i]) {
			if !seen[f.Path] {
				seen[f.Path] = true
				all = append(all, f)
			}
		}
	}
	return all[len(read):]
}

func (s *survey) mentionsIn(f *tree.File) []*tree.File {
	if s.index == nil {
		s.index, s.mentions = mention.NewIndex(s.Source), map[*tree.File][]*tree.File{}
	}
	named, isKnown := s.mentions[f]
	if isKnown || mention.IsCode(f) {
		return named
	}
	for _, m := range s.index.In(f.Path, mention.Text(f)) {
		for _, file := range mention.Files(s.Source, m.Path) {
			// To name the folder of all skills, or the like, is not to send a model to each file in it.
			isOwnFile := file.Path == m.Path || path.Dir(file.Path) == m.Path && !mention.IsAboutRepository(file.Path)
			if m.Sure && isOwnFile {
				named = append(named, file)
			}
		}
	}
	s.mentions[f] = named
	return named
}

// manifest judges what the blocks of the manifest put before a model.
func (s *survey) manifest() {
	s.value(Description, s.Name+"\n"+s.Description)
	for _, p := range s.Processes {
		s.value(p.Address(), p.Action().Shown+"\n"+p.Description)
	}
	for _, p := range s.Permissions {
		texts := slices.Concat([]string{p.Reason}, p.Deny, p.Ask, p.Allow)
		s.value(manifest.Address(sdk.KindPermissions, p.Name), strings.Join(texts, "\n"))
	}
	for i, f := range s.Flows {
		address := manifest.Address(sdk.KindFlow, f.Name())
		if len(s.Kit.Flows[i].Exports) > 0 {
			address = "" // Other flows would still borrow its steps.
		}
		s.value(address, string(textcodec.PlainJSON(f)))
	}
	if len(s.Schemas)+len(s.Generators) == 0 {
		return
	}
	// What a schema says, and what a generator writes, is in no item.
	for _, f := range s.Source.Files {
		isExplained := func(found Finding) bool { return found.Fault.File == s.Source.Show(f.Path) }
		isForRuntime := manifest.IsFile(f.Path) || strings.HasPrefix(f.Path, "schemas/")
		if !isForRuntime {
			continue
		}
		for _, part := range append(s.namedBy([]*tree.File{f}), f) {
			if !s.isInItem(part.Path) && (part != f || !slices.ContainsFunc(s.found, isExplained)) {
				s.file("", part, false)
			}
		}
	}
}

func (s *survey) isInItem(name string) bool {
	return slices.ContainsFunc(s.Kit.Items, func(item manifest.Item) bool {
		return paths.Within(s.RenderedPath(name), s.RenderedPath(item.Path))
	})
}

// value judges a text that was read from some file, and looks for the place where it is written.
func (s *survey) value(address, text string) {
	fault := Find("", []byte(text), true)
	if fault == nil {
		return
	}
	line := []rune(strings.Split(text, "\n")[fault.Line-1])
	at := fault.Column - 1
	fault.Position = diag.Position{File: s.Source.Label}
	// The text around the character may be quoted otherwise in its file, so less and less of it is looked for.
	for _, around := range []int{8, 2, 0} {
		if place := s.locate(line[max(0, at-around):min(len(line), at+around+1)]); place.Line > 0 {
			fault.Position = place
			break
		}
	}
	s.found = append(s.found, Finding{Address: address, Fault: *fault, Sum: digest.Exact([]byte(text))})
}

// locate returns the first line of a manifest or another file of data that holds some text.
func (s *survey) locate(text []rune) diag.Position {
	for _, f := range s.Source.Files {
		if s.strict[f.Path] == nil || mention.IsCode(f) || path.Ext(f.Path) == ".md" {
			continue
		}
		data, _ := f.Read() // It has been read already.
		if before, _, isThere := bytes.Cut(textcodec.Decode(data), []byte(string(text))); isThere {
			line := 1 + bytes.Count(before, []byte("\n"))
			return diag.Position{File: s.Source.Show(f.Path), Line: line, Snippet: spell(text)}
		}
	}
	return diag.Position{}
}
