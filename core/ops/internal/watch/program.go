package watch

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// mostProgramFiles bounds what is watched of one script. Past it, the adapter is asked each time.
const mostProgramFiles = 2000

// Program watches an adapter's executable, since another version of it may make other output. A script is
// seldom all of a program, so the files that it names and those in its folder are watched with it.
func (c *Watch) Program(executable string) {
	file := c.watchTarget(executable)
	script, err := readScript(file)
	if err != nil {
		c.blind = true
	}
	if script == "" {
		return
	}
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"'();=!`, r) }
	for _, word := range strings.FieldsFunc(script, isSeparator) {
		if info, err := os.Stat(word); filepath.IsAbs(word) && err == nil && info.Mode().IsRegular() {
			c.watchTarget(word)
		}
	}
	count := 0
	err = filepath.WalkDir(filepath.Dir(file), func(name string, _ fs.DirEntry, err error) error {
		count++
		if err != nil || count > mostProgramFiles {
			return cmp.Or(err, errors.New("too many files"))
		}
		info, err := os.Lstat(name)
		c.note(strings.TrimPrefix(name, c.top), info).Listed = true
		return err
	})
	if err != nil {
		c.blind = true
	}
}

// watchTarget watches a path and the file that it leads to, and returns that file.
func (c *Watch) watchTarget(name string) string {
	_, _ = c.look(name)
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return name
	}
	_, _ = c.look(target)
	return target
}

// readScript returns the start of a script, or "" for a compiled program.
func readScript(name string) (string, error) {
	const mostBytes = 64 << 10
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, mostBytes))
	if !bytes.HasPrefix(start, []byte("#!")) {
		return "", err
	}
	return string(start), err
}
