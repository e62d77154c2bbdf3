package treehash

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// The modes of git's index.
const (
	modeFile       = "100644"
	modeExecutable = "100755"
)

func git(ctx context.Context, dir, input string, args ...string) (string, error) {
	// These settings would let git take a file for unchanged on less evidence than it has.
	strict := []string{"-c", "core.trustctime=true", "-c", "core.checkStat=default", "-c", "core.fsmonitor=false", "-c", "core.safecrlf=false"}
	cmd := exec.CommandContext(ctx, "git", append(strict, args...)...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	// Under one of git's own hooks these name a repository and an index that need not be this folder's.
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	}), "GIT_OPTIONAL_LOCKS=0")
	var out strings.Builder
	cmd.Stdout = &out
	err := cmd.Run()
	return out.String(), err
}

// gitFiles takes each unchanged file's id from the index, and has git work out the same kind of id for the rest.
func gitFiles(ctx context.Context, dir string) ([]file, error) {
	// One call, so that all is said of one state of the index.
	listing, err := git(ctx, dir, "", "ls-files", "-z", "-v", "--stage", "--cached", "--modified", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	files := make([]file, 0, strings.Count(listing, "\x00"))
	unsure := map[string]string{} // the mode in the index, by path
	for entry := range strings.SplitSeq(listing, "\x00") {
		if name, untracked := strings.CutPrefix(entry, "? "); untracked {
			unsure[strings.TrimSuffix(name, "/")] = modeFile
		} else if about, name, tracked := strings.Cut(entry, "\t"); tracked {
			// about is "H 100644 ID 0". Any other tag is a change, a conflict, or a file that git was told not to look at.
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
	out, err := git(ctx, dir, input.String(), "hash-object", "--stdin-paths")
	ids := strings.Fields(out)
	if err != nil || len(ids) != len(regular) {
		return nil, errors.Join(errors.New("git could not hash the changed files"), err)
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
	if files, err := gitFiles(ctx, dir); err == nil {
		return files, nil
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
