// Package queue knows which of the knowledge kit's records a team's store still lacks, by comparing
// the records with receipts. The agent makes the calls, since it has the connection and its sandbox allows kit none.
package queue

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/textfile"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/core/kit/schema"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

const kitID = "knowledge"

// recordSchemas names the kit's schemas whose files are sent.
var recordSchemas = []string{"decision", "glossary", "learning"}

// removalNotice is sent in place of a record that is gone. Nothing is deleted from the store.
const removalNotice = "This record was removed from the project, and no longer holds.\n"

// State says how a record stands with the store.
type State string

// The states of a record.
const (
	New     State = "new"
	Changed State = "changed"
	Removed State = "removed"
	// Unconfirmed means that the record was handed out, and nobody has said whether it arrived.
	Unconfirmed State = "unconfirmed"
	// Held means that the record is not fit to be sent.
	Held State = "held"
	Sent State = "sent"
)

// Entry is a record as the store knows it.
type Entry struct {
	// Record is the path of its file.
	Record string `json:"record"`
	State  State  `json:"state"`
	// Key names the record in the store, and Version its text. Both are in the text that is sent.
	Key     string `json:"key"`
	Version string `json:"version"`
	// Ref is the store's own id for it, if it was sent before.
	Ref string `json:"ref,omitempty"`
	// Reason says why it is held.
	Reason string `json:"reason,omitempty"`
}

// Waiting is all that the store may lack.
type Waiting struct {
	// Store is the name of the MCP server, or "" if none is set up.
	Store   string  `json:"store"`
	Entries []Entry `json:"entries"`
}

// item is a record with its receipt.
type item struct {
	// document is nil if the record was removed.
	document *schema.Document
	text     string
	// unreadable holds this record back, and no other.
	unreadable error
	receipt    *receipt
}

func (i *item) entry() Entry {
	const versionLength = 12
	r := i.receipt
	e := Entry{Record: r.Record, Key: r.Key, Ref: r.Ref, Version: digest.Of([]byte(i.text))[:versionLength]}
	switch {
	case r.Sending != "":
		e.State = Unconfirmed
		e.Version = r.Sending
	case r.Sent == e.Version, r.Sent == "" && i.document == nil:
		e.State = Sent
	case i.document == nil:
		e.State = Removed
	case r.Sent == "":
		e.State = New
	default:
		e.State = Changed
	}
	return e
}

// queue is one look at the records and their receipts.
type queue struct {
	folder         *paths.Resolver
	set            *schema.Set
	store, project string
	// items are in the order of their records' paths.
	items []*item
}

// List returns the records that are not known to be in the store as they are now.
func List(w *workspace.Workspace) (*Waiting, error) {
	q, err := read(w)
	if err != nil {
		return nil, err
	}
	unsent := slices.DeleteFunc(q.items, func(i *item) bool { return i.entry().State == Sent })
	entries, err := q.vet(unsent)
	if err != nil {
		return nil, err
	}
	return &Waiting{Store: q.store, Entries: entries}, nil
}

// read returns an empty queue where no store is set up.
func read(w *workspace.Workspace) (*queue, error) {
	kits, err := installed.LoadAll(w)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(kits, func(k *installed.Kit) bool { return k.ID == kitID })
	if at < 0 {
		return &queue{}, nil
	}
	runtime := (&kit.Content{Kit: kits[at].Kit, Vars: kits[at].Vars, Root: kits[at].Root}).Runtime()
	q := &queue{folder: &paths.Resolver{FS: w.FS, Top: w.Top}}
	q.store, _ = runtime.Vars["store"].(string)
	q.project, _ = runtime.Vars["store_project"].(string)
	if q.store == "" {
		return q, nil
	}
	q.set = schema.Open(runtime, q.folder)
	byReceipt := map[string]*item{}
	if err := q.addRecords(byReceipt); err != nil {
		return nil, err
	}
	if err := q.addReceipts(byReceipt); err != nil {
		return nil, err
	}
	q.items = slices.SortedFunc(maps.Values(byReceipt), func(a, b *item) int {
		return cmp.Compare(a.receipt.Record, b.receipt.Record)
	})
	return q, q.dropIgnored(w)
}

func (q *queue) documents(schemaName string) ([]*schema.Document, error) {
	declared, err := q.set.Lookup(schemaName)
	if err != nil {
		return nil, err
	}
	return q.set.Documents(declared, nil)
}

func (q *queue) keyOf(record string) string { return q.project + "/" + record }

func (q *queue) addRecords(byReceipt map[string]*item) error {
	for _, name := range recordSchemas {
		documents, err := q.documents(name)
		if err != nil {
			return err
		}
		for _, d := range documents {
			text, err := datafile.Bytes(q.folder, d.Path)
			if err == nil {
				text, err = textfile.Decode(d.Path, text)
			}
			blank := &receipt{path: receiptPath(d), Record: d.Path, Store: q.store, Key: q.keyOf(d.Path)}
			byReceipt[blank.path] = &item{document: d, text: string(text), unreadable: err, receipt: blank}
		}
	}
	return nil
}

func (q *queue) addReceipts(byReceipt map[string]*item) error {
	documents, err := q.documents(receiptSchema)
	if err != nil {
		return err
	}
	for _, d := range documents {
		stored, err := readReceipt(q.folder, d.Path)
		if err != nil {
			return err
		}
		known := byReceipt[d.Path]
		isOfThisStore := stored.Store == q.store && stored.Key == q.keyOf(stored.Record)
		switch {
		case known != nil && isOfThisStore && stored.Record == known.receipt.Record:
			known.receipt = stored
		case known != nil:
			known.receipt.digest = stored.digest
		case isOfThisStore:
			byReceipt[d.Path] = &item{text: removalNotice, receipt: stored}
		}
	}
	return nil
}

// dropIgnored leaves out the records that git ignores, which are one person's own.
func (q *queue) dropIgnored(w *workspace.Workspace) error {
	var names []string
	for _, i := range q.items {
		if i.document != nil {
			names = append(names, i.document.Path)
		}
	}
	ignored, err := w.Ignores(names)
	q.items = slices.DeleteFunc(q.items, func(i *item) bool { return ignored[i.receipt.Record] })
	return err
}

func (q *queue) find(record string) (*item, error) {
	if q.store == "" {
		return nil, diag.Errorf("this project has no team store").
			WithFix("Run `kit install knowledge --var store=SERVER --var store_project=NAME`.")
	}
	var known []string
	for _, i := range q.items {
		if i.receipt.Record == record {
			return i, nil
		}
		known = append(known, i.receipt.Record)
	}
	return nil, diag.Errorf("%s is not a record, or git ignores it", record).
		WithFix("Name it as `kit knowledge queue list` does.").Suggest(record, known)
}
