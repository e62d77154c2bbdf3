package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Ignored holds the untracked files and folders that git would keep out of a commit.
// Its paths are in Unicode's composed form, since git on macOS prints them so whatever the disk holds.
type Ignored map[string]bool

// Covering returns the topmost ignored path that is name or holds it, or "".
func (i Ignored) Covering(name string) string {
	for at := 0; len(i) > 0 && at <= len(name); at++ {
		if (at == len(name) || name[at] == '/') && i[norm.NFC.String(name[:at])] {
			return name[:at]
		}
	}
	return ""
}

// Folder is a folder of this machine about which git is asked. All of a user's rules count:
// the .gitignore files, the repository's info/exclude and the global ignore file.
type Folder struct {
	// Dir is absolute.
	Dir   string
	Lstat Lstat
	// Watch, if set, is told each file outside the folder on which an answer depends.
	Watch func(file string)
	// Getenv is set with Watch. It is asked for each variable on which an answer depends.
	Getenv func(name string) string
	// Answers may be nil.
	Answers *Answers
}

func (f Folder) sub(name string) Folder {
	f.Dir = filepath.Join(f.Dir, filepath.FromSlash(name))
	return f
}

// Repository returns the repository that the folder is in, or nil.
func (f Folder) Repository() *Repository { return Find(f.Dir, f.Lstat) }

