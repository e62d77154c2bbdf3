// Package git fetches commits with the user's own git, so that their credential
// helpers and SSH keys work. Files come from git's objects and never from a
// checkout, so no setting, attribute, filter or hook changes a byte or runs.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/headtail"
	"github.com/kit/kit/core/internal/version"
)

// Client asks repositories, and keeps what it fetched. It is not safe for concurrent use.
type Client struct {
	// Cache is the folder that holds the fetched commits.
	Cache string
	// Progress is a terminal, or nil. With one, git shows its progress and may ask for a password.
	Progress io.Writer

	// Interrupt, once closed, ends the git that is running.
	Interrupt <-chan struct{}

	refs map[string]map[string]string
	open []io.Closer
}

// Close releases the cache's files. Trees that came from them can no longer be read.
func (c *Client) Close() {
	for _, file := range c.open {
		file.Close()
	}
	c.open = nil
}

// Revision is a commit, and the tag or branch that led to it.
type Revision struct{ Ref, Commit string }

// command prepares git in the cache, away from any repository that the user or a hook is in.
func (c *Client) command(args ...string) *exec.Cmd {
	cmd := command(context.Background(), c.Cache, args...)
	if c.Progress == nil {
		cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0")
	}
	return cmd
}

func (c *Client) run(remote Remote, args ...string) ([]byte, error) {
	if err := c.makeCache(); err != nil {
		return nil, err
	}
	stderr := headtail.New(keptComplaint)
	cmd := c.command(args...)
	if cmd.Stderr = stderr; slices.Contains(args, "--progress") {
		meter := &meter{out: c.Progress, remote: remote}
		defer meter.clear()
		cmd.Stderr = io.MultiWriter(stderr, meter)
	}
	var out bytes.Buffer
	cmd.Stdout, cmd.WaitDelay = &out, time.Second
	err := cmd.Start()
	if err == nil {
		done := make(chan error, 1)
		go func() { done <- cmd.Wait() }()
		select {
		case err = <-done:
		case <-c.Interrupt:
			_ = cmd.Process.Kill() // it may have ended by itself
			<-done
			return nil, context.Canceled
		}
	}
	// An SSH connection that is kept for reuse outlives git, and holds its pipes.
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, diag.Errorf("cannot fetch %s: git is not installed", remote).WithFix("Install git, or install the kit from a folder.")
	} else if err != nil {
		return nil, diag.Errorf("cannot fetch %s", remote).WithDetail("%s", remote.redact(complaint(stderr.String(), err))).
			WithFix("Check the address, your network and your access: kit can fetch what `git ls-remote` can reach.")
	}
	return out.Bytes(), nil
}

// keptComplaint is how much of git's standard error is kept from each end. A server can fill that stream.
const keptComplaint = 256 << 10

func complaint(stderr string, err error) string {
	lines := slices.DeleteFunc(strings.Split(stderr, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.Contains(strings.TrimSuffix(line, "\r"), "\r")
	})
	if len(lines) == 0 {
		return "git: " + err.Error()
	}
	return strings.Join(lines[:min(len(lines), 5)], "\n")
}

// list returns the commit of each of a repository's refs. It asks each repository once.
func (c *Client) list(remote Remote) (map[string]string, error) {
	if refs := c.refs[remote.public]; refs != nil {
		return refs, nil
	}
	out, err := c.run(remote, "ls-remote", "--", remote.full, "HEAD", "refs/heads/*", "refs/tags/*")
	if err != nil {
		return nil, err
	}
	refs := map[string]string{}
	for line := range strings.Lines(string(out)) {
		// The commit of an annotated tag follows the tag's own object, and replaces it.
		if commit, ref, _ := strings.Cut(strings.TrimSpace(line), "\t"); IsCommit(commit) {
			refs[strings.TrimSuffix(ref, "^{}")] = commit
		}
	}
	if c.refs == nil {
		c.refs = map[string]map[string]string{}
	}
	c.refs[remote.public] = refs
	return refs, nil
}

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }

// IsCommit reports whether text is a commit's full name.
func IsCommit(text string) bool { return (len(text) == 40 || len(text) == 64) && isHex(text) }

