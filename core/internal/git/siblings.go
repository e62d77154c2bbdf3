package git

import (
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// askedAlone is how many folders of one parent get a git of their own. The parent may hold
// far more than they do, so asking about all of it pays only if there are many of them.
const askedAlone = 3

// Siblings lets many folders of one parent, such as kits/a and kits/b, share one answer about what git ignores.
// The zero value is ready, and a nil one shares nothing. It is safe for concurrent use.
type Siblings struct {
	mu      sync.Mutex
	parents map[string]*parentListing
}

type parentListing struct {
	asked   int
	ignored func() (Ignored, error)
}

// Forget drops the answers, so that files which were saved since are seen.
func (s *Siblings) Forget() {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.parents = nil
}

// parentOf returns the function that lists a folder's parent, or nil if the folder is to be asked about alone.
func (s *Siblings) parentOf(f Folder, repository *Repository) func() (Ignored, error) {
	if s == nil || f.Dir == repository.Top {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	parent := f.sub("..")
	listing := s.parents[parent.Dir]
	if listing == nil {
		listing = &parentListing{ignored: sync.OnceValues(func() (Ignored, error) {
			return parent.list(repository, nil)
		})}
		if s.parents == nil {
			s.parents = map[string]*parentListing{}
		}
		s.parents[parent.Dir] = listing
	}
	listing.asked++
	if listing.asked <= askedAlone {
		return nil
	}
	return listing.ignored
}

// listAll returns what git ignores in the folder, from its parent's listing if that can tell.
func (f Folder) listAll(repository *Repository) (Ignored, error) {
	listParent := f.Siblings.parentOf(f, repository)
	if listParent == nil {
		return f.list(repository, nil)
	}
	inParent, err := listParent()
	name := norm.NFC.String(filepath.Base(f.Dir))
	// Git does not look into a folder that it ignores as a whole.
	if err != nil || inParent["."] || inParent[name] {
		return f.list(repository, nil)
	}
	ignored := Ignored{}
	for path := range inParent {
		if rest, inside := strings.CutPrefix(path, name+"/"); inside {
			ignored[rest] = true
		}
	}
	return ignored, nil
}
