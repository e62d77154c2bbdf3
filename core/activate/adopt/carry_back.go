package adopt

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/kit"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/formatter"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/patch"
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/internal/textfile"
	"github.com/kit/kit/core/internal/textmerge"
	"github.com/kit/kit/core/internal/tree"
)

// Output is a translation of its source. An edit of it is carried back by a merge of three texts:
// the output as kit wrote it, the output as it was edited, and the source.

// carryBack changes the source of one edited file or part.
func (a *Adoption) carryBack(edit plan.HandEdit) error {
	switch {
	case edit.Wanted == nil:
		return a.refuse(edit, "its item is no longer active").
			WithFix("Move the text to where you want it, or run `kit activate --force` to remove it after a backup.")
	case edit.Part != nil && edit.Format != splice.Text:
		return a.refuse(edit, "it is made of settings, not of a text")
	}
	written, err := a.written(edit)
	if err != nil {
		return err
	}
	found, err := edit.Found.Read()
	if err != nil {
		return err
	}
	_, wasNotText := textfile.Decode(edit.Path, written)
	if _, err := textfile.Decode(a.in.Current.Show(edit.Path), found); err != nil && wasNotText == nil {
		return err
	}
	a.Adopted[edit.Key()] = digest.Of(found)
	a.expected = append(a.expected, expectation{edit, asText(written), asText(found)})
	if edit.Part != nil {
		return a.carryBackBlock(edit, asText(written), asText(found))
	}
	if len(edit.Items) != 1 {
		return a.refuse(edit, "it is not made of one text")
	}
	m, item, err := a.itemOf(edit, edit.Items[0])
	if err != nil {
		return err
	}
	source := sourceOf(m, item, edit.Wanted)
	if source == nil {
		return a.refuse(edit, "it is not made of a file of its kit")
	}
	if wasNotText != nil {
		return a.change(m, source.WithContent(found), edit.Path)
	}
	return a.merge(edit, m, source, asText(written), asText(found))
}

// asText is a file's text as it is compared.
func asText(data []byte) string {
	text, _ := textfile.Decode("", data) // A file that is no text is taken whole, and has no lines to compare.
	return string(text)
}

// written returns the output as kit wrote it. If its source has changed since, only git may still have that.
func (a *Adoption) written(edit plan.HandEdit) ([]byte, error) {
	wanted, err := edit.Wanted.Read()
	if err != nil || slices.Contains(edit.Written, digest.Of(wanted)) {
		return wanted, err
	}
	for _, revision := range []string{"", "HEAD"} {
		// Git fails where it does not have the file, and any text that it gives is checked by its digest.
		text, _ := git.Run(context.Background(), a.in.Current.Top, "", "cat-file", "blob", revision+":./"+edit.Path)
		data := []byte(text)
		if edit.Part != nil {
			doc, err := splice.Open(edit.Format, edit.Path, data, nil)
			if err != nil {
				continue
			}
			data, _, _ = doc.Get(edit.Part.Address())
		}
		if slices.Contains(edit.Written, digest.Of(data)) {
			return data, nil
		}
	}
	return nil, a.refuse(edit, "its source has changed too, and git does not have the version that was edited")
}

// itemOf finds the item with an id among the kits that this workspace may change.
func (a *Adoption) itemOf(edit plan.HandEdit, id string) (*bundle.Member, *kit.Item, error) {
	m, item := a.in.Bundle.Item(id)
	switch {
	case strings.HasPrefix(id, "./"):
		return nil, nil, a.refuse(edit, "it only passes on the project's own instructions")
	case item == nil:
		return nil, nil, a.refuse(edit, "it is made of settings, not of a text")
	case a.in.Bundle.IsBeneath(m.ID):
		return nil, nil, a.refuse(edit, "it is your own copy of one of the project's items")
	}
	return m, item, nil
}

// sourceOf returns the kit's file that an output of an item is made of, or nil.
func sourceOf(m *bundle.Member, item *kit.Item, output *tree.File) *tree.File {
	if slices.Contains(item.Files, output) {
		return m.Source.File(m.UnrenderedPath(output.Path))
	}
	if item.Main == nil {
		return nil
	}
	return m.Source.File(m.OriginalOf(item))
}

// merge makes the change from written to found in a file of a kit.
func (a *Adoption) merge(edit plan.HandEdit, m *bundle.Member, source *tree.File, written, found string) error {
	old, err := source.Read()
	if err != nil {
		return err
	}
	merged, conflict := textmerge.Words(written, found, asText(old))
	// The rest of an edit may follow from a part of it, as a description does from a first line. Check sees to that.
	if conflict != nil {
		if part := fittingPart(written, found, asText(old)); part != written {
			merged, conflict = textmerge.Words(written, part, asText(old))
		}
	}
	if conflict != nil {
		misfit := patch.Misfit{Lines: conflict}
		return a.refuse(edit, "it changes text that its source does not have in that form").
			WithDetail("%s", misfit.Sides("Your edit has", "The source has"))
	}
	return a.change(m, source.WithContent(textfile.SaveLike(old, merged)), edit.Path)
}