// Ignores returns those of the folder's paths that git ignores. None may lie behind a link.
// Outside a repository, git ignores nothing.
func (f Folder) Ignores(names ...string) (map[string]bool, error) {
	repository := f.Repository()
	if repository == nil || len(names) == 0 {
		return nil, nil
	}
	defer f.watchRules(repository, names...)()
	// The "./" keeps a name that starts with a colon from being read as an option.
	input := "./" + strings.Join(names, "\x00./") + "\x00"
	out, err := Run(context.Background(), f.Dir, input, "check-ignore", "--no-index", "-z", "--stdin")
	if failure, ok := errors.AsType[*Failure](err); ok && failure.Status == 1 {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var matched []string
	for _, name := range records(out) {
		matched = append(matched, strings.TrimPrefix(name, "./"))
	}
	// A rule does not apply to a file that git tracks.
	tracked, err := f.Tracks(matched...)
	ignored := map[string]bool{}
	for _, name := range matched {
		if !tracked[name] {
			ignored[name] = true
		}
	}
	return ignored, err
}

// IsIgnored reports whether the folder's repository ignores the folder itself.
func (f Folder) IsIgnored() (bool, error) {
	if repository := f.Repository(); repository == nil || repository.Top == f.Dir {
		return false, nil
	}
	name := filepath.Base(f.Dir)
	ignored, err := f.sub("..").Ignores(name)
	return ignored[name], err
}

// Tracks returns those of the folder's paths that git tracks. A folder counts if a file in it does.
func (f Folder) Tracks(names ...string) (map[string]bool, error) {
	repository := f.Repository()
	if repository == nil || len(names) == 0 {
		return nil, nil
	}
	f.watch(repository.index())
	args := []string{"--literal-pathspecs", "ls-files", "-z", "--cached", "--"}
	// A command line has room for only so many names. Past that, git lists the whole folder.
	const mostNames = 64
	if len(names) <= mostNames {
		args = append(args, names...)
	}
	out, err := Run(context.Background(), f.Dir, "", args...)
	listed := map[string]bool{}
	for _, name := range records(out) {
		for name = norm.NFC.String(name); !listed[name]; name = path.Dir(name) {
			listed[name] = true
		}
	}
	tracked := map[string]bool{}
	for _, name := range names {
		tracked[name] = listed[norm.NFC.String(name)]
	}
	return tracked, err
}

// HasSharedRules reports whether the folder is in a repository, with a .gitignore in it or above it. It starts no git.
func (f Folder) HasSharedRules() bool {
	repository := f.Repository()
	for dir := f.Dir; repository != nil; dir = filepath.Dir(dir) {
		if _, err := f.Lstat(filepath.Join(dir, ".gitignore")); err == nil {
			return true
		}
		if dir == repository.Top {
			break
		}
	}
	return false
}

// IgnoredUnder lists what git ignores under some of the folder's own entries. The folder must be in a repository.
func (f Folder) IgnoredUnder(names ...string) (Ignored, error) {
	return f.list(f.Repository(), names)
}

// list asks a repository about the folder. The user has named the folder, so a rule that covers
// the folder itself does not count, and the rules for what is in it still do.
func (f Folder) list(repository *Repository, only []string) (Ignored, error) {
	defer f.watchRules(repository)()
	var options []string
	for dir := f.Dir; dir != repository.Top; dir = filepath.Dir(dir) {
		rel, err := filepath.Rel(repository.Top, dir)
		if err != nil {
			return nil, err
		}
		options = append(options, "--exclude=!"+IgnorePattern(filepath.ToSlash(rel)+"/"))
	}
	out, err := Run(context.Background(), f.Dir, "", slices.Concat(listArguments(), options, []string{"--"}, only)...)
	if out != "" {
		f.watch(repository.index())
	}
	return untracked(out), err
}

// listWithoutRepository asks the .gitignore files in the folder, and the global ignore file.
func (f Folder) listWithoutRepository() (Ignored, error) {
	// Git reads rules only inside a repository, so it is given an empty one.
	empty, err := os.MkdirTemp("", "kit")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(empty)
	err = errors.Join(
		os.Mkdir(filepath.Join(empty, "objects"), 0o700),
		os.Mkdir(filepath.Join(empty, "refs"), 0o700),
		os.WriteFile(filepath.Join(empty, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
	)
	if err != nil {
		return nil, err
	}
	args := append([]string{"--git-dir=" + empty, "--work-tree=."}, listArguments()...)
	out, err := Run(context.Background(), f.Dir, "", args...)
	return untracked(out), err
}

// listArguments ask for all that a rule matches. Git tags each as tracked or not.
func listArguments() []string {
	return []string{
		"--literal-pathspecs", "ls-files", "-z", "-t", "--cached", "--others", "--ignored", "--directory",
		"--exclude-standard",
	}
}

func untracked(listing string) Ignored {
	ignored := Ignored{}
	for _, record := range records(listing) {
		if name, ok := strings.CutPrefix(record, "? "); ok {
			ignored[norm.NFC.String(strings.TrimSuffix(name, "/"))] = true
		}
	}
	return ignored
}

func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// Walk learns what git ignores in a folder while someone goes through it from the top down.
type Walk struct {
	Folder
	// Ignored holds what is known so far, by its path in the folder.
	Ignored Ignored
	// answered holds the subfolders about whose whole content git has been asked.
	answered []string
}

// Enter asks git about a subfolder, which has these entries, unless an earlier answer covers it.
func (w *Walk) Enter(dir string, entries []fs.FileInfo) error {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.FileInfo) bool { return entry.Name() == name })
	}
	folder := w.sub(dir)
	// Git does not look into a submodule or another repository, so each is asked by itself.
	if dir == "." || has(".git") {
		if repository := folder.Repository(); repository != nil && (dir == "." || repository.Top == folder.Dir) {
			ignored, err := folder.listAll(repository)
			// A rule such as "*" covers the whole folder, which the user has asked for. Only its own rules count then.
			if err == nil && ignored["."] {
				ignored, err = folder.listWithoutRepository()
			}
			w.add(dir, ignored)
			return err
		}
	}
	covered := slices.ContainsFunc(w.answered, func(above string) bool {
		return above == "." || strings.HasPrefix(dir+"/", above+"/")
	})
	if covered {
		return nil
	}
	hasRules := has(".gitignore")
	if dir == "." {
		hasGlobalRules, err := folder.hasGlobalRules()
		if err != nil {
			return err
		}
		hasRules = hasRules || hasGlobalRules
	}
	if !hasRules {
		return nil
	}
	ignored, err := folder.listWithoutRepository()
	w.add(dir, ignored)
	return err
}

func (w *Walk) add(dir string, ignored Ignored) {
	if w.Ignored == nil {
		w.Ignored = Ignored{}
	}
	w.answered = append(w.answered, dir)
	for name := range ignored {
		w.Ignored[norm.NFC.String(path.Join(dir, name))] = true
	}
}

// hasGlobalRules reports whether the user has a global ignore file. It is false if git is not installed.
func (f Folder) hasGlobalRules() (bool, error) {
	if _, err := exec.LookPath("git"); errors.Is(err, exec.ErrNotFound) {
		return false, nil
	}
	settings, err := f.settings()
	if err != nil {
		return false, err
	}
	f.watchSettings(settings)
	_, err = os.Stat(settings.ignoreFile)
	return err == nil, nil
}
