package evals

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/workspace"
)

// scratch is the temporary folder of one script.
type scratch string

func (s scratch) bin() string { return filepath.Join(string(s), "bin") }

// temp lies near the top, since the adapters' sockets are made there, and a socket's path must be short.
func (s scratch) temp() string { return filepath.Join(string(s), "tmp") }

// prepare makes the folders, and puts the program into bin, so that it is called kit whatever its own name is.
func (s scratch) prepare(m workspace.Machine, program string) error {
	if err := s.checkPlace(m); err != nil {
		return err
	}
	if err := errors.Join(os.Mkdir(s.bin(), 0o755), os.Mkdir(s.temp(), 0o755)); err != nil {
		return err
	}
	if runtime.GOOS != "windows" {
		return os.Symlink(program, filepath.Join(s.bin(), "kit"))
	}
	// On Windows, most users may not make a link.
	data, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.bin(), "kit.exe"), data, 0o755)
}

// checkPlace refuses a folder inside a project, which the script's commands would find and change.
func (s scratch) checkPlace(m workspace.Machine) error {
	m.Dir = string(s)
	w, err := workspace.Find(m, "")
	if err != nil {
		return err
	}
	if filepath.Base(w.Top) != filepath.Base(m.Dir) {
		return diag.Errorf("the folder for temporary files lies in the project %s, which evals would change", w.Top).
			WithFix("Set TMPDIR, or TMP on Windows, to a folder outside it.")
	}
	return nil
}

// remove deletes the folder, also if the script has made parts of it read-only.
func (s scratch) remove() error {
	_ = filepath.WalkDir(string(s), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // if this matters, RemoveAll fails and says why
		}
		return nil
	})
	return os.RemoveAll(string(s))
}