// fittingPart returns written with those of the changes in found that can be made in the source.
func fittingPart(written, found, source string) string {
	lines := textmerge.Split(written)
	with := func(changes ...textmerge.Change) string { return textmerge.Apply(lines, 0, len(lines), changes) }
	return with(slices.DeleteFunc(textmerge.Diff(lines, textmerge.Split(found)), func(change textmerge.Change) bool {
		_, conflict := textmerge.Words(written, with(change), source)
		return conflict != nil
	})...)
}

// carryBackBlock gives each change in a block to the rule in whose lines it is.
func (a *Adoption) carryBackBlock(edit plan.HandEdit, written, found string) error {
	lines := textmerge.Split(formatter.Unfence(written))
	sections, err := a.sections(edit, lines)
	if err != nil {
		return err
	}
	for _, change := range textmerge.Diff(lines, textmerge.Split(formatter.Unfence(found))) {
		at := slices.IndexFunc(sections, func(s *section) bool { return s.takes(change) })
		if at < 0 {
			return a.refuse(edit, "one change in it does not lie within the text of one rule")
		}
		sections[at].changes = append(sections[at].changes, change)
	}
	for _, s := range sections {
		if s.changes == nil {
			continue
		}
		text := func(changes []textmerge.Change) string {
			return strings.Trim(textmerge.Apply(lines, s.start, s.end, changes), "\n") + "\n"
		}
		if err := a.merge(edit, s.kit, s.source, text(nil), text(s.changes)); err != nil {
			return err
		}
	}
	return nil
}

// section is the lines of a block that one rule fills.
type section struct {
	kit        *bundle.Member
	source     *tree.File
	start, end int
	isLast     bool
	changes    []textmerge.Change
}

// takes reports whether a change belongs to the section. New lines that touch the next rule are that rule's.
func (s *section) takes(change textmerge.Change) bool {
	if change.Start == s.end && !s.isLast {
		return change.End == s.end && strings.TrimSpace(change.New[len(change.New)-1]) == ""
	}
	return s.start <= change.Start && change.End <= s.end
}

// sections finds each rule of a block by its first line, or by the pointer to its file. They are in the order of ids.
func (a *Adoption) sections(edit plan.HandEdit, lines []string) (sections []*section, err error) {
	next := 0
	for _, id := range edit.Items {
		m, item, err := a.itemOf(edit, id)
		if err != nil {
			return nil, err
		}
		source := sourceOf(m, item, nil)
		if source == nil {
			continue
		}
		body := textmerge.Split(strings.TrimSpace(item.Doc.Body) + "\n")
		length, at := len(body), slices.Index(lines[next:], body[0])
		if len(item.Globs()) > 0 || at < 0 {
			length, at = 1, slices.IndexFunc(lines[next:], func(line string) bool {
				return strings.Contains(line, path.Join(m.Root, item.Main.Path))
			})
		}
		if at < 0 && len(sections) > 0 {
			continue
		}
		s := &section{kit: m, source: source, end: len(lines), isLast: true}
		if len(sections) > 0 {
			s.start = next + at
			sections[len(sections)-1].end, sections[len(sections)-1].isLast = s.start, false
		}
		sections, next = append(sections, s), min(next+max(at, 0)+length, len(lines))
	}
	return sections, nil
}

// refuse is the error for an edit that cannot be kept. It names the file in which to make the edit.
func (a *Adoption) refuse(edit plan.HandEdit, why string) diag.Diagnostic {
	fault := diag.Errorf("the edit of %s cannot be kept: %s", edit.Name(), why).In(a.in.Current.Show(edit.Path))
	const rest = "`kit activate --force` replaces this edit after a backup, and `kit adopt PATH` keeps others."
	if len(edit.Items) == 0 {
		return fault.WithFix("Put your own lines outside kit's block. " + rest)
	}
	if len(edit.Items) > 1 {
		return fault.WithFix("Make it in the item's own file, which `kit explain %s` names. %s", fault.File, rest)
	}
	source, m := a.in.Bundle.Source(edit.Items[0]), a.in.Bundle.InAnyLayer(path.Dir(edit.Items[0]))
	switch {
	case source == "":
		return fault.WithFix(rest)
	case m != nil && !m.Spec.Link:
		return fault.WithFix("Make it in %s, and run `kit adopt %s`. %s", source, m.Root, rest)
	}
	return fault.WithFix("Make it in %s. %s", source, rest)
}
