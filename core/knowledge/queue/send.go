package queue

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/workspace"
)

// Delivery is a record after one step of its way to the store.
type Delivery struct {
	Entry
	Store string `json:"store"`
	// Text is what to send. Only [Sender.Take] gives it.
	Text     string    `json:"text,omitempty"`
	Warnings diag.List `json:"-"`
}

// Sender keeps the receipts of a workspace.
type Sender struct {
	Workspace *workspace.Workspace
	// Notify is told of a wait for another kit.
	Notify func(string)
}

// Take hands out a record's text, once. It writes that down first, so an agent
// that is interrupted leaves a record that is unconfirmed, and not one that looks unsent.
func (s Sender) Take(ctx context.Context, record string) (*Delivery, error) {
	return s.update(ctx, record, func(q *queue, i *item) (text string, err error) {
		entries, err := q.vet([]*item{i})
		if err != nil {
			return "", err
		}
		e := entries[0]
		switch e.State {
		case Sent:
			return "", diag.Errorf("the store has this version already").In(e.Record).
				WithFix("Send nothing. `kit knowledge queue list` shows what waits.")
		case Held:
			return "", diag.Errorf("this record is held back: %s", e.Reason).In(e.Record).WithFix("Correct it first.")
		case Unconfirmed:
			return "", diag.Errorf("this record was handed out before, and may be in the store").In(e.Record).
				WithFix("Look in the store for the key %s. If it has the version %s, run `kit knowledge queue done`, "+
					"and otherwise `kit knowledge queue retry`.", e.Key, e.Version)
		}
		i.receipt.Sending = e.Version
		return fmt.Sprintf("Key: %s\nVersion: %s\n\n%s", e.Key, e.Version, i.text), nil
	})
}

// Done records that the store has the version that was handed out, as its entry ref.
func (s Sender) Done(ctx context.Context, record, ref string) (*Delivery, error) {
	ref = strings.TrimSpace(ref)
	if ref == "" {
		return nil, diag.Errorf("the store's id for the entry is missing").
			WithFix("Give it with --ref. If the store has no ids, give the record's key.")
	}
	return s.update(ctx, record, func(_ *queue, i *item) (string, error) {
		r := i.receipt
		if r.Sending == "" {
			return "", notTaken(r)
		}
		r.Sent = r.Sending
		r.Ref = ref
		r.Sending = ""
		return "", nil
	})
}

// Retry records that the version that was handed out did not arrive.
func (s Sender) Retry(ctx context.Context, record string) (*Delivery, error) {
	return s.update(ctx, record, func(_ *queue, i *item) (string, error) {
		if i.receipt.Sending == "" {
			return "", notTaken(i.receipt)
		}
		i.receipt.Sending = ""
		return "", nil
	})
}

func notTaken(r *receipt) error {
	return diag.Errorf("this record is not on its way to the store").In(r.Record).
		WithFix("Run `kit knowledge queue list`. A record that waits is handed out by `kit knowledge queue take`.")
}

// edit changes an item's receipt, and may return a text to send.
type edit func(*queue, *item) (text string, err error)

// update edits a receipt under the workspace's lock, so that two agents cannot both take one record.
func (s Sender) update(ctx context.Context, record string, change edit) (*Delivery, error) {
	var delivery Delivery
	outcome, err := apply.Run(ctx, s.Workspace, s.Notify, func() (*apply.Transaction, error) {
		q, err := read(s.Workspace)
		if err != nil {
			return nil, err
		}
		i, err := q.find(path.Clean(filepath.ToSlash(record)))
		if err != nil {
			return nil, err
		}
		text, err := change(q, i)
		if err != nil {
			return nil, err
		}
		delivery = Delivery{Entry: i.entry(), Store: q.store, Text: text}
		write, err := i.receipt.change()
		return &apply.Transaction{Changes: []apply.Change{write}}, err
	})
	if err != nil {
		return nil, err
	}
	delivery.Warnings = outcome.Warnings
	return &delivery, nil
}
