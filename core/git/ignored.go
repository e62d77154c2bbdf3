package git

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Ignored holds the untracked files and folders that git would keep out of a commit.
type Ignored map[string]bool

// Covering returns the topmost ignored path that is name or holds it, or "".
func (i Ignored) Covering(name string) string {
	for at := 0; len(i) > 0 && at <= len(name); at++ {
		if (at == len(name) || name[at] == '/') && i[name[:at]] {
			return name[:at]
		}
	}
	return ""
}

// Singles returns what covers name, if that lies deeper than a folder such as .claude/skills. To ignore all
// of such a folder is a way of working. To ignore a part is to keep a secret, or is an accident.
func (i Ignored) Singles(name string) string {
	if cover := i.Covering(name); strings.Count(cover, "/") >= 2 {
		return cover
	}
	return ""
}

// IgnoredIn asks the repository that dir is in, about all of dir or about some paths in it.
// The answer is nil if there is no such repository, or if that ignores dir itself.
func IgnoredIn(dir string, only ...string) Ignored {
	return listIgnored(dir, nil, append([]string{"--exclude-standard", "--"}, only...))
}

// IgnoredForAll is IgnoredIn by the .gitignore files alone, which are the same for everyone who has the repository.
func IgnoredForAll(dir string) Ignored { return listIgnored(dir, nil, []string{sharedRules}) }

const sharedRules = "--exclude-per-directory=.gitignore"

// Around returns the index file of the repository that dir is in, or "", and whether there is a
// .gitignore from dir up to its top. It starts no git, and looks at the disk only through lstat.
func Around(dir string, lstat func(string) (fs.FileInfo, error)) (index string, hasRules bool) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := lstat(filepath.Join(dir, ".gitignore")); err == nil {
			hasRules = true
		}
		gitDir := filepath.Join(dir, ".git")
		if info, err := lstat(gitDir); err == nil {
			if !info.IsDir() {
				pointer, _ := os.ReadFile(gitDir) // a worktree or a submodule
				if gitDir = strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:")); !filepath.IsAbs(gitDir) {
					gitDir = filepath.Join(dir, gitDir)
				}
			}
			return filepath.Join(gitDir, "index"), hasRules
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// IgnoredBy asks only the .gitignore files under dir, which needs to be in no repository.
func IgnoredBy(dir string) Ignored {
	empty, err := os.MkdirTemp("", "kit")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(empty)
	if local(empty, "init", "--quiet", "--bare", "--template=").Run() != nil {
		return nil
	}
	return listIgnored(dir, []string{"--git-dir=" + empty, "--work-tree=."}, []string{sharedRules})
}

func listIgnored(dir string, repository, options []string) Ignored {
	// A folder from elsewhere may bring its own git settings, and a monitor among them is a program.
	out, err := local(dir, slices.Concat(repository, []string{"--literal-pathspecs", "-c", "core.fsmonitor=",
		"ls-files", "-z", "--others", "--ignored", "--directory"}, options)...).Output()
	ignored := Ignored{}
	for name := range strings.SplitSeq(string(out), "\x00") {
		if name != "" {
			ignored[strings.TrimSuffix(name, "/")] = true
		}
	}
	if err != nil || ignored["."] {
		return nil
	}
	return ignored
}

func local(dir string, args ...string) *exec.Cmd { return command(context.Background(), dir, args...) }
