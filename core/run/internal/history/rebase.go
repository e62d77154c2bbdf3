package history

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Run is what tells a run's commits from other people's.
type Run struct {
	// Stamp is that of its base.
	Stamp   string
	Started time.Time
	// Own has the stamps of its commits that were made in another clone.
	Own []string
}

// Follow returns the commit that stands for a run's base now. That is a newer one once the work has been rebased
// onto the main branch, or has merged it, so that other people's changes do not count as the run's.
// Where no one commit has both the base and what was merged, merged is the commit that was.
func (r Repository) Follow(base string, run Run) (now, merged string) {
	head := r.Commit("HEAD")
	if head == "" || head == base {
		return base, ""
	}
	branch := r.try("symbolic-ref", "--quiet", "HEAD")
	upstream := r.newestUpstream(head, branch)
	switch {
	case upstream == "" || r.IsAncestor(upstream, base):
		return base, ""
	case r.IsAncestor(base, upstream):
		return r.beforeOwnWork(base, upstream, branch, run), ""
	case r.IsAncestor(base, head):
		return base, upstream
	}
	// The branch had commits before the run began. After a rebase, the last of those has another name.
	return r.Find(run.Stamp, upstream+".."+head, upstream), ""
}

// beforeOwnWork returns the newest commit from base up to upstream that has none of the run's own commits.
// Those stay its own, even once they are on the main branch.
func (r Repository) beforeOwnWork(base, upstream, branch string, run Run) string {
	own := slices.Concat(run.Own, r.commitsMadeOn(branch, run.Started))
	if !r.hasTakenIn(run.Started) {
		own = append(own, r.commitsMadeOn("HEAD", run.Started)...)
	}
	for line := range strings.Lines(r.log("--reverse", "--format=%H "+stampFormat, base+".."+upstream)) {
		if commit, stamp, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); slices.Contains(own, stamp) {
			return r.Commit(commit + "^")
		}
	}
	return upstream
}

func (r Repository) log(args ...string) string {
	return r.try(slices.Concat([]string{"log", "--no-show-signature"}, args, []string{"--"})...)
}

// Find returns the newest commit of a range that has a stamp, or else the fallback.
func (r Repository) Find(stamp, commits, fallback string) string {
	for line := range strings.Lines(r.log("--format=%H "+stampFormat, commits)) {
		if commit, its, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); its == stamp {
			return commit
		}
	}
	return fallback
}

// MadeHere names the commits from one up to another that this working tree has made since some time.
func (r Repository) MadeHere(from, to string, since time.Time) (commits []string) {
	own := r.commitsMadeOn("HEAD", since)
	for line := range strings.Lines(r.log("--format=%h "+stampFormat, from+".."+to)) {
		if commit, stamp, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); slices.Contains(own, stamp) {
			_, subject, _ := strings.Cut(stamp, " ")
			commits = append(commits, commit+" "+subject)
		}
	}
	return commits
}

func mainBranches() []string { return []string{"main", "master", "trunk", "develop"} }

// StampsOnMain lists the commits since one, if the present branch is a main one. Nothing else would then tell a
// saved run's commits from other people's.
func (r Repository) StampsOnMain(since string) []string {
	if r.Commit(since) == "" || !slices.Contains(mainBranches(), r.Branch()) {
		return nil
	}
	return strings.FieldsFunc(r.log("--format="+stampFormat, since+"..HEAD"), func(c rune) bool { return c == '\n' })
}

// newestUpstream returns the newest commit of head's history that is on a main branch, or on the one that the
// present branch follows.
func (r Repository) newestUpstream(head, branch string) string {
	const targetOrName = "--format=%(if)%(symref)%(then)%(symref)%(else)%(refname)%(end)"
	patterns := []string{"for-each-ref", targetOrName, "refs/remotes/*/HEAD"}
	for _, name := range mainBranches() {
		patterns = append(patterns, "refs/heads/"+name, "refs/remotes/*/"+name)
	}
	refs := strings.Fields(r.try(patterns...) + " " + r.try("rev-parse", "--symbolic-full-name", "@{upstream}"))
	name := strings.TrimPrefix(branch, "refs/heads/")
	refs = slices.DeleteFunc(refs, func(ref string) bool {
		// What was pushed from a branch is its own work.
		return ref == branch || strings.HasSuffix(ref, "/"+name) && !slices.Contains(mainBranches(), name)
	})
	if len(refs) == 0 {
		return ""
	}
	return r.try(append([]string{"merge-base", head}, refs...)...)
}

// move is an entry of git's log of where a branch has been.
type move struct{ action, stamp string }

func (r Repository) movesOf(ref string, since time.Time) (moves []move) {
	if ref == "" {
		return nil
	}
	entries := r.log("--walk-reflogs", "--date=unix", "--format=%gd%x00%gs%x00"+stampFormat, ref)
	for line := range strings.Lines(entries) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\x00")
		// The first field is as "HEAD@{1767225600}".
		_, seconds, _ := strings.Cut(strings.TrimSuffix(fields[0], "}"), "@{")
		if when, _ := strconv.ParseInt(seconds, 10, 64); len(fields) == 3 && when >= since.Unix() {
			moves = append(moves, move{action: fields[1], stamp: fields[2]})
		}
	}
	return moves
}

func (r Repository) commitsMadeOn(ref string, since time.Time) (stamps []string) {
	for _, m := range r.movesOf(ref, since) {
		if strings.HasPrefix(m.action, "commit") {
			stamps = append(stamps, m.stamp)
		}
	}
	return stamps
}

// hasTakenIn reports whether this working tree has rebased, merged or pulled.
func (r Repository) hasTakenIn(since time.Time) bool {
	return slices.ContainsFunc(r.movesOf("HEAD", since), func(m move) bool {
		verb, _, _ := strings.Cut(strings.ReplaceAll(m.action, ":", " "), " ")
		return verb == "rebase" || verb == "merge" || verb == "pull"
	})
}
