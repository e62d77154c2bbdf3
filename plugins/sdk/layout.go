package sdk

// Layout says where one client gets the kinds of item that clients read from each other's files.
// kit works it out from the profiles of all active adapters, so that each client gets each item once.
type Layout struct {
	Skills, Commands Placement
	// Rules is for the rules that are always on.
	Rules   Placement
	Servers Placement
	// Instructions has the project's own files of instructions that the client does not read by itself.
	Instructions []Sharing
	// Personal means that the output is one user's own, and lies on top of the project's.
	Personal bool
	// ServedEvents are those for which the project's output already has the client call kit.
	ServedEvents []Event
}

// Sharing says how a client gets one of the project's own files of instructions, which stays the user's.
type Sharing struct {
	// Source is that file, and Folder the one that it is for, which is "." at the root.
	Source, Folder string
	Way            Way
	// Path is the name to put into a setting, or the file to write. A rule's file goes by its name alone.
	Path string
	// Text is the source's text, and Triggers lists what some reader of a copy would act on.
	Text     string
	Triggers []string
	// Imports lists the files that the source brings in for the client that it was written for.
	Imports []string
}

// Way is a means of giving a client a file of instructions.
type Way string

// The ways. A setting or an import points at the file, and a copy is for a client that has neither.
const (
	ByList         Way = "list"
	ByFallbackList Way = "fallback_list"
	ByImportRule   Way = "import_rule"
	ByImportBlock  Way = "import_block"
	ByCopyRule     Way = "copy_rule"
	ByCopyBlock    Way = "copy_block"
	ByHook         Way = "hook"
	NoWay          Way = "none"
)

// Item stands for the source in output and in losses.
func (s Sharing) Item() Item { return Item{Kind: KindInstructions, Name: s.Source} }

// Placement is the layout of one kind of item. With no place, the client cannot get this kind.
type Placement struct {
	Places []Place
	// Twice means that no layout could keep the client from getting an item more than once.
	Twice bool
	// Misread lists the places that the client reads, and that another adapter may fill in a syntax which it lacks.
	Misread []string
	// Groups has the items that the project holds in some client's place already. They have places of their own.
	Groups []Group
}

// Group is some items of one kind that lie in the same places already, and where they must go besides.
type Group struct {
	// Name tells the group from the others of its kind. It is safe in the name of a block.
	Name string
	// Items holds their ids.
	Items []string
	// These two are as in [Placement].
	Places  []Place
	Misread []string
}

// Place is a file or a folder from which the client gets items.
type Place struct {
	Path string
	// Writes means that this adapter fills the place. Otherwise another does, and this one calls [Output.Share].
	Writes bool
	// Filled means that the place has a group's items already, so that nobody writes them there.
	Filled bool

	// AsSkills means that several clients take commands from the folder, as skills without placeholders.
	AsSkills bool
	// Triggers lists the literal text, in a command or in a rule, that some client which reads the place would act on.
	Triggers []string
	// Metadata means that each skill needs an agents/openai.yaml, for some active client.
	Metadata bool
	// HeaderKeys holds what other readers need in the header of a command, each as "key: JSON".
	HeaderKeys []string

	// Blocks means that the place is a file of instructions, which the user writes to as well.
	Blocks bool
	// Pointers means that some reader attaches no rule by path, so the file says when to read each such rule.
	Pointers bool
	// Size is the length of the user's own text there.
	Size int
	// Budget, unless it is zero, is how many bytes of the file the client BudgetOf reads.
	Budget   int
	BudgetOf string
	// Unlisted means that the client reads the file only once its settings name it.
	Unlisted bool
	// Hides lists the files that the client would read if this new one were not there.
	// CanList means that its settings can name them, so that it still does.
	Hides   []string
	CanList bool
	// Personal is a file that git ignores, and that the client reads in place of this one.
	Personal string
	// Repeats is the text of the file that this one hides, if a copy of it must go here.
	Repeats string
	// NamesRules means that the file says to read each always-on rule, and has no copy of its text.
	NamesRules bool
	// ImportedBy is a file that must bring this one in, since the client would not read it otherwise.
	ImportedBy string

	// Plain means that some reader misreads a reference to a variable, so a local server must do without.
	Plain bool
	// Shared means that several active clients read the place.
	Shared bool
	// NoDefaults means that some reader has no syntax for the default of a variable.
	NoDefaults bool
	// IgnoresManual means that some active client finds the skills there, and lets its model start every one.
	IgnoresManual bool
}
