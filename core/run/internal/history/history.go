// Package history asks git about the commit at which a run began, and about those around it.
// It writes nothing in the repository, so it works in an agent's sandbox.
package history

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/git"
)

// Repository is a working tree with its history.
type Repository struct {
	Context context.Context
	Top     string
	// Cache is a file that keeps the last list of a commit's files. It may be "".
	Cache string
}

func (r Repository) ask(args ...string) (string, error) {
	out, err := git.Run(r.Context, r.Top, "", args...)
	return strings.TrimSuffix(out, "\n"), err
}

// try is ask for a question to which git may well say no.
func (r Repository) try(args ...string) string {
	out, err := r.ask(args...)
	if err != nil {
		return ""
	}
	return out
}

// Commit returns the full name of a commit, or "" if the repository has none such.
func (r Repository) Commit(name string) string {
	if strings.HasPrefix(name, "-") {
		return ""
	}
	return r.try("rev-parse", "--quiet", "--verify", name+"^{commit}")
}

// Branch returns the name of the branch that is checked out, or "".
func (r Repository) Branch() string { return r.try("symbolic-ref", "--quiet", "--short", "HEAD") }

// IDIn returns the id of a file in a commit, or "".
func (r Repository) IDIn(commit, name string) string {
	return r.try("rev-parse", "--quiet", "--verify", commit+":"+name)
}

// MergeBase returns the newest commit that two have in common, or "".
func (r Repository) MergeBase(a, b string) string { return r.try("merge-base", a, b) }

// IsAncestor reports whether a commit is another, or lies before it.
func (r Repository) IsAncestor(earlier, later string) bool {
	return earlier == later || r.MergeBase(earlier, later) == earlier
}

// stampFormat spells what a rebase keeps of a commit.
const stampFormat = "%at %s"

// Stamp returns a text by which a commit is known again after a rebase.
func (r Repository) Stamp(commit string) string {
	return r.try("log", "-1", "--no-show-signature", "--format="+stampFormat, commit, "--")
}

// MayBeAmended reports whether two stamps have one time of writing, which an amended commit keeps.
func MayBeAmended(stamp, other string) bool {
	written, _, _ := strings.Cut(stamp, " ")
	return written != "" && strings.HasPrefix(other, written+" ")
}

// Entry is a file of a commit, or a submodule.
type Entry struct {
	Path, ID    string
	IsSubmodule bool
}

// Files lists a commit's files, sorted by path.
func (r Repository) Files(commit string) ([]Entry, error) {
	listing, err := r.listing(commit)
	entries := make([]Entry, 0, strings.Count(listing, "\x00"))
	for line := range strings.SplitSeq(listing, "\x00") {
		// A line is "100644 blob ID<tab>PATH".
		if about, name, found := strings.Cut(line, "\t"); found {
			id := about[strings.LastIndexByte(about, ' ')+1:]
			entries = append(entries, Entry{Path: name, ID: id, IsSubmodule: strings.HasPrefix(about, "160000")})
		}
	}
	return entries, err
}

func (r Repository) listing(commit string) (string, error) {
	stored, _ := os.ReadFile(r.Cache) // The cache only saves time.
	// The commit stands at the end, so that a file which was cut short does not count.
	if listing, isKnown := strings.CutSuffix(string(stored), commit); isKnown {
		return listing, nil
	}
	listing, err := r.ask("ls-tree", "-r", "-z", "--full-tree", commit)
	if err == nil && r.Cache != "" {
		_ = diskfs.Replace(afero.NewOsFs(), r.Cache, 0o666, func(file afero.File) error {
			_, err := file.WriteString(listing + commit)
			return err
		})
	}
	return listing, err
}

// Contents returns the content of some blobs, by their ids. One that the repository lacks is left out.
func (r Repository) Contents(ids []string) (map[string][]byte, error) {
	contents := map[string][]byte{}
	if len(ids) == 0 {
		return contents, nil
	}
	out, err := git.Run(r.Context, r.Top, strings.Join(ids, "\n")+"\n", "cat-file", "--batch")
	for out != "" && err == nil {
		// Each blob is "ID blob SIZE", its content, and a line end.
		header, rest, _ := strings.Cut(out, "\n")
		out = rest
		if fields := strings.Fields(header); len(fields) == 3 {
			size, _ := strconv.Atoi(fields[2])
			contents[fields[0]], out = []byte(rest[:size]), rest[size+1:]
		}
	}
	return contents, err
}

// IDsIfAdded returns the id that each of some files would have in a commit, after git's filters.
func (r Repository) IDsIfAdded(names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	var input strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	for _, name := range names {
		input.WriteString(`"` + quote.Replace(name) + "\"\n")
	}
	out, err := git.Run(r.Context, r.Top, input.String(), "-c", "core.safecrlf=false", "hash-object", "--stdin-paths")
	ids := strings.Fields(out)
	if err == nil && len(ids) != len(names) {
		err = errors.New("git could not hash the changed files")
	}
	return ids, err
}

// LeftOut lists the files that a sparse checkout keeps off the disk.
func (r Repository) LeftOut() map[string]bool {
	names := map[string]bool{}
	if r.try("config", "--bool", "core.sparseCheckout") != "true" {
		return names
	}
	for entry := range strings.SplitSeq(r.try("ls-files", "-z", "-t"), "\x00") {
		if name, isLeftOut := strings.CutPrefix(entry, "S "); isLeftOut {
			names[name] = true
		}
	}
	return names
}
