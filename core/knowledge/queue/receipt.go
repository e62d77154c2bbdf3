package queue

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/core/kit/schema"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

const (
	// receiptSchema is the kit's schema for the files under receiptsDir.
	receiptSchema = "receipt"
	receiptsDir   = ".knowledge/sent"
	receiptFormat = 1
)

// receipt says what the store has of one record. It is committed, so that no other clone sends the record again.
// Each has its own file, so that branches with different records do not conflict.
type receipt struct {
	path string
	// digest is that of the file as it was read, or "" if there is none.
	digest string

	Format int    `json:"format"`
	Record string `json:"record"`
	Store  string `json:"store"`
	Key    string `json:"key"`
	// Sent is the version that the store has, as its entry Ref.
	Sent string `json:"sent,omitempty"`
	Ref  string `json:"ref,omitempty"`
	// Sending is the version that was handed out and is not confirmed.
	Sending string `json:"sending,omitempty"`
}

func receiptPath(record *schema.Document) string {
	return path.Join(receiptsDir, record.Schema.Name, strings.TrimSuffix(path.Base(record.Path), ".md")+".json")
}

// readReceipt refuses a damaged file, since a guess would lose a record or send it twice.
func readReceipt(folder *paths.Resolver, name string) (*receipt, error) {
	data, err := datafile.Bytes(folder, name)
	if err != nil {
		return nil, err
	}
	r := &receipt{path: name, digest: digest.Of(data)}
	err = json.Unmarshal(textcodec.Decode(data), r)
	if r.Format > receiptFormat {
		return nil, diag.Errorf("a later version of kit wrote this receipt").In(name).WithFix("Update kit.")
	}
	if err != nil || r.Format != receiptFormat || r.Record == "" {
		return nil, diag.Errorf("this receipt is damaged").In(name).
			WithFix("Restore it from git. After a merge conflict, keep the side whose version the store has.")
	}
	return r, nil
}

// change returns what writes the receipt, or removes one that has nothing to say.
func (r *receipt) change() (apply.Change, error) {
	change := apply.Change{Path: r.path, Old: r.digest}
	if r.Sent == "" && r.Sending == "" {
		return change, nil
	}
	r.Format = receiptFormat
	data, err := textcodec.IndentedJSON(r)
	change.New = tree.NewFile(r.path, data, false)
	return change, err
}