// Resolve finds the commit of a tag, a branch or a commit. No ref means the default branch.
func (c *Client) Resolve(remote Remote, ref string) (Revision, error) {
	if strings.HasPrefix(ref, "-") {
		return Revision{}, diag.Errorf("%q is not a valid ref", ref).WithFix("Name a tag, a branch or a commit.")
	}
	if IsCommit(strings.ToLower(ref)) {
		return Revision{Commit: strings.ToLower(ref)}, nil
	}
	refs, err := c.list(remote)
	if err != nil {
		return Revision{}, err
	}
	if ref == "" && refs["HEAD"] != "" {
		return Revision{Commit: refs["HEAD"]}, nil
	}
	for _, full := range []string{ref, "refs/tags/" + ref, "refs/heads/" + ref} {
		if commit := refs[full]; commit != "" {
			return Revision{ref, commit}, nil
		}
	}
	var names []string
	for full := range refs {
		names = append(names, strings.TrimPrefix(strings.TrimPrefix(full, "refs/tags/"), "refs/heads/"))
	}
	if ref == "" {
		return Revision{}, diag.Errorf("%s has no default branch", remote).WithFix("Name a branch with --ref.").Suggest(ref, names)
	}
	if len(ref) >= 7 && isHex(ref) {
		if commit, err := c.expand(remote, ref); commit != "" || err != nil {
			return Revision{Commit: commit}, err
		}
	}
	return Revision{}, diag.Errorf("%s has no tag, branch or commit %q", remote, ref).WithFix("Name one that it has.").Suggest(ref, names)
}

// Tag is a tag that names a version.
type Tag struct {
	Revision
	Version *semver.Version
}

// Versions lists a repository's versions, the highest first. A repository of several kits may tag each
// as "NAME/v1.2.0", "NAME-v1.2.0", "NAME--v1.2.0" or "NAME@1.2.0"; if it has such tags, only they count.
func (c *Client) Versions(remote Remote, names ...string) ([]Tag, error) {
	refs, err := c.list(remote)
	var own, plain []Tag
	for _, full := range slices.Sorted(maps.Keys(refs)) {
		ref, isTag := strings.CutPrefix(full, "refs/tags/")
		if name, v := splitTag(ref); isTag && v != nil && name == "" {
			plain = append(plain, Tag{Revision{ref, refs[full]}, v})
		} else if isTag && v != nil && slices.Contains(names, name) {
			own = append(own, Tag{Revision{ref, refs[full]}, v})
		}
	}
	if own == nil {
		own = plain
	}
	slices.SortStableFunc(own, func(a, b Tag) int { return b.Version.Compare(a.Version) })
	return own, err
}

func splitTag(ref string) (name string, v *semver.Version) {
	for i := range len(ref) {
		if i > 0 && !strings.ContainsRune("/-@", rune(ref[i-1])) {
			continue
		}
		// A bare number is more likely a date or a build than a version.
		if v, err := semver.NewVersion(ref[i:]); err == nil && (ref[i] == 'v' || strings.Contains(strings.Split(ref[i:], "-")[0], ".")) {
			return strings.TrimRight(ref[:i], "/-@"), v
		}
	}
	return "", nil
}

// VersionOf returns the version that a tag names, or "".
func VersionOf(ref string) string {
	if _, v := splitTag(ref); v != nil {
		return v.String()
	}
	return ""
}

// In reports whether the tag's version lies in every range.
func (t Tag) In(ranges ...string) bool {
	return !slices.ContainsFunc(ranges, func(text string) bool { return !version.Satisfies(t.Version.String(), text) })
}

// meter shows git's progress on one line of a terminal.
type meter struct {
	out    io.Writer
	remote Remote
}

func (m *meter) Write(data []byte) (int, error) {
	// Only the figure is passed on: the rest is the server's text.
	if before, _, found := bytes.Cut(data[1+bytes.LastIndexByte(bytes.TrimRight(data, "\r\n"), '\r'):], []byte("%")); found {
		_, name := m.remote.Names()
		phase := "preparing"
		if !bytes.Contains(before, []byte("remote:")) {
			phase = "receiving"
		}
		fmt.Fprintf(m.out, "\r\x1b[KFetching %q, %s: %s%%", name, phase, before[len(bytes.TrimRight(before, "0123456789")):])
	}
	return len(data), nil
}

func (m *meter) clear() { fmt.Fprint(m.out, "\r\x1b[K") }
