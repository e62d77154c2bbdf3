package sdk

import "strings"

// Result is all that an adapter asks for. Paths have forward slashes, and are
// relative to the workspace or, in user scope, begin with the name of a [Root].
// Items holds the [Item.ID] of each item that an output comes from.
type Result struct {
	Files   []File
	Copies  []Copy
	Blocks  []Block
	Entries []Entry
	Losses  []Loss
	// Shared lists the items that reach the client through another active adapter's output.
	Shared []string
}

// File is a file that kit owns whole.
type File struct {
	Path       string
	Data       []byte
	Executable bool
	Items      []string
}

// Copy places a file or folder of a kit at Path.
type Copy struct {
	Path   string
	Source Ref
	Items  []string
	// Replace holds pairs of an old and a new text, as for [strings.NewReplacer], for a copied skill's SKILL.md.
	Replace []string
	// Notes is added at the end of a copied skill's SKILL.md, after an empty line.
	Notes string
}

// Edit returns the SKILL.md of a copied skill with the changes that the copy asks for.
func (c Copy) Edit(text string) string {
	if len(c.Replace) > 0 {
		text = strings.NewReplacer(c.Replace...).Replace(text)
	}
	if c.Notes != "" {
		text = strings.TrimRight(text, "\n") + "\n\n" + c.Notes
	}
	return text
}

// Block is marked text in a file that the user writes to as well. A file has
// one block for each Name, which is a kit's id so that branches merge.
type Block struct {
	Path  string
	Name  string
	Text  string
	Items []string
	// Local means that the block is for this clone alone. See [Output.LocalBlock].
	Local bool
	// Lines means that the file has "#" for comments, as an ignore file does, and is not Markdown.
	Lines bool
}

// Format is the syntax of a shared configuration file.
type Format string

// The formats. JSON may have comments.
const (
	JSON Format = "json"
	TOML Format = "toml"
	YAML Format = "yaml"
)

// Entry is one value in a configuration file that the user writes to as well.
type Entry struct {
	Path   string
	Format Format
	// Key leads from the top of the file to the value.
	Key []string
	// Value is JSON for every format. The order of its keys is kept.
	Value []byte
	// Element, if set, makes Value an element of the list at Key: the one
	// that is or contains the string Element, such as a hook's command.
	Element string
	// ElementKey, if set, narrows Element to one field: the element is the object
	// whose field of this name is the string Element, such as a server's name.
	ElementKey string
	// Default means that a different value of the user's wins, where it would otherwise conflict.
	Default bool
	// Header marks what the file needs to be valid, such as a version. In a
	// file that kit created, it stays for as long as the user has entries there.
	Header bool
	Items  []string
}

// Loss is something in an item that the client cannot express. Losses with the
// same What and Why are reported together, so neither should name the item.
type Loss struct {
	Item string
	What string
	Why  string
}

// WholeItem is the [Loss.What] of an item that the client does not get at all.
const WholeItem = "the whole item"
