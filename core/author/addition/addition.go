// Package addition makes the changes to a kit's files that add one item to it. It writes nothing.
package addition

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Addition is one item, server or list of permission rules.
type Addition interface {
	// Item is what gets a name of its own. Its kind is "" if nothing does.
	Item() sdk.Item
	// Changes returns the new files of a kit that has these, the main one first.
	Changes(files *tree.Tree) ([]*tree.File, error)
}

// Manifest returns the manifest of a kit that takes whatever is put into its folders.
func Manifest(id, description string) *tree.File {
	const form = "kit %s {\n  name        = %s\n  description = %s\n  discover    = true\n}\n"
	text := fmt.Sprintf(form, hcldoc.Quote(id), hcldoc.Quote(id), hcldoc.Quote(description))
	return tree.NewFile(manifest.FileName, []byte(text), false)
}

// Text is a skill, a command, an agent or a rule.
type Text struct {
	Kind              sdk.Kind
	Name              string
	Description, Body string
	// Paths are the globs of a rule for some files.
	Paths []string
	// From, if set, has the item's own file. For a skill it has the folder.
	From *tree.Tree
}

// Read returns a file or a folder that the user has named, for [Text.From]. A folder's private files are left out.
func Read(w *workspace.Workspace, typed string) (*tree.Tree, error) {
	name := w.Machine.Abs(typed)
	info, err := os.Stat(name)
	if err != nil {
		return nil, diag.Errorf("cannot read this: %v", errors.Unwrap(err)).In(typed).
			WithFix("Name a file that exists.")
	}
	if info.IsDir() {
		files, faults := installed.ScanSource(w, name, typed)
		return files, faults.Err()
	}
	if err := limit.File.Check(typed, info.Size()); err != nil {
		return nil, err
	}
	if w.IsCommitted() {
		ignored, err := w.Machine.GitFolder(filepath.Dir(name)).Ignores(info.Name())
		if err != nil {
			return nil, err
		}
		if ignored[info.Name()] {
			return nil, diag.Errorf("git ignores this file, and a copy of it would be committed").In(typed).
				WithFix("For you alone, add it with --personal. To share it, copy it to where git does not ignore it.")
		}
	}
	data, err := os.ReadFile(name)
	return tree.New(filepath.Dir(typed), tree.NewFile(info.Name(), data, false)), err
}

// Item implements [Addition].
func (t Text) Item() sdk.Item { return sdk.Item{Kind: t.Kind, Name: t.Name} }

// Changes implements [Addition].
func (t Text) Changes(files *tree.Tree) ([]*tree.File, error) {
	place := manifest.DefaultPath(t.Kind, t.Name)
	if files.File(place) != nil || len(files.Under(place)) > 0 {
		return nil, diag.Errorf("there is a %s %q already", t.Kind, t.Name).In(files.Show(place)).
			WithFix("Edit that, or choose another name.")
	}
	main, others, err := t.files()
	if err != nil {
		return nil, err
	}
	text, err := t.withSettings(main)
	if err != nil {
		return nil, err
	}
	if t.Kind != sdk.KindSkill {
		return []*tree.File{tree.NewFile(place, text, false)}, nil
	}
	added := []*tree.File{tree.NewFile(path.Join(place, manifest.SkillFile), text, false)}
	for _, f := range others {
		data, err := f.Read()
		if err != nil {
			return nil, err
		}
		added = append(added, tree.NewFile(path.Join(place, f.Path), data, f.Executable))
	}
	return added, nil
}

// files returns the item's Markdown, and a skill's other files.
func (t Text) files() (main *tree.File, others []*tree.File, err error) {
	switch {
	case t.From == nil:
		body := cmp.Or(strings.TrimSpace(t.Body), fmt.Sprintf("Replace this with what the %s is to say.", t.Kind))
		// A first line of dashes would otherwise be read as the start of settings.
		if strings.HasPrefix(body, "---") {
			body = "\n" + body
		}
		return tree.NewFile(t.Name, []byte(body+"\n"), false), nil, nil
	case t.Kind == sdk.KindSkill && t.From.File(manifest.SkillFile) != nil:
		main = t.From.File(manifest.SkillFile)
		return main, t.From.Without(func(f *tree.File) bool { return f == main }).Files, nil
	case len(t.From.Files) == 1:
		return t.From.Files[0], nil, nil
	}
	return nil, nil, diag.Errorf("this is no %s", t.Kind).In(t.From.Label).
		WithFix("Name a Markdown file, or for a skill a folder with a %s.", manifest.SkillFile)
}

// withSettings returns the item's Markdown with the settings that were asked for, and those that it must have.
func (t Text) withSettings(main *tree.File) ([]byte, error) {
	original, err := main.Read()
	if err != nil {
		return nil, err
	}
	doc, err := content.Parse(path.Join(cmp.Or(t.From, &tree.Tree{}).Label, main.Path), original)
	if err != nil {
		return nil, err
	}
	if t.Kind == sdk.KindSkill {
		doc.Set("name", t.Name)
	}
	needsDescription := (t.Kind == sdk.KindSkill || t.Kind == sdk.KindAgent) && doc.String("description") == ""
	if t.Description != "" || needsDescription {
		doc.Set("description", cmp.Or(t.Description, fmt.Sprintf("Use when asked for the %s %s.", t.Name, t.Kind)))
	}
	if t.Paths != nil {
		doc.SetList("paths", t.Paths)
	}
	return doc.Patch(original)
}
