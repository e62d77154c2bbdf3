package packaging

import (
	"bytes"
	"path"
	"strings"

	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
)

// textToCopy returns an item's text for a kit that people will edit, or nil if the original will do.
// It changes as little as it can, since kit reads an item as loosely as its author may have written it.
func (r *reader) textToCopy(it *item) ([]byte, error) {
	if IsData(it.file) {
		return it.doc.Bytes()
	}
	original, err := r.source.Read(it.file, limit.Item)
	if err != nil {
		return nil, err
	}
	text, err := it.doc.Patch(original)
	if bytes.Equal(text, original) {
		return nil, err
	}
	return text, err
}

// HoldsItemsAt reports whether a folder of a project holds a client's place for items, is one, or is a skill there.
func (ps *Places) HoldsItemsAt(dir string) bool {
	// Other tools' folders are sources by themselves, and hold no originals.
	if generatorFolder(dir+"/") != "" {
		return false
	}
	for _, at := range ps.all {
		isRelated := paths.Within(at.path, dir) || path.Dir(dir) == at.path
		if at.holdsItems() && strings.HasPrefix(at.path, ".") && isRelated {
			return true
		}
	}
	return false
}
