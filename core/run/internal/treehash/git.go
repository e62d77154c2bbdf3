package treehash

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/git"
)

// The modes of git's index.
const (
	modeFile       = "100644"
	modeExecutable = "100755"
)

func ask(ctx context.Context, dir, input string, args ...string) (string, error) {
	// The user's own settings could let git take a file for unchanged on less evidence than it has.
	strict := []string{"-c", "core.trustctime=true", "-c", "core.checkStat=default", "-c", "core.safecrlf=false"}
	return git.Run(ctx, dir, input, append(strict, args...)...)
}

// gitFiles takes each unchanged file's id from the index, and has git work out the same kind of id for the rest.
func gitFiles(ctx context.Context, dir string) ([]file, error) {
	// One call, so that all is said of one state of the index.
	listing, err := ask(ctx, dir, "",
		"ls-files", "-z", "-v", "--stage", "--cached", "--modified", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	files := make([]file, 0, strings.Count(listing, "\x00"))
	unsure := map[string]string{} // the mode in the index, by path
	for entry := range strings.SplitSeq(listing, "\x00") {
		if name, untracked := strings.CutPrefix(entry, "? "); untracked {
			unsure[strings.TrimSuffix(name, "/")] = modeFile
		} else if about, name, tracked := strings.Cut(entry, "\t"); tracked {
			// about is "H 100644 ID 0". Any other tag is a change, a conflict,
			// or a file that git was told not to look at.
			if sum := about[2 : len(about)-2]; about[0] == 'H' && strings.HasPrefix(sum, "100") {
				files = append(files, file{name, sum})
			} else {
				unsure[name] = sum[:len(modeFile)]
			}
		}
	}
	files = slices.DeleteFunc(files, func(f file) bool { return unsure[f.path] != "" || isLocal(f.path) })
	changed, err := examine(ctx, dir, unsure)
	return append(files, changed...), err
}

// examine looks at the paths for which the index cannot speak.
func examine(ctx context.Context, dir string, modes map[string]string) ([]file, error) {
	var regular, others []file
	var input strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	for name, mode := range modes {
		full := filepath.Join(dir, name)
		switch info, err := os.Lstat(full); {
		case err != nil || isLocal(name):
		case info.IsDir():
			inner, err := nested(ctx, full)
			if err != nil {
				return nil, err
			}
			for _, f := range inner {
				others = append(others, file{name + "/" + f.path, f.sum})
			}
		case info.Mode().IsRegular() && readable(full):
			if runtime.GOOS != "windows" {
				mode = modeOf(info)
			}
			regular = append(regular, file{name, mode + " "})
			// git reads these paths from the top of the repository, wherever it runs.
			input.WriteString(`"` + quote.Replace(full) + "\"\n")
		default:
			others = append(others, file{name, describe(full, info)})
		}
	}
	if len(regular) == 0 {
		return others, nil
	}
	out, err := ask(ctx, dir, input.String(), "hash-object", "--stdin-paths")
	if err != nil {
		return nil, err
	}
	ids := strings.Fields(out)
	if len(ids) != len(regular) {
		return nil, errors.New("git could not hash the changed files")
	}
	for i, id := range ids {
		regular[i].sum += id
	}
	return append(regular, others...), nil
}

// nested lists a submodule, or another repository inside this one. Git lists the files of any other folder itself.
func nested(ctx context.Context, dir string) ([]file, error) {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if repository := git.Find(dir, os.Lstat); repository != nil && repository.Top == dir {
		return gitFiles(ctx, dir)
	}
	return Tree{Dir: dir}.diskFiles(ctx)
}

func readable(name string) bool {
	content, err := os.Open(name)
	return err == nil && content.Close() == nil
}

func modeOf(info fs.FileInfo) string {
	if info.Mode()&0o100 != 0 {
		return modeExecutable
	}
	return modeFile
}
